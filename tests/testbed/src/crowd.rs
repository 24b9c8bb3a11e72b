//! The crowd that benchmarks walk beside their peers.

use crate::level::Shape;
use crate::{Level, Random};
use clamber::{CapsuleSweep, ParryWorld, RayCast, SpatialQuery, Vec3};

pub const DT: f32 = 1.0 / 60.0;
pub const SPEED: f32 = 3.0;
pub const STEP_HEIGHT: f32 = 0.35;
pub const CROWD: usize = 200;
/// How many frames a crowd takes to settle and come up to speed, and how many it then walks before it is put back.
pub const SETTLING: usize = 30;
pub const FRAMES: usize = 120;

/// Where a capsule's soles start, and the way that it walks.
pub type Start = (Vec3, Vec3);

pub fn dropped_capsule(center: Vec3, length: f32) -> CapsuleSweep {
    CapsuleSweep::new(center - Vec3::Y * 0.6, center + Vec3::Y * 0.6, 0.3, Vec3::NEG_Y, length)
}

/// Spots within `reach` of the origin, none of them on a box.
pub fn starts(world: &ParryWorld, count: usize, reach: f32) -> Vec<Start> {
    let mut rng = fastrand::Rng::with_seed(1);
    let mut start = || {
        let sky = Vec3::new(rng.between(-reach, reach), 10.0, rng.between(-reach, reach));
        let hit = world.sweep_capsule(&dropped_capsule(sky, 20.0)).hit()?;
        let is_on_a_box = world.surface(hit.surface).is_some_and(|surface| surface.pose.position.y > 0.0);
        (!is_on_a_box).then(|| (sky - Vec3::Y * (hit.distance + 0.85), rng.direction().with_y(0.0).normalize()))
    };
    std::iter::repeat_with(&mut start).flatten().take(count).collect()
}

/// Spots spread evenly over a mesh's floors, with room to stand. Walls may be in the way, but no drop is.
pub fn starts_indoors(level: &Level, world: &ParryWorld) -> Vec<Start> {
    let meshes =
        level.pieces.iter().filter_map(|piece| if let Shape::Mesh(mesh) = &piece.shape { Some(mesh) } else { None });
    let facing = |[a, b, c]: [Vec3; 3]| (b - a).cross(c - a);
    let floors: Vec<[Vec3; 3]> =
        meshes.flat_map(|mesh| mesh.corners()).filter(|&face| facing(face).normalize().y > 0.9).collect();
    let largest = floors.iter().map(|&face| facing(face).length()).fold(0.0, f32::max);
    let mut rng = fastrand::Rng::with_seed(1);
    let mut start = || {
        let [a, b, c] =
            Some(floors[rng.usize(..floors.len())]).filter(|&face| facing(face).length() > largest * rng.f32())?;
        let (feet, way) = (a.lerp(b.lerp(c, rng.f32()), rng.f32().sqrt()), rng.direction().with_y(0.0).normalize());
        let hit = world.sweep_capsule(&dropped_capsule(feet + Vec3::Y, 0.2)).hit()?;
        let room = world.cast_ray(&RayCast::new(feet + Vec3::Y, way, 8.0)).map_or(8.0, |wall| wall.distance);
        let has_floor =
            |ahead: f32| world.cast_ray(&RayCast::new(feet + Vec3::Y + way * ahead, Vec3::NEG_Y, 5.0)).is_some();
        (0..room as u8).all(|ahead| has_floor(ahead.into())).then_some((feet + Vec3::Y * (0.15 - hit.distance), way))
    };
    std::iter::repeat_with(&mut start).flatten().take(CROWD).collect()
}

pub fn median(values: impl Iterator<Item = f64>) -> f64 {
    let mut values: Vec<f64> = values.collect();
    values.sort_by(f64::total_cmp);
    values[values.len() / 2]
}
