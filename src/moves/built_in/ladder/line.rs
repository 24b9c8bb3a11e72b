//! A ladder as a line, joined from as many pieces as meet end to end.

use crate::math::flatten;
use crate::motion::{Carried, Motion, QueryCapsule, SweptBody};
use crate::moves::WallMotion;
use crate::query::{Ladder, Probe, SurfaceId};
use crate::sense::Senses;
use glam::Vec3;

/// The cosine of the sharpest bend between two pieces of one ladder: 26 degrees.
const SAME_LADDER: f32 = 0.9;
/// The thickness of the capsule that is cast for the next piece, in radii. It also bridges a gap as wide.
const JOINT_PROBE_WIDTH: f32 = 1.0;
/// The most pieces that are joined on at each end: enough to span a body with one rung in each.
const MAX_JOINTS: usize = 6;
/// Hysteresis: the sine of how far past horizontal the ladder tilts before its top and foot swap (12 degrees).
const OVERTURNED: f32 = 0.2;

/// The stretch of a ladder that is within the body's reach.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(clamber_derive::Exact))]
pub(crate) struct LadderSpan {
    /// The middle of the lowest edge of the face that is climbed.
    pub foot: Vec3,
    pub along: Vec3,
    pub normal: Vec3,
    pub length: f32,
    pub half_width: f32,
    /// An input latch: whether the stick has come back from sideways since the body got on.
    pub may_step_off: bool,
    pub effort: WallMotion,
}

impl Carried for LadderSpan {
    fn carry(&mut self, motion: &Motion) {
        (self.foot, self.along) = (motion.point(self.foot), motion.vector(self.along));
        self.normal = motion.vector(self.normal);
    }
}

impl LadderSpan {
    /// One piece, along its axis that is nearest to `up`, on the face that looks toward `side`.
    pub(super) fn of_piece(ladder: &Ladder, up: Vec3, side: Vec3) -> Self {
        let axes = Vec3::AXES.map(|axis| ladder.pose.rotation * axis);
        let (half, long) = (ladder.half_extents, Vec3::from(axes.map(|axis| axis.dot(up).abs())).max_position());
        let [one, other] = [(long + 1) % 3, (long + 2) % 3];
        let [thin, wide] = if half[one] <= half[other] { [one, other] } else { [other, one] };
        let (along, normal) = (axes[long] * axes[long].dot(up).signum(), axes[thin] * side.dot(axes[thin]).signum());
        let foot = ladder.pose.position - along * half[long] + normal * half[thin];
        let (length, half_width) = (2.0 * half[long], half[wide]);
        Self { foot, along, normal, length, half_width, may_step_off: false, effort: WallMotion::default() }
    }

    /// The face of `ladder` that a body at `center` is in front of, or from beside it, the one with room for it.
    pub(super) fn facing(senses: &Senses, ladder: &Ladder, center: Vec3) -> Self {
        let near = Self::of_piece(ladder, senses.up, center - ladder.pose.position);
        let face = near.foot + near.along * near.height_of(center) + near.normal * senses.slop;
        let is_walled_off = (center - near.foot).dot(near.normal) < senses.capsule.radius
            && senses.ray(Probe::Wall, face, near.normal, 2.0 * senses.wall_distance()).is_some();
        if is_walled_off { Self::of_piece(ladder, senses.up, -near.normal) } else { near }
    }

    /// The same face from the host's present data, or `None` if the piece `held` is no longer a ladder.
    pub(super) fn refreshed(&self, senses: &Senses, held: SurfaceId) -> Option<Self> {
        let up = if self.along.dot(senses.up) < -OVERTURNED { -self.along } else { self.along };
        let Self { may_step_off, effort, .. } = *self;
        Some(Self { may_step_off, effort, ..Self::of_piece(&senses.ladder(held)?, up, self.normal) })
    }

    /// Extends the line with adjoining pieces, until it covers the body's range round `center`. Also returns the piece
    /// that is level with `center`, if it is one of those added.
    pub(super) fn joined(mut self, senses: &Senses, center: Vec3) -> (Self, Option<SurfaceId>) {
        let (capsule, mut level) = (senses.capsule, None);
        for (sign, range) in [(1.0, 0.5 * capsule.height + capsule.radius), (-1.0, capsule.radius)] {
            for _ in 0..MAX_JOINTS {
                let (height, end) = (self.height_of(center), if sign > 0.0 { self.length } else { 0.0 });
                let spare = (end - height) * sign;
                let Some((surface, piece)) = (spare < range).then(|| self.piece_past(senses, end, sign)).flatten()
                else {
                    break;
                };
                let low = self.height_of(piece.foot).min(0.0);
                self.length = self.length.max(self.height_of(piece.top())) - low;
                self.foot += self.along * low;
                level = if spare < 0.0 { Some(surface) } else { level };
            }
        }
        (self, level)
    }

    /// The piece that goes on from the height `end`, upward or downward by `sign`.
    fn piece_past(&self, senses: &Senses, end: f32, sign: f32) -> Option<(SurfaceId, Self)> {
        let (radius, distance) = (0.5 * JOINT_PROBE_WIDTH * senses.capsule.radius, senses.wall_distance());
        let center = self.foot + self.along * (end + sign * (radius + senses.slop)) + self.normal * distance;
        // It lies across the rails, which a ray would pass between.
        let half = self.across() * (self.half_width - radius).clamp(0.0, radius);
        let hit = senses.sweep(Probe::Wall, &QueryCapsule { center, half, radius }, -self.normal, distance).hit()?;
        let piece = Self::of_piece(&senses.ladder(hit.surface)?, self.along, self.normal);
        let gain = (self.height_of(if sign > 0.0 { piece.top() } else { piece.foot }) - end) * sign;
        let is_in_line = piece.normal.dot(self.normal).min(piece.along.dot(self.along)) > SAME_LADDER;
        (is_in_line && gain > senses.slop).then_some((hit.surface, piece))
    }

    pub(super) fn top(&self) -> Vec3 {
        self.foot + self.along * self.length
    }

    /// A unit vector along a rung.
    pub(super) fn across(&self) -> Vec3 {
        self.along.cross(self.normal)
    }

    pub(super) fn height_of(&self, point: Vec3) -> f32 {
        (point - self.foot).dot(self.along)
    }

    /// The highest that a body's centre goes, with its hands still on the ladder.
    pub(super) fn highest(&self, senses: &Senses) -> f32 {
        self.length - senses.capsule.half_segment()
    }

    /// From `shape` to the line that its centre keeps to.
    pub(super) fn offset_of(&self, senses: &Senses, shape: &QueryCapsule) -> Vec3 {
        let distance = senses.wall_distance() + shape.half.dot(self.normal).abs();
        flatten(self.foot + self.normal * distance - shape.center, self.along)
    }

    /// Whether the face is within grabbing range of the body.
    pub(super) fn is_in_reach(&self, senses: &Senses, body: &SweptBody) -> bool {
        let (shape, tuning) = (body.query_capsule(), senses.tuning);
        let gap_at = |point: Vec3| {
            let aside = (point - self.foot).dot(self.across()).clamp(-self.half_width, self.half_width);
            point.distance(
                self.foot + self.across() * aside + self.along * self.height_of(point).clamp(0.0, self.length),
            )
        };
        let gap = [shape.lower(), shape.center, shape.upper()].map(gap_at).into_iter().fold(f32::MAX, f32::min);
        gap - shape.radius <= tuning.entry.max_reach + tuning.wall.standoff
    }
}
