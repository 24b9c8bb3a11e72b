//! Reference geometry queries for the tests: brute force in `f64`, slow but simple, and sharing no code with the
//! library.

use crate::level::{Level, Shape};
use clamber::reexports::glam::DVec3;
use clamber::{Pose, Vec3};

pub type Triangle = [DVec3; 3];

fn point_to_segment(point: DVec3, a: DVec3, b: DVec3) -> f64 {
    let t = if a == b { 0.0 } else { ((point - a).dot(b - a) / a.distance_squared(b)).clamp(0.0, 1.0) };
    point.distance(a.lerp(b, t))
}

/// The distance between segments ab and pq. The closest pair is at an endpoint, or on the lines' common perpendicular.
pub fn segment_to_segment(a: DVec3, b: DVec3, p: DVec3, q: DVec3) -> f64 {
    let ends =
        [point_to_segment(a, p, q), point_to_segment(b, p, q), point_to_segment(p, a, b), point_to_segment(q, a, b)];
    let across = (b - a).cross(q - p);
    let t = (p - a).cross(q - p).dot(across) / across.length_squared();
    let inner = if (0.0..=1.0).contains(&t) { point_to_segment(a.lerp(b, t), p, q) } else { f64::MAX };
    ends.into_iter().fold(inner, f64::min)
}

fn normal_of([p, q, r]: Triangle) -> DVec3 {
    (q - p).cross(r - p).normalize_or_zero()
}

fn projects_inside(point: DVec3, triangle: Triangle, normal: DVec3) -> bool {
    let inside =
        |edge: usize| (triangle[(edge + 1) % 3] - triangle[edge]).cross(point - triangle[edge]).dot(normal) >= -1e-12;
    normal != DVec3::ZERO && (0..3).all(inside)
}

/// The fraction of the way from `a` to `b` at which the segment crosses the triangle.
pub fn crossing(a: DVec3, b: DVec3, triangle: Triangle) -> Option<f64> {
    let normal = normal_of(triangle);
    let (from, to) = ((a - triangle[0]).dot(normal), (b - triangle[0]).dot(normal));
    Some(from / (from - to)).filter(|&t| from * to < 0.0 && projects_inside(a.lerp(b, t), triangle, normal))
}

pub fn segment_to_triangle(a: DVec3, b: DVec3, triangle: Triangle) -> f64 {
    if crossing(a, b, triangle).is_some() {
        return 0.0;
    }
    let normal = normal_of(triangle);
    let edges = (0..3).map(|edge| segment_to_segment(a, b, triangle[edge], triangle[(edge + 1) % 3]));
    let faces = [a, b]
        .into_iter()
        .filter(|&end| projects_inside(end, triangle, normal))
        .map(|end| (end - triangle[0]).dot(normal).abs());
    edges.chain(faces).fold(f64::MAX, f64::min)
}

/// Half extent of the box whose triangles are cached, in metres.
const CACHE_HALF_EXTENT: f64 = 6.0;

#[derive(Clone, Debug)]
struct Solid {
    triangles: Vec<Triangle>,
    box_half: Option<DVec3>,
    /// The half extents of a box of water.
    water_half: Option<Vec3>,
    /// Bounding sphere radius, about the local origin.
    bounding_radius: f32,
    pose: Option<Pose>,
    /// Broad-phase cache: a local-space centre, and the triangles within [`CACHE_HALF_EXTENT`] of it, with their AABBs.
    near: (DVec3, Vec<(Triangle, DVec3, DVec3)>),
}

