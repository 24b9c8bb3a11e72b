//! What a game does to a `ParryWorld` as it plays: layers, ids, new shapes and teleports.

use clamber::reexports::parry3d::shape::SharedShape;
use clamber::*;
use testbed::assert_near;

const DT: f32 = 1.0 / 60.0;

fn with_floor() -> ParryWorld {
    let mut world = ParryWorld::new();
    world.add_box([90.0, 0.5, 90.0], Pose::at([0.0, -0.5, 0.0])).unwrap();
    world
}

fn spawn(feet: [f32; 3]) -> Character {
    Character::new(CharacterConfig::default(), feet).unwrap()
}

fn play(character: &mut Character, world: &impl SpatialQuery, input: CharacterInput, frames: u32) -> CharacterOutput {
    (0..frames).map(|_| character.update(world, &input, DT).unwrap()).last().unwrap()
}

fn idle() -> CharacterInput {
    CharacterInput::default()
}

#[test]
fn a_view_meets_only_its_layers_and_not_the_piece_that_it_ignores() {
    let mut world = ParryWorld::new();
    let [near, far] = [2.0, 4.0].map(|x| world.add_box(Vec3::ONE * 0.5, Pose::at([x, 0.0, 0.0])).unwrap());
    world.set_layers(far, 0b110).unwrap();
    let all = world.view();
    let views = [
        (all, Some(near)),
        (all.ignoring(near), Some(far)),
        (all.with_layers(0b10), Some(far)),
        (all.with_layers(0b1000), None),
    ];
    for (view, expected) in views {
        assert_eq!(view.cast_ray(&RayCast::new(Vec3::ZERO, Vec3::X, 9.0)).map(|hit| hit.surface), expected);
        let swept = view.sweep_capsule(&CapsuleSweep::new(Vec3::ZERO, Vec3::Y, 0.3, Vec3::X, 9.0));
        assert_eq!(swept.hit().map(|hit| hit.surface), expected);
    }
    assert_eq!(all.ignoring(near).surface(near), None, "whoever holds a piece that is hidden lets go");
}

#[test]
fn two_characters_are_solid_to_each_other() {
    let mut world = with_floor();
    let mut pair = [-2.0, 2.0].map(|x| {
        let character = spawn([x, 0.0, 0.0]);
        let own = world.add(SharedShape::capsule_y(0.6, 0.3), character.output().body.pose).unwrap();
        world.set_allows(own, Allows::NOTHING).unwrap();
        (character.output(), character, own, Vec3::NEG_X * x.signum())
    });
    let mut nearest = f32::MAX;
    for _ in 0..120 {
        for (output, character, own, way) in &mut pair {
            *output = character.update(&world.view().ignoring(*own), &idle().with_movement(*way), DT).unwrap();
            assert!(output.mode == Mode::Ground && !output.events.contains(&Event::Crushed));
            world.move_to(*own, output.body.pose, DT).unwrap();
        }
        nearest = nearest.min(pair[0].0.root.position.distance(pair[1].0.root.position));
    }
    assert_near!(nearest, 0.3 + 0.3 + 0.02, 0.005);
}

#[test]
fn chosen_ids_name_their_pieces_and_never_clash_with_given_ones() {
    let mut world = ParryWorld::new();
    let add = |world: &mut ParryWorld, x: f32| world.add_box(Vec3::ONE, Pose::at([x, 0.0, 0.0])).unwrap();
    let first = add(&mut world, 5.0);
    world.set_id(first, SurfaceId(1)).unwrap();
    let second = add(&mut world, 9.0);
    assert!(second != SurfaceId(1) && world.surface(first).is_none());
    assert_eq!(world.set_id(second, SurfaceId(1)).unwrap_err().field(), "chosen");
    world.set_id(second, SurfaceId(u64::MAX - 1)).unwrap();
    let ray = RayCast::new(Vec3::ZERO, Vec3::X, 20.0);
    assert_eq!(world.cast_ray(&ray).unwrap().surface, SurfaceId(1));
    world.remove(SurfaceId(1)).unwrap();
    assert_eq!((world.cast_ray(&ray).unwrap().surface, world.surface(SurfaceId(1))), (SurfaceId(u64::MAX - 1), None));
}

