//! Teleporting, and handing the body to the game and back.

use super::{Character, CharacterOutput, Gait};
use crate::config::settings::{Finite, Nested, Rule};
use crate::error::require;
use crate::frame::time::Frame;
use crate::mass::{MassState, Strain};
use crate::mover::Handover;
use crate::{Body, Error, Pose, SpatialQuery};
use glam::Vec3;

impl Character {
    /// Puts the character at rest with its soles at `feet`, clear of the world and on any ground that is near.
    pub fn teleport<W: SpatialQuery + ?Sized>(
        &mut self,
        world: &W,
        feet: impl Into<Vec3>,
        facing: impl Into<Vec3>,
    ) -> Result<CharacterOutput, Error> {
        let (feet, facing) = (feet.into(), facing.into());
        Finite.check("feet", &feet)?;
        Finite.check("facing", &facing)?;
        self.place(world, self.upright_at(feet, facing).with_grounded(true))
    }

    /// Drops any climb, and carries on from `body`. This is how the game gives the body back after
    /// [`suspend`](Self::suspend), and how it changes the up axis.
    pub fn place<W: SpatialQuery + ?Sized>(&mut self, world: &W, body: Body) -> Result<CharacterOutput, Error> {
        let handover = Handover::placing(&self.output().body, &body);
        let events = self.all_or_nothing(|character| character.take_over(&world, body, handover, None))?.events;
        self.reset_transient_state();
        self.is_suspended = false;
        Ok(CharacterOutput { events, ..self.output() })
    }

    /// [`place`](Self::place), for a game that has the visual root: the body stands upright on it, and is in the air.
    pub fn resume<W: SpatialQuery + ?Sized>(
        &mut self,
        world: &W,
        root: Pose,
        velocity: impl Into<Vec3>,
    ) -> Result<CharacterOutput, Error> {
        self.place(world, self.upright_at_root(root)?.with_velocity(velocity))
    }

    fn upright_at_root(&self, root: Pose) -> Result<Body, Error> {
        Nested.check("root", &root)?;
        let facing = root.rotation * self.mover.body_config().axes.forward();
        Ok(self.upright_at(root.position, facing))
    }

    fn upright_at(&self, feet: Vec3, facing: Vec3) -> Body {
        let (config, now) = (self.mover.body_config(), self.mover.output().body);
        let pose = Pose::new(feet + now.up * config.center_height(now.capsule), config.axes.orient(facing, now.up));
        Body::DEFAULT.with_pose(pose).with_capsule(now.capsule).with_up(now.up)
    }

    /// Gives the body to the game. Updates do nothing until [`resume`](Self::resume), [`place`](Self::place) or
    /// [`teleport`](Self::teleport).
    pub fn suspend(&mut self) {
        self.sleep.wake();
        (self.is_suspended, self.strain) = (true, Strain::DEFAULT);
    }

    /// Moves a [suspended](Self::suspend) body, upright and with no collision, so that its output and its figure follow
    /// a ragdoll, a vehicle or a cut-scene. The figure walks at `velocity`.
    pub fn follow(&mut self, root: Pose, velocity: impl Into<Vec3>) -> Result<CharacterOutput, Error> {
        require(self.is_suspended, "character", "suspended")?;
        let body = self.upright_at_root(root)?.with_velocity(velocity);
        body.check_fields()?;
        self.turn.face(body.pose.rotation * self.mover.body_config().axes.forward(), body.up)?;
        self.mover.set_body(&body);
        self.reset_transient_state();
        Ok(self.output())
    }

    /// [`follow`](Self::follow), with the velocity derived from the motion over `dt` seconds. A speed over
    /// `max_inherited_speed` is a cut, and gives zero velocity.
    pub fn follow_over(&mut self, root: Pose, dt: f32) -> Result<CharacterOutput, Error> {
        let now = self.output();
        let velocity =
            if Frame::new(dt)?.is_paused() { now.body.velocity } else { (root.position - now.root.position) / dt };
        let is_a_cut = velocity.length() > self.mover.body_config().max_inherited_speed;
        self.follow(root, if is_a_cut { Vec3::ZERO } else { velocity })
    }

    fn reset_transient_state(&mut self) {
        self.climber.reset();
        (self.gait, self.mass, self.strain) = (Gait::Idle, MassState::default(), Strain::DEFAULT);
    }
}
