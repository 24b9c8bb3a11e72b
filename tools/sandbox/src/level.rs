//! An engine-independent description of a level.

use clamber::{Allows, Pose, Quat, Vec3};
use std::sync::Arc;

#[derive(Clone, Debug)]
pub enum Shape {
    /// Half extents.
    Box(Vec3),
    Mesh(Arc<Mesh>),
}

#[derive(Clone, Debug, Default)]
pub struct Mesh {
    pub vertices: Vec<Vec3>,
    pub triangles: Vec<[u32; 3]>,
}

impl Mesh {
    /// A sheet of `columns` by `rows` cells. It faces up when columns run along +X and rows along +Z.
    pub fn grid(columns: u32, rows: u32, vertex: impl Fn(u32, u32) -> Vec3) -> Self {
        let vertices = (0..=rows).flat_map(|row| (0..=columns).map(move |column| (column, row)));
        let corners = (0..rows).flat_map(|row| (0..columns).map(move |column| row * (columns + 1) + column));
        let cell =
            |near: u32| [[near, near + columns + 1, near + 1], [near + 1, near + columns + 1, near + columns + 2]];
        Self {
            vertices: vertices.map(|(column, row)| vertex(column, row)).collect(),
            triangles: corners.flat_map(cell).collect(),
        }
    }

    /// Extrudes a convex outline along `length`. The outline is anticlockwise as seen from the tip of `length`.
    pub fn prism(outline: &[Vec3], length: Vec3) -> Self {
        let count = outline.len() as u32;
        let vertices = outline.iter().copied().chain(outline.iter().map(|&point| point + length)).collect();
        let sides = (0..count).flat_map(|this| {
            let next = (this + 1) % count;
            [[this, next, next + count], [this, next + count, this + count]]
        });
        let caps = (1..count - 1).flat_map(|this| [[0, this + 1, this], [count, count + this, count + this + 1]]);
        Self { vertices, triangles: sides.chain(caps).collect() }
    }

    pub fn cuboid(half: Vec3) -> Self {
        let outline = [[-1.0, -1.0], [1.0, -1.0], [1.0, 1.0], [-1.0, 1.0]].map(|[x, y]| half * Vec3::new(x, y, -1.0));
        Self::prism(&outline, Vec3::Z * 2.0 * half.z)
    }

    #[must_use]
    pub fn scaled(mut self, factor: f32) -> Self {
        self.vertices.iter_mut().for_each(|vertex| *vertex *= factor);
        self
    }

    pub fn append(&mut self, other: &Self) {
        let first = self.vertices.len() as u32;
        self.vertices.extend(&other.vertices);
        self.triangles.extend(other.triangles.iter().map(|corners| corners.map(|corner| first + corner)));
    }

    pub fn corners(&self) -> impl Iterator<Item = [Vec3; 3]> + '_ {
        self.triangles.iter().map(|triangle| triangle.map(|index| self.vertices[index as usize]))
    }
}

/// A piece's kinematic motion, starting from its pose at time zero.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Movement {
    pub velocity: Vec3,
    /// Angular velocity about the piece's origin, in rad/s.
    pub spin: Vec3,
    /// If positive, the motion is sinusoidal with this period in seconds, and `velocity` and `spin` are its peaks.
    pub period: f32,
}

/// One rigid surface.
#[derive(Clone, Debug)]
pub struct Piece {
    pub shape: Shape,
    pub pose: Pose,
    pub allows: Allows,
    pub friction: f32,
    pub movement: Movement,
    /// If set, the piece is a non-solid water volume, and this is its current's velocity.
    pub water: Option<Vec3>,
    pub is_ladder: bool,
}

impl Piece {
    pub fn new(shape: Shape, pose: Pose) -> Self {
        Self {
            shape,
            pose,
            allows: Allows::EVERYTHING,
            friction: 1.0,
            movement: Movement::default(),
            water: None,
            is_ladder: false,
        }
    }

    /// The box between two corners.
    pub fn block(min: impl Into<Vec3>, max: impl Into<Vec3>) -> Self {
        let (min, max) = (min.into(), max.into());
        Self::new(Shape::Box((max - min).abs() / 2.0), Pose::at(min.midpoint(max)))
    }

    /// Still water between two corners.
    pub fn water(min: impl Into<Vec3>, max: impl Into<Vec3>) -> Self {
        Self::block(min, max).flowing(Vec3::ZERO)
    }

    #[must_use]
    pub fn flowing(self, current: impl Into<Vec3>) -> Self {
        Self { water: Some(current.into()), ..self }
    }

    /// Marks it as a ladder, which fills its local-space bounding box.
    #[must_use]
    pub fn marked_ladder(self) -> Self {
        Self { is_ladder: true, ..self }
    }

