//! The course's zip line: a game's own move, added as a component.

#[allow(dead_code, reason = "its `main` is run as an example")]
#[path = "../../../../examples/zip_line.rs"]
mod zip_line;

use crate::options::Options;
use avian3d::prelude::*;
use bevy::prelude::*;
use bevy_clamber::ClamberMoves;
use testbed::course;
use zip_line::ZipLine;

/// From the station's start: just over a standing body's hands, and down to where its feet nearly touch the ground.
const ENDS: [Vec3; 2] = [Vec3::new(0.0, 2.7, 0.8), Vec3::new(0.0, -2.4, -24.0)];

pub fn plugin(app: &mut App) {
    app.add_systems(Startup, hang.run_if(|options: Res<Options>| options.station.is_some()));
}

fn hang(mut commands: Commands, player: Single<Entity, With<crate::Player>>, assets: Res<AssetServer>) {
    let Some(station) = course::stations().into_iter().find(|station| station.name == course::ZIP_LINE) else { return };
    let (start, [from, to]) = (Vec3::from(station.start.to_array()), ENDS);
    let steel = MeshMaterial3d(assets.add(StandardMaterial::from(Color::srgb(0.15, 0.15, 0.17))));
    let cable_transform = Transform::from_translation(start + from.midpoint(to))
        .with_rotation(Quat::from_rotation_arc(Vec3::Y, (to - from).normalize()));
    commands.spawn((Mesh3d(assets.add(Cylinder::new(0.02, from.distance(to)).into())), steel.clone(), cable_transform));

    let (post, at) = (Cuboid::new(0.1, from.y + 0.1, 0.1), from.with_y(0.5 * from.y));
    let look = (Mesh3d(assets.add(post.into())), steel, Transform::from_translation(start + at));
    let mount = clamber::SurfaceId(commands.spawn((look, RigidBody::Static, Collider::from(post))).id().to_bits());
    let line = ZipLine { mount, ends: ENDS.map(|end| (end - at).to_array().into()) };
    commands.entity(*player).insert(ClamberMoves::default().with(line));
}