#[test]
fn a_new_shape_keeps_its_id_and_its_rider() {
    let (mut world, mut character) = (ParryWorld::new(), spawn([0.0, 0.5, 0.0]));
    let floor = world.add_box([1.0, 0.5, 1.0], Pose::IDENTITY).unwrap();
    world.add_box(Vec3::ONE, Pose::at([0.0, 0.0, 50.0])).unwrap();
    play(&mut character, &world, idle(), 2);
    assert_eq!(world.set_shape(floor, SharedShape::cuboid(f32::NAN, 1.0, 1.0)).unwrap_err().field(), "shape");
    assert_eq!(world.set_friction(floor, -1.0).unwrap_err().field(), "friction");
    world.set_shape(floor, SharedShape::cuboid(20.0, 0.6, 1.0)).unwrap();
    let output = play(&mut character, &world, idle().with_movement(Vec3::X), 120);
    assert!(output.root.position.x > 7.0 && output.ground.is_some_and(|ground| ground.surface == floor));
    assert_near!(output.root.position.y, 0.6, 1e-3);
}

#[test]
fn a_teleported_platform_takes_its_rider_along_and_does_not_fling_it() {
    type Teleport = fn(&mut ParryWorld, SurfaceId, Pose);
    let ways: [(Teleport, f32); 3] = [
        (|world, id, to| world.place(id, to).unwrap(), 0.0),
        (|world, id, to| world.move_to(id, to, DT).unwrap(), 50.0),
        (|world, id, to| world.set_surface(id, Surface::new(to)).unwrap(), 0.0),
    ];
    for ((teleport, inherited), stops) in ways.into_iter().flat_map(|way| [(way, true), (way, false)]) {
        let (mut world, mut character) = (ParryWorld::new(), spawn([0.0; 3]));
        let (platform, there) =
            (world.add_box([2.0, 0.5, 2.0], Pose::at([0.0, -0.5, 0.0])).unwrap(), Pose::at([50.0, -0.5, 0.0]));
        if inherited == 0.0 {
            world.add_box([0.1, 9.0, 9.0], Pose::at([25.0, 0.0, 0.0])).unwrap();
        }
        play(&mut character, &world, idle(), 2);
        teleport(&mut world, platform, there);
        assert_near!(play(&mut character, &world, idle(), 1).root.position.x, 50.0, 1e-3);
        if stops {
            world.move_to(platform, there, DT).unwrap();
        }
        let jumped = play(&mut character, &world, idle().with_jump(true), 1);
        assert_near!(jumped.body.velocity.x, if stops { 0.0 } else { inherited }, 1e-3);
    }
}

/// A platform with a wall on it at each x, added in this order, which decides their ids.
fn two_towers(order: [f32; 2]) -> ParryWorld {
    let mut world = ParryWorld::new();
    for x in order {
        let turn = Quat::from_rotation_y(if x == 0.0 { 0.0 } else { 1.0 });
        world.add_box([2.0, 0.5, 2.0], Pose::new([x, -0.5, 0.0], turn)).unwrap();
        world.add_box([2.0, 9.0, 0.5], Pose::new([x, 9.0, -1.5], turn)).unwrap();
    }
    world
}

