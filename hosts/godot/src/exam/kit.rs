//! The conformance kit, with every check on.

use super::stage::Stage;
use crate::convert::ToEngine;
use clamber::conformance::{Kit, KitConfig, Order, Role, Shape};
use clamber::{Allows, Vec3};
use godot::classes::RigidBody3D;
use godot::prelude::*;
use testbed::level::Mesh;
use testbed::{Host, Level, Piece};

pub fn run() {
    let config = KitConfig::default().with_friction(true).with_lists_moving(true).with_water(true).with_mass(true);
    let (mut kit, mut stage) = (Kit::new(config).expect("a valid config"), Stage::of(&Level::default()));
    while !kit.is_done() {
        for order in kit.orders() {
            match order {
                Order::Add(
                    ordered @ clamber::conformance::Piece { role: Role::Dynamic, shape: Shape::Box(half), .. },
                ) => {
                    let mut body = RigidBody3D::new_alloc();
                    body.set_mass(ordered.mass);
                    body.set_gravity_scale(0.0);
                    stage.add_as(body.upcast(), &Piece { pose: ordered.pose, ..Piece::block(-half, half) }, false);
                    stage.settle();
                }
                Order::Push { contact, .. } => {
                    stage.with_world(|world| world.pushes(&[contact]).iter().for_each(|push| push.apply()));
                }
                Order::Add(ordered) => {
                    let piece = match ordered.shape {
                        Shape::Box(half) => Piece::block(-half, half),
                        Shape::Mesh { vertices, triangles } => {
                            Piece::mesh(Mesh { vertices: vertices.into(), triangles: triangles.into() })
                        }
                    };
                    let piece = match ordered.role {
                        Role::Unclimbable => piece.allowing(Allows::STAND),
                        Role::Kinematic => piece.moving(Vec3::X),
                        Role::Sensor => piece.flowing(Vec3::ZERO),
                        Role::Fixed | Role::OwnCollider | Role::Dynamic => piece,
                    };
                    stage.add(&Piece { pose: ordered.pose, ..piece }, false);
                    if ordered.role == Role::OwnCollider {
                        stage.ignored.push(stage.nodes[ordered.number as usize].get_rid());
                    }
                    stage.settle();
                }
                Order::Move { number, to, dt } => stage.step(&[(number as usize, to.pose)], dt),
                Order::Remove { number } => stage.remove(number as usize),
                Order::SetFriction { number, friction } => {
                    stage.nodes[number as usize].set_meta("clamber_friction", &friction.to_variant())
                }
                Order::SetWater { number, current } => {
                    stage.nodes[number as usize].set_meta("clamber_current", &current.engine().to_variant())
                }
            }
        }
        stage.query(&mut |world| kit.check(world));
    }
    println!("{}", kit.report());
    assert!(kit.report().passed());
}
