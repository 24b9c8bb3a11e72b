//! Which source plays: motion matching on the ground, a clip by its role off it, or the built-in pose.

use super::Sources;
use super::matching::{self, Goal, STANDING};
use super::player::{Player, is_matched};
use crate::animation::features::FootState;
use crate::animation::{Playhead, Role};
use crate::frame::modes::Mode;
use crate::math::degrees;

/// The time between searches, in seconds.
const SEARCH_INTERVAL: f32 = 0.1;
/// A change of the goal that is searched for at once: in leg lengths a second, and as a turn.
const NEW_VELOCITY: f32 = 0.8;
const NEW_FACING: f32 = degrees(40.0);
/// A clip with less than this many seconds left has ended. What follows it needs that long to blend in.
const ENDING: f32 = 0.15;
/// The upward speed, in leg lengths a second, over which leaving the ground is a jump.
const JUMPING: f32 = 1.0;
/// The downward speed from which there is a landing to play: that of a drop of half a leg.
const LANDING: f32 = 3.3;
/// How long a landing plays at most, in seconds. Clips often go on to stand for a while.
const LANDING_TIME: f32 = 0.8;
/// The pitches of the built-in swimmer, who lies flat only where there is room, at which a stroke ends and starts.
const STROKE_PITCH: [f32; 2] = [degrees(35.0), degrees(50.0)];

#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[cfg_attr(feature = "serde", derive(clamber_derive::Exact))]
pub(crate) struct Chooser {
    /// The time until the next search, and the goal of the last.
    search_in: f32,
    searched: Goal,
    /// The upward speed on the last frame, if that was in the air.
    airborne: Option<f32>,
}

impl Chooser {
    /// The source for this frame. It is `player` if there is no change.
    pub(super) fn choose(
        &mut self,
        sources: &Sources,
        player: &Option<Player>,
        feet: &[FootState; 2],
        goal: &Goal,
        dt: f32,
    ) -> Option<Player> {
        let set = sources.set?;
        let (track, velocity) = (sources.track(player).map(|(_, track)| track), sources.velocity());
        let role = track.map(|track| track.clip.role);
        let start = |role: Role| Player::start(set, set.start_of(role)?, velocity);
        let play = |wanted: Role| if role == Some(wanted) { *player } else { start(wanted) };
        let goes_on = |wanted: Role| role == Some(wanted) && track.is_some_and(|track| track.time_left() > ENDING);
        let was_airborne =
            core::mem::replace(&mut self.airborne, (sources.input.mode == Mode::Air).then_some(velocity.y));
        match sources.input.mode {
            Mode::Air if velocity.y > was_airborne.unwrap_or(0.0).max(0.0) + JUMPING => {
                start(Role::Jump).or_else(|| play(Role::Fall))
            }
            Mode::Air if goes_on(Role::Jump) && velocity.y > 0.0 => *player,
            Mode::Air => play(Role::Fall).or(player.filter(|_| role == Some(Role::Jump) && velocity.y > -LANDING)),
            Mode::Swim => {
                let is_flat = sources.formulas[0].pitch.value > STROKE_PITCH[usize::from(role != Some(Role::Swim))];
                play(if is_flat { Role::Swim } else { Role::Tread })
            }
            Mode::Ground | Mode::Host => {
                let is_still = goal.velocity.length() < STANDING && !goal.crouched;
                let has_dropped = was_airborne.is_some_and(|rising| rising < -LANDING);
                let is_landing = goes_on(Role::Land) && track.is_some_and(|track| track.time_played() < LANDING_TIME);
                let landing = (is_still && (has_dropped || is_landing)).then(|| play(Role::Land)).flatten();
                landing.or_else(|| self.on_ground(sources, player, feet, goal, dt))
            }
            Mode::WallRun => {
                let wanted = Role::of(sources.input.action?)?;
                let is_wall_right = sources.formulas[0].carriage.value.y > 0.0;
                let started = start(wanted)?;
                // A runner's feet are nearer to the wall than its hips.
                let pose = set.pose(&started.playhead)?;
                let mirrored = wanted == Role::WallRun
                    && (pose.ankles[0].midpoint(pose.ankles[1]).x > pose.hips.x) != is_wall_right;
                let playing = player.filter(|it| role == Some(wanted) && it.playhead.mirrored == mirrored);
                playing.or_else(|| Player::start(set, Playhead { mirrored, ..started.playhead }, velocity))
            }
            _ => None,
        }
    }

    fn on_ground(
        &mut self,
        sources: &Sources,
        player: &Option<Player>,
        feet: &[FootState; 2],
        goal: &Goal,
        dt: f32,
    ) -> Option<Player> {
        let (set, track) = (sources.set?, sources.track(player).map(|(_, track)| track));
        let goal = goal.served_by(set, track.is_some_and(|track| is_matched(&track)))?;
        let present = player.filter(|_| track.is_some_and(|track| is_matched(&track) && track.time_left() > ENDING));
        let is_new = goal.velocity.distance(self.searched.velocity) > NEW_VELOCITY
            || (goal.facing - self.searched.facing).abs() > NEW_FACING
            || goal.crouched != self.searched.crouched;
        self.search_in -= dt;
        if present.is_some() && self.search_in > 0.0 && !is_new {
            return present;
        }
        (self.search_in, self.searched) = (SEARCH_INTERVAL, goal);
        let (features, velocity) =
            (present.and_then(|now| set.features(&now.playhead)), sources.velocity().with_y(0.0));
        let found = matching::search(set, feet, velocity, &goal, features);
        found.and_then(|playhead| Player::start(set, playhead, velocity)).or(present)
    }
}
