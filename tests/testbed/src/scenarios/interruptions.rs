//! What a game does in the middle of a move.

use super::{began, count, ever, range, released};
use crate::{Level, Piece, Rig, Setup, assert_near};
use clamber::{Behavior, BehaviorTable, CharacterInput, Event, Mode, Move, ReleaseReason, Vec3};

/// Climbing a wall that leans out by `degrees`, or back if that is negative.
fn on_leaning_wall(setup: Setup, degrees: f32, more: impl IntoIterator<Item = Piece>) -> Rig {
    let pieces = [Piece::block([-8.0, -1.0, -5.0], [8.0, 14.0, -1.0])].into_iter().chain(more);
    let level = Level::on_floor(pieces.map(|piece| piece.turned([0.0, 0.0, -1.0], Vec3::X, degrees)));
    let mut rig = setup.spawn(level, Vec3::Z);
    rig.until_mode("2:w", Mode::Climb);
    rig.play("2.5:w 0.3:-");
    rig
}

pub fn an_impulse_with_letting_go_knocks_the_body_out_of_any_move(setup: Setup) {
    let mut mantling = setup.spawn(Level::on_floor([Piece::wall(1.9, 4.0)]), Vec3::ZERO);
    mantling.until_mode("2:w", Mode::Mantle);
    mantling.play("0.3:w");
    for mut rig in [on_leaning_wall(setup, -25.0, []), on_leaning_wall(setup, 20.0, []), mantling] {
        let start = rig.now.center();
        let hit = rig.step(&CharacterInput::default().with_let_go(true).with_impulse(Vec3::Z * 8.0));
        assert!(hit.has(Event::Released(ReleaseReason::LetGo)));
        assert_near!(hit.velocity.z, 8.0, 0.01);
        rig.play("0.25:-");
        assert_near!(rig.now.velocity.z, 8.0, 0.01);
        assert_near!(rig.now.center().z - start.z, 8.0 * 0.25, 0.15);
    }
}

pub fn a_jump_pressed_just_before_a_move_ends_still_counts(setup: Setup) {
    for (wall, mode) in [(Piece::wall(0.9, 0.2), Mode::Vault), (Piece::wall(1.9, 6.0), Mode::Mantle)] {
        for (early, jumps) in [(0.05, 1), (0.25, 0)] {
            let mut rig = setup.spawn(Level::on_floor([wall.clone()]), Vec3::Z);
            rig.until_mode("2:w", mode);
            rig.until("2:w", |frame| {
                frame.output.climb.traversal.is_some_and(|timed| (1.0 - timed.progress) * timed.duration <= early)
            });
            assert_eq!(count(&rig.play("0.5:wj"), Event::Jumped), jumps, "{early} s before a {mode:?} ends");
        }
    }
}

/// The rig fails any frame that snaps, pops or ends inside the wall.
pub fn a_change_of_up_on_a_wall_is_smooth_and_clear(setup: Setup) {
    for (degrees, wait) in [(20.0f32, "0.02:-"), (-20.0, "0.02:-"), (20.0, "1:w"), (-20.0, "1:w")] {
        let mut rig = on_leaning_wall(setup, 0.0, []);
        let up = Vec3::Y.rotate_x(degrees.to_radians());
        rig.character.set_up(setup.space.direction(up)).unwrap();
        let frames = [rig.play(wait), rig.play("0.35:c")].concat();
        assert!(!rig.character.climber().has_body() && !frames.iter().any(|frame| frame.has(Event::Crushed)));
        assert_near!((rig.now.upper - rig.now.lower).angle_between(up), 0.0, 2e-3);
    }
}

pub fn up_may_change_on_every_frame_of_a_climb(setup: Setup) {
    let mut rig = setup.spawn(Level::on_floor([Piece::wall(4.0, 6.0)]), Vec3::ZERO);
    let (planet, input) = (Vec3::new(0.0, -20.0, 2.0), crate::Keys::default().with('w').input(false));
    let mut frames = Vec::new();
    while !(ever(&frames, Mode::Mantle) && rig.now.mode == Mode::Ground) {
        assert!(rig.now.time < 8.0, "{rig:?}");
        rig.character.set_up(setup.space.direction((rig.now.center() - planet).normalize())).unwrap();
        frames.push(rig.step(&input));
    }
    assert_eq!(crate::rig::modes(&frames), [Mode::Ground, Mode::Climb, Mode::Mantle, Mode::Ground]);
    assert_near!(rig.now.lower.y, 4.32, 0.01);
}

pub fn a_behaviours_dash_is_in_the_speed_and_the_velocity(setup: Setup) {
    let dash = Behavior::new(0).with_duration(0.3).with_velocity(0.0, 0.0, 6.0 * setup.space.scale);
    let mut rig = setup.spawn(Level::on_floor([]), Vec3::ZERO);
    rig.behaviors = BehaviorTable::new(Vec::leak(vec![dash])).unwrap();
    rig.step(&CharacterInput::default().with_triggers(1));
    let frames = rig.play("0.1:-");
    assert_near!(rig.now.velocity.z, -6.0, 0.01);
    assert_near!(rig.now.output.speed / setup.space.scale, 6.0, 0.01);
    assert_near!((frames[0].feet.z - rig.now.feet.z) / (rig.now.time - frames[0].time) as f32, 6.0, 0.01);
    assert_near!(rig.play("0.3:-").last().unwrap().output.speed, 0.0, 1e-3);
}

pub fn switching_to_an_upright_collider_eases(setup: Setup) {
    let mut rig = on_leaning_wall(setup, -25.0, []);
    for (is_upright, lean) in [(true, 0.0), (false, 25.0)] {
        let mut config = rig.character.config();
        config.climb.upright_collider = is_upright;
        rig.character.set_config(config).unwrap();
        let frames = [vec![rig.now], rig.play("1.5:-")].concat();
        // The whole change is 0.6 sin 25 = 0.25 at the centre, and takes a quarter of a second or more.
        assert!(frames.windows(2).all(|pair| pair[0].center().distance(pair[1].center()) < 0.04));
        assert_near!((rig.now.upper - rig.now.lower).angle_between(Vec3::Y).to_degrees(), lean, 0.5);
        assert_eq!(rig.now.mode, Mode::Climb);
    }
}

pub fn a_body_that_tires_in_a_niche_rests_and_climbs_out(setup: Setup) {
    // A roof and a shelf, to the right, leave room to lie on the wall but not to stand.
    let niche = [Piece::block([1.5, 1.0, -0.2], [8.0, 9.0, 0.2]), Piece::block([1.5, 1.0, -1.0], [8.0, 2.0, 0.0])];
    let mut rig = on_leaning_wall(setup.with(|config| config.climb.stamina.enabled = true), -35.0, niche);
    rig.play("3:d");
    assert!(rig.now.mode == Mode::Climb && rig.now.feet.x > 3.0, "{rig:?}");
    rig.character.set_stamina(0.0).unwrap();
    rig.until("0.1:-", released(ReleaseReason::Exhausted));
    let frames = rig.until("5:a", |frame| began(Move::Climb)(frame) || frame.feet.x < 1.2);
    if rig.now.mode == Mode::Climb {
        assert!(range(&frames, |frame| frame.output.climb.stamina).1 >= 0.1);
    }
    rig.until("10:a", |frame| frame.feet.x < 1.2);
}
