//! The town that every playground opens on, with its crates and its see-saw.

use crate::level::{Starts, placed, spawn_piece};
use avian3d::prelude::*;
use bevy::prelude::*;
use testbed::level::Shape;
use testbed::{Piece, showcase};

const CONTROLS: [(&str, &str); 8] = [
    ("{move}", "W A S D"),
    ("{jump}", "Space"),
    ("{sprint}", "Shift"),
    ("{crouch}", "Ctrl"),
    ("{grab}", "G"),
    ("{jumpAway}", "X"),
    ("{letGo}", "C"),
    ("{request}", "Q"),
];

pub fn spawn(commands: &mut Commands, assets: &AssetServer, start: Option<Vec3>) {
    let color = |[red, green, blue]: showcase::Paint| Color::srgb_u8(red, green, blue);
    for part in showcase::parts() {
        let opacity = if part.piece.water.is_some() { 0.7 } else { 1.0 };
        let mut entity = spawn_piece(commands, assets, part.piece, color(part.paint).with_alpha(opacity), None);
        if !part.collides {
            entity.remove::<(Collider, RigidBody)>();
        }
    }
    for prop in showcase::props() {
        let piece = Piece::new(Shape::Box(prop.half_extents), prop.pose);
        let mut entity = spawn_piece(commands, assets, piece, color(prop.paint), None);
        let density = ColliderDensity(prop.mass / (8.0 * prop.half_extents.element_product()));
        entity.insert((RigidBody::Dynamic, density, TransformInterpolation));
        if prop.is_hinged {
            let plank = entity.id();
            let pivot = commands.spawn((RigidBody::Static, placed(prop.pose))).id();
            commands.spawn(RevoluteJoint::new(pivot, plank).with_hinge_axis(Vec3::X));
        }
    }
    // Skip the custom move's station: this playground's custom move is the zip line, in the test course.
    let stations = showcase::stations().into_iter().filter(|station| station.goal != "custom").map(|station| {
        let hint = CONTROLS.iter().fold(station.hint.to_owned(), |hint, (name, key)| hint.replace(name, key));
        (format!("{}: {hint}", station.title), station.start.to_array().into())
    });
    let places = start.map(|start| (String::new(), start)).into_iter().chain(stations).collect();
    commands.insert_resource(Starts { places, current: 0, bottom: -15.0 });
}
