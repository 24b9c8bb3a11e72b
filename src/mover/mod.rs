//! Capsule walking: slide, step, snap and ride.

mod config;
mod fall;
mod force;
mod frame;
mod simulate;
mod state;
mod steep;
mod traction;
mod walk;
mod water;

pub use config::{MoverConfig, MoverInput, MoverOutput};
pub use state::MoverState;
pub(crate) use state::{Footing, Handover, MoverStatus};
pub use steep::Slide;
#[cfg(feature = "serde")]
pub(crate) use steep::SteepContact;
pub(crate) use traction::StackedSupport;
use traction::Traction;

use crate::body::space::Pose;
use crate::body::{Body, BodyConfig};
use crate::config::settings::{Finite, Rule, Unit};
use crate::error::Error;
use crate::frame::event::{Event, Events};
use crate::frame::time::Frame;
use crate::math::{arc, flatten, heading};
use crate::motion::{Scene, Walls};
use crate::query::{Motion, SpatialQuery};
use frame::MoverFrame;
use glam::Vec3;
use state::PendingPlacement;

/// How much the walkable limit on `normal · up` is relaxed while standing near it: about a third of a degree.
const SLOPE_HYSTERESIS: f32 = 0.005;

/// Walks, jumps and falls. It faces where it is told: pair it with a [`TurnSmoother`](crate::TurnSmoother), or use
/// [`Character`](crate::Character), which does.
///
/// ```
/// use clamber::{Body, BodyConfig, Mover, MoverConfig, MoverInput, ParryWorld, Pose, Vec3};
///
/// let mut world = ParryWorld::new();
/// world.add_box([10.0, 0.5, 10.0], Pose::at([0.0, -0.5, 0.0]))?;
/// let config = BodyConfig::default();
/// let mut mover = Mover::new(config, MoverConfig::default(), Body::standing(&config, Vec3::ZERO, Vec3::X))?;
///
/// let output = mover.update(&world, &MoverInput::default().with_movement(Vec3::X), 0.1)?;
/// assert!(output.body.grounded && output.root.position.x > 0.1);
/// # Ok::<(), clamber::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Mover {
    body_config: BodyConfig,
    config: MoverConfig,
    state: MoverState,
}

impl Mover {
    /// A mover that starts as `body`. A grounded body looks for its ground on the first update.
    pub fn new(body_config: BodyConfig, config: MoverConfig, body: Body) -> Result<Self, Error> {
        body_config.validate()?;
        config.validate()?;
        body.check_fields()?;
        Ok(Self { body_config, config, state: MoverState::of(&body_config, &body) })
    }

    /// Advances by `dt` seconds.
    pub fn update<W: SpatialQuery + ?Sized>(
        &mut self,
        world: &W,
        input: &MoverInput,
        dt: f32,
    ) -> Result<MoverOutput, Error> {
        let frame = Frame::new(dt)?;
        input.check_fields()?;
        if frame.is_paused() {
            return Ok(self.output());
        }
        let events =
            self.all_or_nothing(|mover| mover.advance(&world, input, frame, None, None, &mut Walls::default()))?;
        Ok(MoverOutput { events, dt_capped: frame.capped, ..self.output() })
    }

    /// Takes over `body` at once: a teleport, or a hand-back from the climber. It is pushed out of anything it
    /// overlaps, and if it is grounded, set down on the ground.
    pub fn place<W: SpatialQuery + ?Sized>(&mut self, world: &W, body: Body) -> Result<MoverOutput, Error> {
        self.take_over(&world, body, Handover::placing(&self.output().body, &body), None)
    }

    pub(crate) fn take_over(
        &mut self,
        world: &dyn SpatialQuery,
        body: Body,
        Handover { pinned, jump_wanted_for, knock_back, upset }: Handover,
        stacked_support: Option<StackedSupport>,
    ) -> Result<MoverOutput, Error> {
        body.check_fields()?;
        let state = MoverState::of(&self.body_config, &body);
        // Limit the knock-back to the speed that is left, as a wall may have stopped part of it.
        let knock_back = flatten(knock_back, state.up).clamp_length_max(flatten(state.velocity, state.up).length());
        let events = self.all_or_nothing(|mover| {
            mover.state = MoverState { pinned, jump_wanted_for, knock_back, upset, ..state };
            mover
                .run(world, None, stacked_support, |mover_frame| mover_frame.with_sphere_if_cramped(MoverFrame::settle))
        })?;
        Ok(MoverOutput { events, ..self.output() })
    }

