//! Rate-limited, eased turning of a character's heading.

mod config;
mod state;
mod steering;

pub use config::{Facing, TurnConfig, TurnInput, TurnOutput};
pub(crate) use state::Idle;
pub use state::TurnState;

use crate::body::space::Axes;
use crate::config::settings::Rule;
use crate::error::Error;
use crate::frame::event::Events;
use crate::frame::time::Frame;
use crate::query::{CheckedWorld, SpatialQuery};
use glam::Vec3;
use steering::Steering;

/// Turns a heading toward the stick or the camera, the same way at any frame rate.
///
/// ```
/// use clamber::{Axes, ParryWorld, TurnConfig, TurnInput, TurnSmoother, Vec3};
///
/// let mut turn = TurnSmoother::new(Axes::Y_UP, TurnConfig::default(), Vec3::NEG_Z)?;
/// let output = turn.update(&ParryWorld::new(), &TurnInput::default().with_movement(Vec3::X), 1.0 / 60.0)?;
/// assert!(output.yaw_rate > 0.0 && output.remaining_angle > 0.0);
/// # Ok::<(), clamber::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct TurnSmoother {
    axes: Axes,
    config: TurnConfig,
    state: TurnState,
}

impl TurnSmoother {
    /// A smoother that starts facing `forward`.
    pub fn new(axes: Axes, config: TurnConfig, forward: impl Into<Vec3>) -> Result<Self, Error> {
        config.validate()?;
        Ok(Self { axes, config, state: TurnState::facing(forward.into(), axes.up())? })
    }

    /// Advances by `dt` seconds.
    pub fn update<W: SpatialQuery + ?Sized>(
        &mut self,
        world: &W,
        input: &TurnInput,
        dt: f32,
    ) -> Result<TurnOutput, Error> {
        let frame = Frame::new(dt)?;
        input.check_fields()?;
        if frame.is_paused() {
            return Ok(self.output());
        }
        self.advance(&world, input, frame)
    }

    /// `update` for input that has already been validated.
    #[inline]
    pub(crate) fn advance(
        &mut self,
        world: &dyn SpatialQuery,
        input: &TurnInput,
        frame: Frame,
    ) -> Result<TurnOutput, Error> {
        let queries = CheckedWorld::new(world);
        let (config, state, events) = (&self.config, self.state, Events::default());
        let mut steering = Steering { config, right_sign: self.right_sign(), state, events };
        steering.tilt_to(input.up.map_or(self.axes.up(), Vec3::normalize));
        steering.ride(&queries, input.support, frame.dt);
        queries.finish()?;
        steering.steer(input, frame.dt);
        let Steering { state, events, .. } = steering;
        self.state = state;
        Ok(TurnOutput { events, dt_capped: frame.capped, ..self.output() })
    }

    /// The present heading, with no events.
    pub fn output(&self) -> TurnOutput {
        let TurnState { forward, up, remaining, yaw_rate, lean, idle, .. } = self.state;
        TurnOutput {
            rotation: self.axes.orient(forward, up),
            forward,
            yaw_rate: yaw_rate * self.right_sign(),
            remaining_angle: remaining * self.right_sign(),
            lean: lean.value * self.right_sign(),
            turning_in_place: idle == Idle::TurningInPlace,
            events: Events::default(),
            dt_capped: false,
        }
    }

    /// The sign (±1) of a right turn about `up`.
    fn right_sign(&self) -> f32 {
        -self.axes.handedness()
    }

    /// Faces `forward` at once, about the unit vector `up`, and forgets any turn under way.
    pub fn face(&mut self, forward: impl Into<Vec3>, up: impl Into<Vec3>) -> Result<(), Error> {
        let up = up.into();
        crate::config::settings::Unit.check("up", &up)?;
        self.state = TurnState::facing(forward.into(), up.normalize())?;
        Ok(())
    }

    /// Like [`face`](Self::face), but keeps the lean and the anchor to a rotating support.
    pub(crate) fn set_heading(&mut self, forward: Vec3, up: Vec3) -> Result<(), Error> {
        let TurnState { lean, anchor, .. } = self.state;
        self.state = TurnState { lean, anchor, ..TurnState::facing(forward, up)? };
        Ok(())
    }

    /// The settings.
    pub fn config(&self) -> &TurnConfig {
        &self.config
    }

    /// Swaps the settings while playing.
    pub fn set_config(&mut self, axes: Axes, config: TurnConfig) -> Result<(), Error> {
        config.validate()?;
        (self.axes, self.config) = (axes, config);
        Ok(())
    }

    /// A copy of the state, for rollback.
    pub fn state(&self) -> TurnState {
        self.state
    }

    /// Goes back to a copied state.
    pub fn set_state(&mut self, state: TurnState) {
        self.state = state;
    }
}
