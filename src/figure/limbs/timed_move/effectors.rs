//! Where each key puts the hands and feet.

use super::keys::{LimbKey, Place};
use super::stage::Stage;
use super::warp::{APEX_PAST_LIP, FIRST_HOLD_INSET, FIRST_HOLD_OUT, HOP_DEPTH, MAX_STEP_UP, Warp, spine};
use crate::figure::limbs::effector::{EffectorPose, rotation_of};
use crate::figure::rig::sign_of;
use crate::math::{cos, heading, sin};
use crate::query::Probe;
use glam::{Quat, Vec2, Vec3};

/// How far from the face a free hand or toe is kept, in limb lengths.
const TOE_ROOM: f32 = 0.1;
/// From a palm to the tips of its fingers, in arm reaches.
const FINGERS: f32 = 0.15;
/// A hand or foot keeps its hold if a key's contact is within this many limb lengths of it.
const SAME_HOLD: f32 = 0.4;
/// How far above and below its position a contact is looked for, in limb lengths.
const SEARCH_RANGE: f32 = 0.35;
/// How far ahead of the hips a foot looks for the face, in limb lengths.
const FACE_RANGE: f32 = 0.7;
/// How far past the lip a contact goes on a top that is too thin for the key's position, in limb lengths.
const ON_THE_EDGE: f32 = 0.05;
/// Where a foot that finds no face hangs, from its hip, in limb lengths.
const DANGLING: Vec3 = Vec3::new(0.0, -0.85, 0.12);
/// A hand's range, in limb lengths, for a lip that it will hang from. It is over 1, as a hanging figure is raised to
/// its hands.
const HANG_RANGE: f32 = 1.3;
/// The extension of a limb that finds no surface, in limb lengths.
const MISS_EXTENSION: f32 = 0.75;