    fn all_or_nothing(&mut self, work: impl FnOnce(&mut Self) -> Result<Events, Error>) -> Result<Events, Error> {
        let before = self.state;
        work(self).inspect_err(|_| self.state = before)
    }

    /// Simulates a frame of validated input, stopping in water deeper than `swim_depth`. The caller restores the state
    /// after an error. `stacked_support` is `Some` when dynamic bodies are near; the caller then applies the reaction to the
    /// one that carries the body.
    pub(crate) fn advance(
        &mut self,
        world: &dyn SpatialQuery,
        input: &MoverInput,
        frame: Frame,
        swim_depth: Option<f32>,
        stacked_support: Option<StackedSupport>,
        walls: &mut Walls,
    ) -> Result<Events, Error> {
        // A body that has just been spawned on a raft starts at the raft's speed.
        let stacked_support = stacked_support.filter(|_| self.state.footing != Footing::Unknown);
        self.run(world, swim_depth, stacked_support, |mover_frame| {
            simulate::simulate(mover_frame, input, frame);
            *walls = mover_frame.scene.walls.get();
        })
    }

    /// Adds velocity between frames: `knock` as knock-back, which steering does not turn, and `own` as ordinary
    /// velocity.
    pub(crate) fn add_velocity(&mut self, knock: Vec3, own: Vec3) {
        self.state.velocity += knock + own;
        self.state.knock_back += flatten(knock, self.state.up);
    }

    /// The world-space velocity without `added_velocity`, and so without other characters' shoves.
    pub(crate) fn desired_velocity(&self) -> Vec3 {
        self.state.velocity + self.state.forced_velocity + self.state.carried_velocity
    }

    /// Runs `work` on a [`MoverFrame`], then validates the host's answers and the resulting state.
    fn run(
        &mut self,
        world: &dyn SpatialQuery,
        swim_depth: Option<f32>,
        stacked_support: Option<StackedSupport>,
        work: impl FnOnce(&mut MoverFrame),
    ) -> Result<Events, Error> {
        let state = &mut self.state;
        let mut scene = Scene::new(world, &self.body_config, state.up);
        // Hysteresis: on ground right at the walkable angle, rounding between facets must not stop and start the body.
        if state.ground().is_some_and(|ground| ground.normal.dot(state.up) < scene.floor_cos + SLOPE_HYSTERESIS) {
            scene.floor_cos -= SLOPE_HYSTERESIS;
        }
        scene.pinned.set(state.pinned);
        scene.is_spawn = state.upset == Some(PendingPlacement::Spawned);
        let mut mover_frame = MoverFrame {
            scene: &scene,
            config: &self.config,
            traction: stacked_support.map(|stacked_support| Traction::new(state, stacked_support)),
            state,
            friction: 1.0,
            ground_at_rest: None,
            swim_depth,
            is_afloat: false,
            events: Events::default(),
        };
        work(&mut mover_frame);
        mover_frame.state.upset = None;
        mover_frame.state.pinned = scene.pinned.get().filter(|_| mover_frame.events.contains(&Event::Crushed));
        scene.queries.finish()?;
        mover_frame.state.check()?;
        Ok(mover_frame.events)
    }

    /// The present pose and ground, with no events.
    #[inline(always)]
    pub fn output(&self) -> MoverOutput {
        let MoverState { center, facing, up, capsule, carried_velocity, .. } = self.state;
        let MoverStatus { velocity, grounded, crouched, .. } = self.status();
        let (pose, velocity) =
            (Pose::new(center, self.body_config.axes.orient(facing, up)), velocity + carried_velocity);
        MoverOutput {
            body: Body { pose, capsule, up, velocity, carried_velocity, grounded },
            root: Pose::new(center - up * self.body_config.center_height(capsule), pose.rotation),
            ground: self.state.ground(),
            slide: self.state.steep_contact.and_then(|contact| contact.as_slide()),
            crouched,
            events: Events::default(),
            dt_capped: false,
        }
    }

