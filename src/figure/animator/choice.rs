//! Which source plays: motion matching on the ground, a clip by its role elsewhere, or the procedural pose.

use super::Sources;
use super::matching::{self, Goal, STANDING_SPEED};
use super::player::{Player, is_motion_matched};
use crate::animation::features::FootState;
use crate::animation::{Playhead, Role};
use crate::frame::modes::Mode;
use crate::math::degrees;

/// The time between searches, in seconds.
const SEARCH_INTERVAL: f32 = 0.1;
/// Goal changes that force an immediate search: of velocity, in leg lengths a second, and of facing.
const SEARCH_VELOCITY_CHANGE: f32 = 0.8;
const SEARCH_FACING_CHANGE: f32 = degrees(40.0);
/// A clip with less than this many seconds left counts as ended, so that the next has time to blend in.
const MIN_TIME_LEFT: f32 = 0.15;
/// The gain in upward speed, in leg lengths a second, that counts as a jump.
const JUMP_SPEED: f32 = 1.0;
/// The fall speed above which a landing plays, in leg lengths a second: that of a drop of half a leg length.
const LANDING_SPEED: f32 = 3.3;
/// How long a landing plays at most, in seconds. Clips often go on to stand for a while.
const LANDING_TIME: f32 = 0.8;
/// Hysteresis between treading and swimming: the procedural pitch at which a stroke `[ends, starts]`. That pitch is
/// used because it already checks for room to lie flat.
const STROKE_PITCH: [f32; 2] = [degrees(35.0), degrees(50.0)];

#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[cfg_attr(feature = "serde", derive(clamber_derive::Exact))]
pub(crate) struct Chooser {
    /// The time until the next search, and the goal of the last.
    search_in: f32,
    last_goal: Goal,
    /// The upward speed on the last frame, if that was in the air.
    air_speed: Option<f32>,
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
        let is_playing =
            |wanted: Role| role == Some(wanted) && track.is_some_and(|track| track.time_left() > MIN_TIME_LEFT);
        let last_air_speed =
            core::mem::replace(&mut self.air_speed, (sources.input.mode == Mode::Air).then_some(velocity.y));
        match sources.input.mode {
            Mode::Air if velocity.y > last_air_speed.unwrap_or(0.0).max(0.0) + JUMP_SPEED => {
                start(Role::Jump).or_else(|| play(Role::Fall))
            }
            Mode::Air if is_playing(Role::Jump) && velocity.y > 0.0 => *player,
            Mode::Air => {
                play(Role::Fall).or(player.filter(|_| role == Some(Role::Jump) && velocity.y > -LANDING_SPEED))
            }
            Mode::Swim => {
                let is_flat = sources.procedural.pitch.value > STROKE_PITCH[usize::from(role != Some(Role::Swim))];
                play(if is_flat { Role::Swim } else { Role::Tread })
            }
            Mode::Ground | Mode::Host => {
                let is_still = goal.velocity.length() < STANDING_SPEED && !goal.crouched;
                let has_dropped = last_air_speed.is_some_and(|rising| rising < -LANDING_SPEED);
                let is_landing =
                    is_playing(Role::Land) && track.is_some_and(|track| track.time_played() < LANDING_TIME);
                let landing = (is_still && (has_dropped || is_landing)).then(|| play(Role::Land)).flatten();
                landing.or_else(|| self.on_ground(sources, player, feet, goal, dt))
            }
            Mode::WallRun => {
                let wanted = Role::of(sources.input.action?)?;
                let is_wall_right = sources.procedural.wall_side() > 0.0;
                let started = start(wanted)?;
                // Infer the clip's wall side: a runner's feet are nearer to the wall than its hips.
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
        let goal = goal.supported_by(set, track.is_some_and(|track| is_motion_matched(&track)))?;
        let current = player
            .filter(|_| track.is_some_and(|track| is_motion_matched(&track) && track.time_left() > MIN_TIME_LEFT));
        let is_new = goal.velocity.distance(self.last_goal.velocity) > SEARCH_VELOCITY_CHANGE
            || (goal.facing - self.last_goal.facing).abs() > SEARCH_FACING_CHANGE
            || goal.crouched != self.last_goal.crouched;
        self.search_in -= dt;
        if current.is_some() && self.search_in > 0.0 && !is_new {
            return current;
        }
        (self.search_in, self.last_goal) = (SEARCH_INTERVAL, goal);
        let (features, velocity) =
            (current.and_then(|now| set.features(&now.playhead)), sources.velocity().with_y(0.0));
        let found = matching::search(set, feet, velocity, &goal, features);
        found.and_then(|playhead| Player::start(set, playhead, velocity)).or(current)
    }
}
