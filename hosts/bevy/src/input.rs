//! A character's orders, and presses that fall between its steps.

use crate::convert::ToCore;
use bevy::prelude::*;
use clamber::{Character, CharacterInput, Drive, Facing, Permissions, WallStick};

/// Orders for a [`Clamber`](crate::Clamber). Write them from any schedule. They hold until they are changed, apart from
/// those that say that the next step uses them up.
#[derive(Component, Clone, Copy, Debug, Default, PartialEq)]
#[require(Presses)]
#[non_exhaustive]
pub struct ClamberInput {
    /// Where to go off the wall, in world space. Length 1 is full speed.
    pub movement: Vec3,
    /// Where to go on a wall: x is right and y is up. Usually the raw stick.
    pub wall_movement: Vec2,
    /// Where the camera looks, in world space. Only strafing and aiming need it.
    pub look: Vec3,
    /// Set it to have each step read `wall_movement` as a stick that is seen along `look`, so that a push toward the wall
    /// climbs it wherever the camera is. See [`WallStick`].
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
    /// Jumps, or on a wall leaps, each time it turns true. Both `pressed` and `just_pressed` serve, but a
    /// `mover.jump_cut` needs `pressed`.
    pub jump: bool,
    /// Jumps off the wall, likewise.
    pub jump_away: bool,
    /// Lets go, or on the ground climbs down a nearby edge, likewise.
    pub let_go: bool,
    /// What climbing the game allows.
    pub permissions: Permissions,
    /// A clip's progress, from 0 to 1, to pace an attach, a mantle or a vault by. With `None` the config times them.
    pub clip_progress: Option<f32>,
    /// A change of velocity off the wall, such as a knock-back. The next step uses it up.
    pub impulse: Vec3,
    /// A sustained push off the wall, such as wind, in m/s².
    pub force: Vec3,
    /// Extra motion off the wall, such as root motion. The next step uses it up.
    pub displacement: Vec3,
    /// Bit `i` fires [behaviour](crate::ClamberBehaviors) trigger `i`, and the game's own moves see it. The next step
    /// uses it up.
    pub triggers: u64,
    /// Ends the running behaviour, if its exit time has passed. The next step uses it up.
    pub stop_behavior: bool,
}

/// Of jump, jump away and let go: which were down when last seen, and which have gone down since the last step.
#[derive(Component, Clone, Copy, Debug, Default)]
pub(crate) struct Presses {
    down: [bool; 3],
    waiting: [bool; 3],
    /// What a goal has ordered for the next step, in place of the sticks and buttons.
    pub piloted: Option<CharacterInput>,
}

pub(crate) fn catch_presses(mut characters: Query<(&ClamberInput, &mut Presses)>) {
    for (input, mut presses) in &mut characters {
        let down = [input.jump, input.jump_away, input.let_go];
        let waiting = std::array::from_fn(|key| presses.waiting[key] || (down[key] && !presses.down[key]));
        (presses.down, presses.waiting) = (down, waiting);
    }
}

impl ClamberInput {
    /// Sets both movements from one stick, as seen from a camera that looks along `look`. It sets `look` too.
    pub fn steer(&mut self, stick: Vec2, look: impl Into<Vec3>) {
        (self.wall_movement, self.look) = (stick.clamp_length_max(1.0), look.into());
        let forward = self.look.with_y(0.0).normalize_or(Vec3::NEG_Z);
        self.movement = forward * self.wall_movement.y + forward.cross(Vec3::Y) * self.wall_movement.x;
    }

    pub(crate) fn take(&mut self, presses: &mut Presses, character: &Character) -> CharacterInput {
        use std::mem::take;
        let (stick, climber) = (self.wall_movement.core(), character.climber());
        let seen =
            |it: &mut WallStick| it.update(stick, self.look.core(), &climber.body_config().axes, &climber.output());
        // A stick or a look that is refused here is refused by the step too, and reported from there.
        let wall_movement = self.wall_stick.as_mut().map(seen).and_then(Result::ok).unwrap_or(stick);
        let [jump, jump_away, let_go] = take(&mut presses.waiting);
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
            .with_triggers(take(&mut self.triggers))
            .with_stop_behavior(take(&mut self.stop_behavior))
    }
}
