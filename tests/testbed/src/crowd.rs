//! The crowd that the benchmarks run, on clamber and on the controllers that it is compared with.

use crate::level::Shape;
use crate::{Level, Random};
use clamber::{CapsuleSweep, ParryWorld, RayCast, SpatialQuery, Vec3};

pub const DT: f32 = 1.0 / 60.0;
pub const SPEED: f32 = 3.0;
pub const STEP_HEIGHT: f32 = 0.35;
pub const CROWD: usize = 200;
/// Warm-up frames, for a crowd to settle and reach its speed.
pub const SETTLING: usize = 30;
/// Frames that it then walks before it is reset.
pub const FRAMES: usize = 120;

/// A capsule's start position, at its soles, and its walking direction.
pub type Start = (Vec3, Vec3);

pub fn dropped_capsule(center: Vec3, length: f32) -> CapsuleSweep {
    CapsuleSweep::new(center - Vec3::Y * 0.6, center + Vec3::Y * 0.6, 0.3, Vec3::NEG_Y, length)
}

/// Random starts within ±`half_width` of the origin on X and Z, none of them on a box.
pub fn starts(world: &ParryWorld, count: usize, half_width: f32) -> Vec<Start> {
    let mut rng = fastrand::Rng::with_seed(1);
    let mut start = || {
        let sky = Vec3::new(rng.between(-half_width, half_width), 10.0, rng.between(-half_width, half_width));
        let hit = world.sweep_capsule(&dropped_capsule(sky, 20.0)).hit()?;
        let is_on_a_box = world.surface(hit.surface).is_some_and(|surface| surface.pose.position.y > 0.0);
        (!is_on_a_box).then(|| (sky - Vec3::Y * (hit.distance + 0.85), rng.direction().with_y(0.0).normalize()))
    };
    std::iter::repeat_with(&mut start).flatten().take(count).collect()
}

/// Starts spread evenly over the meshes' floors, with room to stand. A path may meet a wall, but not a drop.
pub fn starts_indoors(level: &Level, world: &ParryWorld) -> Vec<Start> {
    let meshes =
        level.pieces.iter().filter_map(|piece| if let Shape::Mesh(mesh) = &piece.shape { Some(mesh) } else { None });
    let area_normal = |[a, b, c]: [Vec3; 3]| (b - a).cross(c - a);
    let floors: Vec<[Vec3; 3]> =
        meshes.flat_map(|mesh| mesh.corners()).filter(|&face| area_normal(face).normalize().y > 0.9).collect();
    let largest = floors.iter().map(|&face| area_normal(face).length()).fold(0.0, f32::max);
    let mut rng = fastrand::Rng::with_seed(1);
    let mut start = || {
        let [a, b, c] =
            Some(floors[rng.usize(..floors.len())]).filter(|&face| area_normal(face).length() > largest * rng.f32())?;
        let (feet, direction) =
            (a.lerp(b.lerp(c, rng.f32()), rng.f32().sqrt()), rng.direction().with_y(0.0).normalize());
        let hit = world.sweep_capsule(&dropped_capsule(feet + Vec3::Y, 0.2)).hit()?;
        let room = world.cast_ray(&RayCast::new(feet + Vec3::Y, direction, 8.0)).map_or(8.0, |wall| wall.distance);
        let has_floor =
            |ahead: f32| world.cast_ray(&RayCast::new(feet + Vec3::Y + direction * ahead, Vec3::NEG_Y, 5.0)).is_some();
        (0..room as u8)
            .all(|ahead| has_floor(ahead.into()))
            .then_some((feet + Vec3::Y * (0.15 - hit.distance), direction))
    };
    std::iter::repeat_with(&mut start).flatten().take(CROWD).collect()
}

pub fn median(values: impl Iterator<Item = f64>) -> f64 {
    let mut values: Vec<f64> = values.collect();
    values.sort_by(f64::total_cmp);
    values[values.len() / 2]
}
