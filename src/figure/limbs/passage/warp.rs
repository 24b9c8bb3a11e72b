//! Warps a move's keys to the real lip, face, floors and body.

use super::curve::Curve;
use super::keys::{Body, Cue, Key, Place};
use super::moves::{
    DIVE_THROUGH, DROP_OVER, HOP_OVER, HOP_UP, HURDLE, LET_DOWN, MOST_KEYS, PULL_UP, RUN_UP, STAND, STEP_UP, VAULT,
};
use super::obstacle::{Face, Space};
use super::stage::Stage;
use crate::figure::limbs::mark::{Knot, Mark};
use crate::figure::limbs::poser::Poser;
use crate::figure::rig::sign_of;
use crate::foot_ik::pace::PENDULUM;
use crate::math::{asin, atan2, cos, heading, inverse_lerp_clamped, lerp, sin};
use crate::query::Probe;
use core::f32::consts::FRAC_PI_2;
use glam::{Quat, Vec2, Vec3};

// Lengths are in hip heights, unless they are a limb's.
/// The share of a move that its hips take to go one hip height, beside each key's beat, and the least that a limb does.
const PER_DISTANCE: [f32; 2] = [0.16, 0.26];
/// How far from the face a take-off is, and how far the hips dip for it. A long way up in under a second leaves less time for that.
const TAKE_OFF: [f32; 2] = [0.62, 0.11];
/// The least that a key raises the hips, or it is left out.
const LEAST_RISE: f32 = 0.08;
/// A lip that is less than this over the hips is stepped onto, and a higher one is pulled up to.
const STEPPED: f32 = 0.5;
/// A lip that is more than this under the hips needs no hand.
const HOPPED: f32 = 0.28;
/// How high a vaulter's hips pass over the lip, and how far past it that is.
const APEX: Vec2 = Vec2::new(0.33, 0.12);
/// The same through an opening, where the feet pass under the hips.
const TUCKED_APEX: f32 = 0.48;
/// The share of the way to the lip that is left when the hips start to rise. Until then a foot is pushing.
const LIFTS_OFF: f32 = 0.88;
/// The least share of gravity that a flight falls with, and the apex from which a hand no longer reaches the lip.
const GRAVITY: f32 = 0.8;
const HURDLED: f32 = 0.42;
/// The run-up that a flight needs, beside half of its rise, and the longest that one lasts, in seconds.
const LEAST_RUN_UP: f32 = 0.45;
const LONGEST_FLIGHT: f32 = 1.0;
/// How far past a sill the hips are when the head may come up again.
const LINTEL: f32 = 0.35;
/// The depth of the pelvis, in hip widths, and how far over the lip it is clear of the face.
const PELVIS: [f32; 2] = [0.85, 0.3];
/// How far under the hips the knees are, and how far from the face a free toe is kept, in its reach.
const KNEES: f32 = 0.4;
const TOE_ROOM: f32 = 0.1;
/// From a palm to the tips of its fingers, in arm reaches.
const FINGERS: f32 = 0.15;
/// How much of a rising top's slope the trunk pitches less by.
const FOLLOWS_SLOPE: f32 = 0.7;
/// A hand or a foot that holds within this many of its reaches of a contact keeps its hold.
const SAME_HOLD: f32 = 0.4;
/// How far a contact is looked for about its place, and how far ahead of the hips a foot finds a face, in its reach.
const SEARCH: [f32; 2] = [0.35, 0.7];
/// How far past the lip a contact is on a top that is too thin for its own place, in its reach.
const ON_THE_EDGE: f32 = 0.05;
/// Where a foot that finds no face hangs, from its hip, in its reach.
const DANGLING: Vec3 = Vec3::new(0.0, -0.85, 0.12);

/// All places are in the obstacle's space.
#[derive(Clone, Copy)]
pub(super) struct Warp<'a> {
    pub poser: &'a Poser<'a>,
    pub space: Space,
    pub face: Face,
    pub start: Knot,
    pub start_velocity: Vec3,
    pub stage: Stage,
    /// The root at the end.
    pub landing: Vec3,
    /// Where the lip is, a unit to the right. It may rise, as a gable's does, and the way over it may be slantwise.
    pub along_lip: Vec3,
    /// Whether it sets out from a floor.
    pub takes_off: bool,
    /// Whether it comes down beyond the lip.
    pub is_vault: bool,
    /// The height of an opening that it tucks through.
    pub headroom: Option<f32>,
    pub exit_velocity: Vec3,
    pub duration: f32,
}

