//! Conversions between scene space (metres, +Y up) and host space. Methods named `scene_*` convert to scene space, and
//! the others to host space.

use crate::Random;
use crate::level::{Mesh, Piece, Shape};
use clamber::reexports::glam::Mat3;
use clamber::{Axes, CharacterConfig, Pose, Quat, Vec3};
use std::sync::Arc;

#[derive(Clone, Copy, Debug)]
pub struct Space {
    pub axes: Axes,
    /// Host units per metre. The character is scaled along with the scene.
    pub scale: f32,
    /// Where the scene's origin is, and how it is turned about the up axis.
    pub placement: Pose,
}

impl Space {
    pub const SAME: Self = Self { axes: Axes::Y_UP, scale: 1.0, placement: Pose::IDENTITY };
    /// Z up, left-handed, in centimetres.
    pub const UNREAL: Self = Self { axes: Axes::Z_UP_LEFT_HANDED, scale: 100.0, placement: Pose::IDENTITY };

    /// A random axis convention, yaw, offset and scale.
    pub fn random(seed: u64) -> Self {
        let mut rng = fastrand::Rng::with_seed(seed);
        let axes = [Axes::Y_UP, Axes::Z_UP, Axes::Y_UP_LEFT_HANDED, Axes::Z_UP_LEFT_HANDED][rng.usize(..4)];
        let scale = 10f32.powf(rng.between(-0.7, 1.0));
        let turn = Quat::from_axis_angle(axes.up(), rng.between(0.0, std::f32::consts::TAU));
        Self { axes, scale, placement: Pose::new(rng.direction() * rng.between(0.0, 60.0) * scale, turn) }
    }

    fn basis(&self) -> Mat3 {
        Mat3::from_cols(self.axes.right(), self.axes.up(), -self.axes.forward())
    }

    pub fn direction(&self, scene: Vec3) -> Vec3 {
        self.placement.rotation * (self.basis() * scene)
    }

    pub fn point(&self, scene: Vec3) -> Vec3 {
        self.placement.position + self.direction(scene) * self.scale
    }

    pub fn pose(&self, scene: Pose) -> Pose {
        let axis = self.basis() * scene.rotation.xyz() * self.basis().determinant();
        Pose::new(self.point(scene.position), self.placement.rotation * Quat::from_vec4(axis.extend(scene.rotation.w)))
    }

    pub fn scene_direction(&self, host: Vec3) -> Vec3 {
        self.basis().transpose() * (self.placement.rotation.conjugate() * host)
    }

    pub fn scene_vector(&self, host: Vec3) -> Vec3 {
        self.scene_direction(host) / self.scale
    }

    pub fn scene_point(&self, host: Vec3) -> Vec3 {
        self.scene_vector(host - self.placement.position)
    }

    /// Converts `movement` and `look`, such as a pilot's, to scene space, which [`Rig::step`](crate::Rig::step) takes.
    pub fn scene_input(&self, host: clamber::CharacterInput) -> clamber::CharacterInput {
        host.with_movement(self.scene_direction(host.movement)).with_look(self.scene_direction(host.look))
    }

    pub fn config(&self, scene: CharacterConfig) -> CharacterConfig {
        scene.with_body(scene.body.with_axes(self.axes)).scaled(self.scale)
    }

    pub fn piece(&self, scene: &Piece) -> Piece {
        let local = |vector: Vec3| self.basis() * vector * self.scale;
        let shape = match &scene.shape {
            Shape::Box(half) => Shape::Box(local(*half).abs()),
            Shape::Mesh(mesh) => {
                let mirrored = self.basis().determinant() < 0.0;
                let triangles =
                    mesh.triangles.iter().map(|&[a, b, c]| if mirrored { [a, c, b] } else { [a, b, c] }).collect();
                Shape::Mesh(Arc::new(Mesh { vertices: mesh.vertices.iter().copied().map(local).collect(), triangles }))
            }
        };
        let water = scene.water.map(|current| self.direction(current) * self.scale);
        Piece { shape, pose: self.pose(scene.pose), water, ..scene.clone() }
    }
}
