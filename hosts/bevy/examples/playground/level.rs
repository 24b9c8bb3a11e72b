//! The test course or a level from a file, and the light on it.

use crate::options::Options;
use crate::scene::SceneFile;
use crate::{Loading, fail};
use avian3d::prelude::*;
use bevy::asset::RenderAssetUsages;
use bevy::image::{ImageAddressMode, ImageFilterMode, ImageSampler, ImageSamplerDescriptor};
use bevy::light::CascadeShadowConfigBuilder;
use bevy::mesh::{Indices, PrimitiveTopology};
use bevy::prelude::*;
use bevy::render::render_resource::{Extent3d, TextureDimension, TextureFormat};
use bevy::world_serialization::WorldInstanceReady;
use bevy_clamber::{Allows, Ladder, SurfaceAllows, WaterVolume};
use testbed::bot::Bot;
use testbed::level::Shape;
use testbed::{Level, Piece, Setup, course, obj};

pub const SKY: Color = Color::srgb(0.66, 0.8, 0.93);
const GRASS: Color = Color::srgb(0.47, 0.6, 0.4);
const CLIMBABLE: Color = Color::srgb(0.82, 0.76, 0.65);
const UNCLIMBABLE: Color = Color::srgb(0.35, 0.38, 0.47);
const WATER: Color = Color::srgba(0.15, 0.45, 0.75, 0.5);
const LADDER: Color = Color::srgb(0.75, 0.4, 0.2);
const MOVING: Color = Color::srgb(0.42, 0.72, 0.72);

/// Named spawn points, and the kill height below which the character respawns.
#[derive(Resource, Default)]
pub struct Starts {
    pub places: Vec<(String, Vec3)>,
    pub current: usize,
    pub bottom: f32,
}

#[derive(Component)]
struct Moving(Piece);

pub fn plugin(app: &mut App) {
    app.insert_resource(ClearColor(SKY))
        .insert_resource(GlobalAmbientLight { color: Color::srgb(0.85, 0.9, 1.0), brightness: 1100.0, ..default() })
        .init_resource::<Starts>()
        .add_systems(Startup, (light, load))
        .add_systems(FixedUpdate, drive.run_if(crate::is_playing));
}

fn light(mut commands: Commands) {
    // A fill light. It casts no shadows, so it gives shape to shaded faces and to levels with a roof.
    let fill = DirectionalLight { color: Color::srgb(0.85, 0.92, 1.0), illuminance: 1300.0, ..default() };
    commands.spawn((fill, Transform::default().looking_to(Vec3::new(-0.8, -0.55, 0.3), Vec3::Y)));
    commands.spawn((
        DirectionalLight {
            color: Color::srgb(1.0, 0.96, 0.88),
            illuminance: 4000.0,
            shadow_maps_enabled: true,
            ..default()
        },
        CascadeShadowConfigBuilder {
            num_cascades: 2,
            first_cascade_far_bound: 9.0,
            maximum_distance: 50.0,
            ..default()
        }
        .build(),
        Transform::default().looking_to(Vec3::new(0.55, -0.75, -0.6), Vec3::Y),
    ));
}

fn load(mut commands: Commands, options: Res<Options>, assets: Res<AssetServer>, mut loading: ResMut<Loading>) {
    if options.is_in_town() {
        return crate::town::spawn(&mut commands, &assets, options.start);
    }
    let Some(path) = &options.level else {
        let places =
            course::stations().into_iter().map(|station| (station.name.into(), station.start.to_array().into()));
        let places = places.collect();
        commands.insert_resource(Starts { places, current: options.station.unwrap_or(0), bottom: -15.0 });
        return spawn_pieces(&mut commands, &assets, course::level());
    };
    loading.level = true;
    match path.extension().unwrap_or_default().to_ascii_lowercase().to_str() {
        Some("gltf" | "glb") => _ = commands.spawn(SceneFile(assets.load(path.clone()))).observe(make_solid),
        _ => match obj::load_level(path) {
            Ok(level) => {
                loading.level = !find_starts(&mut commands, &level, &options);
                spawn_pieces(&mut commands, &assets, level);
            }
            Err(error) => fail(&mut commands, format_args!("{}: {error}", path.display())),
        },
    }
}

/// Gives a glTF scene one collider, of all its triangles.
fn make_solid(
    ready: On<WorldInstanceReady>,
    (children, drawn, placed): (Query<&Children>, Query<&Mesh3d>, TransformHelper),
    (meshes, options, mut loading): (Res<Assets<Mesh>>, Res<Options>, ResMut<Loading>),
    mut commands: Commands,
) {
    let mut solid = testbed::level::Mesh::default();
    for entity in children.iter_descendants(ready.entity) {
        let triangles = drawn.get(entity).ok().and_then(|mesh| triangles_of(meshes.get(mesh)?));
        let place = placed.compute_global_transform(entity).unwrap_or_default();
        for corners in triangles.into_iter().flatten().map(|corners| corners.map(|at| place.transform_point(at))) {
            if corners.iter().all(|corner| corner.is_finite()) {
                solid.triangles.push([0, 1, 2].map(|corner| solid.vertices.len() as u32 + corner));
                solid.vertices.extend(corners.map(|corner| clamber::Vec3::from(corner.to_array())));
            }
        }
    }
    let level = Level::new((!solid.triangles.is_empty()).then(|| Piece::mesh(solid)));
    commands.spawn_batch(level.pieces.iter().map(|piece| (RigidBody::Static, collider(piece))).collect::<Vec<_>>());
    loading.level = !find_starts(&mut commands, &level, &options);
}

