//! A character's result, in Bevy's types.

use crate::convert::{ToBevy, ToCore};
use bevy::prelude::*;
use clamber::moves::Holding;
use clamber::{
    BodyContacts, Character, CharacterConfig, CharacterOutput, FigureInput, Gait, Mode, Move, Phase, Refusal,
};

/// What a [`Clamber`](crate::Clamber) did in its last step, in world space. Angles are in radians, positive to the
/// right.
#[derive(Component, Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct ClamberOutput {
    /// What it is doing.
    pub mode: Mode,
    /// Which clip fits on the ground.
    pub gait: Gait,
    /// The pose at its soles. Its `Transform` is interpolated from the previous step's root to this one.
    pub root: Transform,
    /// Its velocity.
    pub velocity: Vec3,
    /// Its horizontal speed, relative to the surface that carries it.
    pub speed: f32,
    /// Its velocity relative to that surface, in local space, for a blend space: right (x), up (y) and forward (z).
    pub local_velocity: Vec3,
    /// Whether it is shorter than standing.
    pub crouched: bool,
    /// What it stands on.
    pub ground: Option<Ground>,
    /// The slope that it is sliding down, which is too steep to stand on.
    pub slide: Option<Slide>,
    /// Its yaw rate relative to its support, in rad/s.
    pub yaw_rate: f32,
    /// How far it still has to turn.
    pub remaining_angle: f32,
    /// How far to lean into the turn.
    pub lean: f32,
    /// Whether a turn in place is under way.
    pub turning_in_place: bool,
    /// What the climber is doing.
    pub action: Option<Move>,
    /// The index of the running move in [`ClamberMoves`](crate::ClamberMoves).
    pub custom: Option<usize>,
    /// Whether the body is on a wall or a ladder: getting on, climbing, reaching or leaping.
    pub is_climbing: bool,
    /// The timing of the action, if it has any.
    pub traversal: Option<Traversal>,
    /// The collider being held.
    pub held: Option<Entity>,
    /// The velocity on the wall: x is right and y is up.
    pub wall_velocity: Vec2,
    /// The length of `wall_velocity`, for a blend space.
    pub wall_speed: f32,
    /// Its direction for a blend space, from -180 to 180 **degrees**: 0 is up and 90 is right. It holds at rest.
    pub direction_degrees: f32,
    /// Whether a hanging body has its feet on the wall.
    pub braced: bool,
    /// The crouch or tuck: 1 - height / standing height.
    pub crouch: f32,
    holding: Option<Holding>,
    /// From 1, rested, to 0.
    pub stamina: f32,
    /// How far the soles are under water, or zero.
    pub water_depth: f32,
    /// Why something that the input asked for did not happen.
    pub refusal: Option<Refusal>,
    /// The index of the running [behaviour](crate::ClamberBehaviors).
    pub behavior: Option<u8>,
    /// How long that has run, in seconds.
    pub behavior_elapsed: f32,
    contacts: BodyContacts,
    strain: clamber::Strain,
}

/// Something that a character stands on, ran into or was hit by.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Contact {
    /// The collider.
    pub entity: Entity,
    /// Where the impulse acts.
    pub point: Vec3,
    /// From the collider toward the character.
    pub normal: Vec3,
    /// How fast the two were closing along the normal, or zero.
    pub closing_speed: f32,
    /// The character's impulse on it. The plugin has already applied that, if it is a dynamic body.
    pub impulse: Vec3,
}

/// What a character stands on.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Ground {
    /// The collider.
    pub entity: Entity,
    /// Where the capsule rests on it.
    pub point: Vec3,
    /// The slope walked along.
    pub normal: Vec3,
}

/// A slope that a character is sliding down.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Slide {
    /// The collider.
    pub entity: Entity,
    /// The slope's normal.
    pub normal: Vec3,
}

/// A timed move, for picking and warping a clip.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Traversal {
    /// Which move.
    pub action: Move,
    /// How far it has got.
    pub phase: Phase,
    /// From 0 to 1.
    pub progress: f32,
    /// How long the whole takes, in seconds.
    pub duration: f32,
    /// The point on the edge that the hands go to.
    pub lip: Option<Vec3>,
    /// Where the soles end up.
    pub landing: Option<Transform>,
}

impl Default for ClamberOutput {
    /// Standing at the origin.
    fn default() -> Self {
        let character = Character::new(CharacterConfig::default(), clamber::Vec3::ZERO);
        Self::new(&character.expect("the default config is valid").output())
    }
}

impl ClamberOutput {
    pub(crate) fn new(output: &CharacterOutput) -> Self {
        let CharacterOutput { turn, climb, .. } = output;
        let traversal = |clamber::Traversal { action, phase, progress, duration, lip, landing, .. }| Traversal {
            action,
            phase,
            progress,
            duration,
            lip: lip.map(ToBevy::bevy),
            landing: landing.map(ToBevy::bevy),
        };
        let ground = |on: clamber::Ground| Ground {
            entity: on.surface.bevy(),
            point: on.point.bevy(),
            normal: on.normal.bevy(),
        };
        Self {
            mode: output.mode,
            gait: output.gait,
            root: output.root.bevy(),
            velocity: output.body.velocity.bevy(),
            speed: output.speed,
            local_velocity: output.local_velocity.bevy(),
            crouched: output.crouched,
            ground: output.ground.map(ground),
            slide: output.slide.map(|on| Slide { entity: on.surface.bevy(), normal: on.normal.bevy() }),
            yaw_rate: turn.yaw_rate,
            remaining_angle: turn.remaining_angle,
            lean: turn.lean,
            turning_in_place: turn.turning_in_place,
            action: climb.action,
            custom: climb.custom,
            is_climbing: climb.is_climbing,
            traversal: climb.traversal.map(traversal),
            held: climb.surface.map(ToBevy::bevy),
            wall_velocity: climb.wall_velocity.bevy(),
            wall_speed: climb.speed,
            direction_degrees: climb.direction_degrees,
            braced: climb.braced,
            crouch: climb.crouch,
            holding: climb.holding,
            stamina: climb.stamina,
            water_depth: climb.water_depth,
            refusal: climb.refusal,
            behavior: output.behavior.current,
            behavior_elapsed: output.behavior.elapsed,
            contacts: output.contacts,
            strain: output.strain,
        }
    }

    /// What it touched, with dynamic bodies first.
    pub fn contacts(&self) -> impl Iterator<Item = Contact> {
        self.contacts.iter().map(|it| Contact {
            entity: it.surface.bevy(),
            point: it.point.bevy(),
            normal: it.normal.bevy(),
            closing_speed: it.closing_speed,
            impulse: it.impulse.bevy(),
        })
    }

    /// The input for a [`clamber::Figure`], for a game that runs one itself.
    pub fn figure_input(&self) -> FigureInput {
        let mut input = FigureInput::new(self.root.core());
        (input.mode, input.action, input.water_depth) = (self.mode, self.action, self.water_depth);
        input.velocity = (self.root.rotation * self.local_velocity.with_z(-self.local_velocity.z)).core();
        if self.mode == Mode::Host {
            return input;
        }
        (input.lean, input.remaining_angle) = (self.lean, self.remaining_angle);
        (input.crouch, input.holding, input.strain) = (self.crouch, self.holding, self.strain);
        input
    }
}