impl Warp<'_> {
    pub fn size(&self) -> f32 {
        self.poser.sizes.hip_height
    }

    fn trunk(&self) -> f32 {
        self.poser.sizes.shoulder_height - self.size()
    }

    pub fn flies(&self) -> bool {
        let rise = (APEX.x * self.size() - self.start.hips.y).max(0.0);
        let has_run_up = -self.start.hips.z > LEAST_RUN_UP * self.size() + 0.5 * rise;
        (self.is_vault || self.exit_velocity != Vec3::ZERO) && self.duration < LONGEST_FLIGHT && has_run_up
    }

    /// The hips' height over the lip, in a flight that a hand bears.
    fn borne_apex(&self) -> f32 {
        (if self.headroom.is_some() { TUCKED_APEX } else { APEX.x } * self.size())
            .max(self.start.hips.y + LEAST_RISE * self.size() * f32::from(self.is_vault))
    }

    fn hurdles(&self) -> bool {
        self.borne_apex() > HURDLED * self.size() && self.headroom.is_none()
    }

    fn apex(&self) -> f32 {
        if self.is_vault && self.hurdles() { self.borne_apex().max(self.ballistic_apex()) } else { self.borne_apex() }
    }

    fn keys(&self) -> impl Iterator<Item = &'static Key> {
        let is_low = -self.start.hips.y < STEPPED * self.size();
        let is_knee_high = self.takes_off && self.start.hips.y > HOPPED * self.size();
        let (first, last): (&[Key], &[Key]) = match (self.flies(), self.is_vault) {
            _ if self.stage == Stage::Up => (&PULL_UP, &[]),
            _ if self.stage == Stage::Down => (&LET_DOWN, &[]),
            (true, true) if self.headroom.is_some() => (&DIVE_THROUGH, &[]),
            (true, true) => (if self.hurdles() { &HURDLE } else { &VAULT }, &[]),
            (true, false) => (&RUN_UP, &[]),
            (false, _) if is_knee_high => (&HOP_UP, if self.is_vault { &HOP_OVER } else { &STAND[1..] }),
            (false, _) => (if is_low { &STEP_UP } else { &PULL_UP }, if self.is_vault { &DROP_OVER } else { &STAND }),
        };
        first.iter().chain(last)
    }

    pub fn curve(&self) -> Curve {
        let (mut knots, mut count, mut limbs) = ([self.start; 1 + MOST_KEYS], 1, self.start.limbs);
        let (flies, mut time) = (self.flies(), 0.0);
        knots[0].time = 0.0;
        for key in self.keys() {
            let (last, angles) = (knots[count - 1], self.angles(key));
            let hips = self.hips(key.body, angles, last.hips);
            let angles = self.ducked(angles, hips);
            limbs = [0, 1, 2, 3].map(|limb| self.mark(&key.limbs[limb], limb, hips, angles, &limbs[limb]));
            let is_needed = match key.body {
                Body::TakeOff => limbs[2].is_held,
                Body::Shoulders(..) if self.stage == Stage::Down => {
                    let margin = LEAST_RISE * self.size();
                    (self.landing.y + self.size() + margin..last.hips.y - margin).contains(&hips.y)
                }
                Body::Shoulders(..) => hips.y > last.hips.y + LEAST_RISE * self.size(),
                _ => true,
            };
            if is_needed {
                let way = if flies { (hips.z - last.hips.z).abs() } else { hips.distance(last.hips) };
                let furthest = limbs.iter().zip(last.limbs).map(|(to, from)| to.position.distance(from.position));
                let for_limbs = PER_DISTANCE[1] * furthest.fold(0.0, f32::max) * f32::from(!flies) / self.size();
                time += (key.beat + PER_DISTANCE[0] * way / self.size()).max(for_limbs);
                (knots[count], count) = (Knot { time, hips, angles, limbs }, count + 1);
            }
        }
        knots.iter_mut().for_each(|knot| knot.time = lerp(self.start.time, 1.0, knot.time / time.max(f32::EPSILON)));
        let duration = self.duration * f32::from(self.stage == Stage::Whole);
        let [start_velocity, end_velocity] = [self.start_velocity, self.exit_velocity].map(|it| it * duration);
        Curve { knots, count, start_velocity, end_velocity }
    }

    pub fn slope(&self) -> f32 {
        if self.is_vault { 0.0 } else { self.landing.y.max(0.0) / self.landing.z.max(self.poser.capsule.radius) }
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
    fn ducked(&self, angles: Vec3, hips: Vec3) -> Vec3 {
        let trunk_and_head = self.poser.standing_height - self.size();
        let Some(headroom) = self.headroom.filter(|_| hips.z < LINTEL * self.size()) else { return angles };
        angles.with_x(angles.x.max(FRAC_PI_2 - asin(((headroom - hips.y) / trunk_and_head).clamp(0.0, 1.0))))
    }

    fn hips(&self, body: Body, angles: Vec3, last: Vec3) -> Vec3 {
        let (size, start, landing) = (self.size(), self.start.hips, self.landing);
        let hips = match body {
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
                let end = if share < 0.0 { start } else { landing + Vec3::Y * size };
                let z = lerp(APEX.y * size, end.z, share.abs());
                let share = if share < 0.0 { (share / LIFTS_OFF).max(-1.0) } else { share };
                // A mantle is still rising as it passes the lip.
                let drop = if self.is_vault { share * share } else { share.abs().midpoint(share * share) };
                return Vec3::new(aside * size, lerp(self.apex(), end.y, drop), z);
            }
            Body::Beyond(y) => return Vec3::new(0.0, y * size, landing.z.min(2.0 * self.poser.capsule.radius)),
            Body::Landed(y, z) => return landing + Vec3::new(0.0, y + z * self.slope(), z) * size,
        };
        self.kept_clear(hips, angles)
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

    /// Where a free hand or foot may be, under the lip.
    pub fn before_the_face(&self, point: Vec3, hips: Vec3, reach: f32) -> Vec3 {
        let is_at_the_face = point.y < 0.0 && hips.z < APEX.y * self.size();
        if is_at_the_face { point.with_z(point.z.min(self.face.at(point.y) - TOE_ROOM * reach)) } else { point }
    }

    /// The hips' height over the lip in a flight with no hand down. A body that is in the air for this long can't go lower.
    pub fn ballistic_apex(&self) -> f32 {
        let ends = self.start.hips.y.midpoint(self.landing.y + self.size());
        ends + GRAVITY * PENDULUM * self.size() * self.duration * self.duration / 8.0
    }

    pub fn ray(&self, probe: Probe, from: Vec3, direction: Vec3, length: f32) -> Option<(Vec3, Vec3)> {
        self.space.ray(self.poser.scout, probe, from, direction, length)
    }

    fn mark(&self, cue: &Cue, limb: usize, hips: Vec3, angles: Vec3, last: &Mark) -> Mark {
        let (sizes, is_hand, outward) = (self.poser.sizes, limb < 2, Vec3::new(sign_of(limb % 2), 1.0, 1.0));
        let (probe, reach, width) = match is_hand {
            true => (Probe::Hand, sizes.arm_reach, sizes.shoulder_width),
            false => (Probe::Foot, sizes.leg_reach, sizes.hip_width),
        };
        let across = Vec3::new(cos(angles.z), -sin(angles.z), 0.0) * (0.5 * width * outward.x);
        let joint = hips + across + spine(angles) * (self.trunk() * f32::from(is_hand));
        let aside = |x: f32| (0.5 * width + x * reach) * outward.x;
        let under = |point: Vec3| {
            let range = SEARCH[0] * reach;
            self.ray(probe, point + Vec3::Y * range, Vec3::NEG_Y, 2.0 * range).filter(|(_, normal)| normal.y > 0.5)
        };
        let (wanted, found) = match cue.place {
            Place::Free(offset) => (joint + offset * outward * reach, None),
            Place::Stay if last.is_held => (last.position, Some((last.position, last.normal))),
            Place::Stay => (if is_hand { last.position } else { joint + DANGLING * reach }, None),
            Place::Top(x, z) => {
                let on_top = |x: f32, z: f32| self.along_lip * x + Vec3::new(0.0, self.slope(), 1.0) * (z * reach);
                let places = [on_top(aside(x), z), on_top(aside(x), ON_THE_EDGE), on_top(0.3 * aside(x), ON_THE_EDGE)];
                (places[0], places.into_iter().find_map(under))
            }
            Place::Face(x, y) => {
                let from = Vec3::new(aside(x), hips.y + y * reach, hips.z);
                // Under an eave the knee would come up through it.
                let is_open = |(point, _): &(Vec3, Vec3)| point.z < TOE_ROOM * reach || hips.y < -STEPPED * self.size();
                (joint + DANGLING * reach, self.ray(probe, from, Vec3::Z, SEARCH[1] * reach).filter(is_open))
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
        let keeps = |(point, normal): &(Vec3, Vec3)| {
            let is_takeable = matches!(cue.place, Place::Top(..) | Place::Floor(_)) && normal.dot(first.normal) > 0.5;
            is_takeable && first.is_held && first.position.distance(*point) < SAME_HOLD * reach
        };
        let found = found.map(|found| if keeps(&found) { (first.position, found.1) } else { found });
        // A hand is kept off by its fingers' length too.
        let fingers = Vec3::Z * (FINGERS * reach * f32::from(is_hand));
        let wanted = self.before_the_face(wanted + fingers, hips, reach) - fingers;
        let (position, bend) = (found.map_or(wanted, |(point, _)| point), (cue.pole * outward).normalize());
        let (normal, pointing) = match (is_hand, found) {
            (true, Some((_, normal))) => (normal, heading(Vec3::Z, normal).unwrap_or(Vec3::Y)),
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

/// The way from the hips to the shoulders, for a trunk's angles.
fn spine(angles: Vec3) -> Vec3 {
    Vec3::new(sin(angles.z), cos(angles.z) * cos(angles.x), cos(angles.z) * sin(angles.x))
}
