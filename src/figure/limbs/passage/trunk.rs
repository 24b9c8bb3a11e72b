//! Where each key puts the hips, and how it turns the trunk.

use super::keys::{Body, Key};
use super::moves::CREST;
use super::stage::Stage;
use super::warp::{APEX, CATCH_TIME, FIRST_HOLD, HOPPED, LEAST_RISE, STEPPED, UNDERFOOT, Warp, spine};
use crate::math::{asin, atan2, degrees, inverse_lerp_clamped, lerp};
use crate::query::Probe;
use core::f32::consts::FRAC_PI_2;
use glam::{Quat, Vec3};

// Lengths are in hip heights, unless they are a limb's.
/// How far from the face a take-off is, and how far the hips dip for it. A long way up in under a second leaves less time for that.
const TAKE_OFF: [f32; 2] = [0.62, 0.11];
/// The same through an opening, where the feet pass under the hips.
const TUCKED_APEX: f32 = 0.48;
/// The share of the way to the lip that is left when the hips start to rise. Until then a foot is pushing.
const LIFTS_OFF: f32 = 0.88;
/// How high the hips are as a flight lands.
const LANDS_AT: f32 = 0.88;
/// The apex from which a hand no longer reaches the lip.
const HURDLED: f32 = 0.42;
/// How far past a sill the hips are when the head may come up again.
const LINTEL: f32 = 0.35;
/// The depth of the pelvis, in hip widths, and how far over the lip it is clear of the face.
const PELVIS: [f32; 2] = [0.85, 0.3];
/// How far under the hips the knees are.
const KNEES: f32 = 0.4;
/// How much of a rising top's slope the trunk pitches less by.
const FOLLOWS_SLOPE: f32 = 0.7;
/// From the hips to a slope that is sheer, and to one that is level, and the furthest that the trunk follows it over.
const SLOPE_GAP: [f32; 2] = [0.38, 0.58];
const FLATTEST: f32 = degrees(60.0);
/// The most that a body sinks before its catch, how far from the face it then is, and how far it stoops for a lip at its knees.
const CATCH_DIP: f32 = 0.2;
const CATCH_GAP: f32 = 0.42;
const CATCH_STOOP: f32 = degrees(36.0);
/// How far its arms then reach, in their own length.
const STRETCHED: f32 = 0.82;

