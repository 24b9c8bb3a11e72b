//! Contacts on the ground: when each foot bears weight, whatever its source says.
//!
//! The foot solver pins a planted foot. What it had to pull the foot by is taken into the ankle's inertialised offset, so the
//! pose always has the foot where it stands. A foot that is left too far from its source takes a step of its own.

use crate::math::smoothing::{Spring, approach, decay, ease};
use crate::math::{degrees, inverse_lerp_clamped, lerp, sqrt};
use glam::Vec3;

// Lengths are in leg lengths, and times in seconds.
/// How long a sole takes to be brought to the floor before it lands, and to be let go after it lifts.
const GROUNDING_TIME: f32 = 0.08;
/// A foot that is higher or faster than this has not landed yet. Pinning it would be seen as a jolt.
const LANDED_HEIGHT: f32 = 0.025;
const LANDED_SPEED: f32 = 2.2;
/// The hardest that a foot is braked for its landing, in leg lengths a second squared.
const BRAKING: f32 = 100.0;
/// In a frame that is longer than this, the braking is over before it is drawn.
const LONG_FRAME: f32 = 1.0 / 30.0;
/// The offset and the twist at which a foot steps, if the body stands and the other foot is down, and the offset at which it
/// does anyway.
const UNEASY_OFFSET: f32 = 0.13;
const UNEASY_TWIST: f32 = degrees(25.0);
const MAX_OFFSET: f32 = 0.5;
/// Slower than this a body stands, and faster than this it runs.
const STANDING: f32 = 0.4;
const RUNNING: f32 = 2.3;
/// The furthest that an ankle is from its hip: in all, and on the level, past which the legs do the splits.
const REACH: f32 = 1.0;
const LEVEL_REACH: f32 = 0.55;
/// The furthest on the level that the pelvis is lowered for, ahead of a landing or a push-off: a leg at 30 degrees.
const WIDEST_STANCE: f32 = 0.5;
/// How much further a walker's only foot on the ground may be. The heel rises and the pelvis sinks for it.
const LUNGE: f32 = 0.05;
/// How much nearer a foot must be to land.
const LANDING_MARGIN: f32 = 0.04;
/// How far ahead that is looked for, as a foot needs time to get going.
const NOTICE: f32 = 0.03;
/// The longest that a leg is, with the knee bent by 16 degrees, unless it stands within this of under its hip; and the
/// width of that soft limit.
const LONGEST: f32 = 0.99;
const STRIDING: f32 = 0.3;
const SOFTNESS: f32 = 0.04;
/// How long a step of its own lasts, and how high it is.
const STEP_TIME: f32 = 0.22;
const STEP_HEIGHT: f32 = 0.06;
/// The least that a foot clears the floor by, from this speed up.
const SKIM: f32 = 0.035;
const SKIM_SPEED: f32 = 1.0;
/// How fast a sole meets the floor and leaves it, standing and running.
const IMPACT_SPEEDS: [f32; 2] = [0.8, 2.6];
/// The half-life of those lifts, standing and running.
const LIFT_HALF_LIVES: [f32; 2] = [0.03, 0.015];

/// One foot in this frame, in body space.
pub(super) struct FootFrame {
    /// Whether its source has it planted, and how long until that changes.
    pub contact: bool,
    pub time_left: f32,
    /// From the hip to the source's ankle, before the offset.
    pub leg: Vec3,
    /// The height of its sole's lower end, and its level velocity over the ground, with the offset.
    pub clearance: f32,
    pub velocity: Vec3,
    /// What the solver's lock twisted it by.
    pub twist: f32,
    pub body_speed: f32,
    /// What its lifts are multiplied by: short legs lift their feet as high as others of their build.
    pub lift_scale: f32,
    /// Whether it walks, and is not in the air or rolling.
    pub needs_a_foot_down: bool,
    pub is_other_planted: bool,
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[cfg_attr(feature = "serde", derive(clamber_derive::Exact))]
pub(crate) struct Footwork {
    pub planted: bool,
    /// Whether it is planted, or braking to be. Its level offset does not decay meanwhile.
    pub is_held: bool,
    /// The time that is left of a step of its own.
    pub stepping: f32,
    /// From 0 to 1: how far its sole is brought to the floor, which a foot of another size would miss.
    grounded: f32,
    /// The height that this takes off. It fades after the foot lifts.
    gap: f32,
    /// The least height of its sole.
    lift: Spring<f32>,
}

impl Footwork {
    /// A foot that has been as its source has it for a long time.
    pub fn settled(contact: bool) -> Self {
        Self { planted: contact, is_held: contact, grounded: f32::from(contact), ..Self::default() }
    }

    /// Whether it is planted, and all the way down.
    pub fn bears_weight(&self) -> bool {
        self.planted && self.lift.value == 0.0 && self.grounded == 1.0
    }

