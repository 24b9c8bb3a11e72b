//! From a camera-relative stick to movement on a wall.

use super::{Character, CharacterInput};
use crate::body::space::Axes;
use crate::config::settings::{Finite, Rule};
use crate::error::Error;
use crate::frame::modes::Mode;
use crate::math::heading;
use crate::moves::inner::ClimbOutput;
use glam::{Vec2, Vec3};

/// A stick deflected less than this counts as released.
const RELEASE_THRESHOLD: f32 = 0.15;
/// A stick within this angle is still the same push: cos 60 degrees, so that a keyboard diagonal keeps its mapping.
const SAME_PUSH: f32 = 0.5;

/// Turns a camera-relative stick into `wall_movement`. Keep one for each player; it rolls back as a copy.
///
/// A new push toward the wall climbs up, away from it climbs down, and along it goes that way, wherever the camera is.
/// That mapping is latched until the stick is released or turned, so one push goes round corners and under eaves.
///
/// ```
/// # use clamber::*;
/// # let character = Character::new(CharacterConfig::default(), Vec3::ZERO)?;
/// let mut wall_stick = WallStick::default();
/// // Each frame, with the last frame's output:
/// let (stick, camera_forward) = (Vec2::Y, Vec3::NEG_Z);
/// let on_wall = wall_stick.update(stick, camera_forward, &Axes::Y_UP, &character.output().climb)?;
/// let input = CharacterInput::default().with_wall_movement(on_wall);
/// # assert_eq!(input.wall_movement, Vec2::Y);
/// # Ok::<(), Error>(())
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "serde", serde(deny_unknown_fields))]
#[non_exhaustive]
pub struct WallStick {
    /// The direction of the push that is being held, or zero.
    pub push: Vec2,
    /// The direction on the wall that `push` maps to: x is right and y is up.
    pub meaning: Vec2,
}

impl WallStick {
    /// `stick` is right (x) and away (y) on the screen, and `camera_forward` is where the camera looks, in world space.
    pub fn update(
        &mut self,
        stick: impl Into<Vec2>,
        camera_forward: impl Into<Vec3>,
        axes: &Axes,
        last: &ClimbOutput,
    ) -> Result<Vec2, Error> {
        let (stick, camera_forward) = (stick.into(), camera_forward.into());
        Finite.check("stick", &stick).and(Finite.check("camera_forward", &camera_forward))?;
        Finite.check("push", &self.push).and(Finite.check("meaning", &self.meaning))?;
        let (push, up) = (stick.normalize_or_zero(), last.body.up);
        if matches!(last.mode, Mode::Ground | Mode::Air | Mode::Swim | Mode::WallRun) {
            // Whichever push takes the body to a wall then takes it up.
            *self = Self { push, meaning: Vec2::Y };
        } else if push.dot(self.push) < SAME_PUSH {
            // The body's right stays level under an eave, where its forward does not.
            let right = heading(last.root.rotation * axes.right(), up).unwrap_or(axes.right_of(last.facing, up));
            let inward = -axes.right_of(right, up);
            let away = heading(camera_forward, up).unwrap_or(inward);
            let wanted = axes.right_of(away, up) * push.x + away * push.y;
            *self = Self { push, meaning: Vec2::new(wanted.dot(right), wanted.dot(inward)) };
        }
        // The rotation from `push` to `meaning`, as a complex number.
        let turn = self.meaning.rotate(Vec2::new(self.push.x, -self.push.y));
        if stick.length() < RELEASE_THRESHOLD {
            self.push = Vec2::ZERO;
        }
        Ok(turn.normalize_or_zero().rotate(stick.clamp_length_max(1.0)))
    }

    /// An input with `movement`, `wall_movement` and `look` all set from the one stick.
    pub fn steer(
        &mut self,
        stick: impl Into<Vec2>,
        camera_forward: impl Into<Vec3>,
        character: &Character,
    ) -> Result<CharacterInput, Error> {
        let (stick, look) = (stick.into(), camera_forward.into());
        let (axes, last) = (character.climber().body_config().axes, character.output());
        let on_wall =
            self.update(stick, look, &axes, &ClimbOutput { mode: last.mode, body: last.body, ..last.climb })?;
        // A camera that looks straight down has no heading of its own.
        let away = heading(look, last.body.up).unwrap_or(axes.orient(axes.forward(), last.body.up) * axes.forward());
        let movement = (axes.right_of(away, last.body.up) * stick.x + away * stick.y).clamp_length_max(1.0);
        Ok(CharacterInput::DEFAULT.with_movement(movement).with_wall_movement(on_wall).with_look(look))
    }
}