impl Warp<'_> {
    /// The hips' height over the lip, in a flight that a hand bears.
    fn borne_apex(&self) -> f32 {
        (if self.headroom.is_some() { TUCKED_APEX } else { APEX.x } * self.size())
            .max(self.start.hips.y + LEAST_RISE * self.size() * f32::from(self.is_vault))
    }

    pub fn hurdles(&self) -> bool {
        let is_high = if self.is_vault {
            self.borne_apex() > HURDLED * self.size()
        } else {
            self.start.hips.y > HOPPED * self.size()
        };
        is_high && self.headroom.is_none()
    }

    fn apex(&self) -> f32 {
        if self.hurdles() { self.borne_apex().max(self.ballistic_apex()) } else { self.borne_apex() }
    }

    /// Where the hips are at the end of a slope.
    pub fn end_of_slope(&self) -> Vec3 {
        match (self.stage, CREST.body) {
            (Stage::Whole | Stage::Up, Body::Hips(crest)) => crest * self.size(),
            _ => self.landing + Vec3::Y * self.size(),
        }
    }

    /// With a wall ahead there is less room to fold into, and the figure comes up more upright.
    fn angles(&self, key: &Key) -> Vec3 {
        let (sizes, trunk_and_head) = (self.poser.sizes, self.poser.standing_height - self.size());
        let from = Vec3::new(0.0, sizes.arm_reach + self.slope() * trunk_and_head, -self.poser.fist());
        let room = self.ray(Probe::Hand, from, Vec3::Z, trunk_and_head).map_or(trunk_and_head, |(point, _)| point.z);
        let roominess = lerp(0.25, 1.0, inverse_lerp_clamped(0.0, trunk_and_head, room));
        let lessened = 1.0 - FOLLOWS_SLOPE * atan2(self.slope(), 1.0) / FRAC_PI_2;
        // Under the lip it lies along the face.
        let lean = self.face.lean() * f32::from(matches!(key.body, Body::Shoulders(..) | Body::TakeOff));
        key.angles.with_x(lerp(key.angles.x * lessened, FRAC_PI_2, FOLLOWS_SLOPE * lean / FRAC_PI_2) * roominess)
    }

    /// The trunk pitches until the head passes under a lintel.
    pub fn ducked(&self, angles: Vec3, hips: Vec3) -> Vec3 {
        let trunk_and_head = self.poser.standing_height - self.size();
        let Some(headroom) = self.headroom.filter(|_| hips.z < LINTEL * self.size()) else { return angles };
        angles.with_x(angles.x.max(FRAC_PI_2 - asin(((headroom - hips.y) / trunk_and_head).clamp(0.0, 1.0))))
    }

    /// The hips over a slope, and a trunk that lies along it.
    fn on_slope(&self, share: f32, angles: Vec3, last: Vec3) -> (Vec3, Vec3) {
        let (end, size) = (self.end_of_slope(), self.size());
        let (along, place) =
            (((end - last) * (end - last).y.signum()).with_x(0.0).normalize_or(Vec3::Y), last.lerp(end, share));
        let out = Vec3::new(0.0, along.z, -along.y);
        let Some((point, normal)) = self.ray(Probe::Hand, place + out * (0.5 * size), -out, 2.0 * size) else {
            return (place, angles + Vec3::X * atan2(out.y, -out.z).max(0.0));
        };
        let out = (out + 2.0 * normal.with_x(0.0)).normalize_or(out);
        let hips = if share < 1.0 { point + out * (lerp(SLOPE_GAP[0], SLOPE_GAP[1], out.y) * size) } else { place };
        (hips, angles + Vec3::X * atan2(out.y, -out.z).clamp(0.0, FLATTEST))
    }

    /// It flies on until it meets the obstacle, and stoops for a low one.
    fn caught(&self, angles: Vec3) -> (Vec3, Vec3) {
        let (size, start) = (self.size(), self.start.hips);
        let fallen = (0.5 * self.poser.gravity() * CATCH_TIME - self.start_velocity.y) * CATCH_TIME;
        let height = start.y - fallen.min(CATCH_DIP * size);
        let ahead = self.face.at(height - KNEES * size) - CATCH_GAP * size;
        let ahead = ahead.min(start.z + (CATCH_GAP * size).max(self.start_velocity.z * CATCH_TIME)).max(start.z);
        let stoop = CATCH_STOOP
            * inverse_lerp_clamped(-STEPPED, HOPPED, height / size)
            * f32::from(start.y <= UNDERFOOT * size);
        let angles = angles + Vec3::X * stoop.max(FOLLOWS_SLOPE * self.face.lean());
        let (hips, arm) = (Vec3::new(0.7 * start.x, height, ahead), self.reach(0));
        // It stretches for a lip that is only just too far.
        let (way, distance) =
            (Vec3::Z * (FIRST_HOLD.y * arm) - hips - spine(angles) * self.trunk()).normalize_and_length();
        let short = (distance - STRETCHED * arm).max(0.0);
        (self.kept_clear(hips + way * (short * f32::from(short < CATCH_GAP * size)), angles), angles)
    }

    /// The hips' place and the trunk's angles at a key. `last` is the hips' place at the one before.
    pub fn trunk_at(&self, key: &Key, last: Vec3) -> (Vec3, Vec3) {
        let (size, start, landing, angles) = (self.size(), self.start.hips, self.landing, self.angles(key));
        let hips = match key.body {
            Body::Caught => return self.caught(angles),
            Body::Slope(share) => return self.on_slope(share, key.angles, last),
            Body::TakeOff => Vec3::new(
                0.5 * start.x,
                start.y - TAKE_OFF[1] * size * if start.y > 0.0 { 1.0 } else { self.duration.min(1.0) },
                start.z.max(self.face.at(start.y - size) - TAKE_OFF[0] * size),
            ),
            Body::Shoulders(y, z) => {
                let along_face = Quat::from_rotation_x(self.face.lean() * inverse_lerp_clamped(1.0, 0.0, y));
                along_face * Vec3::new(0.0, y, z) * self.poser.sizes.arm_reach - spine(angles) * self.trunk()
            }
            Body::Hips(place) => {
                let hips = place * size;
                hips.with_y((hips.y + hips.z.max(0.0) * self.slope()).max(last.y))
            }
            Body::Flight(share, aside) => {
                let end = if share < 0.0 {
                    start
                } else {
                    landing + Vec3::Y * (size * if self.is_vault { LANDS_AT } else { 1.0 })
                };
                let z = lerp(APEX.y * size, end.z, share.abs());
                let share = if share < 0.0 { (share / LIFTS_OFF).max(-1.0) } else { share };
                // A mantle is still rising as it passes the lip.
                let drop =
                    if self.is_vault || self.hurdles() { share * share } else { share.abs().midpoint(share * share) };
                return (Vec3::new(aside * size, lerp(self.apex(), end.y, drop), z), angles);
            }
            Body::Beyond(y) => {
                return (Vec3::new(0.0, y * size, landing.z.min(2.0 * self.poser.capsule.radius)), angles);
            }
            Body::Landed(y, z) => return (landing + Vec3::new(0.0, y + z * self.slope(), z) * size, angles),
        };
        (self.kept_clear(hips, angles), angles)
    }

    /// Draws the hips back until they and the head are out of the obstacle, whose face may bulge from under its lip.
    pub fn kept_clear(&self, hips: Vec3, angles: Vec3) -> Vec3 {
        let (sizes, height) = (self.poser.sizes, self.poser.standing_height);
        let head_radius = self.poser.rig.head_radius(height) + 0.5 * self.poser.fist();
        let head = hips + spine(angles) * (height - self.size() - head_radius);
        let depth = |point: Vec3, radius: f32, clear_from: f32| {
            (point.z + radius - self.face.at(point.y)).max(0.0) * inverse_lerp_clamped(clear_from, 0.0, point.y)
        };
        let pelvis = depth(hips, PELVIS[0] * sizes.hip_width, PELVIS[1] * self.size());
        // Legs need the room that a sheer face would leave them.
        let knees =
            self.face.at(hips.y - KNEES * self.size()) * inverse_lerp_clamped(0.0, -PELVIS[1] * self.size(), hips.z);
        let knees = (hips.z + PELVIS[0] * sizes.hip_width - knees).max(0.0).min(-knees);
        hips - Vec3::Z * pelvis.max(knees).max(depth(head, head_radius, head_radius))
    }

    /// The hips' height over the lip in a flight with no hand down. A body that is in the air for this long can't go lower.
    pub fn ballistic_apex(&self) -> f32 {
        let ends = self.start.hips.y.midpoint(self.landing.y + LANDS_AT * self.size());
        ends + self.poser.gravity() * self.duration * self.duration / 8.0
    }
}
