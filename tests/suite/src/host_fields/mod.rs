//! The hosts that mirror the core's inputs and outputs by hand have every field, by name. It reads their source, so it
//! needs no engine. The web's mirror and Godot's `get_output` are generated, and need no entry here.

mod core_fields;
mod source;

use clamber::{Character, CharacterConfig, CharacterInput, CharacterOutput, Event, Figure, FigureInput, FigureOutput};
use clamber::{FigureRig, FootIkConfig, ParryWorld, Pose, Vec3};
use core_fields::{enums_of, paths_of};
use source::Source;

/// Where a host has a field of the core's, with all that is under it. One with no entry has the same path.
#[derive(Clone, Copy, Debug)]
enum Mirror {
    At(&'static str),
    /// In one field, which is of the core's type or packs it.
    Whole(&'static str),
    /// The host leaves it out, for this reason.
    Absent(#[expect(dead_code, reason = "it is for the reader")] &'static str),
}

use Mirror::{Absent, At, Whole};

fn character_output() -> CharacterOutput {
    Character::new(CharacterConfig::DEFAULT, Vec3::ZERO).unwrap().output()
}

fn figure_output() -> FigureOutput {
    let rig = FigureRig::human(&CharacterConfig::DEFAULT.body.axes, 1.8).unwrap();
    let mut figure = Figure::new(rig, FootIkConfig::DEFAULT).unwrap();
    figure.update(&ParryWorld::new(), &FigureInput::new(Pose::IDENTITY), 0.0).unwrap()
}

/// What follows `prefix` in `path`, if it is that field or under it.
fn under<'a>(path: &'a str, prefix: &str) -> Option<&'a str> {
    path.strip_prefix(prefix).filter(|rest| rest.is_empty() || rest.starts_with('.'))
}

#[track_caller]
fn assert_none(host: &str, what: &str, missing: Vec<&String>) {
    assert!(missing.is_empty(), "{host} lacks {what} {missing:?}: add to the host, or say why not in {}", file!());
}

#[track_caller]
fn assert_all_exist<'a>(host: &str, paths: &[String], listed: impl Iterator<Item = &'a str>) {
    for prefix in listed {
        assert!(paths.iter().any(|path| under(path, prefix).is_some()), "{host}: the core has no `{prefix}`");
    }
}

/// A host builds its outputs with struct literals, so a field that it declares is also set.
#[track_caller]
fn assert_outputs(host: &str, core: Vec<String>, declared: Vec<String>, mirrors: &[(&str, Mirror)]) {
    assert_all_exist(host, &core, mirrors.iter().map(|(prefix, _)| *prefix));
    let is_declared = |path: &str| declared.iter().any(|it| it.replace('.', "_") == path.replace('.', "_"));
    let is_missing = |path: &&String| {
        let entries = mirrors.iter().filter_map(|(prefix, mirror)| Some((under(path, prefix)?, *mirror)));
        match entries.min_by_key(|(rest, _)| rest.len()) {
            None => !is_declared(path),
            Some((rest, At(place))) => !is_declared(format!("{place}{rest}").trim_start_matches('.')),
            Some((_, Whole(place))) => !is_declared(place),
            Some((_, Absent(_))) => false,
        }
    };
    assert_none(host, "the outputs", core.iter().filter(is_missing).collect());
}

/// An input has defaults, so the host must be seen to set each field. It sets those in `whole` as one value.
#[track_caller]
fn assert_inputs(host: &str, core: Vec<String>, source: &Source, whole: &[&str], absent: &[&str]) {
    assert_all_exist(host, &core, whole.iter().chain(absent).copied());
    let is_missing = |path: &&String| {
        let path = whole.iter().copied().find(|prefix| under(path, prefix).is_some()).unwrap_or(path);
        !absent.iter().any(|prefix| under(path, prefix).is_some()) && !path.split('.').all(|name| source.sets(name))
    };
    assert_none(host, "the inputs", core.iter().filter(is_missing).collect());
}

/// The figure's inputs that `figure_input()` does not copy from an output of the same name.
fn figure_inputs_from_the_game() -> Vec<String> {
    let outputs = paths_of(character_output());
    let is_copied =
        |path: &String| ["", "body.", "turn.", "climb."].iter().any(|part| outputs.contains(&format!("{part}{path}")));
    paths_of(FigureInput::new(Pose::IDENTITY)).into_iter().filter(|path| !is_copied(path)).collect()
}

