//! The link finder and the pilot, with no navmesh. `hosts/planner` tests them over whole levels.

use clamber::pilot::{
    FinderStatus, Link, LinkConfig, LinkFinder, Pilot, PilotConfig, PilotOutput, PilotState, PilotStatus, Rehearsal,
    Technique, Waypoint,
};
use clamber::{
    Allows, CapsuleSweep, Character, CharacterInput, Hit, MAX_QUERIES_PER_STEP, Mode, Move, Observed, Pose, RayCast,
    SpatialQuery, SurfaceId, Sweep, Vec3,
};
use std::cell::Cell;
use testbed::{Level, ParryHost, Piece, Rig, Setup, assert_near};

const SPOT: Vec3 = Vec3::new(0.0, 0.0, -0.4);

fn search(world: &dyn SpatialQuery, mut finder: LinkFinder, frames: u32, mut found: impl FnMut(Link)) {
    loop {
        match finder.advance(world, |_| true, frames).unwrap() {
            FinderStatus::Link(link) => found(link),
            FinderStatus::Searching => {}
            _ => return,
        }
    }
}

/// The links toward -Z from `spot`, in the host's space.
fn links_from(rig: &mut Rig, spot: Vec3) -> Vec<Link> {
    let (space, mut links) = (rig.setup.space, Vec::new());
    let config = LinkConfig::default().scaled(space.scale);
    rig.with_world(|world, character| {
        let finder = LinkFinder::new(config, character, space.point(spot), space.direction(Vec3::NEG_Z)).unwrap();
        search(world, finder, 100, |link| links.push(link));
    });
    links
}

fn step(rig: &mut Rig, pilot: &mut Pilot, path: &[Waypoint], frame: Pose) -> PilotOutput {
    let (space, dt) = (rig.setup.space, 1.0 / rig.setup.hz);
    let output = rig.with_world(|world, character| pilot.update_in_frame(world, character, path, &frame, dt)).unwrap();
    rig.step(&space.scene_input(output.input));
    output
}

fn follow(rig: &mut Rig, pilot: &mut Pilot, path: &[Waypoint], until: impl Fn(&Rig) -> bool) -> PilotStatus {
    while !until(rig) && matches!(pilot.status(), PilotStatus::Walking | PilotStatus::OnLink) {
        step(rig, pilot, path, Pose::IDENTITY);
        assert!(rig.now.time < 120.0);
    }
    pilot.status()
}

fn finish(rig: &mut Rig, path: &[Waypoint]) -> PilotStatus {
    follow(rig, &mut Pilot::default(), path, |_| false)
}

fn wall() -> Level {
    Level::on_floor([Piece::wall(5.0, 4.0)])
}

/// A body a few metres from the wall, and the path up it.
fn at_the_wall(setup: Setup) -> (Rig, [Waypoint; 1]) {
    let mut rig = setup.spawn(wall(), [2.0, 0.0, 2.0]);
    let path = [Waypoint::Link(links_from(&mut rig, SPOT)[0])];
    (rig, path)
}

fn gap(width: f32) -> Level {
    let roof = |near: f32, far: f32| Piece::block([-4.0, -1.0, far], [4.0, 0.0, near]).allowing(Allows::STAND);
    Level::new([roof(5.0, -0.7), roof(-0.7 - width, -6.0 - width)])
}

#[test]
fn a_climb_is_reported_with_its_moves_time_and_stamina() {
    for setup in Setup::default().with(|config| config.climb.stamina.enabled = true).in_every_space() {
        let [link] = links_from(&mut setup.load(wall()), SPOT)[..] else { panic!("one link") };
        let (end, climb) = (setup.space.scene_point(link.end), setup.config.climb);
        assert!(end.distance(Vec3::new(0.0, 5.0, -1.0 - climb.ledge.landing_inset)) < 0.3, "{end}");
        assert!(
            link.moves.contains(Move::Climb) && link.moves.contains(Move::TopOut) && !link.moves.contains(Move::Vault)
        );
        // The top-out takes over within a body's height of the top.
        let climbing = (5.0 - 1.8) / climb.wall.speed;
        assert_near!(link.seconds, climbing + climb.wall.attach_time + climb.ledge.top_out_time, 0.7);
        assert_near!(link.stamina, climbing * climb.stamina.moving_drain, 0.1);
        assert!(link.cost >= link.seconds * setup.config.mover.run_speed * setup.space.scale);
    }
}

