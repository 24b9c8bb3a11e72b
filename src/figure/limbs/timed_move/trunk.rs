//! Where each key puts the hips, and how it turns the trunk.

use super::keys::{Body, Key};
use super::moves::CREST;
use super::stage::Stage;
use super::warp::{
    AIR_HOP_DEPTH, APEX_HEIGHT, APEX_PAST_LIP, CATCH_TIME, FIRST_HOLD_INSET, HOP_DEPTH, MAX_STEP_UP, MIN_RISE, Warp,
    spine,
};
use crate::math::{asin, atan2, degrees, inverse_lerp_clamped, lerp};
use crate::query::Probe;
use core::f32::consts::FRAC_PI_2;
use glam::{Quat, Vec3};

// Lengths are in hip heights, unless they are a limb's.
/// How far from the face a take-off is.
const TAKE_OFF_GAP: f32 = 0.62;
/// How far the hips dip for it. A high move of under a second has less time, and dips less.
const TAKE_OFF_DIP: f32 = 0.11;
/// The hips' height over the sill when diving through an opening, where the feet pass under the hips.
const TUCKED_APEX: f32 = 0.48;
/// The fraction of the distance to the lip that is left when the hips start to rise. Until then a foot is pushing.
const LIFTS_OFF: f32 = 0.88;
/// How high the hips are as a flight lands.
const LANDS_AT: f32 = 0.88;
/// Above this apex a hand no longer reaches the lip, and the vault is a hurdle.
const HURDLE_APEX: f32 = 0.42;
/// How far past a sill the hips are when the head may come up again.
const LINTEL: f32 = 0.35;
/// The depth of the pelvis, in hip widths.
const PELVIS_DEPTH: f32 = 0.85;
/// How far over the lip the pelvis no longer collides with the face.
const PELVIS_CLEAR_HEIGHT: f32 = 0.3;
/// How far under the hips the knees are.
const KNEES: f32 = 0.4;
/// The gain from a surface's slope to the trunk's pitch.
const FOLLOWS_SLOPE: f32 = 0.7;
/// The gap from the hips to a slope: if it is vertical, and if it is level.
const SHEER_SLOPE_GAP: f32 = 0.38;
const LEVEL_SLOPE_GAP: f32 = 0.58;
/// The most that the trunk pitches to follow a slope.
const MAX_SLOPE_PITCH: f32 = degrees(60.0);
/// The most that an airborne body falls before its catch.
const CATCH_DIP: f32 = 0.2;
/// How far from the face it is at the catch.
const CATCH_GAP: f32 = 0.42;
/// How far it stoops to catch a lip at its knees.
const CATCH_STOOP: f32 = degrees(36.0);
/// The arms' extension at the catch, as a fraction of their length.
const CATCH_EXTENSION: f32 = 0.82;

