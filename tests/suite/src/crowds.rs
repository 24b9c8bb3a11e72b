//! Characters that push each other. Two in contact move at their mass-weighted mean velocity.

use clamber::replay::Recording;
use clamber::*;
use testbed::mob::Mob;
use testbed::yard::plank;
use testbed::{Level, Piece, Random, Setup, assert_near};

const RUN: f32 = MoverConfig::DEFAULT.run_speed;

fn everywhere() -> impl Iterator<Item = Setup> {
    let setups = Setup::default().walking_only().in_every_space();
    setups.zip([60.0, 30.0, 144.0].into_iter().cycle()).map(|(setup, hz)| setup.at(hz))
}

/// Two characters face to face, 2 m apart.
fn pair(setup: Setup, level: &Level, masses: [f32; 2]) -> Mob {
    let mut mob = Mob::new(setup, level);
    mob.add([0.0, 0.0, 1.0], Vec3::NEG_Z, masses[0]);
    mob.add([0.0, 0.0, -1.0], Vec3::Z, masses[1]);
    mob
}

#[test]
fn in_a_corridor_they_move_at_the_mean_of_their_speeds_by_mass() {
    let corridor = Level::on_floor([-1.33, 0.33].map(|x| Piece::block([x, 0.0, -30.0], [x + 1.0, 3.0, 30.0])));
    for setup in everywhere() {
        for (masses, stick) in [([80.0, 80.0], 0.0), ([800.0, 80.0], 0.0), ([20.0, 200.0], 0.0), ([240.0, 80.0], 1.0)] {
            let (mut mob, sticks) = (pair(setup, &corridor, masses), [Vec3::NEG_Z, Vec3::Z * stick]);
            mob.run(1.0, &sticks);
            let before = mob.feet(1);
            mob.run(1.0, &sticks);
            let mean = RUN * (masses[0] - masses[1] * stick) / (masses[0] + masses[1]);
            assert_near!((before - mob.feet(1)).z, mean, 0.15 * mean, "{masses:?} at {} Hz", setup.hz);
        }
    }
}

#[test]
fn in_the_open_they_slide_round_each_other_and_the_lighter_gives_way() {
    for setup in everywhere() {
        let mut mob = pair(setup, &Level::on_floor([]), [240.0, 80.0]);
        mob.run(1.5, &[Vec3::NEG_Z, Vec3::Z]);
        let [heavy, light] = [0, 1].map(|index| mob.feet(index));
        assert!(heavy.z < -2.0 && light.z > 2.0, "{heavy}, {light} at {} Hz", setup.hz);
        // Each keeps to its right.
        assert!(heavy.x > 0.0 && -light.x > 1.5 * heavy.x, "{heavy}, {light} at {} Hz", setup.hz);
    }
}

#[test]
fn two_who_stand_near_each_other_stay_put() {
    let mut mob = Mob::new(Setup::default(), &Level::on_floor([]));
    [0.0, 0.7].into_iter().for_each(|x| mob.add([x, 0.0, 0.0], Vec3::Z, 80.0));
    mob.run(1.0, &[Vec3::ZERO; 2]);
    assert_near!(mob.feet(0).distance(mob.feet(1)), 0.7, 1e-5);
}

#[test]
fn one_whose_gravity_flips_does_not_fling_its_neighbor() {
    for hz in [20.0, 30.0, 60.0] {
        let mut mob = Mob::new(Setup::default().at(hz), &Level::on_floor([]));
        [[0.0; 3], [0.62, 0.0, 0.1], [-0.1, 0.0, 0.62]].into_iter().for_each(|feet| mob.add(feet, Vec3::Z, 80.0));
        mob.run(0.2, &[Vec3::ZERO; 3]);
        let before = [1, 2].map(|index| mob.feet(index));
        mob.members[0].0.set_up(Vec3::NEG_Y).unwrap();
        mob.run(0.2, &[Vec3::ZERO; 3]);
        for (index, before) in [1, 2].into_iter().zip(before) {
            assert_near!(mob.feet(index).distance(before), 0.0, 0.02, "{hz} Hz");
        }
    }
}