#[test]
fn a_drop_is_reported_with_its_height() {
    let links = links_from(&mut Setup::default().load(wall()), Vec3::new(0.0, 5.0, -4.7));
    assert!(links[0].moves.is_empty() && links[0].technique == Technique::Push && links[0].end.y.abs() < 0.01);
    assert_near!(links[0].drop, 5.0, 0.5);
}

#[test]
fn a_run_off_a_roof_that_would_stop_at_a_brink_is_made_a_careful_drop() {
    // At 4 m/s, a fall of 5 m carries the body 2.8 m, and braking takes 0.3 m more.
    let level = Level::new([
        Piece::block([-4.0, -1.0, -4.2], [4.0, 0.0, 4.0]),
        Piece::block([-4.0, 0.0, -0.7], [4.0, 5.0, 4.0]),
    ]);
    let links = links_from(&mut Setup::default().load(level), SPOT + Vec3::Y * 5.0);
    assert!(!links.is_empty() && links.iter().all(|link| link.end.z > -3.5), "{links:?}");
}

#[test]
fn a_gap_is_a_link_only_if_a_sprinting_jump_carries_over_it() {
    let config = Setup::default().config;
    let range = config.mover.sprint_speed * 2.0 * (2.0 * config.mover.jump_height / config.body.gravity).sqrt();
    for (width, is_cleared) in [(0.5 * range, true), (0.85 * range, true), (range + 1.0, false)] {
        let links = links_from(&mut Setup::default().load(gap(width)), SPOT);
        assert_eq!(links.iter().any(|link| link.end.z < -width), is_cleared, "{width}");
    }
}

#[test]
fn a_link_into_water_swims_on_to_the_far_bank_unless_it_may_end_afloat() {
    let bank = |near: f32, far: f32| Piece::block([-4.0, -4.0, far], [4.0, 0.0, near]);
    let level = Level::new([bank(3.0, -0.7), bank(-8.0, -11.0), Piece::water([-4.0, -4.0, -8.0], [4.0, -0.4, -0.7])]);
    let mut rig = Setup::default().spawn(level, SPOT);
    assert!(links_from(&mut rig, SPOT)[0].end.z < -8.0);
    let mut links = Vec::new();
    rig.with_world(|world, character| {
        let finder = LinkFinder::new(LinkConfig::default(), character, SPOT, Vec3::NEG_Z).unwrap();
        search(world, finder.ending_afloat(), 100, |link| links.push(link));
    });
    assert_eq!(finish(&mut rig, &[Waypoint::Link(links[0])]), PilotStatus::Arrived);
    assert!(rig.now.mode == Mode::Swim && (-7.0..-1.0).contains(&rig.now.feet.z), "at {}", rig.now.feet);
}

#[test]
fn a_climb_down_that_has_no_holds_stops_at_the_edge() {
    let link = Link::default().with_start(SPOT).with_end([0.0, -9.0, -1.0]).with_technique(Technique::ClimbDown);
    let level = Level::new([
        Piece::block([-4.0, -9.0, -0.7], [4.0, 0.0, 3.0]).allowing(Allows::STAND),
        Piece::floor(5.0).shifted([0.0, -9.0, 0.0]),
    ]);
    let mut rig = Setup::default().spawn(level, SPOT);
    assert_eq!(finish(&mut rig, &[Waypoint::Link(link.with_speed(1.2).with_seconds(9.0))]), PilotStatus::Blocked);
    assert!(rig.now.mode == Mode::Ground && rig.now.feet.y > -0.05, "at {}", rig.now.feet);
}

#[test]
fn a_link_is_taken_at_any_frame_rate_and_in_any_space() {
    for (setup, hz) in Setup::default().in_every_space().zip([60.0, 20.0, 30.0, 144.0, 240.0, 47.0]) {
        for level in [wall(), gap(3.0), Level::on_floor([Piece::wall(1.0, 0.3)])] {
            let mut rig = setup.at(hz).spawn(level, [2.0, 0.0, 2.0]);
            let link = links_from(&mut rig, SPOT)[0];
            assert_eq!(finish(&mut rig, &[Waypoint::Link(link)]), PilotStatus::Arrived, "{hz} Hz: {link:?}");
            assert!(rig.now.mode == Mode::Ground && rig.now.feet.distance(setup.space.scene_point(link.end)) < 0.1);
        }
    }
}

