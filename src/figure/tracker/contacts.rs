//! Contact generation for a limb's bone capsules, and the solver for the smallest change of its step that keeps them
//! out of the level.

use super::chain::{Chain, JointDelta};
use crate::query::{CheckedWorld, Overlap, Probe, Sweep};
use glam::{Mat4, Vec3, Vec4};

/// Each bone's capsule: where it starts and ends [`along`](Chain::point) the limb, and its radius in limb lengths. The
/// lower one stops short of the wrist, which is less than that radius from what the palm touches.
const BONES: [([f32; 2], f32); 2] = [([0.3, 1.0], 0.065), ([1.0, 1.7], 0.05)];
/// The radius of the rest of the lower bone, and of the hand or the sole, in limb lengths.
pub(super) const TIP_RADIUS: f32 = 0.02;
/// A contact is on a bone's side, and not an end, if the cosine between its normal and the bone is under this.
const SIDE_ON: f32 = 0.1;
/// The most Gauss-Seidel passes. A knee that is wedged in a corner needs many.
const PASSES: usize = 60;
/// The solve stops once a pass changes the step by less than this many radians.
const CONVERGED: f32 = 3e-4;
/// 3 collections × (2 for each bone + 1 for the tip) + 2 for the floor + 2 joint limits.
const MAX_CONTACTS: usize = 19;

/// An inequality on a step: `row · delta >= min`.
#[derive(Clone, Copy, Default)]
struct Constraint {
    row: Vec4,
    min: f32,
}

/// A limb's pose in the world, and the collision queries on it.
pub(super) struct LimbQuery<'a> {
    pub queries: &'a CheckedWorld<'a>,
    pub probe: Probe,
    pub root: Vec3,
    pub chain: Chain,
    pub length: f32,
}

/// A point `along` the limb that is `gap` from a surface. A negative gap is penetration.
#[derive(Clone, Copy)]
pub(super) struct Contact {
    pub along: f32,
    pub normal: Vec3,
    pub gap: f32,
}

impl LimbQuery<'_> {
    fn at(&self, along: f32) -> Vec3 {
        self.root + self.chain.point(along)
    }

    fn overlap(&self, [from, to]: [Vec3; 2], radius: f32) -> Option<Overlap> {
        match self.queries.sweep(self.probe, from.midpoint(to), 0.5 * (to - from), radius, Vec3::Y, 0.0) {
            Sweep::Overlap(overlap) => Some(overlap),
            _ => None,
        }
    }

    /// A broad phase: whether anything is within `margin` of the limb, as far as `along` it.
    pub fn is_near(&self, along: f32, margin: f32) -> bool {
        let chord = self.chain.point(along);
        let bulge = 0.5 * self.chain.upper.reject_from_normalized(chord.normalize_or_zero());
        let radius = bulge.length() + BONES[0].1 * self.length + margin;
        self.overlap([self.root + bulge, self.root + bulge + chord], radius).is_some()
    }

    /// The nearest surface to each bone, within `margin`.
    pub fn bone_contacts(&self, margin: f32, mut visit: impl FnMut(Contact)) {
        for (span, radius) in BONES {
            let (ends, radius) = (span.map(|along| self.at(along)), radius * self.length);
            let Some(Overlap { normal, depth, .. }) = self.overlap(ends, radius + margin) else { continue };
            let (gap, rise) = (margin - depth, (ends[1] - ends[0]).dot(normal));
            let is_side_on = rise.abs() < SIDE_ON * ends[0].distance(ends[1]);
            match is_side_on.then(|| self.contact_fraction(ends, normal, radius + gap)).flatten() {
                // A bone can roll round an edge.
                Some(t) => visit(Contact { along: span[0] + (span[1] - span[0]) * t, normal, gap }),
                None => [(span[0], -rise), (span[1], rise)]
                    .into_iter()
                    .for_each(|(along, further)| visit(Contact { along, normal, gap: gap + further.max(0.0) })),
            }
        }
    }

    /// Where along a bone it touches an edge that is `distance` from its segment, from 0 to 1. An overlap gives no
    /// contact point, so this sweeps for one.
    fn contact_fraction(&self, [from, to]: [Vec3; 2], normal: Vec3, distance: f32) -> Option<f32> {
        let (bone, radius) = (to - from, 0.5 * TIP_RADIUS * self.length);
        let back = (2.0 * radius - distance).max(0.0);
        let center = from.midpoint(to) + normal * back;
        let hit = self.queries.sweep(self.probe, center, 0.5 * bone, radius, -normal, distance + back).hit()?;
        Some((hit.point - from).dot(bone) / bone.length_squared()).filter(|t| (0.05..0.95).contains(t))
    }

    /// Tunnelling test: the first surface that the limb passes through, from the body outward. The joint past it
    /// belongs in front of it, which an overlap can't tell. `tip` is the hand's or sole's segment, relative to the
    /// wrist or ankle.
    pub fn crossing(&self, tip: [Vec3; 2]) -> Option<Contact> {
        let ([root, mid, end], tip_radius) = ([0.0, 1.0, 2.0].map(|along| self.at(along)), TIP_RADIUS * self.length);
        let cast = |(from, to, along): (Vec3, Vec3, f32)| {
            let (direction, length) = (to - from).normalize_and_length();
            let hit = self.queries.ray(self.probe, from, direction, length)?;
            Some(Contact { along, normal: hit.normal, gap: (to - hit.point).dot(hit.normal) - 0.5 * tip_radius })
        };
        let rays = [(root, mid, 1.0), (mid, end, 2.0), (end, end + tip[1], 2.0), (end, end + tip[0], 2.0)];
        rays.into_iter().filter(|(from, to, _)| from != to).find_map(cast)
    }

    /// Sweeps the hand's or sole's capsule along `motion`.
    pub fn sweep_tip(&self, [from, to]: [Vec3; 2], motion: Vec3) -> Option<Contact> {
        let ((direction, distance), radius) = (motion.normalize_and_length(), TIP_RADIUS * self.length);
        let (center, half) = (self.at(2.0) + from.midpoint(to), 0.5 * (to - from));
        let sweep = || self.queries.sweep(self.probe, center, half, radius, direction, distance.min(self.length)).hit();
        let hit = (distance > radius).then(sweep)??;
        Some(Contact { along: 2.0, normal: hit.normal, gap: -hit.distance * direction.dot(hit.normal) })
    }

    /// Casts a ray from the ankle to `margin` past the `heel` end of the sole's segment.
    pub fn under_heel(&self, heel: Vec3, margin: f32) -> Option<Contact> {
        let (ankle, (direction, length)) = (self.at(2.0), heel.normalize_and_length());
        let hit = self.queries.ray(self.probe, ankle, direction, length + margin)?;
        let gap = (ankle + heel - hit.point).dot(hit.normal) - 1.5 * TIP_RADIUS * self.length;
        Some(Contact { along: 2.0, normal: hit.normal, gap })
    }

    /// The penetration of the hand's or sole's capsule.
    pub fn overlap_tip(&self, tip: [Vec3; 2]) -> Option<Contact> {
        let Overlap { normal, depth, .. } =
            self.overlap(tip.map(|point| self.at(2.0) + point), TIP_RADIUS * self.length)?;
        Some(Contact { along: 2.0, normal, gap: -depth })
    }
}

