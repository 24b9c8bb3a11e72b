//! A game's own move: a zip line. Copy this file into an empty crate that depends on `clamber`, and run it.

use clamber::moves::{Carried, Contact, CustomMove, Holds, Maneuver, Motion, Next, Situation, Start, SweptBody};
use clamber::{BehaviorTable, Character, CharacterConfig, CharacterInput, Error, Mode, ParryWorld, Pose};
use clamber::{Refusal, ReleaseReason, SurfaceId, Vec3};

/// From the body's centre to its raised hands, in body heights.
const HAND_HEIGHT: f32 = 0.6;
/// How near the hands must be to the cable to grab it, in body heights.
const GRAB_RANGE: f32 = 0.35;
/// Sideways offset of each hand from the grip point, in body heights.
const GRIP_HALF_WIDTH: f32 = 0.07;
/// How fast the body is pulled in under the cable, in body heights per second.
const PULL_IN_SPEED: f32 = 1.5;
/// Linear drag on the pulley, per second: deceleration = `DRAG` × speed.
const DRAG: f32 = 0.2;

/// The settings: a cable from `ends[0]` to `ends[1]`, in the local space of the surface `mount`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct ZipLine {
    pub mount: SurfaceId,
    pub ends: [Vec3; 2],
}

/// The state: the cable in world space.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Cable {
    start: Vec3,
    along: Vec3,
    length: f32,
}

impl Carried for Cable {
    fn carry(&mut self, motion: &Motion) {
        (self.start, self.along) = (motion.point(self.start), motion.vector(self.along));
    }
}

impl Cable {
    /// The point on the cable nearest to the raised hands, the offset from the hands to it, and the cable length left.
    fn grip(&self, body: &SweptBody) -> (Vec3, Vec3, f32) {
        let hands = body.center() + body.up() * (HAND_HEIGHT * body.capsule().height);
        let travelled = (hands - self.start).dot(self.along).clamp(0.0, self.length);
        let grip = self.start + self.along * travelled;
        (grip, grip - hands, self.length - travelled)
    }
}

impl Maneuver for ZipLine {
    type State = Cable;

    fn propose(&self, body: &SweptBody, now: &Situation) -> Result<Start<Cable>, Refusal> {
        Refusal::NotWanted.unless(now.input.grab && now.mode == Mode::Air)?;
        let mount = now.senses.surface(self.mount).ok_or(Refusal::NotWanted)?;
        let [start, end] = self.ends.map(|end| mount.pose.transform_point(end));
        let (along, length) = (end - start).normalize_and_length();
        let cable = Cable { start, along, length };
        let ((_, offset, remaining), grab_range) = (cable.grip(body), GRAB_RANGE * body.capsule().height);
        Refusal::NotWanted.unless(offset.length() < grab_range && remaining > grab_range)?;
        Ok(Start::new(cable).holding(self.mount))
    }

    fn step(&self, cable: &mut Cable, body: &mut SweptBody, now: &mut Situation) -> Next {
        let (dt, (_, offset, remaining)) = (now.dt, cable.grip(body));
        let speed = body.velocity().dot(cable.along).max(0.0);
        let velocity = cable.along * (speed + (now.gravity().dot(cable.along) - DRAG * speed) * dt).max(0.0);
        let pull_in = offset.clamp_length_max(PULL_IN_SPEED * body.capsule().height * dt);
        body.turn(body.facing(cable.along), now.senses.tuning.wall.turn_rate * dt, now.senses.body.skin);
        let is_stopped = body.advance(velocity * dt + pull_in).is_some();
        body.set_velocity(if is_stopped { Vec3::ZERO } else { velocity });
        if remaining > speed * dt {
            Next::Continue
        } else {
            Next::Release { reason: ReleaseReason::Finished, velocity }
        }
    }

    fn holds(&self, cable: &Cable, body: &SweptBody) -> Holds {
        let (grip, apart) = (cable.grip(body).0, body.right() * (GRIP_HALF_WIDTH * body.capsule().height));
        Holds::hands([grip - apart, grip + apart].map(|point| Contact::new(point, -body.forward())))
    }
}

fn main() -> Result<(), Error> {
    let mut world = ParryWorld::new();
    let mount = world.add_box([3.0, 3.0, 3.0], Pose::at([0.0, -3.0, 2.0]))?;
    world.add_box([40.0, 0.5, 40.0], Pose::at([0.0, -6.5, 0.0]))?;
    let mut line = CustomMove::new(ZipLine { mount, ends: [Vec3::new(0.0, 5.8, -2.0), Vec3::new(0.0, 1.0, -22.0)] });
    let mut character = Character::new(CharacterConfig::default(), Vec3::ZERO)?;
    let play = |character: &mut Character, line: &mut CustomMove<ZipLine>, input: CharacterInput, frames: u32| {
        (0..frames).try_fold(character.output(), |_, frame| {
            let input = input.with_jump(input.jump && frame == 0);
            character.update_with_moves(&world, &BehaviorTable::EMPTY, &mut [&mut *line], &input, 1.0 / 60.0)
        })
    };

    let run = CharacterInput::default().with_movement(Vec3::NEG_Z).with_grab(true);
    let riding = play(&mut character, &mut line, run.with_jump(true), 60)?;
    println!("{:?} at {:.1} m/s, with its soles at {:.2}", riding.mode, riding.speed, riding.root.position);

    // Rollback is a copy of both states.
    let saved = (character.state(), line.state());
    let later = play(&mut character, &mut line, run, 60)?;
    character.set_state(saved.0);
    line.set_state(saved.1);
    assert_eq!(play(&mut character, &mut line, run, 60)?, later);

    let falling = play(&mut character, &mut line, run.with_let_go(true), 1)?;
    println!("Let go at {:.1} m/s, and went on at {:.1} in {:?}", later.speed, falling.speed, falling.mode);
    Ok(())
}
