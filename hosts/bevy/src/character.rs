//! The character component, and its step.

use crate::clock::StepLength;
use crate::convert::ToCore;
use crate::easing::Easing;
use crate::hierarchy::{ParentSpace, Parents, TransformsMut};
use crate::input::Presses;
use crate::messages::Complaint;
use crate::probes::recording;
use crate::world::{AvianWorld, Presence};
use crate::writes::{BodyPose, Writes};
use crate::{
    ClamberAnimations, ClamberConfig, ClamberDebug, ClamberError, ClamberEvent, ClamberInput, ClamberMoves,
    ClamberOutput, Unclimbable,
};
use avian3d::prelude::{CollisionLayers, TransformInterpolation};
use bevy::ecs::query::QueryData;
use bevy::prelude::*;
use clamber::{Behavior, BehaviorTable, Character, CharacterInput, Error, Events, Mode, Nearby, SpatialQuery};

/// A character. Its `Transform` is at its soles and faces -Z; change its position to teleport it, or its rotation alone
/// to turn it. Its `CollisionLayers` choose what blocks it. Its own colliders, its descendants' and sensors never do.
#[derive(Component, Clone, Debug, Default)]
#[require(ClamberConfig, ClamberInput, ClamberOutput, Transform, TransformInterpolation, Unclimbable)]
#[require(Easing, BodyPose, Presence)]
pub struct Clamber {
    character: Option<Character>,
    /// The config that `character` was last offered. Change ticks would miss one set while the entity was `Disabled`.
    offered: Option<ClamberConfig>,
    pub(crate) writes: Writes,
    pub(crate) previous: Option<ClamberOutput>,
    /// How many times it has been put somewhere, which tells a figure to forget its pose.
    pub(crate) teleports: u32,
    is_suspended: bool,
    resume_with: Option<Vec3>,
    events: Events,
    /// Whether the output's contacts are yet to be applied.
    pub(crate) has_new_contacts: bool,
    complaints: [Complaint; 2],
    nearby: Box<Nearby>,
}

/// A character's own behaviours, such as a dash or a double jump. See [`clamber::Behavior`].
#[derive(Component, Clone, Debug, Default, PartialEq)]
pub struct ClamberBehaviors(pub Vec<Behavior>);

impl Clamber {
    /// Leaves the `Transform` to the game, for a vehicle, a ragdoll or a cut-scene.
    pub fn suspend(&mut self) {
        (self.is_suspended, self.resume_with) = (true, None);
    }

    /// Carries on from wherever the `Transform` is, at this velocity.
    pub fn resume(&mut self, velocity: Vec3) {
        (self.is_suspended, self.resume_with) = (false, Some(velocity));
    }

    /// The core's controller, once there has been a step.
    pub fn character(&self) -> Option<&Character> {
        self.character.as_ref()
    }

    /// The same, to set its state, stamina or up axis. The `Transform` follows at the next step.
    pub fn character_mut(&mut self) -> Option<&mut Character> {
        self.character.as_mut()
    }

    /// Whether the `Transform` is the game's to move.
    pub(crate) fn is_suspended(&self) -> bool {
        self.is_suspended
    }

    /// Whether the game has the `Transform`, or the next step takes it as it is.
    pub(crate) fn is_placed_by_game(&self) -> bool {
        self.is_suspended || self.resume_with.is_some()
    }

    fn configure(&mut self, config: ClamberConfig) -> Result<(), Error> {
        self.offered = Some(config);
        match &mut self.character {
            Some(character) => character.set_config(config.into()),
            None => Character::new(config.into(), clamber::Vec3::ZERO).map(|new| self.character = Some(new)),
        }
    }
}

#[derive(QueryData)]
#[query_data(mutable)]
pub(crate) struct Stepped {
    entity: Entity,
    clamber: &'static mut Clamber,
    config: &'static ClamberConfig,
    input: &'static mut ClamberInput,
    presses: &'static mut Presses,
    output: &'static mut ClamberOutput,
    behaviors: Option<&'static ClamberBehaviors>,
    moves: Option<&'static mut ClamberMoves>,
    animations: Option<&'static mut ClamberAnimations>,
    layers: Option<&'static CollisionLayers>,
    debug: Option<&'static mut ClamberDebug>,
}