fn triangles_of(mesh: &Mesh) -> Option<Vec<[Vec3; 3]>> {
    let mut mesh = mesh.clone();
    if mesh.indices().is_none() {
        mesh.insert_indices(Indices::U32((0..mesh.count_vertices() as u32).collect()));
    }
    Some(mesh.triangles().ok()?.map(|triangle| triangle.vertices).collect())
}

/// Picks spawn points with room to stand. Reports an error and returns false if there are none.
fn find_starts(commands: &mut Commands, level: &Level, options: &Options) -> bool {
    let mut rig = Setup::default().load(level.clone());
    rig.faults = Some(Vec::new());
    let mut spot = |seed: u64| Bot::new(level, seed).play(&mut rig, 0.0).ok().map(|_| rig.now.feet.to_array().into());
    let places: Vec<_> =
        options.start.into_iter().chain((1..=12).map_while(&mut spot)).map(|at| (String::new(), at)).collect();
    if places.is_empty() {
        fail(commands, "the level has nowhere to stand; is it in metres, with +Y up?");
        return false;
    }
    let bottom = level.triangles().iter().flatten().map(|corner| corner.y).fold(places[0].1.y, f32::min) - 15.0;
    commands.insert_resource(Starts { places, current: 0, bottom });
    true
}

fn collider(piece: &Piece) -> Collider {
    match &piece.shape {
        Shape::Box(half) => Collider::cuboid(2.0 * half.x, 2.0 * half.y, 2.0 * half.z),
        Shape::Mesh(mesh) => {
            Collider::trimesh(mesh.vertices.iter().map(|at| at.to_array().into()).collect(), mesh.triangles.clone())
        }
    }
}

pub fn placed(pose: clamber::Pose) -> Transform {
    Transform::from_translation(pose.position.to_array().into())
        .with_rotation(Quat::from_array(pose.rotation.to_array()))
}

fn spawn_pieces(commands: &mut Commands, assets: &AssetServer, level: Level) {
    let tiles = assets.add(tiles());
    for piece in level.pieces {
        let is_floor = matches!(piece.shape, Shape::Box(half) if half.x > 20.0);
        let base_color = match piece.allows.contains(Allows::CLIMB) {
            _ if piece.water.is_some() => WATER,
            false => UNCLIMBABLE,
            true if piece.is_ladder => LADDER,
            true if piece.moves() => MOVING,
            true if is_floor => GRASS,
            true => CLIMBABLE,
        };
        spawn_piece(commands, assets, piece, base_color, Some(tiles.clone()));
    }
}

pub fn spawn_piece<'a>(
    commands: &'a mut Commands,
    assets: &AssetServer,
    piece: Piece,
    base_color: Color,
    base_color_texture: Option<Handle<Image>>,
) -> EntityCommands<'a> {
    let material = StandardMaterial {
        base_color,
        base_color_texture,
        alpha_mode: if piece.water.is_some() { AlphaMode::Blend } else { AlphaMode::Opaque },
        perceptual_roughness: 0.95,
        double_sided: true,
        cull_mode: None,
        ..default()
    };
    let look = (Mesh3d(assets.add(faceted(&piece))), MeshMaterial3d(assets.add(material)));
    let mut entity = commands.spawn((look, placed(piece.pose), collider(&piece), RigidBody::Static));
    entity.insert(SurfaceAllows(piece.allows)).insert_if(WaterVolume::default(), || piece.water.is_some());
    entity.insert_if(Ladder, || piece.is_ladder);
    if piece.moves() {
        entity.insert((RigidBody::Kinematic, TransformInterpolation, NoAutoCenterOfMass, Moving(piece)));
    }
    entity
}

/// A flat-shaded mesh with box-projected UVs.
fn faceted(piece: &Piece) -> Mesh {
    let (mut positions, mut uvs): (Vec<[f32; 3]>, Vec<[f32; 2]>) = default();
    for corners @ [a, b, c] in piece.to_mesh().corners() {
        let across = [[2, 1], [0, 2], [0, 1]][(b - a).cross(c - a).abs().max_position()];
        positions.extend(corners.map(|corner| corner.to_array()));
        uvs.extend(corners.map(|corner| across.map(|axis| 0.5 * (corner + piece.pose.position)[axis] + 0.003)));
    }
    Mesh::new(PrimitiveTopology::TriangleList, RenderAssetUsages::default())
        .with_inserted_attribute(Mesh::ATTRIBUTE_POSITION, positions)
        .with_inserted_attribute(Mesh::ATTRIBUTE_UV_0, uvs)
        .with_computed_flat_normals()
}

/// A faint checkerboard of 1 m squares, to judge motion and size by.
fn tiles() -> Image {
    let (size, pixels) =
        (Extent3d { width: 2, height: 2, ..default() }, [255, 238, 238, 255].map(|grey| [grey, grey, grey, 255]));
    let mut image = Image::new(size, TextureDimension::D2, pixels.concat(), TextureFormat::Rgba8UnormSrgb, default());
    let mut sampler = ImageSamplerDescriptor::default();
    sampler.set_address_mode(ImageAddressMode::Repeat).set_filter(ImageFilterMode::Nearest);
    image.sampler = ImageSampler::Descriptor(sampler);
    image
}

/// Gives each moving piece the velocity that takes it to its next pose.
fn drive(
    mut pieces: Query<(&Moving, &Position, &mut LinearVelocity, &mut AngularVelocity)>,
    time: Res<Time>,
    mut played: Local<f64>,
) {
    *played += time.delta_secs_f64();
    for (Moving(piece), position, mut linear, mut angular) in &mut pieces {
        linear.0 = (placed(piece.pose_at(*played)).translation - position.0) / time.delta_secs();
        angular.0 = piece.movement.spin.to_array().into();
    }
}