    #[inline(always)]
    pub(crate) fn status(&self) -> MoverStatus {
        let MoverState { up, added_velocity: added, .. } = self.state;
        let (ground, velocity) = (self.state.ground(), self.state.velocity + self.state.forced_velocity);
        MoverStatus {
            up,
            velocity: ground.map_or(velocity + added, |ground| ground.follow(velocity + flatten(added, up), up)),
            support: ground.map(|ground| ground.surface),
            grounded: !matches!(self.state.footing, Footing::Air { .. }),
            crouched: self.state.capsule.height < self.body_config.capsule.height,
        }
    }

    /// Its centre and velocity, in world space.
    #[inline]
    pub(crate) fn motion(&self) -> (Vec3, Vec3) {
        (self.state.center, self.status().velocity + self.state.carried_velocity)
    }

    /// Its own upward speed, without `added_velocity`.
    pub(crate) fn rising_speed(&self) -> f32 {
        self.state.velocity.dot(self.state.up)
    }

    /// `forward` is a horizontal unit vector.
    pub(crate) fn set_heading(&mut self, forward: Vec3) {
        self.state.facing = forward;
    }

    pub(crate) fn up(&self) -> Vec3 {
        self.state.up
    }

    /// Changes the direction opposite to gravity. The body turns about its centre, and crouches where it then has no
    /// room.
    pub fn set_up(&mut self, up: impl Into<Vec3>) -> Result<(), Error> {
        let up = up.into();
        Unit.check("up", &up)?;
        let (state, up) = (&mut self.state, up.normalize());
        let turn = arc(state.up, up);
        let swing = state.up.distance(up) * state.capsule.half_segment();
        state.upset = state.upset.or((swing > self.body_config.skin).then_some(PendingPlacement::Turned));
        (state.up, state.facing) = (up, heading(turn * state.facing, up).unwrap_or(up.any_orthonormal_vector()));
        [state.knock_back, state.forced_velocity] =
            [state.knock_back, state.forced_velocity].map(|level| flatten(turn * level, up));
        if let Footing::Ground(ground, _) = &mut state.footing {
            (ground.normal, state.velocity) = (up, flatten(turn * state.velocity, up));
        }
        Ok(())
    }

    /// Resets the state to a validated `body`, without querying the world.
    pub(crate) fn set_body(&mut self, body: &Body) {
        self.state = MoverState::of(&self.body_config, body);
    }

    /// Resets all but the up axis and the capsule, while another controller has the body. That keeps network packets
    /// small.
    pub(crate) fn park(&mut self) {
        self.set_body(&Body::DEFAULT.with_capsule(self.state.capsule).with_up(self.state.up));
    }

    /// Adds `offset` to every stored position, for a host that has moved its whole world by that much.
    pub fn shift_origin(&mut self, offset: impl Into<Vec3>) -> Result<(), Error> {
        let offset = offset.into();
        Finite.check("offset", &(self.state.center + offset))?;
        self.state.center += offset;
        if let Footing::Ground(ground, anchor) = &mut self.state.footing {
            ground.carry(&Motion::translation(offset));
            anchor.shift(offset);
        }
        Ok(())
    }

    /// The settings shared with the climber.
    pub fn body_config(&self) -> &BodyConfig {
        &self.body_config
    }

    /// The mover's own settings.
    pub fn config(&self) -> &MoverConfig {
        &self.config
    }

    /// Swaps the settings while playing. The capsule takes its new size once there is room.
    pub fn set_config(&mut self, body_config: BodyConfig, config: MoverConfig) -> Result<(), Error> {
        body_config.validate()?;
        config.validate()?;
        (self.body_config, self.config) = (body_config, config);
        Ok(())
    }

    /// A copy of the state, for rollback.
    #[inline]
    pub fn state(&self) -> MoverState {
        self.state
    }

    /// Goes back to a copied state.
    pub fn set_state(&mut self, state: MoverState) {
        self.state = state;
    }
}
