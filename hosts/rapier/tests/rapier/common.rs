//! A testbed level in rapier. Moving pieces are kinematic bodies that rapier itself steps.

#![allow(dead_code, reason = "the benchmark uses only a part")]

use clamber::{Pose, SpatialQuery, SurfaceId};
use clamber_rapier::{RapierQuery, surface_id};
use rapier3d::prelude::{Collider, ColliderBuilder, ColliderHandle, PhysicsWorld, RigidBodyBuilder};
use testbed::level::Shape;
use testbed::{Host, Level, Piece};

pub struct RapierHost {
    pub physics: PhysicsWorld,
    colliders: Vec<ColliderHandle>,
    pieces: Vec<Piece>,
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
        Self { physics, colliders, pieces: level.pieces.clone() }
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
        let piece = |collider: &Collider| &self.pieces[collider.user_data as usize];
        ask(&RapierQuery::new(self.physics.query_pipeline())
            .with_allows(&|_, collider| piece(collider).allows)
            .with_friction(&|_, collider| piece(collider).friction)
            .with_water(&|_, collider| piece(collider).water)
            .with_ladders(&|_, collider| piece(collider).is_ladder));
    }
}
