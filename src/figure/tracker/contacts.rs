//! A limb's bones as capsules against the level, and the least change of its motion that keeps them out.

use super::chain::{Chain, Twist};
use crate::query::{Overlap, Probe, Scout, Sweep};
use glam::{Mat4, Vec3, Vec4};

/// Each bone's capsule: where it starts and ends along the limb, and its radius in limb lengths. The lower one stops
/// short of the wrist, which is nearer than that to what the palm touches.
const BONES: [([f32; 2], f32); 2] = [([0.3, 1.0], 0.065), ([1.0, 1.7], 0.05)];
/// The radius of the last of the lower bone, and of the hand or the sole.
pub(super) const THIN: f32 = 0.02;
/// A normal whose cosine with a bone is under this touches its side, and not an end.
const SIDE_ON: f32 = 0.1;
/// The most Gauss-Seidel passes, which a knee that is wedged in a corner needs, and a turn in radians that ends them.
const PASSES: usize = 60;
const CONVERGED: f32 = 3e-4;
/// Two for each bone, and one for the tip, in each of three looks, the floor in two, and the joint's limits.
const MAX_CONTACTS: usize = 19;

/// A half-space of twists: `row · twist` must be at least `least`.
#[derive(Clone, Copy, Default)]
struct Constraint {
    row: Vec4,
    least: f32,
}

/// Where a limb is, for a query.
pub(super) struct Placed<'a> {
    pub scout: &'a Scout<'a>,
    pub probe: Probe,
    pub root: Vec3,
    pub chain: Chain,
    pub length: f32,
}

/// A place `along` the limb that is `gap` from a surface, or in it if that is negative.
#[derive(Clone, Copy)]
pub(super) struct Contact {
    pub along: f32,
    pub normal: Vec3,
    pub gap: f32,
}

