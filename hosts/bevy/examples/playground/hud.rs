//! The keys, the mode and stamina, on the screen.

use crate::level::Starts;
use crate::options::Options;
use bevy::prelude::*;
use bevy_clamber::prelude::*;

const KEYS: &str = "\
W A S D  move, climb    Shift  sprint    Z  walk    Ctrl  crouch, dive    N  next place
Space  jump, leap    G  grab a ledge or a cable    X  jump away    C  let go, climb down    Q  climb now
Drag or arrows  look    Wheel  zoom    All but slate can be climbed";

#[derive(Component)]
struct Status;

#[derive(Component)]
struct StaminaBar;

pub fn plugin(app: &mut App) {
    app.add_systems(Startup, spawn.run_if(|options: Res<Options>| options.at.is_empty())).add_systems(Update, show);
}

fn spawn(mut commands: Commands) {
    let text = |text: &str| (Text::new(text), TextFont { font_size: FontSize::Px(14.0), ..default() });
    let panel = Node {
        position_type: PositionType::Absolute,
        flex_direction: FlexDirection::Column,
        left: px(10),
        padding: px(8).all(),
        row_gap: px(6),
        ..default()
    };
    let shade = BackgroundColor(Color::BLACK.with_alpha(0.6));
    let bar = (StaminaBar, Node { height: px(6), ..default() }, BackgroundColor(Color::srgb(0.5, 0.9, 0.4)));
    commands.spawn((Node { top: px(10), ..panel.clone() }, shade, children![(Status, text("")), bar]));
    commands.spawn((Node { bottom: px(10), ..panel }, shade, children![text(KEYS)]));
}

fn show(
    player: Single<(&ClamberOutput, &ClamberConfig), With<crate::Player>>,
    routes: Query<&ClamberRoutes>,
    mut status: Single<&mut Text, With<Status>>,
    mut bar: Single<&mut Node, With<StaminaBar>>,
    (options, starts, time): (Res<Options>, Res<Starts>, Res<Time<Virtual>>),
) {
    let (output, config) = *player;
    let switch = |is_on: bool| if is_on { "on" } else { "off" };
    let nearest = starts.places.iter().min_by_key(|(_, at)| (10.0 * at.distance(output.root.translation)) as u32);
    let refusal = output.refusal.map_or(String::new(), |refusal| format!(" ({refusal:?})"));
    let baking = routes.iter().find_map(ClamberRoutes::progress);
    let baking = baking.map_or(String::new(), |fraction| format!(", baking {:.0}%", 100.0 * fraction));
    status.0 = format!(
        "{:?}{refusal}  {}\n\n1  foot IK      {}\n2  turning      {}\n3  gizmos       {}\n4  slow motion  {}\n5  stamina      {}, {:.0}%\n6  followers    {}{baking}\n7  links        {}",
        output.mode,
        nearest.map_or("", |(name, _)| name.as_str()),
        format!("{:?}", options.feet).to_lowercase(),
        if config.turn.snap { "hard snap" } else { "smooth" },
        switch(options.gizmos),
        switch(time.relative_speed() < 1.0),
        switch(config.climb.stamina.enabled),
        100.0 * output.stamina,
        switch(options.followers),
        switch(options.links),
    );
    bar.width = px(180.0 * output.stamina);
}
