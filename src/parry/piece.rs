//! One rigid piece of a [`ParryWorld`](super::ParryWorld).

use super::prepared::PreparedShape;
use super::role::Role;
use super::water::water_depth_in_shape;
use super::wide::Bounds;
use super::{cast_ray_on_shape, gather_shape, sweep_capsule_on_shape};
use crate::query::{
    Aabb, Allows, CapsuleSweep, DynamicBody, Hit, Ladder, Neighbor, Primitive, Purpose, RayCast, Solid, Surface,
    SurfaceId, Sweep, Triangles, Water,
};
use glam::{Vec3, Vec3A};
use std::boxed::Box;

#[derive(Clone)]
pub(super) struct WorldPiece {
    pub id: SurfaceId,
    pub geometry: PreparedShape,
    pub surface: Surface,
    pub role: Role,
    pub tag: u32,
    pub friction: f32,
    pub layers: u32,
    /// For water, its current.
    pub water: Option<Vec3>,
    pub is_ladder: bool,
    pub character: Option<Neighbor>,
    pub body: Option<Box<DynamicBody>>,
}

/// One piece of a [`ParryWorld`](crate::ParryWorld), as it is now.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct PieceInfo<'a> {
    /// Its id.
    pub id: SurfaceId,
    /// Its shape, in its own frame.
    pub shape: &'a parry3d::shape::SharedShape,
    /// Where it is and how it moves.
    pub surface: Surface,
    /// What it allows.
    pub allows: Allows,
    /// Its friction.
    pub friction: f32,
    /// Its current, if it is water.
    pub water: Option<Vec3>,
    /// Whether it is a ladder.
    pub is_ladder: bool,
    /// Whether it is a character's capsule, or a dynamic body.
    pub is_loose: bool,
}

impl WorldPiece {
    pub fn info(&self) -> PieceInfo<'_> {
        let &Self { id, surface, friction, water, is_ladder, .. } = self;
        let (shape, allows, is_loose) =
            (&self.geometry.shape, self.role.allows(), self.role.is_character() || self.body.is_some());
        PieceInfo { id, shape, surface, allows, friction, water, is_ladder, is_loose }
    }

    #[inline]
    pub fn cast_ray(&self, cast: &RayCast) -> Option<Hit> {
        if self.role.is_hidden_from(cast.purpose) {
            return None;
        }
        let hit = match &self.geometry.wide {
            Some(mesh) => mesh.cast_ray(cast, &self.surface.pose, self.id),
            None => cast_ray_on_shape(cast, &*self.geometry.shape, &self.surface.pose, self.id),
        };
        hit.map(|hit| hit.with_allows(self.role.allows()).with_tag(self.tag))
    }

    #[inline]
    pub fn sweep_capsule(&self, cast: &CapsuleSweep) -> Sweep {
        if self.role.is_hidden_from(cast.purpose) || !cast.filter.admits(self.id, || Some(self.body.as_ref()?.mass)) {
            return Sweep::Clear;
        }
        let answer = match &self.geometry.wide {
            Some(mesh) => mesh.sweep_capsule(cast, &self.surface.pose, self.id),
            None => sweep_capsule_on_shape(cast, &*self.geometry.shape, &self.surface.pose, self.id),
        };
        answer.with_allows(self.role.allows()).with_tag(self.tag)
    }

    #[inline]
    pub fn gather(&self, allows: Allows, bounds: Aabb, visit: &mut dyn FnMut(&Solid, Primitive)) {
        let solid = Solid::new(self.id, self.surface.pose).with_allows(allows).with_tag(self.tag);
        let solid = if self.role.is_hidden_from(Purpose::Camera) { solid.hidden_from(Purpose::Camera) } else { solid };
        match &self.geometry.wide {
            Some(mesh) => {
                let triangles: Triangles = &|bounds, triangle| mesh.triangles(bounds, triangle);
                visit(&solid, Primitive::Mesh { revision: Some(mesh.serial), triangles });
            }
            None => gather_shape(&*self.geometry.shape, &solid, bounds, visit),
        }
    }

    pub fn water_at(&self, point: Vec3, up: Vec3) -> Option<Water> {
        let current = self.water?;
        let depth = water_depth_in_shape(point, up, &*self.geometry.shape, &self.surface.pose)?;
        Some(Water::new(depth, self.id).with_current(current))
    }

    pub fn ladder(&self) -> Option<Ladder> {
        let bounds = self.is_ladder.then(|| self.geometry.shape.compute_local_aabb())?;
        Some(Ladder::from_bounds(self.surface.pose, bounds.mins, bounds.maxs))
    }

    /// Whether it may carry `rider`, or be held by it. A character carries another only if its `allows` was set, and if
    /// both were set, the larger carries the smaller. The order is strict, so no cycle of riders can lift itself.
    pub fn can_carry(&self, rider: &Self) -> bool {
        let rank = |piece: &Self| (piece.geometry.shape.compute_local_aabb().volume(), piece.id);
        !(self.role.is_character() && rider.role.is_character())
            || (self.role.explicit_allows.is_some()
                && (rider.role.explicit_allows.is_none() || rank(self) > rank(rider)))
    }

    pub fn is_moving(&self) -> bool {
        self.surface.linear_velocity != Vec3::ZERO || self.surface.angular_velocity != Vec3::ZERO
    }

    pub fn bounds(&self) -> Bounds {
        let pose = self.surface.pose;
        let bounds = self.geometry.shape.compute_aabb(&parry3d::math::Pose::from_parts(pose.position, pose.rotation));
        // A half-space's bounds overflow, which would poison the tree's areas.
        let limit = Vec3::splat(crate::config::settings::MAX_MAGNITUDE);
        [bounds.mins.max(-limit), bounds.maxs.min(limit)].map(Vec3A::from)
    }
}
