//! The two-bone IK solver.

use clamber::two_bone::{Goal, Limb, Solution, solve, solve_together};
use clamber::{Quat, Vec3};
use fastrand::Rng;
use testbed::{Random, assert_near};

/// Bones of 0.5, with the knee toward -Z by `bend`.
fn leg(bend: f32) -> Limb {
    let drop = (0.25 - bend * bend).sqrt();
    Limb::new(Vec3::ZERO, [0.0, -drop, -bend], [0.0, -2.0 * drop, 0.0]).with_hinge(Vec3::NEG_X)
}

/// Solves, and asserts that forward kinematics on the rotations gives the joint positions, so bones keep their lengths.
fn solved(limb: &Limb, goal: Goal) -> Solution {
    let solution = solve(limb, &goal).unwrap();
    assert_near!(solution.upper.length() * solution.lower.length(), 1.0, 1e-5);
    assert_near!((limb.root + solution.upper * (limb.mid - limb.root)).distance(solution.mid), 0.0, 1e-5);
    assert_near!((solution.mid + solution.lower * (limb.end - limb.mid)).distance(solution.end), 0.0, 1e-5);
    solution
}

#[test]
fn random_limbs_reach_what_is_in_reach_and_point_at_what_is_not() {
    let mut rng = Rng::with_seed(1);
    for _ in 0..20_000 {
        let (root, [upper, lower]) = (rng.direction(), [(); 2].map(|()| rng.direction() * rng.between(0.1, 1.0)));
        let limb = Limb::new(root, root + upper, root + upper + lower);
        let (direction, distance) = (rng.direction(), rng.between(0.01, 2.0));
        let solution =
            solved(&limb, Goal::new(root + direction * distance).with_pole(rng.bool().then(|| rng.direction() * 3.0)));
        let reachable = distance.clamp((upper.length() - lower.length()).abs(), upper.length() + lower.length());
        assert_near!(solution.end.distance(root + direction * reachable), 0.0, 5e-4, "{limb:?}");
        assert!(solution.reached == (reachable == distance) || (reachable - distance).abs() < 3e-3);
    }
}

#[test]
fn a_pose_that_needs_no_correction_is_not_touched() {
    for bend in [0.0, 0.0223, 0.3, -0.01] {
        let limb = leg(bend);
        let solution = solved(&limb, Goal::new(limb.end).with_softness(0.2));
        assert_eq!(
            (solution.mid, solution.end, solution.upper, solution.reached),
            (limb.mid, limb.end, Quat::IDENTITY, true)
        );
        assert_eq!(solved(&limb, Goal::new(Vec3::ONE).with_pole(Vec3::X).with_weight(0.0)).mid, limb.mid);
    }
}

#[test]
fn the_knee_moves_smoothly_and_only_on_its_hinge() {
    let (limb, pole) = (leg(0.1), Vec3::new(0.0, -0.5, -1.0));
    let circling = |progress: f32| {
        Goal::new([0.0, -0.7, 0.0]).with_pole(Quat::from_rotation_y(progress * std::f32::consts::TAU) * pole)
    };
    let rising = |side: f32| {
        move |progress: f32| {
            Goal::new(Quat::from_rotation_x(progress * 1.7) * Vec3::new(side, -0.7, 0.0)).with_pole(pole)
        }
    };
    let paths: [&dyn Fn(f32) -> Goal; 4] = [&circling, &rising(0.0), &rising(0.01), &rising(-0.2)];
    for (index, path) in paths.into_iter().enumerate() {
        let solutions: Vec<Solution> = (0..=1000).map(|step| solved(&limb, path(step as f32 / 1000.0))).collect();
        for pair in solutions.windows(2) {
            assert!(
                pair[0].mid.distance(pair[1].mid) < 0.01 && pair[1].reached,
                "path {index} jumps at {}",
                pair[1].end
            );
            let bend = pair[1].upper.conjugate() * pair[1].lower;
            assert_near!(bend.xyz().reject_from(limb.hinge).length(), 0.0, 1e-5);
        }
    }
    assert_near!(
        solved(&limb, circling(0.25)).mid.distance(Vec3::new(-(0.25f32 - 0.35 * 0.35).sqrt(), -0.35, 0.0)),
        0.0,
        1e-5
    );
}