#[test]
fn a_save_loaded_into_a_level_built_in_another_order_stays_put() {
    let climbing = idle().with_movement(Vec3::NEG_Z).with_wall_movement(Vec2::Y);
    for (input, mode) in [(idle(), Mode::Ground), (climbing, Mode::Climb)] {
        let mut character = spawn([0.0; 3]);
        play(&mut character, &two_towers([0.0, 5.0]), input, 90);
        let saved = play(&mut character, &two_towers([0.0, 5.0]), idle(), 30);
        let mut loaded = spawn([0.0; 3]);
        loaded.set_state(postcard::from_bytes(&postcard::to_allocvec(&character.state()).unwrap()).unwrap());
        let after = play(&mut loaded, &two_towers([5.0, 0.0]), idle(), 5);
        assert_eq!((saved.mode, after.mode), (mode, mode));
        approx::assert_abs_diff_eq!(after.root, saved.root, epsilon = 1e-3);
        let copied = play(&mut character, &two_towers([5.0, 0.0]), idle(), 5);
        approx::assert_abs_diff_eq!(copied.root.position, saved.root.position, epsilon = 1e-3);
    }
}

#[test]
fn a_surface_that_is_not_where_the_save_left_it_is_let_go() {
    let (mut world, mut character) = (with_floor(), spawn([0.0, 2.0, 0.0]));
    let lift = world.add_box([1.0, 0.5, 1.0], Pose::at([0.0, 1.5, 0.0])).unwrap();
    play(&mut character, &world, idle(), 5);
    character.set_state(serde_json::from_str(&serde_json::to_string(&character.state()).unwrap()).unwrap());
    world.place(lift, Pose::at([5.0, 1.5, 0.0])).unwrap();
    assert_near!(play(&mut character, &world, idle(), 60).root.position.length(), 0.0, 1e-3);
}

/// An adapter that does not implement `moving_surfaces`.
struct Unlisted<'a>(&'a ParryWorld);

impl SpatialQuery for Unlisted<'_> {
    fn cast_ray(&self, cast: &RayCast) -> Option<Hit> {
        self.0.cast_ray(cast)
    }

    fn sweep_capsule(&self, cast: &CapsuleSweep) -> Sweep {
        self.0.sweep_capsule(cast)
    }

    fn surface(&self, id: SurfaceId) -> Option<Surface> {
        self.0.surface(id)
    }
}

#[test]
fn an_adapter_that_lists_nothing_is_safe_up_to_the_bodys_width_in_a_frame() {
    for ((speed, dt), phase) in [(2.0, 0.25), (15.0, 1.0 / 30.0), (38.0, DT)]
        .into_iter()
        .flat_map(|speed_and_dt| (0..10).map(move |phase| (speed_and_dt, phase)))
    {
        let (mut world, mut character, mut front) = (with_floor(), spawn([0.0; 3]), -0.33 - 0.05 * phase as f32);
        let wall = world.add_box([4.0, 2.0, 0.01], Pose::at([0.0, 2.0, front - 0.01])).unwrap();
        play(&mut character, &world, idle(), 1);
        for _ in 0..6 {
            front += speed * dt;
            world.move_to(wall, Pose::at([0.0, 2.0, front - 0.01]), dt).unwrap();
            character.update(&Unlisted(&world), &idle(), dt).unwrap();
        }
        assert_near!(character.output().root.position.z, front + 0.32, 0.005, "{speed} m/s, phase {phase}");
    }
}

/// This is not a shared scenario, as a host whose rays stop at once inside a solid cannot see such a wall.
#[test]
fn a_wall_that_is_thinner_than_the_ram_is_not_pushed_through() {
    use testbed::{Level, Piece, Setup, hazards::card};
    for (speed, phase) in [12.0, 30.0, 45.0].into_iter().flat_map(|speed| (0..8).map(move |phase| (speed, phase))) {
        let ram = Piece::block([-4.0, 0.0, -1.0], [4.0, 4.0, -0.4]).shifted(Vec3::NEG_Z * 0.1 * phase as f32);
        let level = Level::on_floor([ram.moving(Vec3::Z * speed), card(8.0, 4.0).shifted(Vec3::Z)]);
        let frames = Setup::default().spawn(level, Vec3::ZERO).play("0.4:-");
        assert!(
            frames.iter().all(|frame| frame.feet.z < 0.705) && frames.iter().any(|frame| frame.has(Event::Crushed))
        );
    }
}

