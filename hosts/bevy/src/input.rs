//! A character's input, and the buffer for presses that fall between its steps.

use crate::convert::ToCore;
use bevy::prelude::*;
use clamber::{Character, CharacterInput, Drive, Facing, Permissions, WallStick};

/// Input for a [`Clamber`](crate::Clamber). Write it from any schedule. Each field holds until it is changed, unless it
/// says that the next step consumes it.
#[derive(Component, Clone, Copy, Debug, Default, PartialEq)]
#[require(Presses)]
#[non_exhaustive]
pub struct ClamberInput {
    /// Where to go when not on a wall, in world space. Length 1 is full speed.
    pub movement: Vec3,
    /// Where to go on a wall: x is right and y is up. Usually the raw stick.
    pub wall_movement: Vec2,
    /// Where the camera looks, in world space. Only strafing and aiming need it.
    pub look: Vec3,
    /// Set it to make `wall_movement` relative to the camera's `look`, so that pushing toward the wall climbs it
    /// wherever the camera is. See [`WallStick`].
    pub wall_stick: Option<WallStick>,
    /// What to face.
    pub facing: Facing,
    /// Held to sprint.
    pub sprint: bool,
    /// Held to crouch. In water it dives.
    pub crouch: bool,
    /// Held to catch a ledge and hang from it.
    pub grab: bool,
    /// Held to start a climb, mantle or vault at once, and the only way to start one that is on request.
    pub request: bool,
    /// Jumps, or on a wall leaps, each time it turns true. Either `pressed` or `just_pressed` works, but
    /// `mover.jump_cut` needs `pressed`.
    pub jump: bool,
    /// Jumps off the wall, each time it turns true.
    pub jump_away: bool,
    /// Lets go, or on the ground climbs down a nearby edge, each time it turns true.
    pub let_go: bool,
    /// What climbing the game allows.
    pub permissions: Permissions,
    /// A clip's progress, from 0 to 1, to drive an attach, a mantle or a vault. With `None` the config times them.
    pub clip_progress: Option<f32>,
    /// A change of velocity, such as a knock-back. A firm hold withstands one under the wall's `knock_off`. The next
    /// step consumes it.
    pub impulse: Vec3,
    /// A sustained acceleration in m/s², such as wind, when not on a wall.
    pub force: Vec3,
    /// Extra motion, such as root motion, when not on a wall. The next step consumes it.
    pub displacement: Vec3,
    /// Extra velocity when not on a wall, until you change it. Unlike a displacement, it shows in the output's velocity.
    pub added_velocity: Vec3,
    /// Bit `i` fires [behaviour](crate::ClamberBehaviors) trigger `i`, and the game's own moves see it. The next step
    /// consumes it.
    pub triggers: u64,
    /// Ends the running behaviour, if its exit time has passed. The next step consumes it.
    pub stop_behavior: bool,
}

/// Edge detection for `[jump, jump_away, let_go]`: which were down when last seen, and which have been pressed since
/// the last step.
#[derive(Component, Clone, Copy, Debug, Default)]
pub(crate) struct Presses {
    down: [bool; 3],
    pressed: [bool; 3],
    /// A goal's input for the next step, which replaces the sticks and buttons.
    pub piloted: Option<CharacterInput>,
}

pub(crate) fn catch_presses(mut characters: Query<(&ClamberInput, &mut Presses)>) {
    for (input, mut presses) in &mut characters {
        let down = [input.jump, input.jump_away, input.let_go];
        let pressed = std::array::from_fn(|key| presses.pressed[key] || (down[key] && !presses.down[key]));
        (presses.down, presses.pressed) = (down, pressed);
    }
}

impl ClamberInput {
    /// Sets both movements from one stick, as seen from a camera that looks along `look`. It sets `look` too.
    pub fn steer(&mut self, stick: Vec2, look: impl Into<Vec3>) {
        (self.wall_movement, self.look) = (stick.clamp_length_max(1.0), look.into());
        let forward = self.look.with_y(0.0).normalize_or(Vec3::NEG_Z);
        self.movement = forward * self.wall_movement.y + forward.cross(Vec3::Y) * self.wall_movement.x;
    }

    /// Builds a step's input, consuming the buffered presses and the fields that last one step.
    pub(crate) fn take(&mut self, presses: &mut Presses, character: &Character) -> CharacterInput {
        use std::mem::take;
        let (stick, climber) = (self.wall_movement.core(), character.climber());
        let camera_relative =
            |it: &mut WallStick| it.update(stick, self.look.core(), &climber.body_config().axes, &climber.output());
        // If the stick or the look is invalid, the step rejects it too, and reports it.
        let wall_movement = self.wall_stick.as_mut().map(camera_relative).and_then(Result::ok).unwrap_or(stick);
        let [jump, jump_away, let_go] = take(&mut presses.pressed);
        let own = CharacterInput::default()
            .with_movement(self.movement.core())
            .with_wall_movement(wall_movement)
            .with_look(self.look.core())
            .with_facing(self.facing)
            .with_sprint(self.sprint)
            .with_crouch(self.crouch)
            .with_grab(self.grab)
            .with_request(self.request)
            .with_jump(jump)
            .with_jump_held(self.jump)
            .with_jump_away(jump_away)
            .with_let_go(let_go)
            .with_permissions(self.permissions);
        (presses.piloted.take().unwrap_or(own))
            .with_force(self.force.core())
            .with_drive(self.clip_progress.map_or(Drive::Time, Drive::Progress))
            .with_impulse(take(&mut self.impulse).core())
            .with_displacement(take(&mut self.displacement).core())
            .with_added_velocity(self.added_velocity.core())
            .with_triggers(take(&mut self.triggers))
            .with_stop_behavior(take(&mut self.stop_behavior))
    }
}