#[test]
fn a_straight_or_overstretched_leg_folds_forward_without_a_jump() {
    for bend in [0.0, -0.02] {
        let limb = leg(bend);
        let knees: Vec<Vec3> = (0..=1000)
            .map(|step| solved(&limb, Goal::new(limb.end + Vec3::Y * (step as f32 * 5e-4).powi(2))).mid)
            .collect();
        assert!(knees.windows(2).all(|pair| pair[0].distance(pair[1]) < 2e-3) && knees[1000].z < -0.3);
    }
}

#[test]
fn softness_eases_the_knee_into_full_stretch() {
    let knee_speed = |softness: f32| {
        let knees: Vec<Vec3> = (800..1100)
            .map(|step| solved(&leg(0.3), Goal::new(Vec3::NEG_Y * step as f32 * 1e-3).with_softness(softness)).mid)
            .collect();
        knees.windows(2).map(|pair| pair[0].distance(pair[1]) / 1e-3).fold(0.0, f32::max)
    };
    // With no softness, the last 1 mm of extension moves the knee by sqrt(0.5² - 0.4995²) = 22 mm.
    assert_near!(knee_speed(0.0), 22.4, 0.2);
    assert!(knee_speed(0.05) < 2.5);
}

#[test]
fn degenerate_limbs_give_finite_and_truthful_answers() {
    let (down, target) = (Vec3::NEG_Y, Vec3::new(0.6, -0.8, 0.0));
    assert!(solved(&Limb::new(Vec3::ZERO, Vec3::ZERO, down), Goal::new(target)).reached, "no upper bone");
    assert!(solved(&Limb::new(Vec3::ZERO, down, down), Goal::new(target)).reached, "no lower bone");
    assert!(!solved(&Limb::new(Vec3::ZERO, down, down), Goal::new(target * 0.5)).reached, "one bone can't fold");
    assert!(!solved(&Limb::default(), Goal::new(target).with_pole(Vec3::ZERO)).reached, "no bones");
    assert!(solved(&leg(0.1), Goal::new(Vec3::ZERO)).reached, "a target at the hip");
    assert!(solved(&leg(0.1), Goal::new(Vec3::Y * 0.8)).reached, "a target straight overhead");
    assert!(solved(&leg(0.0).with_hinge(Vec3::ZERO), Goal::new(down * 0.5)).reached, "straight, with no hinge");

    let far = solved(&leg(0.1), Goal::new(target * 5.0));
    assert!(!far.reached && far.end.distance(target) < 1e-5);
    let mirrored = solved(&leg(0.1).with_hinge(Vec3::X), Goal::new(down * 0.6));
    assert!(mirrored.reached && mirrored.mid.z < -0.39, "a mirrored rig's hinge points the other way");
    assert_eq!(solve(&leg(0.1), &Goal::new(Vec3::NAN)).unwrap_err().field(), "goal.target");
}

#[test]
fn four_limbs_together_are_solved_as_each_is_alone() {
    let mut rng = Rng::with_seed(2);
    for _ in 0..5000 {
        let limbs = [(); 4].map(|()| {
            let (root, [upper, lower]) = (rng.direction(), [(); 2].map(|()| rng.direction() * rng.between(0.2, 1.0)));
            let hinge = upper.cross(lower) * [3.0, 3.0, 3.0, -1.0, 0.0][rng.usize(..5)];
            Limb::new(root, root + upper, root + upper + lower).with_hinge(hinge)
        });
        let goals = limbs.map(|limb| {
            let goal = Goal::new(limb.end + rng.direction() * [0.0, 0.1, 0.5, 2.0][rng.usize(..4)]);
            let pole = (rng.u8(..8) == 0).then(|| rng.direction());
            goal.with_pole(pole).with_weight([1.0, 0.4][rng.usize(..2)]).with_softness([0.0, 0.1][rng.usize(..2)])
        });
        for (lane, found) in solve_together(&limbs, &goals).unwrap().into_iter().enumerate() {
            let alone = solved(&limbs[lane], goals[lane]);
            let is_same = |one: Quat, other: Quat| one.abs_diff_eq(other, 1e-3);
            assert!(is_same(found.upper, alone.upper) && is_same(found.lower, alone.lower), "{found:?} {alone:?}");
            assert_near!(found.mid.distance(alone.mid) + found.end.distance(alone.end), 0.0, 1e-3);
        }
    }
    let mut goals = [Goal::new([0.0, -0.6, 0.0]); 4];
    assert!(solve_together(&[leg(0.1); 4], &goals).unwrap().iter().all(|solution| solution.reached));
    goals[2].weight = 2.0;
    assert_eq!(solve_together(&[leg(0.1); 4], &goals).unwrap_err().field(), "goal.weight");
}
