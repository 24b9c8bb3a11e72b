//! A testbed level in rapier. Moving pieces are kinematic bodies that rapier itself steps.

#![allow(dead_code, reason = "the benchmark uses only a part")]

use clamber::{Allows, Pose, SpatialQuery, SurfaceId};
use clamber_rapier::{RapierQuery, surface_id};
use rapier3d::prelude::{Collider, ColliderBuilder, ColliderHandle, PhysicsWorld, RigidBodyBuilder};
use testbed::level::Shape;
use testbed::{Host, Level};

pub struct RapierHost {
    pub physics: PhysicsWorld,
    colliders: Vec<ColliderHandle>,
    allows: Vec<Allows>,
    frictions: Vec<f32>,
    currents: Vec<Option<clamber::Vec3>>,
}

pub fn isometry(pose: Pose) -> rapier3d::math::Pose {
    rapier3d::math::Pose::from_parts(pose.position, pose.rotation)
}

impl RapierHost {
    pub fn new(level: &Level, units_per_metre: f32) -> Self {
        let mut physics = PhysicsWorld::new();
        physics.integration_parameters.length_unit = units_per_metre;
        let colliders = level.pieces.iter().enumerate().map(|(index, piece)| {
            let collider = match &piece.shape {
                Shape::Box(half) => ColliderBuilder::cuboid(half.x, half.y, half.z),
                Shape::Mesh(mesh) => ColliderBuilder::trimesh(mesh.vertices.clone(), mesh.triangles.clone()).unwrap(),
            };
            let body =
                if piece.moves() { RigidBodyBuilder::kinematic_position_based() } else { RigidBodyBuilder::fixed() };
            physics
                .insert(
                    body.pose(isometry(piece.pose)),
                    collider.user_data(index as u128).sensor(piece.water.is_some()),
                )
                .1
        });
        let colliders = colliders.collect();
        physics.step();
        Self {
            physics,
            colliders,
            allows: level.pieces.iter().map(|piece| piece.allows).collect(),
            frictions: level.pieces.iter().map(|piece| piece.friction).collect(),
            currents: level.pieces.iter().map(|piece| piece.water).collect(),
        }
    }

    pub fn boxed(level: &Level, units_per_metre: f32) -> Box<dyn Host> {
        Box::new(Self::new(level, units_per_metre))
    }
}

impl Host for RapierHost {
    fn step(&mut self, moves: &[(usize, Pose)], dt: f32) {
        for &(piece, pose) in moves {
            let body = self.physics.colliders[self.colliders[piece]].parent().unwrap();
            self.physics.bodies[body].set_next_kinematic_position(isometry(pose));
        }
        self.physics.integration_parameters.dt = dt;
        self.physics.step();
    }

    fn remove(&mut self, piece: usize) {
        self.physics.remove_collider(self.colliders[piece]);
    }

    fn surface_of(&self, piece: usize) -> SurfaceId {
        surface_id(self.colliders[piece])
    }

    fn query(&mut self, ask: &mut dyn FnMut(&dyn SpatialQuery)) {
        let allows = |_, collider: &Collider| self.allows[collider.user_data as usize];
        let friction = |_, collider: &Collider| self.frictions[collider.user_data as usize];
        let water = |_, collider: &Collider| self.currents[collider.user_data as usize];
        ask(&RapierQuery::new(self.physics.query_pipeline())
            .with_allows(&allows)
            .with_friction(&friction)
            .with_water(&water));
    }
}
