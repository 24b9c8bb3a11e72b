//! Checks on swimming, orientation and capsule height. Most are faults only if they persist.

use crate::audit::Fault;
use crate::oracle::Oracle;
use crate::rig::Sample;
use clamber::{CharacterConfig, CharacterInput, Event, Mode, Vec3};

/// How long each bad state may last, in seconds: enough to stand up, to turn right over, and to change mode after a
/// long frame.
const MAX_STUNTED_TIME: f64 = 0.8;
const MAX_HEAD_DOWN_TIME: f64 = 2.0;
const MAX_WRONG_MEDIUM_TIME: f64 = 0.3;
/// After floating undisturbed for this many seconds, a swimmer must stay above the surface.
const SETTLE_TIME: f64 = 2.0;
/// Tolerance for the skin width and rounding, in metres.
const MARGIN: f32 = 0.06;

/// The time at which each state began, or `None` if the body is not in it.
#[derive(Clone, Copy, Debug, Default)]
pub struct Symptoms {
    /// Crouched with no crouch input, and with room to stand.
    stunted: Option<f64>,
    head_down: Option<f64>,
    /// Walking in deep water, or swimming out of water.
    wrong_medium: Option<f64>,
    floating: Option<f64>,
}

fn has_lasted(since: &mut Option<f64>, is_there: bool, now: &Sample, limit: f64) -> bool {
    *since = is_there.then(|| since.unwrap_or(now.time));
    since.take_if(|since| now.time - *since > limit).is_some()
}

impl Symptoms {
    /// `config` is in scene units. `is_alone` means that no other character is near: the oracle cannot see one that
    /// stops the body from standing up.
    pub fn check(
        &mut self,
        oracle: &mut Oracle,
        config: &CharacterConfig,
        input: &CharacterInput,
        [before, now]: [&Sample; 2],
        is_alone: bool,
    ) -> Result<(), Fault> {
        let (height, radius) = (config.body.capsule.height, config.body.capsule.radius);
        let (axis, length) = (now.upper - now.lower).normalize_and_length();
        let is_free = !matches!(now.mode, Mode::Custom | Mode::Host) && now.output.climb.traversal.is_none();
        let is_short = is_alone && is_free && !input.crouch && length + 2.0 * now.radius < height - 0.01;
        // A press that has passed the head still pins the body, so it has no room.
        let is_crushed = now.has(Event::Crushed);
        let is_stunted = is_short && !is_crushed && {
            // It has room if the capsule could grow at both ends, or upward when on the ground.
            let (axis, extra) = (axis.normalize_or(now.up), height - 2.0 * radius - length);
            let [low, high] = [now.lower - axis * extra, now.upper + axis * extra];
            let low = if now.mode == Mode::Ground { now.upper } else { low };
            oracle.distance(low, high, 1.0) > radius + config.body.skin.min(MARGIN) * 0.95
                && oracle.distance(high, high, 1.0) > radius + MARGIN
        };
        let is_head_down = matches!(now.mode, Mode::Ladder | Mode::Hang | Mode::Swim) && axis.dot(now.up) < -0.5;

        let soles = now.lower - now.up * (now.radius + config.body.skin);
        let depth = oracle.water_over(now.lower, now.up).map(|over| over + now.lower.distance(soles));
        let is_deep = config.climb.swim.enabled && depth > Some(config.climb.swim.float_share * height + MARGIN);
        let is_dry = depth.is_none() && oracle.water_over(now.center(), now.up).is_none();
        let is_wrong = (now.mode == Mode::Ground && is_deep && !is_crushed) || (now.mode == Mode::Swim && is_dry);
        let has_plummeted = now.has_landed() && is_deep && !is_bed_sloped(now, config, oracle);

        let is_left_alone = !input.crouch && input.force == Vec3::ZERO && input.impulse == Vec3::ZERO;
        let is_floating = now.mode == Mode::Swim && is_alone && is_left_alone && before.up == now.up && !is_short;
        let is_floating = is_floating && oracle.distance(now.lower, now.upper, 1.0) > radius + 2.0 * MARGIN;
        let is_under = depth > Some(height + MARGIN);
        let is_swamped = is_floating && is_under && self.floating.is_some_and(|since| now.time - since > SETTLE_TIME);
        self.floating = (is_floating && !is_under).then(|| self.floating.unwrap_or(now.time));

        let faults = [
            (has_lasted(&mut self.stunted, is_stunted, now, MAX_STUNTED_TIME), "stunted", "short, with room to stand"),
            (has_lasted(&mut self.head_down, is_head_down, now, MAX_HEAD_DOWN_TIME), "inverted", "head down"),
            (
                has_lasted(&mut self.wrong_medium, is_wrong, now, MAX_WRONG_MEDIUM_TIME),
                "misplaced",
                "wrong about water",
            ),
            (has_plummeted, "plummeted", "landed under deep water"),
            (is_swamped, "swamped", "the water closed over it"),
        ];
        faults.into_iter().find(|fault| fault.0).map_or(Ok(()), |(_, kind, detail)| Err(Fault::new(now, kind, detail)))
    }
}

/// Whether the bed slopes, so that a body may have landed in the shallows and run deeper within the frame.
fn is_bed_sloped(now: &Sample, config: &CharacterConfig, oracle: &mut Oracle) -> bool {
    let gap = oracle.distance(now.lower, now.lower, 1.0) - now.radius;
    let below =
        oracle.first_crossing(now.lower, now.lower - now.up * (now.radius + config.body.skin + 0.002), |_| true);
    gap > MARGIN || below.is_none()
}