#[test]
fn a_time_sliced_search_is_bounded_finds_the_same_link_and_never_allocates() {
    let (world, casts) = (ParryHost::new(&gap(3.0)).world, Cell::new(0));
    let mut character = Character::new(Default::default(), Vec3::ZERO).unwrap();
    let fresh = LinkFinder::new(LinkConfig::default(), &character, SPOT, Vec3::NEG_Z).unwrap();
    let (counted, mut finder, mut sliced) = (Observed::new(&world, |_| casts.set(casts.get() + 1)), fresh, None);
    let allocations = allocation_counter::measure(|| {
        loop {
            match finder.advance(&counted, |_| true, 1).unwrap() {
                FinderStatus::Link(link) => sliced = Some(link),
                FinderStatus::Done => break,
                _ => assert!(casts.take() <= 2 * MAX_QUERIES_PER_STEP),
            }
        }
        search(&world, fresh, u32::MAX, |link| assert_eq!(Some(link), sliced));
        let link = sliced.unwrap();
        let mut rehearsal = Rehearsal::new(&world, &character, &link, Vec3::X * 0.2, 0.01).unwrap();
        assert_eq!([5, 1000].map(|frames| rehearsal.advance(&world, frames).unwrap()), [None, Some(true)]);
        let mut pilot = Pilot::default();
        while pilot.status() != PilotStatus::Arrived {
            let output = pilot.update(&world, &character, &[Waypoint::Link(link)], 0.02).unwrap();
            character.update(&world, &output.input, 0.02).unwrap();
        }
    });
    assert_eq!(allocations.count_total, 0);
}

#[test]
fn a_link_on_a_moving_deck_is_found_and_taken() {
    let deck = |piece: Piece| {
        Piece::mesh(testbed::level::Mesh {
            vertices: piece.to_mesh().vertices.iter().map(|&vertex| piece.pose.transform_point(vertex)).collect(),
            triangles: piece.to_mesh().triangles.clone(),
        })
    };
    let level = Level::new(wall().pieces.into_iter().map(|piece| deck(piece).moving([3.0, 0.5, 0.0]).spinning(0.2)));
    let mut rig = Setup::default().spawn(level, [2.0, 0.0, 2.0]);
    rig.run(0.5, CharacterInput::default());
    let frame = |rig: &Rig| rig.level.pieces[0].pose_at(rig.now.time);
    let (now, mut links) = (frame(&rig), Vec::new());
    rig.with_world(|world, character| {
        let finder =
            LinkFinder::new(LinkConfig::default(), character, now.transform_point(SPOT), now.rotation * Vec3::NEG_Z);
        search(world, finder.unwrap(), 100, |link| links.push(link.transformed(&now.inverse())));
    });
    let (path, mut pilot) = ([Waypoint::Link(links[0])], Pilot::default());
    while matches!(pilot.status(), PilotStatus::Walking | PilotStatus::OnLink) {
        let now = frame(&rig);
        step(&mut rig, &mut pilot, &path, now);
    }
    assert_eq!(pilot.status(), PilotStatus::Arrived);
    assert!(frame(&rig).inverse_transform_point(rig.now.feet).distance(Vec3::new(0.0, 5.0, -1.5)) < 0.4);
}

#[test]
fn corners_are_kept_to_on_a_narrow_walkway_even_on_ice() {
    for friction in [1.0, 0.1] {
        let planks = [([-0.25, -1.0, -6.0], [0.25, 0.0, 1.0]), ([-0.25, -1.0, -6.25], [6.0, 0.0, -5.75])];
        let level = Level::new(planks.map(|(min, max)| Piece::block(min, max).with_friction(friction)));
        let (mut rig, mut pilot) =
            (Setup::default().spawn(level, Vec3::ZERO), Pilot::new(PilotConfig::default().with_sprint(true)).unwrap());
        let path = [[0.0, 0.0, -6.0], [5.5, 0.0, -6.0]].map(|corner| Waypoint::Walk(corner.into()));
        assert_eq!(
            follow(&mut rig, &mut pilot, &path, |rig| rig.now.mode != Mode::Ground),
            PilotStatus::Arrived,
            "{friction}"
        );
    }
}

