//! Foot contacts: decides when each foot is planted, overriding the animation source where needed.
//!
//! Foot IK locks a planted foot. The lock's displacement is fed into the ankle's inertialisation offset, so the pose
//! always has the foot where it stands. A foot that drifts too far from its source takes a corrective step.

use crate::math::smoothing::{Spring, approach, decay, smoothstep};
use crate::math::{degrees, inverse_lerp_clamped, lerp, sqrt};
use glam::Vec3;

// Lengths are in leg lengths, and times in seconds.
/// Blend time for snapping a sole to the floor before it lands, and for releasing it after it lifts.
const GROUNDING_TIME: f32 = 0.08;
/// A foot that is higher or faster than this has not landed yet. Pinning it would be seen as a jolt.
const LANDED_HEIGHT: f32 = 0.025;
const LANDED_SPEED: f32 = 2.2;
/// The largest deceleration of a landing foot, in leg lengths a second squared.
const BRAKING: f32 = 100.0;
/// Frame time beyond this raises the landing speed limit, as the braking would be over before it is drawn.
const LONG_FRAME: f32 = 1.0 / 30.0;
/// The offset and the twist that trigger a corrective step, while the body stands and the other foot is down.
const IDLE_STEP_OFFSET: f32 = 0.13;
const IDLE_STEP_TWIST: f32 = degrees(25.0);
/// The offset that triggers one while moving too.
const MAX_OFFSET: f32 = 0.5;
/// Slower than this a body stands, and faster than this it runs.
const STANDING_SPEED: f32 = 0.4;
const RUNNING_SPEED: f32 = 2.3;
/// The largest hip-to-ankle distance, in 3D and horizontally. Past the second the legs do the splits.
const MAX_EXTENSION: f32 = 1.0;
const MAX_HORIZONTAL_EXTENSION: f32 = 0.55;
/// The largest horizontal hip-to-ankle distance in a forecast, which the pelvis is lowered for: a leg at 30 degrees.
const WIDEST_STANCE: f32 = 0.5;
/// Extra extension allowed for a walker's only planted foot. The heel rises and the pelvis sinks for it.
const LUNGE: f32 = 0.05;
/// Hysteresis: how far inside the extension limits a foot must be to land.
const LANDING_MARGIN: f32 = 0.04;
/// Look-ahead time for the extension test, as a foot needs time to get going.
const LOOK_AHEAD: f32 = 0.03;
/// The soft limit on leg extension: a knee bent by 16 degrees.
const SOFT_EXTENSION_LIMIT: f32 = 0.99;
/// For a grounded foot, that limit fades in over this horizontal distance from the hip, so a standing leg can be
/// straight.
const SOFT_LIMIT_FADE: f32 = 0.3;
/// The width of that limit's soft zone.
const SOFTNESS: f32 = 0.04;
/// The duration and height of a corrective step.
const STEP_TIME: f32 = 0.22;
const STEP_HEIGHT: f32 = 0.06;
/// A swing foot's minimum ground clearance, and the speed at which it applies in full.
const MIN_CLEARANCE: f32 = 0.035;
const FULL_CLEARANCE_SPEED: f32 = 1.0;
/// A sole's vertical speed at touch-down and lift-off, `[standing, running]`.
const IMPACT_SPEEDS: [f32; 2] = [0.8, 2.6];
/// The half-life of the lift spring, `[standing, running]`.
const LIFT_HALF_LIVES: [f32; 2] = [0.03, 0.015];

/// One foot in this frame, in body space.
pub(super) struct FootFrame {
    /// Whether its source has it planted, and how long until that changes.
    pub contact: bool,
    pub time_left: f32,
    /// From the hip to the source's ankle, before the horizontal offset.
    pub leg: Vec3,
    /// The height of the sole's lower end, and its horizontal velocity over the ground. Both include the offset.
    pub clearance: f32,
    pub velocity: Vec3,
    /// The twist that the foot lock applies, in radians.
    pub twist: f32,
    pub body_speed: f32,
    /// Multiplies lift heights, so that short legs lift their feet in proportion to the body's size.
    pub lift_scale: f32,
    /// Whether it walks, and is not in the air or rolling.
    pub needs_a_foot_down: bool,
    pub is_other_planted: bool,
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[cfg_attr(feature = "serde", derive(clamber_derive::Exact))]
pub(crate) struct Footwork {
    pub planted: bool,
    /// Whether it is planted, or braking to land. Its horizontal offset does not decay meanwhile.
    pub is_held: bool,
    /// The time left in a corrective step.
    pub step_time_left: f32,
    /// The weight of the snap to the floor, from 0 to 1. A retargeted foot of another size would otherwise miss it.
    grounded: f32,
    /// The height that the snap removes. It decays after the foot lifts.
    snap_height: f32,
    /// The sole's minimum height.
    lift: Spring<f32>,
}

impl Footwork {
    /// The steady state for this contact.
    pub fn settled(contact: bool) -> Self {
        Self { planted: contact, is_held: contact, grounded: f32::from(contact), ..Self::default() }
    }

    /// Whether it is planted, and all the way down.
    pub fn bears_weight(&self) -> bool {
        self.planted && self.lift.value == 0.0 && self.grounded == 1.0
    }