    /// `offset` is the ankle's, from its source.
    pub fn advance(&mut self, foot: &FootFrame, offset: &mut Spring<Vec3>, dt: f32) {
        let was_planted = self.planted;
        self.stepping = (self.stepping - dt).max(0.0);
        let (must_step, speed) = (must_step(foot, offset), foot.velocity.length());
        if self.planted && foot.contact && must_step {
            self.stepping = STEP_TIME;
        }
        // A walker always has a foot down.
        let is_needed =
            self.planted && !foot.is_other_planted && foot.body_speed < RUNNING && foot.needs_a_foot_down && !must_step;
        let (is_due, is_in_reach) =
            ((foot.contact || is_needed) && self.stepping == 0.0, !is_out_of_reach(foot, offset, -LANDING_MARGIN));
        let is_slow = speed < LANDED_SPEED + BRAKING * (dt - LONG_FRAME).max(0.0);
        let has_landed = foot.clearance - self.gap < LANDED_HEIGHT * foot.lift_scale && is_slow && is_in_reach;
        self.planted = is_due && (self.planted || has_landed);
        self.is_held = self.planted || (is_due && is_in_reach);
        if self.is_held && !self.planted {
            offset.velocity -= foot.velocity.clamp_length_max(BRAKING * dt);
        }
        let is_down = is_due || (!foot.contact && foot.time_left < GROUNDING_TIME);
        self.grounded = approach(self.grounded, f32::from(is_down), dt / GROUNDING_TIME);
        let left = self.gap * (1.0 - decay(GROUNDING_TIME, dt));
        self.gap =
            if is_down { left.max(foot.clearance * ease(self.grounded)).min(foot.clearance.max(0.0)) } else { left };

        self.follow_lift(foot, was_planted, dt);
    }

    /// A foot comes down on the floor and pushes off from it at speed. Easing either would be seen as a slide.
    fn follow_lift(&mut self, foot: &FootFrame, was_planted: bool, dt: f32) {
        let haste = inverse_lerp_clamped(0.0, RUNNING, foot.body_speed);
        let impact = lerp(IMPACT_SPEEDS[0], IMPACT_SPEEDS[1], haste) * foot.lift_scale;
        if self.planted {
            self.lift = Spring { value: approach(self.lift.value, 0.0, impact * dt), velocity: 0.0 };
            return;
        }
        if was_planted {
            self.lift.velocity = impact;
        }
        let stepped = STEP_HEIGHT * inverse_lerp_clamped(0.2 * STEP_TIME, 0.5 * STEP_TIME, self.stepping);
        let skimmed = SKIM * inverse_lerp_clamped(0.0, SKIM_SPEED, foot.velocity.length().max(foot.body_speed));
        self.lift.step(stepped.max(skimmed) * foot.lift_scale, lerp(LIFT_HALF_LIVES[0], LIFT_HALF_LIVES[1], haste), dt);
    }

    /// What to add to an ankle that is `leg` from its hip, so that the knee does not snap straight at either end of a stride. A
    /// foot on the ground only rises, and the foot solver then brings the pelvis down or the heel up.
    pub fn shortening(&self, leg: Vec3) -> Vec3 {
        let (direction, span) = leg.normalize_and_length();
        let excess = (span - (LONGEST - SOFTNESS)).max(0.0);
        let out = lerp(1.0, ease(leg.with_y(0.0).length() / STRIDING), self.grounded);
        let taken = excess * excess / (excess + SOFTNESS) * out;
        (-direction).lerp(Vec3::Y / (-direction.y).max(0.5), self.grounded) * taken
    }

    /// The height for a sole that its source has at `clearance`.
    pub fn height(&self, clearance: f32) -> f32 {
        let (own, least) = ((clearance - self.gap).max(0.0), self.lift.value.max(0.0));
        // A smooth maximum.
        sqrt(own * own + least * least)
    }
}

/// What to add to an ankle that is `leg` from its hip, so that a warped stride does not do the splits.
pub(super) fn gathering(leg: Vec3) -> Vec3 {
    leg.with_y(0.0).clamp_length_max(WIDEST_STANCE) - leg.with_y(0.0)
}

fn is_out_of_reach(foot: &FootFrame, offset: &Spring<Vec3>, margin: f32) -> bool {
    let (leg, level) =
        (foot.leg + (offset.value + offset.velocity * NOTICE).with_y(0.0), foot.leg.with_y(0.0).length());
    // The source's own pose is in reach, unless warping has stretched it.
    let limit = |usual: f32, source: f32| (usual + margin).max(source + LANDED_HEIGHT);
    let span = if foot.body_speed < STANDING { foot.leg.length() } else { foot.leg.length().min(REACH) };
    leg.length() > limit(REACH, span) || leg.with_y(0.0).length() > limit(LEVEL_REACH, level)
}

fn must_step(foot: &FootFrame, offset: &Spring<Vec3>) -> bool {
    let distance = offset.value.with_y(0.0).length();
    let lunge = LUNGE * f32::from(!foot.is_other_planted && foot.body_speed < RUNNING);
    let is_uneasy = distance > UNEASY_OFFSET || foot.twist.abs() > UNEASY_TWIST;
    (distance > MAX_OFFSET && (foot.is_other_planted || foot.body_speed > RUNNING))
        || is_out_of_reach(foot, offset, lunge)
        || (is_uneasy && foot.body_speed < STANDING && foot.is_other_planted)
}
