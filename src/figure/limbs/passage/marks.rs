//! Where each key puts the hands and feet.

use super::keys::{Cue, Place};
use super::stage::Stage;
use super::warp::{APEX, FIRST_HOLD, HOPPED, STEPPED, Warp, spine};
use crate::figure::limbs::mark::{Mark, rotation_of};
use crate::figure::rig::sign_of;
use crate::math::{cos, heading, sin};
use crate::query::Probe;
use glam::{Quat, Vec2, Vec3};

// Lengths are in hip heights, unless they are a limb's.
/// How far from the face a free toe is kept, in its reach.
const TOE_ROOM: f32 = 0.1;
/// From a palm to the tips of its fingers, in arm reaches.
const FINGERS: f32 = 0.15;
/// A hand or a foot that holds within this many of its reaches of a contact keeps its hold.
const SAME_HOLD: f32 = 0.4;
/// How far a contact is looked for about its place, and how far ahead of the hips a foot finds a face, in its reach.
const SEARCH: [f32; 2] = [0.35, 0.7];
/// How far past the lip a contact is on a top that is too thin for its own place, in its reach.
const ON_THE_EDGE: f32 = 0.05;
/// Where a foot that finds no face hangs, from its hip, in its reach.
const DANGLING: Vec3 = Vec3::new(0.0, -0.85, 0.12);
/// How far a hand reaches for a lip that it is going to hang from, as a hanging figure is raised to its hands.
const RAISED: f32 = 1.3;
/// How far a limb that finds nothing is stretched, in its reach.
const HALF_OUT: f32 = 0.75;

