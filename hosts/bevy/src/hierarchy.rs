//! Converts between parent space and world space using local transforms, as a `GlobalTransform` is stale until it is
//! propagated.

use bevy::ecs::entity_disabling::Disabled;
use bevy::math::Affine3A;
use bevy::prelude::*;

/// `Disabled` is not inherited, so a walk up the hierarchy must pass through it.
pub(crate) type Parents<'w, 's> = Query<'w, 's, &'static ChildOf, Allow<Disabled>>;
pub(crate) type Transforms<'w, 's> = Query<'w, 's, &'static Transform, Allow<Disabled>>;
pub(crate) type TransformsMut<'w, 's> = Query<'w, 's, &'static mut Transform, Allow<Disabled>>;

pub(crate) fn self_and_ancestors(entity: Entity, parents: &Parents) -> impl Iterator<Item = Entity> {
    std::iter::once(entity).chain(parents.iter_ancestors(entity))
}

/// The space that an entity's `Transform` is in. It may be scaled, mirrored or sheared.
#[derive(Clone, Copy)]
pub(crate) struct ParentSpace(Option<Affine3A>);

impl ParentSpace {
    pub fn of(entity: Entity, parents: &Parents, transforms: &Query<&Transform, Allow<Disabled>>) -> Self {
        let ancestors = parents.iter_ancestors(entity).map_while(|ancestor| transforms.get(ancestor).ok());
        Self(ancestors.map(Transform::compute_affine).reduce(|inner, outer| outer * inner))
    }

    pub fn point(self, local: Vec3) -> Vec3 {
        self.0.map_or(local, |space| space.transform_point3(local))
    }

    /// The world-space forward direction of an entity with this local rotation. Not normalised.
    pub fn forward(self, local: Quat) -> Vec3 {
        self.0.map_or(local * Vec3::NEG_Z, |space| space.transform_vector3(local * Vec3::NEG_Z))
    }

    /// The local transform with the position and facing of `world`. `None` under a scale of zero.
    pub fn localize(self, world: Transform) -> Option<Transform> {
        let Some(inverse) = self.0.map(|space| space.inverse()) else { return Some(world) };
        let [forward, up] = [world.forward(), world.up()].map(|axis| Dir3::new(inverse.transform_vector3(*axis)));
        let local = world.with_translation(inverse.transform_point3(world.translation));
        Some(local.looking_to(forward.ok()?, up.ok()?)).filter(Transform::is_finite)
    }
}
