//! Distances by brute force, in `f64`. Slow, obviously right, and sharing no code with the library.

use crate::level::{Level, Shape};
use clamber::reexports::glam::DVec3;
use clamber::{Pose, Vec3};

pub type Triangle = [DVec3; 3];

fn point_to_segment(point: DVec3, a: DVec3, b: DVec3) -> f64 {
    let share = if a == b { 0.0 } else { ((point - a).dot(b - a) / a.distance_squared(b)).clamp(0.0, 1.0) };
    point.distance(a.lerp(b, share))
}

/// Either an end is nearest, or the two lines' common perpendicular is.
pub fn segment_to_segment(a: DVec3, b: DVec3, p: DVec3, q: DVec3) -> f64 {
    let ends =
        [point_to_segment(a, p, q), point_to_segment(b, p, q), point_to_segment(p, a, b), point_to_segment(q, a, b)];
    let across = (b - a).cross(q - p);
    let share = (p - a).cross(q - p).dot(across) / across.length_squared();
    let inner = if (0.0..=1.0).contains(&share) { point_to_segment(a.lerp(b, share), p, q) } else { f64::MAX };
    ends.into_iter().fold(inner, f64::min)
}

fn normal_of([p, q, r]: Triangle) -> DVec3 {
    (q - p).cross(r - p).normalize_or_zero()
}

fn is_over(point: DVec3, triangle: Triangle, normal: DVec3) -> bool {
    let inside =
        |edge: usize| (triangle[(edge + 1) % 3] - triangle[edge]).cross(point - triangle[edge]).dot(normal) >= -1e-12;
    normal != DVec3::ZERO && (0..3).all(inside)
}

/// How far along the segment it passes through the triangle.
pub fn crossing(a: DVec3, b: DVec3, triangle: Triangle) -> Option<f64> {
    let normal = normal_of(triangle);
    let (from, to) = ((a - triangle[0]).dot(normal), (b - triangle[0]).dot(normal));
    Some(from / (from - to)).filter(|&share| from * to < 0.0 && is_over(a.lerp(b, share), triangle, normal))
}

pub fn segment_to_triangle(a: DVec3, b: DVec3, triangle: Triangle) -> f64 {
    if crossing(a, b, triangle).is_some() {
        return 0.0;
    }
    let normal = normal_of(triangle);
    let edges = (0..3).map(|edge| segment_to_segment(a, b, triangle[edge], triangle[(edge + 1) % 3]));
    let faces = [a, b]
        .into_iter()
        .filter(|&end| is_over(end, triangle, normal))
        .map(|end| (end - triangle[0]).dot(normal).abs());
    edges.chain(faces).fold(f64::MAX, f64::min)
}

/// How far the neighbourhood that is kept at hand extends.
const NEIGHBOURHOOD: f64 = 6.0;

#[derive(Clone, Debug)]
struct Solid {
    triangles: Vec<Triangle>,
    box_half: Option<DVec3>,
    /// The half extents of a box of water.
    water_half: Option<Vec3>,
    /// From its origin to its furthest corner.
    extent: f32,
    pose: Option<Pose>,
    /// The triangles within [`NEIGHBOURHOOD`] of a point, with their bounds.
    near: (DVec3, Vec<(Triangle, DVec3, DVec3)>),
}

impl Solid {
    /// The segment in this solid's space, and the triangles that may be within `reach` of it.
    fn around(&mut self, a: Vec3, b: Vec3, reach: f64) -> Option<(DVec3, DVec3, impl Iterator<Item = Triangle> + '_)> {
        // Most pieces are far away.
        let limit = self.extent + 0.5 * a.distance(b) + reach as f32 + 0.01;
        let pose = self.pose.filter(|pose| pose.position.distance_squared(a.midpoint(b)) <= limit * limit)?;
        let local = |point: Vec3| {
            pose.rotation.as_dquat().normalize().conjugate() * (point.as_dvec3() - pose.position.as_dvec3())
        };
        let (a, b) = (local(a), local(b));
        let (min, max) = (a.min(b) - reach, a.max(b) + reach);
        let overlaps = |low: DVec3, high: DVec3, min: DVec3, max: DVec3| low.cmple(max).all() && high.cmpge(min).all();
        let spread = (max - self.near.0).max(self.near.0 - min).max_element();
        if spread > NEIGHBOURHOOD || spread.is_nan() {
            let (center, size) = (a.midpoint(b), NEIGHBOURHOOD.max((max - min).max_element()));
            let bounded = self.triangles.iter().map(|&[p, q, r]| ([p, q, r], p.min(q).min(r), p.max(q).max(r)));
            self.near =
                (center, bounded.filter(|&(_, low, high)| overlaps(low, high, center - size, center + size)).collect());
        }
        Some((a, b, self.near.1.iter().filter(move |near| overlaps(near.1, near.2, min, max)).map(|near| near.0)))
    }
}

