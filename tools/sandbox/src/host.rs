//! What a physics engine must do to run the scenarios.

use crate::level::{Level, Shape};
use clamber::{ParryWorld, Pose, SpatialQuery, SurfaceId};

/// A physics engine with a level loaded. A piece is identified by its index in the level.
pub trait Host {
    /// Moves these pieces to where they are at the end of a step of `dt`.
    fn step(&mut self, moves: &[(usize, Pose)], dt: f32);
    fn remove(&mut self, piece: usize);
    fn surface_of(&self, piece: usize) -> SurfaceId;
    /// Calls `ask` with the engine's `SpatialQuery` adapter.
    fn query(&mut self, ask: &mut dyn FnMut(&dyn SpatialQuery));
}

#[derive(Clone, Debug)]
pub struct ParryHost {
    pub world: ParryWorld,
    surfaces: Vec<SurfaceId>,
}

impl ParryHost {
    pub fn new(level: &Level) -> Self {
        let mut world = ParryWorld::new();
        let surfaces = level.pieces.iter().map(|piece| {
            let id = match &piece.shape {
                Shape::Box(half) => world.add_box(*half, piece.pose),
                Shape::Mesh(mesh) => world.add_mesh(mesh.vertices.clone(), mesh.triangles.clone(), piece.pose),
            };
            id.and_then(|id| {
                world.set_allows(id, piece.allows).and(world.set_friction(id, piece.friction))?;
                world.set_ladder(id, piece.is_ladder)?;
                world.set_water(id, piece.water).map(|()| id)
            })
            .expect("a level's pieces are valid")
        });
        Self { surfaces: surfaces.collect(), world }
    }

    pub fn boxed(level: &Level, _units_per_metre: f32) -> Box<dyn Host> {
        Box::new(Self::new(level))
    }
}

impl Host for ParryHost {
    fn step(&mut self, moves: &[(usize, Pose)], dt: f32) {
        for &(piece, pose) in moves {
            self.world.move_to(self.surfaces[piece], pose, dt).expect("the piece is in the world");
        }
    }

    fn remove(&mut self, piece: usize) {
        self.world.remove(self.surfaces[piece]).expect("the piece is in the world");
    }

    fn surface_of(&self, piece: usize) -> SurfaceId {
        self.surfaces[piece]
    }

    fn query(&mut self, ask: &mut dyn FnMut(&dyn SpatialQuery)) {
        ask(&self.world);
    }
}
