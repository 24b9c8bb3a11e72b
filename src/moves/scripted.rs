//! Plain data for a move that is written in another language, which can't borrow a [`SweptBody`].
//!
//! A binding implements [`Maneuver`](super::Maneuver): it shows its script a [`MoveFrame`], and applies the [`MoveAnswer`].

use super::input::ClimbInput;
use super::maneuver::{Next, Rules};
use super::situation::Situation;
use crate::config::names::names;
use crate::config::settings::is_in_range;
use crate::frame::modes::{Mode, ReleaseReason};
use crate::motion::{Carried, Guide, Motion, SweptBody};
use crate::query::SurfaceId;
use crate::reflect::{reflect_enum, reflect_fields, reflected};
use glam::{DVec3, Vec2, Vec3};

/// A script's state, as numbers.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct ScriptState {
    /// A vector takes three.
    pub numbers: [f64; 32],
    /// Bit `i` is set if a point starts at `numbers[i]`. Points move with the surface that the move holds.
    pub points: u32,
    /// The same for a direction or a velocity, which is only rotated.
    pub directions: u32,
}

impl Carried for ScriptState {
    fn carry(&mut self, motion: &Motion) {
        for at in (0..self.numbers.len()).filter(|at| (self.points | self.directions) >> at & 1 == 1) {
            let carry = if self.points >> at & 1 == 1 { Motion::point } else { Motion::vector };
            if let Some(vector) = self.numbers[at..].first_chunk_mut() {
                *vector = carry(motion, DVec3::from(*vector).as_vec3()).as_dvec3().into();
            }
        }
    }
}

reflected! {
    /// What a move knows, for one proposal or step.
    #[derive(Clone, Copy, Debug, PartialEq)]
    #[non_exhaustive]
    pub struct MoveFrame {
        /// The middle of the capsule.
        pub center: Vec3,
        /// The way that the body faces.
        pub forward: Vec3,
        /// The direction opposite to gravity.
        pub up: Vec3,
        /// Relative to the surface that the move holds.
        pub velocity: Vec3,
        /// The capsule's height, from tip to tip.
        pub height: f32,
        /// Whether the body stands on the ground.
        pub is_grounded: bool,
        /// For a proposal: what the body is doing.
        pub mode: Mode,
        /// The length of the step, in seconds.
        pub dt: f32,
        /// The acceleration of a free fall. It is never applied for you.
        pub gravity: Vec3,
        /// The stick in world space, no longer than 1.
        pub stick: Vec3,
        /// The stick on a wall: x is right and y is up.
        pub wall_movement: Vec2,
        /// From 1, rested, to 0.
        pub stamina: f32,
        /// The input's trigger bits. They are cleared after a frame's first step.
        pub triggers: u64,
        /// Whether a press of jump is waiting to be used.
        pub jump: bool,
        /// Whether grab is held.
        pub grab: bool,
        /// Whether sprint is held.
        pub sprint: bool,
        /// Whether crouch is held.
        pub crouch: bool,
    }
}

impl Default for MoveFrame {
    fn default() -> Self {
        crate::reflect::Placeholder::placeholder()
    }
}

impl MoveFrame {
    /// For a proposal or a step.
    pub fn new(body: &SweptBody, now: &Situation) -> Self {
        let (&Situation { mode, dt, input, .. }, gravity) = (now, now.gravity());
        let ClimbInput { wall_movement, triggers, jump, grab, sprint, crouch, .. } = input;
        let (stick, stamina, body) = (now.stick(), now.stamina(), Self::of_body(body));
        Self { mode, dt, gravity, stick, wall_movement, stamina, triggers, jump, grab, sprint, crouch, ..body }
    }

    /// With only the body's fields, for placing the hands once it has moved.
    pub fn of_body(body: &SweptBody) -> Self {
        Self {
            center: body.center(),
            forward: body.forward(),
            up: body.up(),
            velocity: body.velocity(),
            height: body.capsule().height,
            is_grounded: body.is_grounded(),
            mode: Mode::Custom,
            ..Self::default()
        }
    }
}

/// What follows a scripted step.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum NextStep {
    /// Another step.
    #[default]
    Continue,
    /// The move is done, and another may start at once.
    Finish,
    /// The body lets go, and takes hold of nothing for a moment.
    Release,
    /// The body climbs the wall in front of it. With none there, it lets go.
    Climb,
}

names! { NextStep { Continue = "continue", Finish = "finish", Release = "release", Climb = "climb", } }
reflect_enum!(NextStep);

reflected! {
    /// What a move does in a step.
    #[derive(Clone, Copy, Debug, Default, PartialEq)]
    #[non_exhaustive]
    pub struct MoveAnswer {
        /// The velocity to sweep the body at for this step. It keeps what collisions leave of it.
        pub velocity: Vec3,
        /// An extra displacement for this step, which does not affect the velocity.
        pub correction: Vec3,
        /// Unless it is zero, the body turns upright to face this, at the config's `wall.turn_rate`.
        pub facing: Vec3,
        /// A surface to ride from now on. The move ends when that is gone.
        pub surface: Option<SurfaceId>,
        /// The stamina that the step costs.
        pub stamina_cost: f32,
        /// Whether the body stops dead at the first thing that it meets, and does not slide along it.
        pub stops: bool,
        /// Whether it uses up the press of jump.
        pub takes_jump: bool,
        /// What follows.
        pub next: NextStep,
    }
}

impl MoveAnswer {
    /// Turns and sweeps the body as this answer says.
    pub fn apply(&self, body: &mut SweptBody, now: &mut Situation) -> Next {
        let (&Self { velocity, correction, facing, .. }, senses, dt) = (self, now.senses, now.dt);
        // Pass a bad vector on as the velocity: the runner's validation rejects it, and rolls every state back.
        if let Some(velocity) = [velocity, correction, facing].into_iter().find(|&vector| !is_in_range(vector)) {
            return Next::Finish { velocity };
        }
        if facing != Vec3::ZERO {
            body.turn(body.facing(facing), senses.tuning.wall.turn_rate * dt, senses.tuning.max_speed * dt);
        }
        if self.stops {
            let is_stopped = body.advance(velocity * dt + correction).is_some();
            body.set_velocity(if is_stopped { Vec3::ZERO } else { velocity });
        } else {
            body.fly(velocity, dt);
            if correction != Vec3::ZERO {
                body.slide(correction, Guide::Free);
            }
        }
        self.surface.into_iter().for_each(|surface| body.hold(surface));
        if self.takes_jump {
            now.take_jump();
        }
        now.tire(self.stamina_cost);
        match self.next {
            NextStep::Continue => Next::Continue,
            NextStep::Finish => Next::Finish { velocity: body.velocity() },
            NextStep::Release => Next::Release { reason: ReleaseReason::LetGo, velocity: body.velocity() },
            NextStep::Climb => Next::Climb { normal: -body.forward(), velocity: Vec2::ZERO, spare_time: None },
        }
    }
}

reflect_fields!(Rules { permitted, can_let_go, has_momentum, tiring, push_off, jumps_away, gives_way });
