//! Characters that are solid to each other, by the manual's recipe.

use clamber::reexports::parry3d::shape::SharedShape;
use clamber::*;
use std::f32::consts::TAU;

/// Characters of these scales run at their centroid for 10 s, holding up to climb and jumping now and then. Returns
/// each one's greatest sole height, and whether it ever held on to another.
fn melee(sizes: &[f32], shape: fn(f32) -> SharedShape, marks: &[Option<Allows>], hz: f32) -> Vec<(f32, bool)> {
    let mut world = ParryWorld::new();
    let floor = world.add_box([900.0, 0.5, 900.0], Pose::at([0.0, -0.5, 0.0])).unwrap();
    let mut crowd = Vec::new();
    for (index, &size) in sizes.iter().enumerate() {
        let feet = Quat::from_rotation_y(TAU * index as f32 / sizes.len() as f32) * Vec3::Z * 4.0;
        let character = Character::new(CharacterConfig::default().scaled(size), feet).unwrap();
        let own = world.add(shape(size), character.output().body.pose).unwrap();
        marks[index % marks.len()].into_iter().for_each(|allows| world.set_allows(own, allows).unwrap());
        crowd.push((character, own, (0.0f32, false)));
    }
    for frame in 0..(10.0 * hz) as u32 {
        let middle = crowd.iter().map(|(it, ..)| it.output().root.position).sum::<Vec3>() / sizes.len() as f32;
        for (character, own, (highest, has_held)) in &mut crowd {
            let way = (middle - character.output().root.position).with_y(0.0).normalize_or_zero();
            let input =
                CharacterInput::default().with_movement(way).with_wall_movement(Vec2::Y).with_jump(frame % 90 == 89);
            let output = character.update(&world.view().ignoring(*own), &input, 1.0 / hz).unwrap();
            world.move_to(*own, output.body.pose, 1.0 / hz).unwrap();
            *highest = highest.max(output.root.position.y);
            *has_held |= output.climb.surface.is_some_and(|surface| surface != floor);
        }
    }
    crowd.into_iter().map(|(.., result)| result).collect()
}

fn capsule(size: f32) -> SharedShape {
    SharedShape::capsule_y(0.6 * size, 0.3 * size)
}

#[test]
fn characters_that_run_at_each_other_stay_down() {
    let cuboid = |size: f32| SharedShape::cuboid(0.2 * size, 0.9 * size, 0.2 * size);
    for (sizes, shape, hz) in [
        (&[1.0; 2][..], capsule as fn(_) -> _, 60.0),
        (&[1.0; 2], cuboid, 30.0),
        (&[1.0, 0.8, 1.2, 1.0, 0.9], capsule, 144.0),
    ] {
        for ((highest, has_held), size) in melee(sizes, shape, &[None], hz).into_iter().zip(sizes) {
            // No higher than its own jump.
            assert!(!has_held && highest < 1.02 * size, "{highest} of {sizes:?}");
        }
    }
}

#[test]
fn a_marked_giant_is_climbed() {
    let [dwarf, giant] = melee(&[1.0, 3.0], capsule, &[None, Some(Allows::EVERYTHING)], 60.0)[..] else {
        unreachable!()
    };
    assert!(dwarf.1 && dwarf.0 > 3.1 && !giant.1, "{dwarf:?}, {giant:?}");
}

#[test]
fn a_ring_of_marked_characters_can_not_lift_itself() {
    for sizes in [&[1.0; 2][..], &[1.0; 3], &[1.0, 1.5, 0.8, 1.2]] {
        // At most each stands on the last one's head, and jumps.
        let tower: f32 = sizes.iter().map(|size| (1.82 + 1.0) * size).sum();
        let results = melee(sizes, capsule, &[Some(Allows::EVERYTHING)], 60.0);
        assert!(results.iter().all(|result| result.0 < tower) && results.iter().any(|result| result.1), "{results:?}");
    }
}

#[test]
fn a_piece_that_is_only_ignored_is_still_a_handhold() {
    let mut world = ParryWorld::new();
    let load = world.add_box(Vec3::ONE, Pose::at([0.0, 1.0, -3.0])).unwrap();
    let mut bearer = Character::new(CharacterConfig::default(), Vec3::ZERO).unwrap();
    bearer.update(&world.view().ignoring(load), &CharacterInput::default(), 0.1).unwrap();
    world.move_to(load, Pose::at([0.0, 1.0, -3.1]), 0.1).unwrap();
    assert_eq!(world.cast_ray(&RayCast::new(Vec3::Y, Vec3::NEG_Z, 5.0)).unwrap().allows, Allows::EVERYTHING);
}

#[test]
fn a_body_on_a_head_is_carried_from_the_moment_that_the_head_is_marked() {
    let (mut world, at, dt) = (ParryWorld::new(), Vec3::X * 100.0, 1.0 / 60.0);
    world.add_box([9.0, 0.5, 9.0], Pose::at(at - Vec3::Y * 0.5)).unwrap();
    let mut pair = [0.0, 1.82].map(|height| {
        let character = Character::new(CharacterConfig::default(), at + Vec3::Y * height).unwrap();
        (character, world.add(capsule(1.0), character.output().body.pose).unwrap())
    });
    // The lower one creeps along at 0.2 m/s.
    for (frames, carried) in [(30, 0.0), (60, 0.2)] {
        let start = pair[1].0.output().root.position;
        for _ in 0..frames {
            for ((character, own), stick) in pair.iter_mut().zip([0.05, 0.0]) {
                let input = CharacterInput::default().with_movement(Vec3::NEG_Z * stick);
                let output = character.update(&world.view().ignoring(*own), &input, dt).unwrap();
                world.move_to(*own, output.body.pose, dt).unwrap();
            }
        }
        let end = pair[1].0.output();
        testbed::assert_near!(start.z - end.root.position.z, carried, 0.01);
        testbed::assert_near!(end.body.carried_velocity.length(), carried, 0.01);
        world.set_allows(pair[0].1, Allows::STAND).unwrap();
    }
}

#[test]
fn a_body_that_lands_on_a_spinning_head_keeps_its_heading() {
    let (mut world, dt) = (ParryWorld::new(), 1.0 / 20.0);
    world.add_box([9.0, 0.5, 9.0], Pose::at(Vec3::NEG_Y * 0.5)).unwrap();
    let mut pair = [0.0, 2.5].map(|height| {
        let character = Character::new(CharacterConfig::default(), Vec3::Y * height).unwrap();
        (character, world.add(capsule(1.0), character.output().body.pose).unwrap())
    });
    for frame in 0..20 {
        pair[0].0.set_heading(Quat::from_rotation_y(0.5 * frame as f32) * Vec3::NEG_Z).unwrap();
        for (character, own) in &mut pair {
            let output = character.update(&world.view().ignoring(*own), &CharacterInput::default(), dt).unwrap();
            world.move_to(*own, output.body.pose, dt).unwrap();
        }
    }
    let rider = pair[1].0.output();
    assert!(rider.ground.is_some_and(|ground| ground.surface == pair[0].1));
    assert_eq!(rider.turn.forward, Vec3::NEG_Z);
}
