//! A floor crowded with boxes, some tilted and some turning. With parry there is rough ground and a ball too.

use clamber::{Error, Pose, Quat, SpatialQuery, Surface, Vec3};
use fastrand::Rng;

const BOXES: usize = 60;
/// How many of them turn.
const TURNING: usize = 6;

pub fn between(rng: &mut Rng, low: f32, high: f32) -> f32 {
    low + (high - low) * f32::from(rng.u16(..)) / 65535.0
}

pub struct World {
    boxes: [(Vec3, Surface); BOXES],
    #[cfg(feature = "parry")]
    parry: clamber::ParryWorld,
}

impl World {
    pub fn new(rng: &mut Rng) -> Result<Self, Error> {
        let mut boxes = core::array::from_fn(|index| {
            let half = Vec3::new(between(rng, 0.1, 2.5), between(rng, 0.2, 3.0), between(rng, 0.1, 2.5));
            let half = if index % 5 == 1 { Vec3::new(2.5, 0.45, 0.1) } else { half };
            let tilt = Quat::from_rotation_x(if index % 3 == 2 { between(rng, -0.6, 0.6) } else { 0.0 });
            let pose = Pose::new(
                [between(rng, -20.0, 20.0), half.y, between(rng, -20.0, 20.0)],
                Quat::from_rotation_y(between(rng, 0.0, 6.0)) * tilt,
            );
            (half, Surface::new(pose).with_angular_velocity(Vec3::Y * if index < TURNING { 0.4 } else { 0.0 }))
        });
        boxes[BOXES - 1] = (Vec3::new(150.0, 0.5, 150.0), Surface::new(Pose::at([0.0, -0.5, 0.0])));
        Ok(Self {
            #[cfg(feature = "parry")]
            parry: with_parry(&boxes, rng)?,
            boxes,
        })
    }

    pub fn advance(&mut self, dt: f32) -> Result<(), Error> {
        for (_, surface) in &mut self.boxes[..TURNING] {
            surface.pose.rotation =
                (Quat::from_scaled_axis(surface.angular_velocity * dt) * surface.pose.rotation).normalize();
        }
        #[cfg(feature = "parry")]
        for (index, (_, surface)) in self.boxes[..TURNING].iter().enumerate() {
            self.parry.move_to(clamber::SurfaceId(index as u64), surface.pose, dt)?;
        }
        Ok(())
    }

    pub fn query(&self) -> &impl SpatialQuery {
        #[cfg(feature = "parry")]
        return &self.parry;
        #[cfg(not(feature = "parry"))]
        self
    }
}

#[cfg(feature = "parry")]
fn with_parry(boxes: &[(Vec3, Surface)], rng: &mut Rng) -> Result<clamber::ParryWorld, Error> {
    const SIDE: u32 = 40;
    let mut world = clamber::ParryWorld::new();
    boxes.iter().try_for_each(|(half, surface)| world.add_box(*half, surface.pose).map(drop))?;
    let vertices =
        (0..SIDE * SIDE).map(|index| Vec3::new((index % SIDE) as f32, between(rng, -0.1, 0.35), (index / SIDE) as f32));
    let cells = (0..SIDE * (SIDE - 1)).filter(|index| index % SIDE < SIDE - 1);
    let triangles = cells.flat_map(|near| [[near, near + SIDE, near + 1], [near + 1, near + SIDE, near + SIDE + 1]]);
    world.add_mesh(vertices.collect(), triangles.collect(), Pose::at([-30.0, 0.0, -20.0]))?;
    world.add(clamber::reexports::parry3d::shape::SharedShape::ball(3.0), Pose::at([4.0, 1.0, 4.0]))?;
    Ok(world)
}

#[cfg(not(feature = "parry"))]
mod by_hand {
    use clamber::sweep::{RayCaster, Sweeper};
    use clamber::{CapsuleSweep, Hit, RayCast, SpatialQuery, Surface, SurfaceId, Sweep};

    impl SpatialQuery for super::World {
        fn cast_ray(&self, cast: &RayCast) -> Option<Hit> {
            let hits = self.boxes.iter().zip(0..).filter_map(|((half, surface), id)| {
                let mut ray = RayCaster::new(cast, &surface.pose);
                ray.cuboid(*half);
                ray.finish(SurfaceId(id))
            });
            hits.min_by(|one, other| one.distance.total_cmp(&other.distance))
        }

        fn sweep_capsule(&self, cast: &CapsuleSweep) -> Sweep {
            self.boxes.iter().zip(0..).fold(Sweep::Clear, |best, ((half, surface), id)| {
                let mut sweeper = Sweeper::new(cast, &surface.pose);
                sweeper.cuboid(*half);
                best.or_nearer(sweeper.finish(SurfaceId(id)))
            })
        }

        fn surface(&self, id: SurfaceId) -> Option<Surface> {
            self.boxes.get(id.0 as usize).map(|&(_, surface)| surface)
        }
    }
}
