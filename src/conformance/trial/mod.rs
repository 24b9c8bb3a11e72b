//! Puts a move through everything that a game may do to it.

mod checks;
mod player;
mod verdict;
mod world;

pub use verdict::{Disturbance, Flaw, Verdict};

use crate::moves::{CustomMove, Maneuver, Plan, Situation, SweptBody, Timed};
use crate::{Character, CharacterInput, CharacterOutput, Move, Refusal, SpatialQuery};
use player::{MoveTrial, Player};
use world::TrialWorld;

/// The most frames that a script may take to start the move: 20 seconds.
const MAX_LEAD_IN_FRAMES: u32 = 1200;
/// The most frames that the move is then followed for: 4 seconds.
const MAX_MOVE_FRAMES: u32 = 240;

/// Plays a game's own move again and again, with each [`Disturbance`] at its start, in its middle and near its end.
///
/// `script` gives the input for each frame, from 0, at 60 Hz. It must take `character` into the move, in a static
/// `world`. The trial moves that world itself, so a move must keep any world-space points that it uses in its state.
pub fn disturb_custom<W: SpatialQuery + ?Sized, M: Maneuver>(
    world: &W,
    character: &Character,
    maneuver: M,
    script: impl Fn(u32) -> CharacterInput,
) -> Verdict {
    run(&world, character, maneuver, &script, &|output| output.climb.custom.is_some())
}

/// The same for a built-in move, to try it on a game's own config, level or adapter.
pub fn disturb_built_in<W: SpatialQuery + ?Sized>(
    world: &W,
    character: &Character,
    action: Move,
    script: impl Fn(u32) -> CharacterInput,
) -> Verdict {
    let never = Timed(|_: &SweptBody, _: &Situation| Err::<Plan, _>(Refusal::NotWanted));
    run(&world, character, never, &script, &|output| output.climb.action == Some(action))
}

fn run<M: Maneuver>(
    world: &dyn SpatialQuery,
    character: &Character,
    maneuver: M,
    script: &dyn Fn(u32) -> CharacterInput,
    is_running: &dyn Fn(&CharacterOutput) -> bool,
) -> Verdict {
    let (mut trial, mut verdict) =
        (MoveTrial { custom: CustomMove::new(maneuver), script, is_running }, Verdict::CLEAN);
    match find_moments(&mut trial, Player::new(*character, TrialWorld::new(world))) {
        Err(flaw) => verdict.add(Disturbance::Nothing, 0, flaw),
        Ok(moments) => {
            for (disturbance, player) in Disturbance::ALL.iter().flat_map(|&it| moments.map(|player| (it, player))) {
                if let Err(flaw) = checks::disturb(&mut trial, player, disturbance) {
                    verdict.add(disturbance, player.frame, flaw);
                }
            }
        }
    }
    verdict
}

/// The character as the move starts, half way through it, and three frames before its end.
fn find_moments<'a, M: Maneuver>(
    trial: &mut MoveTrial<M>,
    mut player: Player<'a, M::State>,
) -> Result<[Player<'a, M::State>; 3], Flaw> {
    while !trial.is_running(&player) {
        if player.frame >= MAX_LEAD_IN_FRAMES {
            return Err(Flaw::NeverStarted);
        }
        trial.play(&mut player)?;
    }
    let (start, mut length) = (player, 0);
    while trial.is_running(&player) && length < MAX_MOVE_FRAMES {
        trial.play(&mut player)?;
        length += 1;
    }
    let mut after = |frames: u32| {
        let mut player = start;
        (0..frames).try_for_each(|_| trial.play(&mut player)).map(|()| player)
    };
    Ok([start, after(length / 2)?, after(length.saturating_sub(3))?])
}
