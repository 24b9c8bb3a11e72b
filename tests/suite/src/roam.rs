//! The tour of the course, and short roams checked by the oracle. `docs/testing.md` has the long ones.

use clamber::{Event, Mode, Move, Vec3};
use testbed::bot::Bot;
use testbed::imperfect::{Imperfect, flaw};
use testbed::rig::modes;
use testbed::{Level, Piece, Setup, Space, configs, course, data_path, generated, hazards, obj};

#[test]
fn the_tour_does_what_each_station_is_for() {
    for hz in [30.0, 60.0, 144.0] {
        let mut rig = Setup { config: course::config(), hz, ..Setup::default() }.load(course::level());
        for station in course::stations() {
            rig.teleport(station.start, Vec3::NEG_Z);
            assert_eq!(modes(&rig.play(station.script)), station.modes, "{} at {hz} Hz", station.name);
        }
    }
}

/// Any fault panics. Returns the fraction of the time spent neither on the ground nor in the air, and the number of
/// top-outs.
fn roam(setup: Setup, level: Level, seed: u64, seconds: f64) -> (f32, u32) {
    let (mut bot, mut rig) = (Bot::new(&level, seed), setup.load(level));
    let (mut on_walls, mut top_outs) = (0.0, 0);
    while rig.now.time < seconds {
        bot.play(&mut rig, 1.0 / setup.hz).unwrap();
        on_walls += f32::from(!matches!(rig.now.mode, Mode::Ground | Mode::Air)) / setup.hz;
        top_outs += u32::from(rig.now.has(Event::Began(Move::TopOut)));
    }
    assert!(bot.tremors.len() <= 2, "{:?}", bot.tremors);
    (on_walls / seconds as f32, top_outs)
}

#[test]
fn generated_levels_are_roamed_without_a_fault() {
    for (seed, hz, space) in [(1, 30.0, Space::SAME), (2, 120.0, Space::UNREAL), (3, 60.0, Space::random(3))] {
        for level in [generated::boulder_field(seed), generated::moving_blocks(seed), course::outdoors()] {
            let (on_walls, top_outs) = roam(Setup { space, hz, ..Setup::default() }, level, seed, 200.0);
            assert!(on_walls > 0.2 && top_outs > 0, "{on_walls} of the time on walls, {top_outs} top-outs");
        }
    }
}

#[test]
fn fast_things_thin_things_water_streets_and_random_configs_are_roamed_without_a_fault() {
    for (seed, hz) in [(1, 30.0), (2, 60.0), (3, 144.0)] {
        for level in [
            hazards::fast_movers(seed),
            hazards::thin_things(seed),
            testbed::harbour::level(seed),
            testbed::town::street(seed),
            testbed::town::moving_street(seed),
            course::level(),
        ] {
            let config = if seed == 1 { Default::default() } else { configs::random(seed) };
            let (on_walls, _) = roam(Setup { config, hz, ..Setup::default() }, level, seed, 90.0);
            assert!(on_walls > 0.05, "{on_walls} of the time on walls");
        }
    }
}

#[test]
fn a_host_with_every_legal_flaw_is_roamed_without_a_fault() {
    // The bot starts inside hollow boulders too, and no controller can be stopped by a face that casts pass through.
    let hosts = [Imperfect::<{ flaw::ALL & !flaw::ONE_SIDED }>::boxed, Imperfect::<{ flaw::ALL }>::boxed];
    for (host, level) in hosts.into_iter().zip([generated::boulder_field(4), generated::moving_blocks(4)]) {
        // This host's hit points are as early as its distances, so the body jitters by up to that much. Tremors are
        // therefore not checked, but any other fault panics.
        let (mut bot, mut rig) = (Bot::new(&level, 4), Setup { host, ..Setup::default() }.load(level));
        let mut has_topped_out = false;
        while rig.now.time < 120.0 {
            bot.play(&mut rig, 1.0 / 60.0).unwrap();
            has_topped_out |= rig.now.has(Event::Began(Move::TopOut));
        }
        assert!(has_topped_out);
    }
}

#[test]
fn a_level_5_km_from_the_origin_on_each_axis_is_roamed_without_a_fault() {
    let space = Space { placement: clamber::Pose::at([5000.0, 5000.0, -5000.0]), ..Space::SAME };
    for level in [generated::boulder_field(1), testbed::town::street(1), course::outdoors()] {
        let (on_walls, top_outs) = roam(Setup { space, ..Setup::default() }, level, 1, 120.0);
        assert!(on_walls > 0.2 && top_outs > 0, "{on_walls} of the time on walls, {top_outs} top-outs");
    }
}

#[test]
#[ignore = "needs the levels in CLAMBER_DATA"]
fn real_levels_are_roamed_without_a_fault() {
    // The dungeon's walls end in a roof, and the terrain has hardly any.
    for (name, least_on_walls, least_top_outs) in [("nav_test", 0.2, 5), ("dungeon", 0.2, 0), ("undulating", 0.0, 0)] {
        let mesh = obj::load(&data_path(&format!("levels/{name}.obj")).expect("CLAMBER_DATA is set")).unwrap();
        for hz in [30.0, 120.0] {
            let (on_walls, top_outs) = roam(Setup::default().at(hz), Level::new([Piece::mesh(mesh.clone())]), 5, 300.0);
            assert!(
                on_walls >= least_on_walls && top_outs >= least_top_outs,
                "{name}: {on_walls} of the time on walls, {top_outs} top-outs"
            );
        }
    }
}

#[test]
fn a_closing_wedge_squeezes_the_body_out_with_no_pop() {
    use {clamber::Vec3, testbed::Piece};
    let hz = 240.0;
    for (angle, speed) in [13f32, 15.0, 18.0].into_iter().flat_map(|angle| [1.5, 2.0, 2.5].map(|speed| (angle, speed)))
    {
        let jaw = Piece::block([-1.5, 0.0, -9.0], [-0.5, 3.0, 9.0]).turned(Vec3::ZERO, Vec3::Y, angle);
        let walls = [jaw.moving([speed, 0.0, 0.0]), Piece::block([0.35, 0.0, -9.0], [1.0, 3.0, 9.0])];
        let mut rig = Setup::default().at(hz).spawn(Level::on_floor(walls), Vec3::ZERO);
        let frames = rig.play("0.5:-");
        let furthest = frames.windows(2).map(|pair| pair[0].feet.distance(pair[1].feet)).fold(0.0, f32::max);
        // The gap that fits the body runs along the fixed wall at this speed.
        let squeezed = speed / angle.to_radians().tan();
        assert!(furthest < 1.5 * squeezed / hz, "{furthest} in a frame, at {angle} degrees and {speed} m/s");
        assert!(rig.now.feet.z.abs() > 0.25 * squeezed, "at {}", rig.now.feet);
    }
}
