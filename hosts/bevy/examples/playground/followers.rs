//! Followers that chase the player by planned routes, and a drawing of the links.

use crate::level::Starts;
use crate::options::Options;
use crate::{Player, mannequin};
use bevy::color::palettes::css;
use bevy::prelude::*;
use bevy_clamber::prelude::*;
use testbed::course::TOWN;

const COLORS: [Color; 3] = [Color::srgb(0.15, 0.35, 0.85), Color::srgb(0.9, 0.65, 0.1), Color::srgb(0.2, 0.6, 0.3)];
/// The half-extent of the bake around the player, in metres.
const RANGE: f32 = 22.0;
/// Following distance, in metres: `GAP * (1 + place_in_line)`.
const GAP: f32 = 1.2;
/// Seconds between one follower's start and the next's, so that they do not climb in unison.
const DELAY: f32 = 1.5;

#[derive(Component)]
struct Follower {
    place_in_line: f32,
    /// The seconds for which the player has been too far off.
    left_behind: f32,
}

type Party = Or<(With<Follower>, With<ClamberRoutes>)>;

pub fn plugin(app: &mut App) {
    app.add_systems(Update, (spawn_or_despawn, chase, draw_links).chain().run_if(crate::is_playing));
}

/// Spawns and despawns the followers: by default in the town, and elsewhere on request.
fn spawn_or_despawn(
    mut commands: Commands,
    (mut options, starts, assets): (ResMut<Options>, Res<Starts>, Res<AssetServer>),
    player: Single<(&ClamberOutput, &ClamberConfig), With<Player>>,
    party: Query<Entity, Party>,
    mut last_start: Local<Option<usize>>,
) {
    let (&(ref name, start), (output, config)) = (&starts.places[starts.current], *player);
    let before = last_start.replace(starts.current);
    // The town is one place, and has one bake.
    let is_new_place = if options.is_in_town() { before.is_none() } else { before != Some(starts.current) };
    if is_new_place {
        options.followers = name == TOWN || options.is_in_town() || options.followers && before.is_none();
    }
    if is_new_place || !options.followers {
        party.iter().for_each(|entity| commands.entity(entity).despawn());
    }
    if options.followers && (is_new_place || party.is_empty()) {
        let here = if is_new_place { start } else { output.root.translation };
        let routes = ClamberRoutes::new(*config);
        commands.spawn(if options.is_in_town() { routes } else { routes.within(here - RANGE, here + RANGE) });
        for (index, color) in COLORS.into_iter().enumerate() {
            let place = Transform::from_translation(here + Vec3::new(index as f32 - 1.0, 0.0, 1.0));
            let follower = commands
                .spawn((
                    Follower { place_in_line: index as f32, left_behind: 0.0 },
                    ClamberGoal::default(),
                    *config,
                    place,
                    Visibility::default(),
                ))
                .id();
            mannequin::dress(&mut commands, follower, &assets, color);
        }
    }
}

/// Each heads for where the player last stood, and waits a little way off.
fn chase(
    player: Single<&ClamberOutput, With<Player>>,
    mut followers: Query<(&mut Follower, &ClamberOutput, &mut ClamberGoal)>,
    time: Res<Time>,
    mut stood_at: Local<Option<Vec3>>,
) {
    if player.mode == Mode::Ground {
        *stood_at = Some(player.root.translation);
    }
    for (mut follower, output, mut goal) in &mut followers {
        // Hysteresis: it sets off again only at a wider gap.
        let gap = GAP * (1.0 + follower.place_in_line) + if goal.place.is_some() { 0.0 } else { GAP };
        let to_player = stood_at.map_or(Vec3::ZERO, |place| place - output.root.translation);
        let is_far = to_player.length() > gap || to_player.y.abs() > GAP;
        follower.left_behind = if is_far { follower.left_behind + time.delta_secs() } else { 0.0 };
        goal.place = stood_at.filter(|_| follower.left_behind > DELAY * follower.place_in_line);
    }
}

/// Links that go up are orange, and the rest blue. Each follower's path is white.
fn draw_links(options: Res<Options>, routes: Single<&ClamberRoutes>, goals: Query<&ClamberGoal>, mut gizmos: Gizmos) {
    if !options.links {
        return;
    }
    let lift = Vec3::Y * 0.1;
    for [start, end] in routes.link_ends() {
        let corner = if end.y > start.y { start.with_y(end.y) } else { end.with_y(start.y) };
        let color = if end.y > start.y + 0.5 { css::ORANGE_RED } else { css::DODGER_BLUE };
        gizmos.line(start + lift, corner + lift, color);
        gizmos.arrow(corner + lift, end + lift, color).with_tip_length(0.2);
    }
    goals.iter().for_each(|goal| gizmos.linestrip(goal.path().map(|corner| corner + lift), css::WHITE));
}