impl Solid {
    /// The segment in this solid's local space, and the triangles that may be within `max_distance` of it.
    fn around(
        &mut self,
        a: Vec3,
        b: Vec3,
        max_distance: f64,
    ) -> Option<(DVec3, DVec3, impl Iterator<Item = Triangle> + '_)> {
        // Bounding sphere rejection: most pieces are far away.
        let limit = self.bounding_radius + 0.5 * a.distance(b) + max_distance as f32 + 0.01;
        let pose = self.pose.filter(|pose| pose.position.distance_squared(a.midpoint(b)) <= limit * limit)?;
        let local = |point: Vec3| {
            pose.rotation.as_dquat().normalize().conjugate() * (point.as_dvec3() - pose.position.as_dvec3())
        };
        let (a, b) = (local(a), local(b));
        let (min, max) = (a.min(b) - max_distance, a.max(b) + max_distance);
        let overlaps = |low: DVec3, high: DVec3, min: DVec3, max: DVec3| low.cmple(max).all() && high.cmpge(min).all();
        let spread = (max - self.near.0).max(self.near.0 - min).max_element();
        if spread > CACHE_HALF_EXTENT || spread.is_nan() {
            let (center, size) = (a.midpoint(b), CACHE_HALF_EXTENT.max((max - min).max_element()));
            let bounded = self.triangles.iter().map(|&[p, q, r]| ([p, q, r], p.min(q).min(r), p.max(q).max(r)));
            self.near =
                (center, bounded.filter(|&(_, low, high)| overlaps(low, high, center - size, center + size)).collect());
        }
        Some((a, b, self.near.1.iter().filter(move |near| overlaps(near.1, near.2, min, max)).map(|near| near.0)))
    }
}

/// Distance and segment queries against a level's triangles, in scene space.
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
            bounding_radius: piece.to_mesh().vertices.iter().map(|vertex| vertex.length()).fold(0.0, f32::max),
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

    /// The distance from the segment to the nearest surface, clamped to `max_distance`. It is zero inside a box.
    pub fn distance(&mut self, a: Vec3, b: Vec3, max_distance: f32) -> f32 {
        (0..self.solids.len()).fold(max_distance, |nearest, piece| self.distance_to(piece, a, b, nearest))
    }

    /// The same, for one piece.
    pub fn distance_to(&mut self, piece: usize, a: Vec3, b: Vec3, max_distance: f32) -> f32 {
        let box_half = self.solids[piece].box_half;
        let Some((a, b, triangles)) = self.solids[piece].around(a, b, f64::from(max_distance)) else {
            return max_distance;
        };
        let at_most = if box_half.is_some_and(|half| a.abs().cmplt(half).all()) { 0.0 } else { max_distance };
        triangles.map(|triangle| segment_to_triangle(a, b, triangle) as f32).fold(at_most, f32::min)
    }

    /// The fraction of the way from `a` to `b` of the first hit on a piece for which `counts` is true.
    pub fn first_crossing(&mut self, a: Vec3, b: Vec3, counts: impl Fn(usize) -> bool) -> Option<f32> {
        (0..self.solids.len())
            .filter(|&piece| counts(piece))
            .filter_map(|piece| self.crossing_of(piece, a, b))
            .reduce(f32::min)
    }

    /// The same, for one piece.
    pub fn crossing_of(&mut self, piece: usize, a: Vec3, b: Vec3) -> Option<f32> {
        let (a, b, triangles) = self.solids[piece].around(a, b, 1e-6)?;
        triangles.filter_map(|triangle| crossing(a, b, triangle)).reduce(f64::min).map(|t| t as f32)
    }

    /// The distance from `point` along `up` to the water's surface, through stacked boxes. `None` if it is not in
    /// water.
    pub fn water_over(&self, point: Vec3, up: Vec3) -> Option<f32> {
        const SEAM: f32 = 1e-3;
        let exit_distance = |point: Vec3| {
            let boxes = self.solids.iter().filter_map(|solid| solid.water_half.zip(solid.pose));
            let depths = boxes.filter_map(|(half, pose)| {
                let (at, direction) = (pose.inverse_transform_point(point), pose.rotation.conjugate() * up);
                at.abs()
                    .cmple(half + SEAM / 2.0)
                    .all()
                    .then(|| ((half + SEAM / 2.0 - at * direction.signum()) / direction.abs()).min_element())
            });
            depths.reduce(f32::max)
        };
        std::iter::successors(exit_distance(point), |depth| {
            Some(depth + SEAM + exit_distance(point + up * (depth + SEAM))?)
        })
        .last()
    }

    /// How far `point` is above the highest ground within `range` of it.
    pub fn height_over_ground(&mut self, point: Vec3, range: f32) -> Option<f32> {
        let t = self.first_crossing(point + Vec3::Y * range, point - Vec3::Y * range, |_| true)?;
        Some((2.0 * t - 1.0) * range)
    }
}