#[test]
fn nobody_is_shouldered_off_a_roof() {
    for setup in everywhere() {
        let mut mob = pair(setup, &Level::new([Piece::block([-0.35, -1.0, -2.0], [0.35, 0.0, 2.0])]), [800.0, 80.0]);
        mob.run(1.0, &[Vec3::NEG_Z, Vec3::ZERO]);
        assert_near!(mob.feet(1).y, 0.0, 0.05, "{} Hz", setup.hz);
    }
}

#[test]
fn nobody_climbs_down_by_holding_another_character() {
    const HEIGHT: f32 = 4.0;
    /// The audit's limit on the gap between a climber and the level.
    const ARM: f32 = 0.6;
    let roof = Piece::wall(HEIGHT, 6.0);
    let levels = [Level::on_floor([roof.clone()]), Level::on_floor([roof, plank(0.0, HEIGHT)])];
    let mut climbs_from_the_roof = 0;
    for (level, seed) in levels.iter().flat_map(|level| (0..40).map(move |seed| (level, seed))) {
        let (mut mob, mut rng) = (Mob::new(Setup::default(), level), fastrand::Rng::with_seed(seed));
        let bystander = Vec3::new(rng.between(-0.3, 0.3), HEIGHT, -rng.between(1.05, 1.4));
        // It is short, so that the edge can be seen from on top of it.
        let (adult, stature) = (mob.setup.config, rng.between(0.65, 1.1));
        mob.setup.config.body.capsule.height = stature;
        mob.setup.config = mob.setup.config.with_mover(adult.mover.with_crouch_height(stature));
        mob.add(bystander, Vec3::Z, 80.0);
        mob.setup.config = adult;
        let aside = Vec3::new(rng.between(-0.4, 0.4), 0.0, rng.between(-0.4, 0.0));
        // From the bystander's head or shoulder, or from the roof beside it.
        let start = if seed % 4 == 0 { Vec3::X * 0.65 } else { aside + Vec3::Y * (stature + 0.1) };
        mob.add(bystander + start, Vec3::Z, 80.0);
        let mut has_climbed = false;
        for frame in 0..90 {
            let output = mob.step(1, &CharacterInput::DEFAULT.with_let_go(frame % 2 == 0 && !has_climbed));
            if output.climb.traversal.is_some_and(|timed| timed.action == Move::ClimbDown) {
                let (radius, feet) = (output.body.capsule.radius, mob.feet(1));
                let gap = Vec2::new(feet.y + radius - HEIGHT, feet.z + 0.9).max(Vec2::ZERO).length() - radius;
                assert!(gap < ARM, "seed {seed}: {gap} from the roof at {feet}");
                has_climbed = true;
            }
        }
        climbs_from_the_roof += u32::from(has_climbed && seed % 4 == 0);
    }
    assert_eq!(climbs_from_the_roof, 20, "a bystander stops nobody who has room to pass");
}

#[test]
fn a_shove_is_a_contact_and_replays_bit_for_bit() {
    let (mut mob, mut recording) = (pair(Setup::default(), &Level::on_floor([]), [80.0; 2]), Recording::new());
    let played = [(); 40].map(|()| {
        mob.step(0, &CharacterInput::DEFAULT.with_movement(Vec3::NEG_Z));
        let (character, own) = &mut mob.members[1];
        let output = recording.update(character, &mob.world.view().ignoring(*own), &Default::default(), 1.0 / 60.0);
        mob.world.move_character(*own, character, 1.0 / 60.0).and(output).unwrap()
    });
    assert!(played.iter().flat_map(|it| &it.contacts).any(|it| it.surface == mob.members[0].1 && it.impulse.z > 0.0));
    assert!(Recording::from_bytes(&recording.to_bytes()).unwrap().replay().map(Result::unwrap).eq(played));
}

#[test]
fn a_piece_that_is_no_character_is_refused_and_nothing_moves() {
    let mut mob = pair(Setup::default(), &Level::on_floor([]), [80.0; 2]);
    let (wall, before) = (mob.world.add_box(Vec3::ONE, Pose::at(Vec3::X * 9.0)).unwrap(), mob.members[0].0);
    let refused = mob.world.update_character(wall, &mut mob.members[0].0, &Default::default(), 0.1);
    assert!(matches!(refused, Err(Error::Invalid { field: "own", .. })) && mob.members[0].0 == before);
}