#[test]
fn instances_of_a_mesh_share_its_memory_and_outlive_each_other() {
    let mesh = testbed::generated::terrain(32.0, 0.5, |_, _| 0.0);
    let shape = reexports::parry3d::shape::SharedShape::trimesh(mesh.vertices, mesh.triangles).unwrap();
    let (mut world, mut ids) = (ParryWorld::new(), Vec::new());
    let mut add = |height: f32| {
        allocation_counter::measure(|| ids.push(world.add(shape.clone(), Pose::at(Vec3::Y * height)).unwrap()))
            .bytes_current
    };
    let (first, second) = (add(2.0), add(1.0));
    assert!(second * 100 < first, "{first} and {second} bytes");
    world.remove(ids[0]).unwrap();
    let hit = world.cast_ray(&RayCast::new([0.1, 5.0, 0.2], Vec3::NEG_Y, 9.0)).unwrap();
    assert_eq!((hit.distance, hit.surface), (4.0, ids[1]));
}

/// An infinite sea at a given height. Its level is reported only through water depths, never a surface's pose.
struct Sea<'a>(&'a ParryWorld, f32);

impl SpatialQuery for Sea<'_> {
    fn cast_ray(&self, cast: &RayCast) -> Option<Hit> {
        self.0.cast_ray(cast)
    }

    fn sweep_capsule(&self, cast: &CapsuleSweep) -> Sweep {
        self.0.sweep_capsule(cast)
    }

    fn water(&self, point: Vec3, _: Vec3) -> Option<Water> {
        (point.y < self.1).then(|| Water::new(self.1 - point.y, SurfaceId(99)))
    }
}

#[test]
fn a_swimmer_follows_a_water_level_that_is_reported_only_as_depths() {
    for (hz, amplitude, period) in [(60.0, 0.5, 3.0), (20.0, 0.5, 3.0), (240.0, 1.5, 5.0)] {
        let (bed, mut character) = (with_floor(), spawn([0.0, 6.6, 0.0]));
        for time in (0..(9.0 * hz) as u32).map(|frame| frame as f32 / hz) {
            let level = 8.0 + amplitude * (std::f32::consts::TAU * time / period).sin();
            let output = character.update(&Sea(&bed, level), &idle(), 1.0 / hz).unwrap();
            if time > 2.0 {
                assert_eq!(output.mode, Mode::Swim);
                assert_near!(level - output.root.position.y, 0.78 * 1.8, 0.15, "at {time} s and {hz} Hz");
            }
        }
    }
}

#[test]
fn a_body_that_is_placed_with_another_up_stays_in_its_corridor() {
    let world = testbed::ParryHost::new(&testbed::Level::new([testbed::yard::corridor(1.2, 2.2, 9.0)])).world;
    let mut character = spawn([0.0; 3]);
    let body = play(&mut character, &world, idle(), 2).body;
    character.place(&world, body.with_up(Quat::from_rotation_z(1.05) * Vec3::Y)).unwrap();
    let center = play(&mut character, &world, idle(), 60).body.pose.position;
    assert!(center.x.abs() < 0.6 && (0.0..2.2).contains(&center.y), "{center}");
}

#[test]
fn water_refuses_a_shape_with_no_inside() {
    let mut world = ParryWorld::new();
    let pond = world.add_box([1.0; 3], Pose::IDENTITY).unwrap();
    world.set_water(pond, Some(Vec3::ZERO)).unwrap();
    let sheet = SharedShape::trimesh(vec![Vec3::ZERO, Vec3::X, Vec3::Z], vec![[0, 1, 2]]).unwrap();
    assert_eq!(world.set_shape(pond, sheet).unwrap_err().field(), "shape");
    assert!(clamber::SpatialQuery::water(&world, Vec3::ZERO, Vec3::Y).is_some());
}