#[test]
fn c_has_every_input() {
    let character = Source::read("hosts/c/src", &["character.rs"]);
    assert_inputs("C", paths_of(CharacterInput::DEFAULT), &character, &["permissions"], &[]);
    let climber = Source::read("hosts/c/src", &["climber.rs"]);
    assert_inputs("C", paths_of(clamber::Permissions::DEFAULT), &climber, &[], &[]);
    let figure = Source::read("hosts/c/src", &["figure_io.rs", "pace.rs", "animations.rs"]);
    // `FigureInput::new` takes the root.
    assert_inputs("C", paths_of(FigureInput::new(Pose::IDENTITY)), &figure, &[], &["root"]);
}

/// The header and C# are generated from these structs.
#[test]
fn c_has_every_output() {
    let source = Source::read("hosts/c/src", &["character.rs", "climber.rs", "turn.rs", "values.rs"]);
    let (in_output, in_behavior) = (Absent("the output's own says it"), Absent("the character has applied it"));
    let mirrors = [
        ("body.capsule", At("body")),
        ("behavior.current", At("behavior")),
        ("behavior.allows_moving", in_behavior),
        ("behavior.allows_turning", in_behavior),
        ("behavior.allows_climbing", in_behavior),
        ("behavior.displacement", in_behavior),
        ("behavior.launch_speed", in_behavior),
        ("behavior.events", in_output),
        ("behavior.dt_capped", in_output),
        ("turn.rotation", At("root")),
        ("turn.events", in_output),
        ("turn.dt_capped", in_output),
        ("climb.control", Absent("it is for a climber alone")),
        ("climb.jump_wanted_for", Absent("it is for a climber alone")),
        ("climb.body", Whole("body")),
        ("climb.root", At("root")),
        ("climb.mode", in_output),
        ("climb.events", in_output),
        ("climb.dt_capped", in_output),
        ("climb.traversal", At("climb")),
        ("climb.holding", Whole("climb.holding.bytes")),
        ("contacts", Whole("contact_count")),
    ];
    assert_outputs("C", paths_of(character_output()), source.paths_of("ClamberCharacterOutput"), &mirrors);
}

#[test]
fn c_has_every_output_of_the_figure() {
    let source = Source::read("hosts/c/src", &["figure_io.rs", "foot_ik.rs", "pace.rs"]);
    let in_bones = Absent("it is already in the bones");
    let mirrors = [
        ("joints", At("pose")),
        ("corrections", At("correction")),
        ("fingers", At("left_fingers")),
        ("limbs.hands", At("limbs.left_hand")),
        ("limbs.feet", At("limbs.left_foot")),
        ("feet", At("")),
        ("feet.feet", At("")),
        ("feet.feet.weight", in_bones),
        ("feet.feet.footstep", At("step")),
        ("feet.feet.footstep.planted", At("planted")),
        ("feet.pelvis_rotation", in_bones),
        ("feet.pelvis_pivot", in_bones),
        ("feet.pelvis_weight", in_bones),
    ];
    let declared = ["ClamberFigureOutput", "ClamberBone", "ClamberFoot"].map(|name| source.paths_of(name)).concat();
    assert_outputs("C", paths_of(figure_output()), declared, &mirrors);
}

#[test]
fn c_has_every_variant() {
    let source = Source::read("hosts/c/src", &["codes.rs"]);
    let enums = [enums_of(character_output()), enums_of(CharacterInput::DEFAULT), enums_of(Event::Jumped)];
    for (name, variants) in enums.concat().into_iter().chain(enums_of(FigureInput::new(Pose::IDENTITY))) {
        let mirror = match name {
            // `turn_angle` says which clip is nearer.
            "TurnClip" => continue,
            "EventType" => "ClamberEvent".into(),
            "ReleaseReason" => "ClamberRelease".into(),
            "Joints" => "ClamberJoint".into(),
            _ => format!("Clamber{name}"),
        };
        let declared = source.variants_of(&mirror);
        let missing = variants.iter().filter(|variant| !declared.contains(&variant.replace('_', "")));
        assert_none("C", &format!("in `{mirror}`"), missing.collect());
    }
}

#[test]
fn bevy_has_every_input() {
    let character = Source::read("hosts/bevy/src", &["input.rs"]);
    assert_inputs("Bevy", paths_of(CharacterInput::DEFAULT), &character, &["permissions"], &[]);
    let figure = Source::read("hosts/bevy/src", &["output.rs", "skeleton/figure.rs", "skeleton/mod.rs"]);
    assert_inputs(
        "Bevy",
        paths_of(FigureInput::new(Pose::IDENTITY)),
        &figure,
        &["weights", "foot_forecasts", "one_shot", "strain"],
        &[],
    );
}

