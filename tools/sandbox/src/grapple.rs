//! A deliberately careless custom move, to show that the runner keeps the body valid anyway.

use clamber::moves::{Carried, Contact, Holds, Maneuver, Motion, Next, Situation, Start, SweptBody};
use clamber::{Mode, Probe, Refusal, Vec3};

/// The bit of the input's `triggers` that fires it.
pub const TRIGGER: u64 = 1 << 63;
/// In body heights.
const RANGE: f32 = 8.0;
/// In seconds.
const PULL_TIME: f32 = 1.2;

/// A hook that is fired ahead and up, and drags the body at whatever it hits with twice the force of gravity.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Grapple;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Rope {
    hook: Vec3,
    time_left: f32,
}

impl Carried for Rope {
    fn carry(&mut self, motion: &Motion) {
        self.hook = motion.point(self.hook);
    }
}

impl Maneuver for Grapple {
    type State = Rope;

    fn propose(&self, body: &SweptBody, now: &Situation) -> Result<Start<Rope>, Refusal> {
        Refusal::NotWanted.unless(now.input.triggers & TRIGGER != 0)?;
        let aim = (body.forward() * 3.0 + now.senses.up).normalize();
        let hit = now.senses.ray(Probe::Obstacle, body.center(), aim, RANGE * body.capsule().height);
        let hit = hit.ok_or(Refusal::NothingToHold)?;
        Ok(Start::new(Rope { hook: hit.point, time_left: PULL_TIME }).holding(hit.surface))
    }

    fn step(&self, rope: &mut Rope, body: &mut SweptBody, now: &mut Situation) -> Next {
        let pull = (rope.hook - body.center()).normalize_or_zero() * 2.0 * now.gravity().length();
        body.fly(body.velocity() + (pull + now.gravity()) * now.dt, now.dt);
        rope.time_left -= now.dt;
        now.tire(0.1 * now.dt);
        if rope.time_left > 0.0 { Next::Continue } else { Next::Finish { velocity: body.velocity() } }
    }

    fn holds(&self, rope: &Rope, _: &SweptBody) -> Holds {
        Holds::hands([Contact::new(rope.hook, Vec3::Y); 2])
    }

    fn rules(&self, _: &Rope, _: &SweptBody, _: &Situation) -> clamber::moves::Rules {
        clamber::moves::Rules::LOOSE.with_tiring(true)
    }

    fn starts_from(&self, _: Mode) -> bool {
        true
    }
}