pub(super) struct Constraints {
    list: [Constraint; MAX_CONTACTS],
    pub count: usize,
}

impl Constraints {
    /// Starts with only the joint limits, given as changes of the bend. The rows are scaled to lengths, like a
    /// contact's.
    pub fn with_bend_limits([min, max]: [f32; 2], length: f32) -> Self {
        let mut list = [Constraint::default(); MAX_CONTACTS];
        list[0] = Constraint { row: Vec4::W * length, min: min * length };
        list[1] = Constraint { row: Vec4::NEG_W * length, min: -max * length };
        Self { list, count: 2 }
    }

    /// Requires the contact point to move at least `min` along its normal. `chain` is the pose after the step
    /// `applied`.
    pub fn add(&mut self, chain: &Chain, applied: JointDelta, contact: &Contact, min: f32) {
        if let Some(slot) = self.list.get_mut(self.count) {
            let row = chain.jacobian_row(contact.along, contact.normal);
            *slot = Constraint { row, min: min + row.dot(applied) };
            self.count += 1;
        }
    }

    /// The nearest step to `wanted` that meets the constraints, by projected Gauss-Seidel. `softness` keeps a point
    /// that the joints can hardly move from demanding a huge rotation.
    pub fn solve(&self, wanted: JointDelta, inverse_mass: impl Fn() -> Mat4, softness: f32) -> JointDelta {
        let list = &self.list[..self.count];
        if list.iter().all(|it| it.row.dot(wanted) >= it.min) {
            return wanted;
        }
        let (inverse_mass, mut delta, mut impulses) = (inverse_mass(), wanted, [0.0f32; MAX_CONTACTS]);
        for _ in 0..PASSES {
            let before = delta;
            for (Constraint { row, min }, impulse) in list.iter().zip(&mut impulses) {
                let response = inverse_mass * *row;
                let added =
                    ((min - row.dot(delta) - softness * *impulse) / (row.dot(response) + softness)).max(-*impulse);
                (*impulse, delta) = (*impulse + added, delta + response * added);
            }
            if delta.distance(before) < CONVERGED {
                break;
            }
        }
        delta
    }
}