impl Warp<'_> {
    /// A climber does not let go of everything at once. At the first key, one hand and one foot are still where they were.
    pub fn staggered(&self, mut limbs: [Mark; 4], hips: Vec3, angles: Vec3) -> [Mark; 4] {
        for pair in [[0, 1], [2, 3]] {
            let strain = |limb: usize| {
                self.joint(limb, hips, angles).distance(self.start.limbs[limb].position) / self.reach(limb)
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
        let width = [self.poser.sizes.shoulder_width, self.poser.sizes.hip_width][limb / 2];
        let across = Vec3::new(cos(angles.z), -sin(angles.z), 0.0) * (0.5 * width * sign_of(limb % 2));
        hips + across + spine(angles) * (self.trunk() * f32::from(limb < 2))
    }

    /// Where a free hand or foot may be, under the lip.
    pub fn before_the_face(&self, point: Vec3, hips: Vec3, reach: f32) -> Vec3 {
        let is_at_the_face = point.y < 0.0 && hips.z < APEX.y * self.size();
        if is_at_the_face { point.with_z(point.z.min(self.face.at(point.y) - TOE_ROOM * reach)) } else { point }
    }

    pub fn mark(&self, cue: &Cue, limb: usize, hips: Vec3, angles: Vec3, last: &Mark) -> Mark {
        let (sizes, is_hand, outward) = (self.poser.sizes, limb < 2, Vec3::new(sign_of(limb % 2), 1.0, 1.0));
        let (probe, reach, width) = match is_hand {
            true => (Probe::Hand, sizes.arm_reach, sizes.shoulder_width),
            false => (Probe::Foot, sizes.leg_reach, sizes.hip_width),
        };
        let joint = self.joint(limb, hips, angles);
        let aside = |x: f32| (0.5 * width + x * reach) * outward.x;
        let under = |point: Vec3| {
            let range = SEARCH[0] * reach;
            self.ray(probe, point + Vec3::Y * range, Vec3::NEG_Y, 2.0 * range).filter(|(_, normal)| normal.y > 0.5)
        };
        let on_top = |x: f32, z: f32| self.along_lip * x + Vec3::new(0.0, self.slope(), 1.0) * (z * reach);
        // In a corner the top goes on inside the other wall.
        let is_open = |point: &Vec3| {
            let over = *point + Vec3::Y * (SEARCH[0] * reach);
            self.ray(probe, over.with_x(0.0), Vec3::X * over.x.signum(), over.x.abs() + self.poser.fist()).is_none()
        };
        let toward = |way: Vec3| {
            let way = (rotation_of(angles) * (way * outward)).normalize();
            // Where the surface falls away it is nearer straight ahead.
            let mut ways =
                [way, (way + rotation_of(angles) * Vec3::new(-0.3 * outward.x, -0.3, 1.0)).normalize()].into_iter();
            (joint + way * (HALF_OUT * reach), ways.find_map(|way| self.ray(probe, joint, way, reach)))
        };
        let (wanted, found) = match cue.place {
            Place::Toward(way) => toward(way),
            Place::First(way) => {
                let top = on_top(aside(FIRST_HOLD.x), FIRST_HOLD.y);
                let is_in_reach = top.distance(joint) < if self.stage == Stage::Down { RAISED } else { 1.0 } * reach
                    && (is_hand || hips.y > HOPPED * self.size())
                    && is_open(&top);
                is_in_reach.then(|| under(top)).flatten().map_or_else(|| toward(way), |found| (top, Some(found)))
            }
            Place::Free(offset) => (joint + offset * outward * reach, None),
            Place::Stay if last.is_held => (last.position, Some((last.position, last.normal))),
            Place::Stay => (if is_hand { last.position } else { joint + DANGLING * reach }, None),
            Place::Top(x, z) => {
                let places = [on_top(aside(x), z), on_top(aside(x), ON_THE_EDGE), on_top(0.3 * aside(x), ON_THE_EDGE)];
                (places[0], places.into_iter().filter(is_open).find_map(under))
            }
            Place::Face(x, y) => {
                let from = Vec3::new(aside(x), hips.y + y * reach, hips.z);
                // Under an eave the knee would come up through it.
                let is_usable =
                    |(point, _): &(Vec3, Vec3)| point.z < TOE_ROOM * reach || hips.y < -STEPPED * self.size();
                (joint + DANGLING * reach, self.ray(probe, from, Vec3::Z, SEARCH[1] * reach).filter(is_usable))
            }
            Place::Floor(z) => {
                let floor = Vec3::new(hips.x + aside(0.0), self.start.hips.y - self.size(), hips.z + z * reach);
                (
                    joint + DANGLING * reach,
                    self.takes_off.then(|| under(floor.with_z(floor.z.min(-self.poser.fist())))).flatten(),
                )
            }
            Place::Landing(z) => {
                let floor = self.landing + Vec3::new(aside(0.0), 0.0, z * reach);
                (floor, under(floor).or(Some((floor, Vec3::Y))))
            }
        };
        let first = self.start.limbs[limb];
        let keeps = |held: &Mark, (point, normal): (Vec3, Vec3)| {
            let is_takeable = matches!(cue.place, Place::Top(..) | Place::First(_) | Place::Floor(_))
                && normal.dot(held.normal) > 0.5;
            // A hand that is wide or well in from the edge could not be hung from.
            let is_crouchers = self.stage == Stage::Down && held.position == first.position;
            is_takeable
                && held.is_held
                && held.position.distance(point) < if is_crouchers { ON_THE_EDGE } else { SAME_HOLD } * reach
        };
        let kept = |found| [&first, last].into_iter().find(|held| keeps(held, found));
        let found = found.map(|found| kept(found).map_or(found, |held| (held.position, found.1)));
        // A hand is kept off by its fingers' length too.
        let fingers = Vec3::Z * (FINGERS * reach * f32::from(is_hand));
        let wanted = self.before_the_face(wanted + fingers, hips, reach) - fingers;
        let (position, bend) = (found.map_or(wanted, |(point, _)| point), (cue.pole * outward).normalize());
        let (normal, pointing) = match (is_hand, found) {
            (true, Some((_, normal))) => (normal, heading(Vec3::Z + Vec3::Y, normal).unwrap_or(Vec3::Y)),
            // A free hand goes on from its forearm, with its back outward.
            (true, None) => {
                let pointing = ((position - joint).normalize_or_zero() - 0.5 * bend).normalize_or(Vec3::Z);
                (heading(Vec3::new(outward.x, 0.3, 0.0), pointing).unwrap_or(Vec3::Y), pointing)
            }
            (false, _) => {
                let level = Vec2::new(0.25 * bend.x, 1.0).normalize() * cos(cue.pitch);
                let (pointing, normal) =
                    (Vec3::new(level.x, -sin(cue.pitch), level.y), found.map_or(Vec3::Y, |it| it.1));
                (normal, Quat::from_rotation_arc(Vec3::Y, if normal.y > 0.5 { normal } else { Vec3::Y }) * pointing)
            }
        };
        Mark { position, normal, pointing, bend, is_held: found.is_some() }
    }
}