pub(crate) fn step(mut characters: Query<Stepped>, world: AvianWorld, length: Res<StepLength>) {
    let dt = length.0;
    characters.par_iter_mut().for_each(|mut it| {
        let clamber = &mut *it.clamber;
        if clamber.offered.as_ref() != Some(it.config) {
            let configured = clamber.configure(*it.config);
            clamber.complaints[0].note(configured);
        }
        let (Some(character), Some(local)) = (&mut clamber.character, world.local(it.entity)) else { return };
        let place = |local: Transform, velocity: Vec3| {
            let space = world.parent_space(it.entity);
            Order::Place { feet: space.point(local.translation), forward: space.forward(local.rotation), velocity }
        };
        let order = match (clamber.resume_with.take(), clamber.writes.moved_to.take(), clamber.writes.turned_to.take())
        {
            _ if clamber.is_suspended => Order::Suspend { root: world.global(it.entity).unwrap_or(local), dt },
            // Physics may have moved a ragdoll since the write was caught.
            (Some(velocity), ..) => place(local, velocity),
            (None, Some(moved_to), _) => place(moved_to, Vec3::ZERO),
            (None, None, Some(forward)) => Order::Turn(forward),
            (None, None, None) => Order::CarryOn,
        };
        // A step of no length does nothing, so it must use up no press and no impulse.
        let input = if dt > 0.0 { it.input.take(&mut it.presses, character) } else { CharacterInput::default() };
        let behaviors = it.behaviors.map_or(&[][..], |behaviors| &behaviors.0);
        let mut moves = it.moves.as_mut().map(|moves| moves.lend()).unwrap_or_default();
        let log = it.debug.as_mut().map(|debug| &mut debug.of_step);
        let query = world.as_stepped(Some(it.entity), it.layers.copied().unwrap_or_default());
        let stepped = recording(&clamber.nearby.over(query), log, |world| {
            order.apply(character, world)?;
            let input = it.animations.as_mut().map_or(input, |animations| animations.drive(input, character, dt));
            character.update_with_moves(world, &BehaviorTable::new(behaviors)?, &mut moves, &input, dt)
        });

        let (before, is_placed) = (*it.output, matches!(order, Order::Place { .. }));
        if let Some(output) = clamber.complaints[1].note(stepped) {
            (*it.output, clamber.events) = (ClamberOutput::new(&output), output.events);
            clamber.has_new_contacts = true;
            clamber.writes.written.get_or_insert(local);
        }
        clamber.teleports = clamber.teleports.wrapping_add(is_placed.into());
        clamber.previous = Some(if is_placed { *it.output } else { before });
    });
}

/// What the game has done to a character since its last step, in world space.
#[derive(Clone, Copy)]
enum Order {
    CarryOn,
    Suspend {
        root: Transform,
        dt: f32,
    },
    Place {
        feet: Vec3,
        forward: Vec3,
        velocity: Vec3,
    },
    /// Face it this way, and leave its motion alone.
    Turn(Vec3),
}

impl Order {
    fn apply(self, character: &mut Character, world: &dyn SpatialQuery) -> Result<(), Error> {
        match self {
            Self::CarryOn => {}
            Self::Suspend { root, dt } => {
                character.suspend();
                // A game may hide it by a scale of zero, which leaves no rotation to follow.
                _ = character.follow_over(root.core(), dt);
            }
            Self::Place { feet, forward, velocity } => {
                let (body, config) = (character.output().body, character.config().body);
                let center = feet.core() + body.up * (0.5 * body.capsule.height + config.skin);
                let pose = clamber::Pose::new(center, config.axes.orient(forward.normalize_or_zero().core(), body.up));
                let is_level = velocity.core().dot(body.up).abs() <= 0.5 * velocity.length();
                let body = body.with_pose(pose).with_grounded(is_level).with_velocity(velocity.core());
                character.place(world, body.with_carried_velocity(clamber::Vec3::ZERO))?;
            }
            // Looking straight up or down names no heading, and is no fault of the game's.
            Self::Turn(forward) if forward.is_finite() => _ = character.set_heading(forward.normalize_or_zero().core()),
            Self::Turn(forward) => character.set_heading(forward.core())?,
        }
        Ok(())
    }
}

/// Writes transforms and messages. It is apart from [`step`], which reads the transforms of everything.
pub(crate) fn publish(
    mut characters: Query<(Entity, &mut Clamber, &ClamberOutput)>,
    mut transforms: TransformsMut,
    parents: Parents,
    mut by_depth: Local<Vec<(usize, Entity)>>,
    mut events: MessageWriter<ClamberEvent>,
    mut errors: MessageWriter<ClamberError>,
) {
    for (entity, mut clamber, output) in &mut characters {
        events.write_batch(std::mem::take(&mut clamber.events).iter().map(|&event| ClamberEvent { entity, event }));
        errors.write_batch(clamber.complaints.iter_mut().filter_map(|complaint| complaint.news(entity)));
        if clamber.writes.written.is_some() && output.mode != Mode::Host {
            by_depth.push((parents.iter_ancestors(entity).count(), entity));
        }
    }
    // A character may be under another, which must be put in its place first.
    by_depth.sort_unstable_by_key(|&(depth, _)| depth);
    for (_, entity) in by_depth.drain(..) {
        let Ok((_, mut clamber, output)) = characters.get_mut(entity) else { continue };
        let space = ParentSpace::of(entity, &parents, &transforms.as_readonly());
        if let Some(root) = space.localize(output.root).or(clamber.writes.written)
            && let Ok(mut transform) = transforms.get_mut(entity)
        {
            let rotation = clamber.writes.told_apart(root.rotation);
            transform.set_if_neq(Transform { translation: root.translation, rotation, scale: transform.scale });
            clamber.writes.written = Some(*transform);
        }
    }
}