impl Placed<'_> {
    fn at(&self, along: f32) -> Vec3 {
        self.root + self.chain.point(along)
    }

    fn overlap(&self, [from, to]: [Vec3; 2], radius: f32) -> Option<Overlap> {
        match self.scout.sweep(self.probe, from.midpoint(to), 0.5 * (to - from), radius, Vec3::Y, 0.0) {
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
    pub fn near_bones(&self, margin: f32, mut visit: impl FnMut(Contact)) {
        for (span, radius) in BONES {
            let (ends, radius) = (span.map(|along| self.at(along)), radius * self.length);
            let Some(Overlap { normal, depth, .. }) = self.overlap(ends, radius + margin) else { continue };
            let (gap, rise) = (margin - depth, (ends[1] - ends[0]).dot(normal));
            let is_side_on = rise.abs() < SIDE_ON * ends[0].distance(ends[1]);
            match is_side_on.then(|| self.share_touched(ends, normal, radius + gap)).flatten() {
                // A bone can roll round an edge.
                Some(share) => visit(Contact { along: span[0] + (span[1] - span[0]) * share, normal, gap }),
                None => [(span[0], -rise), (span[1], rise)]
                    .into_iter()
                    .for_each(|(along, further)| visit(Contact { along, normal, gap: gap + further.max(0.0) })),
            }
        }
    }

    /// An overlap has no point, so a sweep finds where along a bone an edge is, at `distance` from its core.
    fn share_touched(&self, [from, to]: [Vec3; 2], normal: Vec3, distance: f32) -> Option<f32> {
        let (bone, radius) = (to - from, 0.5 * THIN * self.length);
        let back = (2.0 * radius - distance).max(0.0);
        let center = from.midpoint(to) + normal * back;
        let hit = self.scout.sweep(self.probe, center, 0.5 * bone, radius, -normal, distance + back).hit()?;
        Some((hit.point - from).dot(bone) / bone.length_squared()).filter(|share| (0.05..0.95).contains(share))
    }

    /// Where the limb first goes through a surface, from the body outward: the joint past that belongs in front of it. An
    /// overlap can't tell that side. `tip` is the core of the hand or the sole, from the wrist or ankle.
    pub fn crossing(&self, tip: [Vec3; 2]) -> Option<Contact> {
        let ([root, mid, end], thin) = ([0.0, 1.0, 2.0].map(|along| self.at(along)), THIN * self.length);
        let cast = |(from, to, along): (Vec3, Vec3, f32)| {
            let (direction, length) = (to - from).normalize_and_length();
            let hit = self.scout.ray(self.probe, from, direction, length)?;
            Some(Contact { along, normal: hit.normal, gap: (to - hit.point).dot(hit.normal) - 0.5 * thin })
        };
        let rays = [(root, mid, 1.0), (mid, end, 2.0), (end, end + tip[1], 2.0), (end, end + tip[0], 2.0)];
        rays.into_iter().filter(|(from, to, _)| from != to).find_map(cast)
    }

    /// What the sole, or the wrist and the hand, would meet on their `way`.
    pub fn ahead_of_tip(&self, [from, to]: [Vec3; 2], way: Vec3) -> Option<Contact> {
        let ((direction, distance), radius) = (way.normalize_and_length(), THIN * self.length);
        let (center, half) = (self.at(2.0) + from.midpoint(to), 0.5 * (to - from));
        let sweep = || self.scout.sweep(self.probe, center, half, radius, direction, distance.min(self.length)).hit();
        let hit = (distance > radius).then(sweep)??;
        Some(Contact { along: 2.0, normal: hit.normal, gap: -hit.distance * direction.dot(hit.normal) })
    }

    /// What is within `margin` of the core of a `heel`.
    pub fn under_heel(&self, heel: Vec3, margin: f32) -> Option<Contact> {
        let (ankle, (direction, length)) = (self.at(2.0), heel.normalize_and_length());
        let hit = self.scout.ray(self.probe, ankle, direction, length + margin)?;
        let gap = (ankle + heel - hit.point).dot(hit.normal) - 1.5 * THIN * self.length;
        Some(Contact { along: 2.0, normal: hit.normal, gap })
    }

    /// What the sole, or the wrist and the hand, are in.
    pub fn in_tip(&self, tip: [Vec3; 2]) -> Option<Contact> {
        let Overlap { normal, depth, .. } = self.overlap(tip.map(|point| self.at(2.0) + point), THIN * self.length)?;
        Some(Contact { along: 2.0, normal, gap: -depth })
    }
}

pub(super) struct Constraints {
    list: [Constraint; MAX_CONTACTS],
    pub count: usize,
}

impl Constraints {
    /// Only the joint's own limits, as changes of its bend. The rows are scaled to be lengths.
    pub fn of_bend([least, most]: [f32; 2], length: f32) -> Self {
        let mut list = [Constraint::default(); MAX_CONTACTS];
        list[0] = Constraint { row: Vec4::W * length, least: least * length };
        list[1] = Constraint { row: Vec4::NEG_W * length, least: -most * length };
        Self { list, count: 2 }
    }

    /// The contact's place must move at least `least` along its normal, from where `chain` has it after the twist `made`.
    pub fn add(&mut self, chain: &Chain, made: Twist, contact: &Contact, least: f32) {
        if let Some(slot) = self.list.get_mut(self.count) {
            let row = chain.row(contact.along, contact.normal);
            *slot = Constraint { row, least: least + row.dot(made) };
            self.count += 1;
        }
    }

    /// The nearest twist to `wanted` that they allow, by projected Gauss-Seidel. `give` is their softness, which keeps a
    /// place that the joints can hardly move from asking for a huge turn.
    pub fn solve(&self, wanted: Twist, compliance: impl Fn() -> Mat4, give: f32) -> Twist {
        let list = &self.list[..self.count];
        if list.iter().all(|it| it.row.dot(wanted) >= it.least) {
            return wanted;
        }
        let (compliance, mut twist, mut impulses) = (compliance(), wanted, [0.0f32; MAX_CONTACTS]);
        for _ in 0..PASSES {
            let before = twist;
            for (Constraint { row, least }, impulse) in list.iter().zip(&mut impulses) {
                let response = compliance * *row;
                let added = ((least - row.dot(twist) - give * *impulse) / (row.dot(response) + give)).max(-*impulse);
                (*impulse, twist) = (*impulse + added, twist + response * added);
            }
            if twist.distance(before) < CONVERGED {
                break;
            }
        }
        twist
    }
}