impl Warp<'_> {
    /// The hips' height over the lip, in a jump with a hand on the top.
    fn supported_apex(&self) -> f32 {
        (if self.headroom.is_some() { TUCKED_APEX } else { APEX_HEIGHT } * self.hip_height())
            .max(self.start.hips.y + MIN_RISE * self.hip_height() * f32::from(self.is_vault))
    }

    pub fn hurdles(&self) -> bool {
        let is_high = if self.is_vault {
            self.supported_apex() > HURDLE_APEX * self.hip_height()
        } else {
            self.start.hips.y > HOP_DEPTH * self.hip_height()
        };
        is_high && self.headroom.is_none()
    }

    fn apex(&self) -> f32 {
        if self.hurdles() { self.supported_apex().max(self.ballistic_apex()) } else { self.supported_apex() }
    }

    /// Where the hips are at the end of a slope.
    pub fn end_of_slope(&self) -> Vec3 {
        match (self.stage, CREST.body) {
            (Stage::Whole | Stage::Up, Body::Hips(crest)) => crest * self.hip_height(),
            _ => self.landing + Vec3::Y * self.hip_height(),
        }
    }

    /// With a wall ahead there is less room to fold into, and the figure comes up more upright.
    fn angles(&self, key: &Key) -> Vec3 {
        let (sizes, trunk_and_head) = (self.context.sizes, self.context.standing_height - self.hip_height());
        let from = Vec3::new(0.0, sizes.arm_reach + self.slope() * trunk_and_head, -self.context.fist_radius());
        let room = self.ray(Probe::Hand, from, Vec3::Z, trunk_and_head).map_or(trunk_and_head, |(point, _)| point.z);
        let roominess = lerp(0.25, 1.0, inverse_lerp_clamped(0.0, trunk_and_head, room));
        let lessened = 1.0 - FOLLOWS_SLOPE * atan2(self.slope(), 1.0) / FRAC_PI_2;
        // Under the lip it lies along the face.
        let lean = self.face.lean() * f32::from(matches!(key.body, Body::Shoulders(..) | Body::TakeOff));
        key.angles.with_x(lerp(key.angles.x * lessened, FRAC_PI_2, FOLLOWS_SLOPE * lean / FRAC_PI_2) * roominess)
    }

    /// The trunk pitches until the head passes under a lintel.
    pub fn ducked(&self, angles: Vec3, hips: Vec3) -> Vec3 {
        let trunk_and_head = self.context.standing_height - self.hip_height();
        let Some(headroom) = self.headroom.filter(|_| hips.z < LINTEL * self.hip_height()) else { return angles };
        angles.with_x(angles.x.max(FRAC_PI_2 - asin(((headroom - hips.y) / trunk_and_head).clamp(0.0, 1.0))))
    }

    /// The hips over a slope, and a trunk that lies along it.
    fn on_slope(&self, t: f32, angles: Vec3, last: Vec3) -> (Vec3, Vec3) {
        let (end, hip_height) = (self.end_of_slope(), self.hip_height());
        let (along, place) =
            (((end - last) * (end - last).y.signum()).with_x(0.0).normalize_or(Vec3::Y), last.lerp(end, t));
        let out = Vec3::new(0.0, along.z, -along.y);
        let Some((point, normal)) = self.ray(Probe::Hand, place + out * (0.5 * hip_height), -out, 2.0 * hip_height)
        else {
            return (place, angles + Vec3::X * atan2(out.y, -out.z).max(0.0));
        };
        let out = (out + 2.0 * normal.with_x(0.0)).normalize_or(out);
        let hips =
            if t < 1.0 { point + out * (lerp(SHEER_SLOPE_GAP, LEVEL_SLOPE_GAP, out.y) * hip_height) } else { place };
        (hips, angles + Vec3::X * atan2(out.y, -out.z).clamp(0.0, MAX_SLOPE_PITCH))
    }

    /// The hips and the trunk's angles as an airborne body meets the obstacle. It stoops for a low one.
    fn caught(&self, angles: Vec3) -> (Vec3, Vec3) {
        let (hip_height, start) = (self.hip_height(), self.start.hips);
        let fallen = (0.5 * self.context.gravity() * CATCH_TIME - self.start_velocity.y) * CATCH_TIME;
        let height = start.y - fallen.min(CATCH_DIP * hip_height);
        let ahead = self.face.at(height - KNEES * hip_height) - CATCH_GAP * hip_height;
        let ahead = ahead.min(start.z + (CATCH_GAP * hip_height).max(self.start_velocity.z * CATCH_TIME)).max(start.z);
        let stoop = CATCH_STOOP
            * inverse_lerp_clamped(-MAX_STEP_UP, HOP_DEPTH, height / hip_height)
            * f32::from(start.y <= AIR_HOP_DEPTH * hip_height);
        let angles = angles + Vec3::X * stoop.max(FOLLOWS_SLOPE * self.face.lean());
        let (hips, arm) = (Vec3::new(0.7 * start.x, height, ahead), self.limb_length(0));
        // It stretches for a lip that is only just too far.
        let (direction, distance) =
            (Vec3::Z * (FIRST_HOLD_INSET * arm) - hips - spine(angles) * self.trunk_length()).normalize_and_length();
        let short = (distance - CATCH_EXTENSION * arm).max(0.0);
        (self.depenetrate_trunk(hips + direction * (short * f32::from(short < CATCH_GAP * hip_height)), angles), angles)
    }

    /// The hips' position and the trunk's angles at a key. `last` is the hips' position at the previous key.
    pub fn trunk_at(&self, key: &Key, last: Vec3) -> (Vec3, Vec3) {
        let (hip_height, start, landing, angles) = (self.hip_height(), self.start.hips, self.landing, self.angles(key));
        let hips = match key.body {
            Body::Caught => return self.caught(angles),
            Body::Slope(t) => return self.on_slope(t, key.angles, last),
            Body::TakeOff => Vec3::new(
                0.5 * start.x,
                start.y - TAKE_OFF_DIP * hip_height * if start.y > 0.0 { 1.0 } else { self.duration.min(1.0) },
                start.z.max(self.face.at(start.y - hip_height) - TAKE_OFF_GAP * hip_height),
            ),
            Body::Shoulders(y, z) => {
                let along_face = Quat::from_rotation_x(self.face.lean() * inverse_lerp_clamped(1.0, 0.0, y));
                along_face * Vec3::new(0.0, y, z) * self.context.sizes.arm_reach - spine(angles) * self.trunk_length()
            }
            Body::Hips(place) => {
                let hips = place * hip_height;
                hips.with_y((hips.y + hips.z.max(0.0) * self.slope()).max(last.y))
            }
            Body::Flight(t, aside) => {
                let end = if t < 0.0 {
                    start
                } else {
                    landing + Vec3::Y * (hip_height * if self.is_vault { LANDS_AT } else { 1.0 })
                };
                let z = lerp(APEX_PAST_LIP * hip_height, end.z, t.abs());
                let t = if t < 0.0 { (t / LIFTS_OFF).max(-1.0) } else { t };
                // A mantle is still rising as it passes the lip.
                let drop = if self.is_vault || self.hurdles() { t * t } else { t.abs().midpoint(t * t) };
                return (Vec3::new(aside * hip_height, lerp(self.apex(), end.y, drop), z), angles);
            }
            Body::Beyond(y) => {
                return (Vec3::new(0.0, y * hip_height, landing.z.min(2.0 * self.context.capsule.radius)), angles);
            }
            Body::Landed(y, z) => return (landing + Vec3::new(0.0, y + z * self.slope(), z) * hip_height, angles),
        };
        (self.depenetrate_trunk(hips, angles), angles)
    }

    /// Pulls the hips back until they and the head are out of the obstacle, whose face may bulge from under its lip.
    pub fn depenetrate_trunk(&self, hips: Vec3, angles: Vec3) -> Vec3 {
        let (sizes, height) = (self.context.sizes, self.context.standing_height);
        let head_radius = self.context.rig.head_radius(height) + 0.5 * self.context.fist_radius();
        let head = hips + spine(angles) * (height - self.hip_height() - head_radius);
        let depth = |point: Vec3, radius: f32, clear_from: f32| {
            (point.z + radius - self.face.at(point.y)).max(0.0) * inverse_lerp_clamped(clear_from, 0.0, point.y)
        };
        let pelvis = depth(hips, PELVIS_DEPTH * sizes.hip_width, PELVIS_CLEAR_HEIGHT * self.hip_height());
        // Legs need the room that a sheer face would leave them.
        let knees = self.face.at(hips.y - KNEES * self.hip_height())
            * inverse_lerp_clamped(0.0, -PELVIS_CLEAR_HEIGHT * self.hip_height(), hips.z);
        let knees = (hips.z + PELVIS_DEPTH * sizes.hip_width - knees).max(0.0).min(-knees);
        hips - Vec3::Z * pelvis.max(knees).max(depth(head, head_radius, head_radius))
    }

    /// The hips' height over the lip in a jump with no hand down: mean end height + g t² / 8. A body that is airborne
    /// for this long can't go lower.
    pub fn ballistic_apex(&self) -> f32 {
        let ends = self.start.hips.y.midpoint(self.landing.y + LANDS_AT * self.hip_height());
        ends + self.context.gravity() * self.duration * self.duration / 8.0
    }
}