#[test]
fn it_says_when_it_is_pushed_off_a_wall_or_a_walk() {
    let (mut rig, path) = at_the_wall(Setup::default());
    let mut pilot = Pilot::default();
    assert_eq!(follow(&mut rig, &mut pilot, &path, |rig| rig.now.feet.y > 2.0), PilotStatus::OnLink);
    rig.step(&CharacterInput::default().with_let_go(true).with_impulse(Vec3::Z * 3.0));
    assert_eq!(step(&mut rig, &mut pilot, &path, Pose::IDENTITY).status, PilotStatus::PushedOff);

    let (mut rig, mut pilot, path) =
        (Setup::default().spawn(wall(), Vec3::Z), Pilot::default(), [Waypoint::Walk(Vec3::Z * 20.0)]);
    follow(&mut rig, &mut pilot, &path, |rig| rig.now.feet.z > 5.0);
    rig.step(&CharacterInput::default().with_impulse([12.0, 5.0, 0.0]));
    assert_eq!(follow(&mut rig, &mut pilot, &path, |_| false), PilotStatus::PushedOff);
}

#[test]
fn a_teleport_in_any_direction_ends_a_link() {
    for away in [Vec3::Z, Vec3::NEG_Z, Vec3::X, Vec3::NEG_X] {
        let (mut rig, path) = at_the_wall(Setup::default());
        let mut pilot = Pilot::default();
        assert_eq!(follow(&mut rig, &mut pilot, &path, |rig| rig.now.feet.y > 2.0), PilotStatus::OnLink);
        rig.teleport(away * 15.0, Vec3::NEG_Z);
        assert_eq!(step(&mut rig, &mut pilot, &path, Pose::IDENTITY).status, PilotStatus::PushedOff, "{away}");
    }
}

#[test]
fn it_says_when_the_way_has_changed_and_stays_safe() {
    let mut rig = Setup::default().spawn(wall(), Vec3::Z);
    assert_eq!(finish(&mut rig, &[Waypoint::Walk(Vec3::Z * -10.0)]), PilotStatus::Blocked);

    // It stops at the edge of a missing bridge, and does not jump to a roof that has been removed.
    let mut rig = Setup::default().spawn(gap(3.0), Vec3::Z * 4.0);
    assert_eq!(
        (finish(&mut rig, &[Waypoint::Walk(Vec3::Z * -5.0)]), rig.now.mode),
        (PilotStatus::Blocked, Mode::Ground)
    );
    let path = [Waypoint::Link(links_from(&mut rig, SPOT)[0])];
    rig.remove(1);
    assert_eq!((finish(&mut rig, &path), rig.now.mode), (PilotStatus::Blocked, Mode::Ground));

    // Under a new canopy it gives up, and climbs back down.
    let (_, path) = at_the_wall(Setup::default());
    let canopy = Piece::block([-4.0, 4.0, -1.0], [4.0, 4.2, 3.0]).allowing(Allows::STAND);
    let (mut rig, mut pilot) =
        (Setup::default().spawn(Level::on_floor([Piece::wall(5.0, 4.0), canopy]), Vec3::Z), Pilot::default());
    assert_eq!((follow(&mut rig, &mut pilot, &path, |_| false), rig.now.mode), (PilotStatus::Blocked, Mode::Climb));
    for _ in 0..240 {
        step(&mut rig, &mut pilot, &path, Pose::IDENTITY);
        assert!(rig.now.velocity.y > -3.0);
    }
    assert_eq!(rig.now.mode, Mode::Ground);
}

#[test]
fn a_tired_climber_rests_first() {
    let (mut rig, path) = at_the_wall(Setup::default().with(|config| config.climb.stamina.enabled = true));
    rig.teleport(SPOT, Vec3::NEG_Z);
    rig.character.set_stamina(0.0).unwrap();
    assert_eq!(finish(&mut rig, &path), PilotStatus::Arrived);
}