#[test]
fn bevy_has_every_output() {
    let source = Source::read("hosts/bevy/src", &["output.rs"]);
    let (message, applied) = (Absent("`ClamberEvent` gives them"), Absent("the character has applied it"));
    let (by_entity, capped) = (Absent("the entity has the game's own components"), Absent("Bevy caps its own time"));
    let collider = Absent("the collider is the plugin's to move");
    let mirrors = [
        ("body.velocity", At("velocity")),
        ("strain", Whole("strain")),
        ("body.pose", collider),
        ("body.capsule", collider),
        ("body.up", collider),
        ("body.carried_velocity", Absent("`local_velocity` has it taken off")),
        ("body.grounded", Whole("ground")),
        ("ground.surface", At("ground.entity")),
        ("ground.tag", by_entity),
        ("slide.surface", At("slide.entity")),
        ("slide.tag", by_entity),
        ("turn", At("")),
        ("turn.rotation", At("root")),
        ("turn.forward", At("root")),
        ("turn.events", message),
        ("turn.dt_capped", capped),
        ("climb", At("")),
        ("climb.control", Absent("it is for a climber alone")),
        ("climb.jump_wanted_for", Absent("it is for a climber alone")),
        ("climb.body", collider),
        ("climb.facing", At("root")),
        ("climb.surface", At("held")),
        ("climb.holding", Absent("`figure_input` passes it on")),
        ("climb.speed", At("wall_speed")),
        ("climb.events", message),
        ("climb.dt_capped", capped),
        ("behavior.current", At("behavior")),
        ("behavior.allows_moving", applied),
        ("behavior.allows_turning", applied),
        ("behavior.allows_climbing", applied),
        ("behavior.displacement", applied),
        ("behavior.launch_speed", applied),
        ("behavior.events", message),
        ("behavior.dt_capped", capped),
        ("events", message),
        ("dt_capped", capped),
    ];
    assert_outputs("Bevy", paths_of(character_output()), source.paths_of("ClamberOutput"), &mirrors);
}

/// It puts them on the bones, so it must read each.
#[test]
fn bevy_uses_every_output_of_the_figure() {
    let source = Source::read("hosts/bevy/src", &["skeleton/figure.rs"]);
    let outputs = paths_of(figure_output());
    // `joints` has the corrections and the offset in it.
    let is_unread = |path: &&String| {
        let name = path.split('.').next().unwrap();
        !["corrections", "pelvis_offset"].contains(&name) && !source.reads("output", name)
    };
    assert_none("Bevy", "the figure's outputs", outputs.iter().filter(is_unread).collect());
}

#[test]
fn godot_has_every_input() {
    let character = Source::read("hosts/godot/src", &["character/step.rs"]);
    // `WallStick::steer` sets `look`.
    assert_inputs("Godot", paths_of(CharacterInput::DEFAULT), &character, &[], &["look"]);
    let figure = Source::read("hosts/godot/src", &["figure/mod.rs", "character/show.rs"]);
    let not_exposed = ["foot_weights", "foot_contacts", "foot_forecasts", "detail"];
    assert_inputs("Godot", figure_inputs_from_the_game(), &figure, &["one_shot"], &not_exposed);
}

#[test]
fn godot_has_a_signal_for_every_event() {
    let source = Source::read("hosts/godot/src", &["character/mod.rs"]);
    let (_, types) = enums_of(Event::Jumped).swap_remove(0);
    let missing = types.iter().filter(|name| !source.signals().contains(name));
    assert_none("Godot", "the signals", missing.collect());
}

/// They cross the boundary as numbers.
#[test]
fn the_webs_callbacks_have_the_same_order_at_both_ends() {
    let script = include_str!("../../../../hosts/web/js/questions.ts");
    let body = script.split_once("enum Question {").unwrap().1.split_once('}').unwrap().0;
    let in_script: Vec<_> = body.split_whitespace().map(|name| name.trim_end_matches(',').to_lowercase()).collect();
    assert_eq!(Source::read("hosts/web/src", &["callbacks.rs"]).variants_of("Question"), in_script);
}

#[test]
fn the_web_has_every_input_of_the_figure() {
    let figure = Source::read("hosts/web/src", &["figure.rs"]);
    let not_exposed = ["foot_contacts", "foot_forecasts", "detail"];
    assert_inputs("The web", figure_inputs_from_the_game(), &figure, &["weights", "one_shot"], &not_exposed);
}
