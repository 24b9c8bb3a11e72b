//! The conformance kit, on Avian.

use crate::common::{Scene, app};
use avian3d::prelude::*;
use bevy::ecs::system::SystemState;
use bevy::prelude::*;
use bevy_clamber::{AvianWorld, SurfaceFriction, Unclimbable, WaterVolume};
use clamber::conformance::{Kit, KitConfig, Order, Role, Shape};

/// `AvianWorld` must stay read-only, as a game's system may rely on that. The derive infers it from the fields.
const _: fn() = || {
    fn is_read_only<Parameter: bevy::ecs::system::ReadOnlySystemParam>() {}
    is_read_only::<AvianWorld>();
};

#[test]
fn the_conformance_kit_passes() {
    let (mut kit, mut app) = (
        Kit::new(KitConfig::default().with_friction(true).with_lists_moving(true).with_water(true).with_mass(true))
            .unwrap(),
        app(60.0),
    );
    let (mut pieces, mut own, vector) = (Vec::new(), None, |core: clamber::Vec3| Vec3::from(core.to_array()));
    while !kit.is_done() {
        let mut steps = 1;
        for order in kit.orders() {
            match order {
                Order::Add(piece) => {
                    let collider = match piece.shape {
                        Shape::Box(half) => Collider::from(Cuboid { half_size: vector(half) }),
                        Shape::Mesh { vertices, triangles } => {
                            Collider::trimesh(vertices.map(vector).into(), triangles.into())
                        }
                    };
                    let place = Transform::from_translation(vector(piece.pose.position))
                        .with_rotation(Quat::from_array(piece.pose.rotation.into()));
                    let mut entity = app.world_mut().spawn((RigidBody::Static, collider, place));
                    pieces.push(entity.id());
                    match piece.role {
                        Role::Fixed => {}
                        Role::Unclimbable => _ = entity.insert(Unclimbable),
                        Role::Kinematic => _ = entity.insert(RigidBody::Kinematic),
                        Role::Sensor => _ = entity.insert(Sensor),
                        Role::Dynamic => _ = entity.insert((RigidBody::Dynamic, Mass(piece.mass), GravityScale(0.0))),
                        Role::OwnCollider => own = Some(entity.id()),
                    }
                }
                Order::Move { number, to, dt } => {
                    let velocities =
                        (LinearVelocity(vector(to.linear_velocity)), AngularVelocity(vector(to.angular_velocity)));
                    app.world_mut().entity_mut(pieces[number as usize]).insert(velocities);
                    steps = (dt * 60.0).round() as usize;
                }
                Order::Push { number, contact } => {
                    let mut bodies = app.world_mut().query::<Forces>();
                    let mut body = bodies.get_mut(app.world_mut(), pieces[number as usize]).unwrap();
                    body.apply_linear_impulse_at_point(vector(contact.impulse), vector(contact.point));
                }
                Order::Remove { number } => _ = app.world_mut().despawn(pieces[number as usize]),
                Order::SetFriction { number, friction } => {
                    app.world_mut().entity_mut(pieces[number as usize]).insert(SurfaceFriction(friction));
                }
                Order::SetWater { number, current } => {
                    app.world_mut().entity_mut(pieces[number as usize]).insert(WaterVolume::flowing(vector(current)));
                }
            }
        }
        app.frames(steps);
        let mut world = SystemState::<AvianWorld>::new(app.world_mut());
        kit.check(&world.get(app.world()).unwrap().as_stepped(own, CollisionLayers::default()));
    }
    assert!(kit.report().passed(), "{}", kit.report());
}
