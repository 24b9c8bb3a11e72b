//! A third-person camera that keeps a climber in sight.

mod boom;
mod caster;
mod config;
mod framing;
mod state;

pub use config::{CameraConfig, CameraInput, CameraOutput};
pub use state::CameraState;

use crate::body::space::{Axes, Pose};
use crate::config::settings::{Finite, Rule};
use crate::error::Error;
use crate::frame::time::Frame;
use crate::math::inverse_lerp_clamped;
use crate::query::{CheckedWorld, SpatialQuery, SweepFilter};
use caster::SphereCaster;
use glam::Vec3;
use state::{CameraFrame, View};

/// Follows a character, and yaws or pitches away before a wall would block the view. It never moves the body, so it may
/// run at render time.
///
/// ```
/// use clamber::{Axes, CameraConfig, Character, CharacterConfig, FollowCamera, ParryWorld, Pose};
///
/// let mut world = ParryWorld::new();
/// world.add_box([9.0, 0.5, 9.0], Pose::at([0.0, -0.5, 0.0]))?;
/// let character = Character::new(CharacterConfig::default(), [0.0, 0.0, 0.0])?;
/// let mut camera = FollowCamera::new(Axes::Y_UP, CameraConfig::default())?;
///
/// let view = camera.update(&world, &character.camera_input(), 1.0 / 60.0)?;
/// assert!(view.pose.position.z > 3.0, "it starts behind the body");
/// # Ok::<(), clamber::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct FollowCamera {
    axes: Axes,
    config: CameraConfig,
    state: CameraState,
}

impl FollowCamera {
    /// A camera that will start behind the body.
    pub fn new(axes: Axes, config: CameraConfig) -> Result<Self, Error> {
        config.validate()?;
        Ok(Self { axes, config, state: CameraState::default() })
    }

    /// Advances by `dt` seconds. With a `dt` of zero it still applies `orbit`, as a pause menu may want.
    pub fn update<W: SpatialQuery + ?Sized>(
        &mut self,
        world: &W,
        input: &CameraInput,
        dt: f32,
    ) -> Result<CameraOutput, Error> {
        self.advance(&world, input, dt)
    }

    fn advance(&mut self, world: &dyn SpatialQuery, input: &CameraInput, dt: f32) -> Result<CameraOutput, Error> {
        let (dt, Self { axes, config, .. }) = (Frame::new(dt)?.dt, &*self);
        input.check_fields()?;
        let mut queries = CheckedWorld::new(world);
        queries.filter = SweepFilter::HeavierThan(config.ignored_mass);
        let caster = SphereCaster::new(&queries, input.head, config.radius);
        let frame = CameraFrame { axes, config, input, queries: &queries, caster: &caster, dt };
        let kept = self.state.0.filter(|view| !view.has_teleported(&frame));
        let mut view = kept.unwrap_or_else(|| View::new(&frame));
        let is_cut = view.advance(&frame) || kept.is_none();
        queries.finish()?;
        Finite.check("eye", &view.eye)?;

        let (forward, up) = (view.boom.forward(), view.boom.up);
        let rotation = axes.orient(forward, up.reject_from(forward).normalize());
        let fade = inverse_lerp_clamped(config.fade_distance, 0.5 * config.fade_distance, view.eye.distance(view.head));
        let fade = if config.fade_distance > 0.0 { fade } else { 0.0 };
        self.state = CameraState(Some(view));
        Ok(CameraOutput { pose: Pose::new(view.eye, rotation), forward, fade, is_cut })
    }

    /// Makes the next update start behind the body again. That is automatic after a teleport of over half the config's
    /// `distance`.
    pub fn reset(&mut self) {
        self.state = CameraState::default();
    }

    /// Adds `offset` to every stored position, for a host that has moved its whole world by that much.
    pub fn shift_origin(&mut self, offset: impl Into<Vec3>) -> Result<(), Error> {
        let offset = offset.into();
        Finite.check("offset", &offset)?;
        self.state.0.iter_mut().for_each(|view| view.shift(offset));
        Ok(())
    }

    /// The settings.
    pub fn config(&self) -> &CameraConfig {
        &self.config
    }

    /// Swaps the settings while playing. The change blends in.
    pub fn set_config(&mut self, config: CameraConfig) -> Result<(), Error> {
        config.validate()?;
        self.config = config;
        Ok(())
    }

    /// A copy of the state, for rollback.
    pub fn state(&self) -> CameraState {
        self.state
    }

    /// Goes back to a copied state.
    pub fn set_state(&mut self, state: CameraState) {
        self.state = state;
    }
}
