//! Debouncing: a move that got nowhere does not start again until the input or the position has changed.

use super::situation::Situation;
use crate::frame::modes::ReleaseReason;
use crate::motion::SweptBody;
use glam::{Vec2, Vec3};

/// How far a stick may drift and still be steady, where full tilt is 1.
const STICK_DRIFT: f32 = 0.3;
/// A move that lasts this many seconds is not a false start, wherever it ends. An attach takes about half as long.
const SETTLED: f32 = 0.6;
/// How long a false start stays barred even if the body moves away, in seconds.
const COOLDOWN: f32 = 0.25;
/// Replaces [`SETTLED`] for a move that ends as `Finished`, so that a punch can be repeated on the spot.
pub(super) const MIN_FINISHED_TIME: f32 = 0.1;

/// Which move: a built-in one's name, or the index of a game's own.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(clamber_derive::Exact))]
pub(crate) enum MoveKey {
    BuiltIn(crate::frame::modes::Move),
    Custom(u8),
}

/// Tracks false starts. It lasts from the start of a move until the input changes, the move has settled, or the body
/// has gone a radius from where it began.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(clamber_derive::Exact))]
pub(crate) struct Debounce {
    stick: Vec3,
    wall_stick: Vec2,
    buttons: [u32; 3],
    pub place: Vec3,
    /// The move that is running, and the seconds since the last one began.
    attempt: Option<MoveKey>,
    age: f32,
    /// The latest false starts, newest first. Three are enough to break any cycle that the built-in moves can form.
    barred: [Option<MoveKey>; 3],
}

/// A bit for each thing that is held down or permitted.
fn buttons(now: &Situation) -> [u32; 3] {
    let (input, may) = (&now.input, now.input.permissions);
    let flags = [
        input.request,
        input.grab,
        input.sprint,
        input.crouch,
        input.jump_held,
        may.climb,
        may.hang,
        may.mantle,
        may.vault,
    ];
    let own = flags.into_iter().fold(0, |bits, flag| bits << 1 | u32::from(flag));
    [own, input.triggers as u32, (input.triggers >> u32::BITS) as u32]
}

impl Debounce {
    /// Ages it by a frame. Returns `None` once it no longer applies.
    pub fn advanced(self, body: &SweptBody, now: &Situation) -> Option<Self> {
        let (input, place) = (&now.input, self.place + body.carried_velocity() * now.frame_dt);
        let is_steady = !(input.jump || input.jump_away || input.let_go || input.impulse != Vec3::ZERO)
            && buttons(now) == self.buttons
            && now.stick().distance(self.stick) < STICK_DRIFT
            && input.wall_movement.clamp_length_max(1.0).distance(self.wall_stick) < STICK_DRIFT;
        let (age, is_near) = (self.age + now.frame_dt, body.center().distance(place) < body.capsule().radius);
        let attempt = self.attempt.filter(|_| is_near && age < SETTLED);
        // If anything nearby is moving, what blocked the move may have gone.
        let is_stale = || {
            let range = now.senses.capsule.height;
            age > SETTLED && now.senses.has_motion_near(body.center(), range, body.carried_velocity(), body.held())
        };
        let is_barring = self.barred[0].is_some() && (age < COOLDOWN || (is_near && !is_stale()));
        (is_steady && (attempt.is_some() || is_barring)).then_some(Self { place, attempt, age, ..self })
    }

    /// Call when a voluntary move begins.
    pub fn begin(before: Option<Self>, key: MoveKey, body: &SweptBody, now: &Situation) -> Self {
        let fresh = Self {
            stick: now.stick(),
            wall_stick: now.input.wall_movement.clamp_length_max(1.0),
            buttons: buttons(now),
            place: body.center(),
            attempt: None,
            age: 0.0,
            barred: [None; 3],
        };
        Self { attempt: Some(key), age: 0.0, place: fresh.place, ..before.unwrap_or(fresh) }
    }

    /// Call when the running move ends. `reason` is `None` if another move interrupted it.
    pub fn end(&mut self, reason: Option<ReleaseReason>) {
        let is_false_start = match reason {
            Some(ReleaseReason::Finished) => self.age < MIN_FINISHED_TIME,
            // These causes clear with no change of input or position.
            Some(ReleaseReason::Exhausted | ReleaseReason::NotPermitted | ReleaseReason::SurfaceGone) => false,
            _ => true,
        };
        if let Some(key) = self.attempt.take().filter(|_| is_false_start) {
            self.barred = [Some(key), self.barred[0], self.barred[1]];
        }
    }

    pub fn bars(&self, key: MoveKey) -> bool {
        // A game's move may depend on more than the input, so its bar simply times out.
        self.barred.contains(&Some(key)) && (matches!(key, MoveKey::BuiltIn(_)) || self.age < SETTLED)
    }
}
