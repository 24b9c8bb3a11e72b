//! The testbed's scenarios, on Avian. Moving pieces are kinematic bodies that Avian itself integrates.

use avian3d::prelude::*;
use bevy::ecs::schedule::SingleThreadedExecutor;
use bevy::ecs::system::SystemState;
use bevy::prelude::*;
use bevy::time::TimeUpdateStrategy;
use bevy_clamber::{AvianWorld, SurfaceAllows, SurfaceFriction, WaterVolume};
use clamber::{Pose, SurfaceId};
use std::cell::RefCell;
use std::time::Duration;
use testbed::level::Shape;
use testbed::{Host, Level, Setup};

struct AvianHost {
    app: App,
    pieces: Vec<Entity>,
    world: SystemState<AvianWorld<'static, 'static>>,
}

fn parts(pose: Pose) -> (Vec3, Quat) {
    (pose.position.to_array().into(), Quat::from_array(pose.rotation.to_array()))
}

thread_local! {
    /// A scenario loads dozens of levels, and building an app's schedules takes longer than playing most of them.
    static IDLE_APPS: RefCell<Vec<App>> = const { RefCell::new(Vec::new()) };
}

fn new_app() -> App {
    let mut app = App::new();
    app.add_plugins((MinimalPlugins, TransformPlugin, PhysicsPlugins::new(PostUpdate)))
        .insert_resource(SubstepCount(1));
    app.finish();
    // Tests already fill every core, and handing tiny systems between threads costs more than running them.
    for (_, schedule) in app.world_mut().resource_mut::<Schedules>().iter_mut() {
        schedule.set_executor(SingleThreadedExecutor::new());
    }
    app
}

impl Drop for AvianHost {
    fn drop(&mut self) {
        if !std::thread::panicking() {
            self.pieces.iter().for_each(|&piece| _ = self.app.world_mut().try_despawn(piece));
            IDLE_APPS.with_borrow_mut(|idle| idle.push(std::mem::replace(&mut self.app, App::empty())));
        }
    }
}

impl AvianHost {
    fn boxed(level: &Level, units_per_metre: f32) -> Box<dyn Host> {
        let mut app = IDLE_APPS.with_borrow_mut(Vec::pop).unwrap_or_else(new_app);
        app.insert_resource(PhysicsLengthUnit(units_per_metre));
        let pieces = level.pieces.iter().map(|piece| {
            let collider = match &piece.shape {
                Shape::Box(half) => Collider::cuboid(2.0 * half.x, 2.0 * half.y, 2.0 * half.z),
                Shape::Mesh(mesh) => Collider::trimesh(
                    mesh.vertices.iter().map(|at| at.to_array().into()).collect(),
                    mesh.triangles.clone(),
                ),
            };
            let (body, (position, rotation)) =
                (if piece.moves() { RigidBody::Kinematic } else { RigidBody::Static }, parts(piece.pose));
            let place = Transform::from_translation(position).with_rotation(rotation);
            let marks = (SurfaceAllows(piece.allows), SurfaceFriction(piece.friction));
            let mut entity = app.world_mut().spawn((body, collider, place, NoAutoCenterOfMass, marks));
            if let Some(current) = piece.water {
                entity.insert(WaterVolume::flowing(rotation.inverse() * Vec3::from(current.to_array())));
            }
            if piece.is_ladder {
                entity.insert(bevy_clamber::Ladder);
            }
            entity.id()
        });
        let mut host = Self { pieces: pieces.collect(), world: SystemState::new(app.world_mut()), app };
        host.advance(0.01);
        host.advance(0.01);
        Box::new(host)
    }

    fn advance(&mut self, dt: f32) {
        self.app.insert_resource(TimeUpdateStrategy::ManualDuration(Duration::from_secs_f32(dt))).update();
    }
}

impl Host for AvianHost {
    fn step(&mut self, moves: &[(usize, Pose)], dt: f32) {
        for &(piece, pose) in moves {
            let (mut body, (position, rotation)) = (self.app.world_mut().entity_mut(self.pieces[piece]), parts(pose));
            let turn = rotation * body.get::<Rotation>().unwrap().0.inverse();
            let spin = if turn.w < 0.0 { -turn } else { turn }.to_scaled_axis();
            body.insert((
                LinearVelocity((position - body.get::<Position>().unwrap().0) / dt),
                AngularVelocity(spin / dt),
            ));
        }
        if !moves.is_empty() {
            self.advance(dt);
        }
    }

    fn remove(&mut self, piece: usize) {
        self.app.world_mut().despawn(self.pieces[piece]);
    }

    fn surface_of(&self, piece: usize) -> SurfaceId {
        SurfaceId(self.pieces[piece].to_bits())
    }

    fn query(&mut self, ask: &mut dyn FnMut(&dyn clamber::SpatialQuery)) {
        ask(&self.world.get(self.app.world()).unwrap().as_stepped(None, CollisionLayers::default()));
    }
}

fn setup() -> Setup {
    Setup { host: AvianHost::boxed, ..Setup::default() }
}

testbed::scenario_tests!(setup);