    /// A floor whose top is at height zero.
    pub fn floor(half_width: f32) -> Self {
        Self::block([-half_width, -1.0, -half_width], [half_width, 0.0, half_width])
    }

    /// A block 8 wide on the floor, whose near face is at z = -1.
    pub fn wall(height: f32, depth: f32) -> Self {
        Self::block([-4.0, 0.0, -1.0 - depth], [4.0, height, -1.0])
    }

    /// A slab 16 wide that rises toward -Z at `degrees`, for `length`, from the line through `foot` along X.
    pub fn slope(foot: impl Into<Vec3>, degrees: f32, length: f32) -> Self {
        let foot = foot.into();
        Self::block(foot + Vec3::new(-8.0, -1.0, -length), foot + Vec3::X * 8.0).turned(foot, Vec3::X, degrees)
    }

    pub fn mesh(mesh: Mesh) -> Self {
        Self::new(Shape::Mesh(Arc::new(mesh)), Pose::IDENTITY)
    }

    #[must_use]
    pub fn turned(mut self, about: impl Into<Vec3>, axis: Vec3, degrees: f32) -> Self {
        let about = about.into();
        self.pose = Pose::new(about, Quat::from_axis_angle(axis, degrees.to_radians())) * Pose::at(-about) * self.pose;
        self
    }

    #[must_use]
    pub fn shifted(mut self, offset: impl Into<Vec3>) -> Self {
        self.pose.position += offset.into();
        self
    }

    /// Transforms its pose and linear velocity by `parent`.
    #[must_use]
    pub fn transformed(mut self, parent: Pose) -> Self {
        (self.pose, self.movement.velocity) = (parent * self.pose, parent.rotation * self.movement.velocity);
        self
    }

    #[must_use]
    pub fn allowing(self, allows: Allows) -> Self {
        Self { allows, ..self }
    }

    #[must_use]
    pub fn with_friction(self, friction: f32) -> Self {
        Self { friction, ..self }
    }

    #[must_use]
    pub fn moving(mut self, velocity: impl Into<Vec3>) -> Self {
        self.movement.velocity = velocity.into();
        self
    }

    /// About the vertical, in radians a second.
    #[must_use]
    pub fn spinning(mut self, rate: f32) -> Self {
        self.movement.spin = Vec3::Y * rate;
        self
    }

    #[must_use]
    pub fn back_and_forth(mut self, period: f32) -> Self {
        self.movement.period = period;
        self
    }

    pub fn moves(&self) -> bool {
        self.movement != Movement::default()
    }

    pub fn pose_at(&self, time: f64) -> Pose {
        let Movement { velocity, spin, period } = self.movement;
        let rate = std::f64::consts::TAU / f64::from(period);
        let time = if period > 0.0 { (rate * time).sin() / rate } else { time };
        let turn = clamber::reexports::glam::DQuat::from_scaled_axis(spin.as_dvec3() * time).as_quat();
        Pose::new(self.pose.position + (velocity.as_dvec3() * time).as_vec3(), turn * self.pose.rotation)
    }

    /// In the piece's local space.
    pub fn to_mesh(&self) -> Arc<Mesh> {
        match &self.shape {
            Shape::Box(half) => Arc::new(Mesh::cuboid(*half)),
            Shape::Mesh(mesh) => mesh.clone(),
        }
    }
}

#[derive(Clone, Debug, Default)]
pub struct Level {
    pub pieces: Vec<Piece>,
}

impl Level {
    pub fn new(pieces: impl IntoIterator<Item = Piece>) -> Self {
        Self { pieces: pieces.into_iter().collect() }
    }

    /// The pieces, and after them a floor.
    pub fn on_floor(pieces: impl IntoIterator<Item = Piece>) -> Self {
        Self::new(pieces.into_iter().chain([Piece::floor(60.0)]))
    }

    /// Every solid triangle, in scene space at time zero.
    pub fn triangles(&self) -> Vec<[Vec3; 3]> {
        let placed = |piece: &Piece| -> Vec<[Vec3; 3]> {
            piece.to_mesh().corners().map(|corners| corners.map(|corner| piece.pose.transform_point(corner))).collect()
        };
        self.pieces.iter().filter(|piece| piece.water.is_none()).flat_map(placed).collect()
    }
}

/// Solid steps 4 wide that rise toward -Z from z = -1, with a landing `landing` deep on top.
pub fn stairs(count: u32, rise: f32, tread: f32, landing: f32) -> Vec<Piece> {
    let back = -1.0 - tread * count as f32 - landing;
    (0..count)
        .map(|step| step as f32)
        .map(|step| Piece::block([-2.0, rise * step, back], [2.0, rise * (step + 1.0), -1.0 - tread * step]))
        .collect()
}
