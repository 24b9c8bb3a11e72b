//! A skeleton's visibility to the cameras, for its level of detail.

use super::pose::Pose;
use super::rig::Rig;
use bevy::ecs::system::SystemParam;
use bevy::prelude::*;
use clamber::figure::Visibility;

#[derive(SystemParam)]
pub(crate) struct Cameras<'w, 's> {
    #[cfg(feature = "camera")]
    all: Query<'w, 's, (&'static Camera, &'static GlobalTransform), With<Camera3d>>,
    #[cfg(not(feature = "camera"))]
    _none: std::marker::PhantomData<(&'w (), &'s ())>,
}

/// A camera's matrices, as of the last rendered frame.
pub(super) struct View {
    projection: [[f32; 4]; 4],
    from_world: Mat4,
}

impl Cameras<'_, '_> {
    pub(super) fn views(&self) -> Vec<View> {
        #[cfg(feature = "camera")]
        let cameras = self.all.iter().filter(|(camera, _)| camera.is_active).map(|(it, at)| (it.clip_from_view(), at));
        #[cfg(not(feature = "camera"))]
        let cameras = std::iter::empty::<(Mat4, &GlobalTransform)>();
        let view = |(projection, at): (Mat4, &GlobalTransform)| View {
            projection: projection.to_cols_array_2d(),
            from_world: at.to_matrix().inverse(),
        };
        cameras.map(view).collect()
    }
}

/// The best visibility in any view. With no camera it is full, as a server may read the bones.
pub(super) fn visibility(views: &[View], pose: &Pose, rig: &Rig) -> Visibility {
    // Rough bounds: a biped's elbows are about half way up, and a quadruped's knees about half its length from its
    // centre.
    let feet = pose.root.translation;
    let half = rig.mid_joints().map(|mid_joint| pose.world(mid_joint).translation.distance(feet)).fold(0.0, f32::max);
    let (center, height) = (feet + pose.root.up() * half, 2.0 * half);
    let through =
        |it: &View| Visibility::through(&it.projection, it.from_world.transform_point3(center).into(), height);
    views.iter().map(through).reduce(Visibility::max).unwrap_or(Visibility::FULL)
}
