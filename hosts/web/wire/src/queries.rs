//! Remote `SpatialQuery` calls, from the planner's module to the main module's world.

use crate::{decode, encode};
use clamber::{CapsuleSweep, DynamicBody, Hit, Ladder, Neighbor, RayCast, SpatialQuery, Surface, SurfaceId};
use clamber::{Sweep, SweepFilter, Vec3, Water};
use serde::de::DeserializeOwned;

#[derive(serde::Serialize, serde::Deserialize)]
enum Question {
    /// `[origin, direction]`, max distance.
    Ray([Vec3; 2], f32),
    /// `[a, b, direction]`, `[radius, max distance]`, `SweepFilter::HeavierThan`'s mass, `SweepFilter::Only`'s surface.
    Sweep([Vec3; 3], [f32; 2], Option<f32>, Option<SurfaceId>),
    Surface(SurfaceId),
    Friction(SurfaceId, u32),
    Water([Vec3; 2]),
    Ladder(SurfaceId),
    Carries(SurfaceId),
    DynamicBody(SurfaceId),
    MovingSurfaces(Vec3, f32),
    DynamicSurfaces(Vec3, f32),
    Neighbors(Vec3, f32),
}

/// Runs a query that a [`Remote`] encoded, and encodes the result.
pub fn serve(world: &dyn SpatialQuery, question: &[u8]) -> Option<Vec<u8>> {
    let (mut surfaces, mut neighbors) = (Vec::new(), Vec::new());
    Some(match decode(question).ok()? {
        Question::Ray([origin, direction], length) => encode(&world.cast_ray(&RayCast::new(origin, direction, length))),
        Question::Sweep([a, b, direction], [radius, length], ignored, only) => {
            let filter = only.map(SweepFilter::Only).or(ignored.map(SweepFilter::HeavierThan)).unwrap_or_default();
            encode(&world.sweep_capsule(&CapsuleSweep::new(a, b, radius, direction, length).with_filter(filter)))
        }
        Question::Surface(id) => encode(&world.surface(id)),
        Question::Friction(id, tag) => encode(&world.friction(id, tag)),
        Question::Water([point, up]) => encode(&world.water(point, up)),
        Question::Ladder(id) => encode(&world.ladder(id)),
        Question::Carries(id) => encode(&world.carries(id)),
        Question::DynamicBody(id) => encode(&world.dynamic_body(id)),
        Question::MovingSurfaces(center, radius) => {
            world.moving_surfaces(center, radius, &mut |id| surfaces.push(id));
            encode(&surfaces)
        }
        Question::DynamicSurfaces(center, radius) => {
            world.dynamic_surfaces(center, radius, &mut |id| surfaces.push(id));
            encode(&surfaces)
        }
        Question::Neighbors(center, radius) => {
            world.neighbors(center, radius, &mut |it| neighbors.push(*it));
            encode(&neighbors)
        }
    })
}

/// A proxy for the world. Its function sends an encoded query to [`serve`], and returns the encoded result.
#[derive(Clone, Copy, Debug)]
pub struct Remote(pub fn(Vec<u8>) -> Vec<u8>);

impl Remote {
    /// Returns `None` once a callback has thrown. The whole update's result is then discarded.
    fn ask<T: DeserializeOwned>(&self, question: Question) -> Option<T> {
        decode(&self.0(encode(&question))).ok()
    }

    fn list<T: DeserializeOwned>(&self, question: Question) -> Vec<T> {
        self.ask(question).unwrap_or_default()
    }
}

impl SpatialQuery for Remote {
    fn cast_ray(&self, cast: &RayCast) -> Option<Hit> {
        self.ask(Question::Ray([cast.origin, cast.direction], cast.max_distance))?
    }

    fn sweep_capsule(&self, cast: &CapsuleSweep) -> Sweep {
        let (ignored, only) = match cast.filter {
            SweepFilter::All => (None, None),
            SweepFilter::HeavierThan(mass) => (Some(mass), None),
            SweepFilter::Only(id) => (None, Some(id)),
        };
        let question =
            Question::Sweep([cast.a, cast.b, cast.direction], [cast.radius, cast.max_distance], ignored, only);
        self.ask(question).unwrap_or(Sweep::Clear)
    }

    fn surface(&self, id: SurfaceId) -> Option<Surface> {
        self.ask(Question::Surface(id))?
    }

    fn friction(&self, id: SurfaceId, tag: u32) -> f32 {
        self.ask(Question::Friction(id, tag)).unwrap_or(1.0)
    }

    fn water(&self, point: Vec3, up: Vec3) -> Option<Water> {
        self.ask(Question::Water([point, up]))?
    }

    fn ladder(&self, id: SurfaceId) -> Option<Ladder> {
        self.ask(Question::Ladder(id))?
    }

    fn carries(&self, id: SurfaceId) -> bool {
        self.ask(Question::Carries(id)).unwrap_or(true)
    }

    fn dynamic_body(&self, id: SurfaceId) -> Option<DynamicBody> {
        self.ask(Question::DynamicBody(id))?
    }

    fn moving_surfaces(&self, center: Vec3, radius: f32, visit: &mut dyn FnMut(SurfaceId)) {
        self.list(Question::MovingSurfaces(center, radius)).into_iter().for_each(visit);
    }

    fn dynamic_surfaces(&self, center: Vec3, radius: f32, visit: &mut dyn FnMut(SurfaceId)) {
        self.list(Question::DynamicSurfaces(center, radius)).into_iter().for_each(visit);
    }

    fn neighbors(&self, center: Vec3, radius: f32, visit: &mut dyn FnMut(&Neighbor)) {
        self.list(Question::Neighbors(center, radius)).iter().for_each(visit);
    }
}