    /// `offset` is the ankle's inertialisation offset from its source.
    pub fn advance(&mut self, foot: &FootFrame, offset: &mut Spring<Vec3>, dt: f32) {
        let was_planted = self.planted;
        self.step_time_left = (self.step_time_left - dt).max(0.0);
        let (must_step, speed) = (must_step(foot, offset), foot.velocity.length());
        if self.planted && foot.contact && must_step {
            self.step_time_left = STEP_TIME;
        }
        // A walker always has a foot down.
        let is_needed = self.planted
            && !foot.is_other_planted
            && foot.body_speed < RUNNING_SPEED
            && foot.needs_a_foot_down
            && !must_step;
        let (is_due, is_in_range) = (
            (foot.contact || is_needed) && self.step_time_left == 0.0,
            !is_overextended(foot, offset, -LANDING_MARGIN),
        );
        let is_slow = speed < LANDED_SPEED + BRAKING * (dt - LONG_FRAME).max(0.0);
        let has_landed = foot.clearance - self.snap_height < LANDED_HEIGHT * foot.lift_scale && is_slow && is_in_range;
        self.planted = is_due && (self.planted || has_landed);
        self.is_held = self.planted || (is_due && is_in_range);
        if self.is_held && !self.planted {
            offset.velocity -= foot.velocity.clamp_length_max(BRAKING * dt);
        }
        let is_down = is_due || (!foot.contact && foot.time_left < GROUNDING_TIME);
        self.grounded = approach(self.grounded, f32::from(is_down), dt / GROUNDING_TIME);
        let decayed = self.snap_height * (1.0 - decay(GROUNDING_TIME, dt));
        self.snap_height = if is_down {
            decayed.max(foot.clearance * smoothstep(self.grounded)).min(foot.clearance.max(0.0))
        } else {
            decayed
        };

        self.follow_lift(foot, was_planted, dt);
    }

    /// Touch-down and lift-off are at speed. Easing either would look like a slide.
    fn follow_lift(&mut self, foot: &FootFrame, was_planted: bool, dt: f32) {
        let run_weight = inverse_lerp_clamped(0.0, RUNNING_SPEED, foot.body_speed);
        let impact = lerp(IMPACT_SPEEDS[0], IMPACT_SPEEDS[1], run_weight) * foot.lift_scale;
        if self.planted {
            self.lift = Spring { value: approach(self.lift.value, 0.0, impact * dt), velocity: 0.0 };
            return;
        }
        if was_planted {
            self.lift.velocity = impact;
        }
        let step_lift = STEP_HEIGHT * inverse_lerp_clamped(0.2 * STEP_TIME, 0.5 * STEP_TIME, self.step_time_left);
        let swing_lift = MIN_CLEARANCE
            * inverse_lerp_clamped(0.0, FULL_CLEARANCE_SPEED, foot.velocity.length().max(foot.body_speed));
        self.lift.step(
            step_lift.max(swing_lift) * foot.lift_scale,
            lerp(LIFT_HALF_LIVES[0], LIFT_HALF_LIVES[1], run_weight),
            dt,
        );
    }

    /// The ankle correction that soft-limits the hip-to-ankle vector `leg`, so that the knee does not snap straight at
    /// either end of a stride. A grounded foot only rises, and foot IK then lowers the pelvis or raises the heel.
    pub fn soft_extension(&self, leg: Vec3) -> Vec3 {
        let (direction, span) = leg.normalize_and_length();
        let excess = (span - (SOFT_EXTENSION_LIMIT - SOFTNESS)).max(0.0);
        let limit_weight = lerp(1.0, smoothstep(leg.with_y(0.0).length() / SOFT_LIMIT_FADE), self.grounded);
        let correction = excess * excess / (excess + SOFTNESS) * limit_weight;
        (-direction).lerp(Vec3::Y / (-direction.y).max(0.5), self.grounded) * correction
    }

    /// The final height of a sole that is at `clearance` in the animated pose.
    pub fn sole_height(&self, clearance: f32) -> f32 {
        let (animated, minimum) = ((clearance - self.snap_height).max(0.0), self.lift.value.max(0.0));
        // A smooth maximum.
        sqrt(animated * animated + minimum * minimum)
    }
}

/// The ankle correction that clamps the hip-to-ankle vector `leg` horizontally, so that a warped stride does not do the
/// splits.
pub(super) fn stance_clamp(leg: Vec3) -> Vec3 {
    leg.with_y(0.0).clamp_length_max(WIDEST_STANCE) - leg.with_y(0.0)
}

fn is_overextended(foot: &FootFrame, offset: &Spring<Vec3>, margin: f32) -> bool {
    let (leg, horizontal) =
        (foot.leg + (offset.value + offset.velocity * LOOK_AHEAD).with_y(0.0), foot.leg.with_y(0.0).length());
    // The source's own pose is always allowed, unless warping has stretched it.
    let limit = |usual: f32, source: f32| (usual + margin).max(source + LANDED_HEIGHT);
    let span = if foot.body_speed < STANDING_SPEED { foot.leg.length() } else { foot.leg.length().min(MAX_EXTENSION) };
    leg.length() > limit(MAX_EXTENSION, span) || leg.with_y(0.0).length() > limit(MAX_HORIZONTAL_EXTENSION, horizontal)
}

fn must_step(foot: &FootFrame, offset: &Spring<Vec3>) -> bool {
    let distance = offset.value.with_y(0.0).length();
    let lunge = LUNGE * f32::from(!foot.is_other_planted && foot.body_speed < RUNNING_SPEED);
    let is_misplaced = distance > IDLE_STEP_OFFSET || foot.twist.abs() > IDLE_STEP_TWIST;
    (distance > MAX_OFFSET && (foot.is_other_planted || foot.body_speed > RUNNING_SPEED))
        || is_overextended(foot, offset, lunge)
        || (is_misplaced && foot.body_speed < STANDING_SPEED && foot.is_other_planted)
}