#[test]
fn its_state_rolls_back_and_is_saved_with_its_path() {
    let (mut rig, path) = at_the_wall(Setup::default());
    let mut pilot = Pilot::default();
    let path_again: [Waypoint; 1] = serde_json::from_str(&serde_json::to_string(&path).unwrap()).unwrap();
    assert_eq!(path, postcard::from_bytes::<[Waypoint; 1]>(&postcard::to_allocvec(&path_again).unwrap()).unwrap());
    while pilot.status() != PilotStatus::Arrived {
        let (mut restored, character) = (Pilot::default(), rig.character);
        restored
            .set_state(serde_json::from_str::<PilotState>(&serde_json::to_string(&pilot.state()).unwrap()).unwrap());
        let again = rig.with_world(|world, _| restored.update(world, &character, &path_again, 1.0 / 60.0)).unwrap();
        assert_eq!((step(&mut rig, &mut pilot, &path, Pose::IDENTITY), pilot), (again, restored));
    }
}

struct NanHost;

impl SpatialQuery for NanHost {
    fn cast_ray(&self, _: &RayCast) -> Option<Hit> {
        Some(Hit::new(f32::NAN, Vec3::NAN, Vec3::NAN, SurfaceId(0)))
    }

    fn sweep_capsule(&self, cast: &CapsuleSweep) -> Sweep {
        self.cast_ray(&RayCast::new(cast.a, cast.direction, 1.0)).map_or(Sweep::Clear, Sweep::Hit)
    }
}

#[test]
fn bad_input_is_named_and_changes_nothing() {
    let (rig, path) = at_the_wall(Setup::default());
    let (world, character, mut pilot) = (ParryHost::new(&wall()).world, rig.character, Pilot::default());
    let Waypoint::Link(link) = path[0] else { panic!("a link") };
    let finder = |spot: Vec3, direction: Vec3| LinkFinder::new(LinkConfig::default(), &character, spot, direction);
    let refusals = [
        ("dt", pilot.update(&world, &character, &path, f32::NAN).err()),
        ("waypoint", pilot.update(&world, &character, &[Waypoint::Walk(Vec3::NAN)], 0.01).err()),
        (
            "link.direction",
            pilot.update(&world, &character, &[Waypoint::Link(link.with_direction(Vec3::ZERO))], 0.01).err(),
        ),
        ("frame.position", pilot.update_in_frame(&world, &character, &path, &Pose::at(Vec3::NAN), 0.01).err()),
        ("pilot.pace", pilot.set_config(PilotConfig::default().with_pace(2.0)).err()),
        ("spot", finder(Vec3::INFINITY, Vec3::X).err()),
        ("direction", finder(SPOT, Vec3::Y).err()),
        ("dt", Rehearsal::new(&world, &character, &link, Vec3::ZERO, 0.0).err()),
    ];
    for (field, refusal) in refusals {
        assert!(refusal.is_some_and(|error| error.to_string().contains(field)), "{field}: {refusal:?}");
    }
    assert!(pilot.update(&NanHost, &character, &path, 0.01).is_err());
    assert!(finder(SPOT, Vec3::X).unwrap().advance(&NanHost, |_| true, 10).is_err());
    assert_eq!(pilot, Pilot::default());
}

#[test]
fn any_config_gives_finite_inputs_and_an_end() {
    let mut links = 0;
    for seed in 0..40 {
        let (config, world) =
            (testbed::configs::random(seed), ParryHost::new(&if seed % 2 == 0 { wall() } else { gap(2.0) }).world);
        let character = Character::new(config, Vec3::ZERO).unwrap();
        search(&world, LinkFinder::new(LinkConfig::default(), &character, SPOT, Vec3::NEG_Z).unwrap(), 1000, |link| {
            link.validate().unwrap();
            let mut rehearsal = Rehearsal::new(&world, &character, &link, Vec3::Z * 0.1, 1.0 / 60.0).unwrap();
            assert!(rehearsal.advance(&world, 60 * 120).unwrap().is_some(), "seed {seed}");
            links += 1;
        });
    }
    assert!(links >= 20, "only {links} links");
}