/// A level's triangles.
#[derive(Clone, Debug)]
pub struct Oracle {
    solids: Vec<Solid>,
}

impl Oracle {
    pub fn new(level: &Level) -> Self {
        let solids = level.pieces.iter().map(|piece| Solid {
            triangles: piece
                .to_mesh()
                .corners()
                .filter(|_| piece.water.is_none())
                .map(|corners| corners.map(|corner| corner.as_dvec3()))
                .collect(),
            box_half: if let (Shape::Box(half), None) = (&piece.shape, piece.water) {
                Some(half.as_dvec3())
            } else {
                None
            },
            water_half: if let (Shape::Box(half), Some(_)) = (&piece.shape, piece.water) { Some(*half) } else { None },
            extent: piece.to_mesh().vertices.iter().map(|vertex| vertex.length()).fold(0.0, f32::max),
            pose: Some(piece.pose),
            near: (DVec3::INFINITY, Vec::new()),
        });
        Self { solids: solids.collect() }
    }

    /// `None` removes the piece.
    pub fn set_pose(&mut self, piece: usize, pose: Option<Pose>) {
        self.solids[piece].pose = pose;
    }

    pub fn pose(&self, piece: usize) -> Option<Pose> {
        self.solids[piece].pose
    }

    /// From the segment to the nearest surface, or `reach` if that is further. It is zero inside a box.
    pub fn distance(&mut self, a: Vec3, b: Vec3, reach: f32) -> f32 {
        (0..self.solids.len()).fold(reach, |nearest, piece| self.distance_to(piece, a, b, nearest))
    }

    /// The same, for one piece.
    pub fn distance_to(&mut self, piece: usize, a: Vec3, b: Vec3, reach: f32) -> f32 {
        let box_half = self.solids[piece].box_half;
        let Some((a, b, triangles)) = self.solids[piece].around(a, b, f64::from(reach)) else { return reach };
        let at_most = if box_half.is_some_and(|half| a.abs().cmplt(half).all()) { 0.0 } else { reach };
        triangles.map(|triangle| segment_to_triangle(a, b, triangle) as f32).fold(at_most, f32::min)
    }

    /// The share of the segment at which it first meets a piece that `counts`.
    pub fn first_crossing(&mut self, a: Vec3, b: Vec3, counts: impl Fn(usize) -> bool) -> Option<f32> {
        (0..self.solids.len())
            .filter(|&piece| counts(piece))
            .filter_map(|piece| self.crossing_of(piece, a, b))
            .reduce(f32::min)
    }

    /// The same, for one piece.
    pub fn crossing_of(&mut self, piece: usize, a: Vec3, b: Vec3) -> Option<f32> {
        let (a, b, triangles) = self.solids[piece].around(a, b, 1e-6)?;
        triangles.filter_map(|triangle| crossing(a, b, triangle)).reduce(f64::min).map(|share| share as f32)
    }

    /// How far the water goes on from `point` along `up`, through every box on the way, if the point is in any.
    pub fn water_over(&self, point: Vec3, up: Vec3) -> Option<f32> {
        const SEAM: f32 = 1e-3;
        let rest_from = |point: Vec3| {
            let boxes = self.solids.iter().filter_map(|solid| solid.water_half.zip(solid.pose));
            let depths = boxes.filter_map(|(half, pose)| {
                let (at, way) = (pose.inverse_transform_point(point), pose.rotation.conjugate() * up);
                at.abs()
                    .cmple(half + SEAM / 2.0)
                    .all()
                    .then(|| ((half + SEAM / 2.0 - at * way.signum()) / way.abs()).min_element())
            });
            depths.reduce(f32::max)
        };
        std::iter::successors(rest_from(point), |depth| Some(depth + SEAM + rest_from(point + up * (depth + SEAM))?))
            .last()
    }

    /// How far `point` is above the highest ground within `range` of it.
    pub fn height_over_ground(&mut self, point: Vec3, range: f32) -> Option<f32> {
        let share = self.first_crossing(point + Vec3::Y * range, point - Vec3::Y * range, |_| true)?;
        Some((2.0 * share - 1.0) * range)
    }
}