impl Warp<'_> {
    /// A climber does not let go of everything at once. At the first key, one hand and one foot are still where they
    /// were.
    pub fn staggered(&self, mut limbs: [EffectorPose; 4], hips: Vec3, angles: Vec3) -> [EffectorPose; 4] {
        for pair in [[0, 1], [2, 3]] {
            let strain = |limb: usize| {
                self.joint(limb, hips, angles).distance(self.start.limbs[limb].position) / self.limb_length(limb)
            };
            let can_wait = |limb: &usize| self.start.limbs[*limb].is_held && strain(*limb) < 1.0;
            let stays = pair.iter().any(|&limb| limbs[limb].position == self.start.limbs[limb].position);
            if let Some(limb) = pair
                .into_iter()
                .filter(|limb| !stays && can_wait(limb))
                .min_by(|one, other| strain(*one).total_cmp(&strain(*other)))
            {
                limbs[limb] = self.start.limbs[limb];
            }
        }
        limbs
    }

    /// A limb's shoulder or hip.
    fn joint(&self, limb: usize, hips: Vec3, angles: Vec3) -> Vec3 {
        let width = [self.context.sizes.shoulder_width, self.context.sizes.hip_width][limb / 2];
        let across = Vec3::new(cos(angles.z), -sin(angles.z), 0.0) * (0.5 * width * sign_of(limb % 2));
        hips + across + spine(angles) * (self.trunk_length() * f32::from(limb < 2))
    }

    /// Keeps a free hand or foot in front of the face, while it is under the lip.
    pub fn clamp_to_face(&self, point: Vec3, hips: Vec3, limb_length: f32) -> Vec3 {
        let is_at_the_face = point.y < 0.0 && hips.z < APEX_PAST_LIP * self.hip_height();
        if is_at_the_face { point.with_z(point.z.min(self.face.at(point.y) - TOE_ROOM * limb_length)) } else { point }
    }

    pub fn effector(&self, key: &LimbKey, limb: usize, hips: Vec3, angles: Vec3, last: &EffectorPose) -> EffectorPose {
        let (sizes, is_hand, outward) = (self.context.sizes, limb < 2, Vec3::new(sign_of(limb % 2), 1.0, 1.0));
        let (probe, limb_length, width) = match is_hand {
            true => (Probe::Hand, sizes.arm_reach, sizes.shoulder_width),
            false => (Probe::Foot, sizes.leg_reach, sizes.hip_width),
        };
        let joint = self.joint(limb, hips, angles);
        let aside = |x: f32| (0.5 * width + x * limb_length) * outward.x;
        let under = |point: Vec3| self.floor_near(probe, point, SEARCH_RANGE * limb_length);
        let on_top = |x: f32, z: f32| self.on_top(x, z * limb_length);
        // In a corner the top goes on inside the other wall.
        let is_open = |point: &Vec3| {
            let over = *point + Vec3::Y * (SEARCH_RANGE * limb_length);
            self.ray(probe, over.with_x(0.0), Vec3::X * over.x.signum(), over.x.abs() + self.context.fist_radius())
                .is_none()
        };
        let toward = |direction: Vec3| {
            let direction = (rotation_of(angles) * (direction * outward)).normalize();
            // Where the surface falls away it is nearer straight ahead.
            let mut directions =
                [direction, (direction + rotation_of(angles) * Vec3::new(-0.3 * outward.x, -0.3, 1.0)).normalize()]
                    .into_iter();
            (
                joint + direction * (MISS_EXTENSION * limb_length),
                directions.find_map(|direction| self.ray(probe, joint, direction, limb_length)),
            )
        };
        let (wanted, found) = match key.place {
            Place::Toward(direction) => toward(direction),
            Place::First(direction) => {
                let top = on_top(aside(FIRST_HOLD_OUT), FIRST_HOLD_INSET);
                let is_in_reach = top.distance(joint)
                    < if self.stage == Stage::Down { HANG_RANGE } else { 1.0 } * limb_length
                    && (is_hand || hips.y > HOP_DEPTH * self.hip_height())
                    && is_open(&top);
                is_in_reach.then(|| under(top)).flatten().map_or_else(|| toward(direction), |found| (top, Some(found)))
            }
            Place::Free(offset) => (joint + offset * outward * limb_length, None),
            Place::Stay if last.is_held => (last.position, Some((last.position, last.normal))),
            Place::Stay => (if is_hand { last.position } else { joint + DANGLING * limb_length }, None),
            Place::Top(x, z) => {
                let places = [on_top(aside(x), z), on_top(aside(x), ON_THE_EDGE), on_top(0.3 * aside(x), ON_THE_EDGE)];
                (places[0], places.into_iter().filter(is_open).find_map(under))
            }
            Place::Face(x, y) => {
                let from = Vec3::new(aside(x), hips.y + y * limb_length, hips.z);
                // Under an eave the knee would come up through it.
                let is_usable = |(point, _): &(Vec3, Vec3)| {
                    point.z < TOE_ROOM * limb_length || hips.y < -MAX_STEP_UP * self.hip_height()
                };
                (
                    joint + DANGLING * limb_length,
                    self.ray(probe, from, Vec3::Z, FACE_RANGE * limb_length).filter(is_usable),
                )
            }
            Place::Floor(z) => {
                let floor =
                    Vec3::new(hips.x + aside(0.0), self.start.hips.y - self.hip_height(), hips.z + z * limb_length);
                (
                    joint + DANGLING * limb_length,
                    self.takes_off.then(|| under(floor.with_z(floor.z.min(-self.context.fist_radius())))).flatten(),
                )
            }
            Place::Landing(z) => {
                let floor = self.landing + Vec3::new(aside(0.0), 0.0, z * limb_length);
                (floor, under(floor).or(Some((floor, Vec3::Y))))
            }
        };
        let first = self.start.limbs[limb];
        let keeps = |held: &EffectorPose, (point, normal): (Vec3, Vec3)| {
            let is_takeable = matches!(key.place, Place::Top(..) | Place::First(_) | Place::Floor(_))
                && normal.dot(held.normal) > 0.5;
            // A hand that is wide or well in from the edge could not be hung from.
            let is_from_crouch = self.stage == Stage::Down && held.position == first.position;
            is_takeable
                && held.is_held
                && held.position.distance(point) < if is_from_crouch { ON_THE_EDGE } else { SAME_HOLD } * limb_length
        };
        let kept = |found| [&first, last].into_iter().find(|held| keeps(held, found));
        let found = found.map(|found| kept(found).map_or(found, |held| (held.position, found.1)));
        // A hand is kept off by its fingers' length too.
        let fingers = Vec3::Z * (FINGERS * limb_length * f32::from(is_hand));
        let wanted = self.clamp_to_face(wanted + fingers, hips, limb_length) - fingers;
        let (position, bend) = (found.map_or(wanted, |(point, _)| point), (key.pole * outward).normalize());
        let (normal, pointing) = match (is_hand, found) {
            (true, Some((_, normal))) => (normal, heading(Vec3::Z + Vec3::Y, normal).unwrap_or(Vec3::Y)),
            // A free hand points along its forearm, with its back outward.
            (true, None) => {
                let pointing = ((position - joint).normalize_or_zero() - 0.5 * bend).normalize_or(Vec3::Z);
                (heading(Vec3::new(outward.x, 0.3, 0.0), pointing).unwrap_or(Vec3::Y), pointing)
            }
            (false, _) => {
                let level = Vec2::new(0.25 * bend.x, 1.0).normalize() * cos(key.pitch);
                let (pointing, normal) =
                    (Vec3::new(level.x, -sin(key.pitch), level.y), found.map_or(Vec3::Y, |it| it.1));
                (normal, Quat::from_rotation_arc(Vec3::Y, if normal.y > 0.5 { normal } else { Vec3::Y }) * pointing)
            }
        };
        EffectorPose { position, normal, pointing, bend, is_held: found.is_some() }
    }
}
