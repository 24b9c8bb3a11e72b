//! Steps each character, and publishes the result.

use crate::clock::StepLength;
use crate::convert::ToCore;
use crate::hierarchy::{ParentSpace, Parents, TransformsMut};
use crate::input::Presses;
use crate::probes::recording;
use crate::world::AvianWorld;
use crate::{
    Clamber, ClamberAnimations, ClamberBehaviors, ClamberConfig, ClamberDebug, ClamberError, ClamberEvent,
    ClamberInput, ClamberMoves, ClamberOutput,
};
use avian3d::prelude::CollisionLayers;
use bevy::ecs::query::QueryData;
use bevy::prelude::*;
use clamber::{BehaviorTable, Character, CharacterInput, Error, Mode, SpatialQuery};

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

pub(crate) fn advance(mut characters: Query<Stepped>, world: AvianWorld, length: Res<StepLength>) {
    let dt = length.0;
    characters.par_iter_mut().for_each(|mut it| {
        let clamber = &mut *it.clamber;
        if clamber.last_config.as_ref() != Some(it.config) {
            let configured = clamber.configure(*it.config);
            clamber.errors.config.record(configured);
        }
        let is_suspended = clamber.is_suspended();
        let (Some(character), Some(local)) = (&mut clamber.character, world.local(it.entity)) else { return };
        let place = |local: Transform, velocity: Vec3| {
            let space = world.parent_space(it.entity);
            PendingChange::Place {
                feet: space.point(local.translation),
                forward: space.forward(local.rotation),
                velocity,
            }
        };
        let change = match (clamber.resume_with.take(), clamber.writes.moved_to.take(), clamber.writes.turned_to.take())
        {
            _ if is_suspended => PendingChange::Suspend { root: world.global(it.entity).unwrap_or(local), dt },
            // Physics may have moved a ragdoll since the write was caught.
            (Some(velocity), ..) => place(local, velocity),
            (None, Some(moved_to), _) => place(moved_to, Vec3::ZERO),
            (None, None, Some(forward)) => PendingChange::Turn(forward),
            (None, None, None) => PendingChange::Unchanged,
        };
        // A zero-length step does nothing, so it must not consume a press or an impulse.
        let input = if dt > 0.0 { it.input.take(&mut it.presses, character) } else { CharacterInput::default() };
        let behaviors = it.behaviors.map_or(&[][..], |behaviors| &behaviors.0);
        let mut moves = it.moves.as_mut().map(|moves| moves.as_dyn()).unwrap_or_default();
        let log = it.debug.as_mut().map(|debug| &mut debug.step_casts);
        let query = world.as_stepped(Some(it.entity), it.layers.copied().unwrap_or_default());
        let stepped = recording(&clamber.nearby.over(query), log, |world| {
            change.apply(character, world)?;
            let input = it.animations.as_mut().map_or(input, |animations| animations.drive(input, character, dt));
            character.update_with_moves(world, &BehaviorTable::new(behaviors)?, &mut moves, &input, dt)
        });

        let (before, is_placed) = (*it.output, matches!(change, PendingChange::Place { .. }));
        if let Some(output) = clamber.errors.update.record(stepped) {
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
enum PendingChange {
    Unchanged,
    Suspend {
        root: Transform,
        dt: f32,
    },
    Place {
        feet: Vec3,
        forward: Vec3,
        velocity: Vec3,
    },
    /// Sets the heading, and keeps the velocity.
    Turn(Vec3),
}

impl PendingChange {
    fn apply(self, character: &mut Character, world: &dyn SpatialQuery) -> Result<(), Error> {
        match self {
            Self::Unchanged => {}
            Self::Suspend { root, dt } => {
                character.suspend();
                // A game may hide it by a scale of zero, which leaves no rotation to follow.
                _ = character.follow_over(root.core(), dt);
            }
            Self::Place { feet, forward, velocity } => {
                let (body, config) = (character.output().body, character.config().body);
                let center = feet.core() + body.up * (0.5 * body.capsule.height + config.skin);
                let pose = clamber::Pose::new(center, config.axes.orient(forward.normalize_or_zero().core(), body.up));
                let is_grounded = velocity.core().dot(body.up).abs() <= 0.5 * velocity.length();
                let body = body.with_pose(pose).with_grounded(is_grounded).with_velocity(velocity.core());
                character.place(world, body.with_carried_velocity(clamber::Vec3::ZERO))?;
            }
            // Facing straight up or down gives no heading. That is ignored, not reported.
            Self::Turn(forward) if forward.is_finite() => _ = character.set_heading(forward.normalize_or_zero().core()),
            Self::Turn(forward) => character.set_heading(forward.core())?,
        }
        Ok(())
    }
}

/// Writes transforms and messages. Separate from [`advance`], which has read access to every `Transform`.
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
        errors.write_batch(clamber.errors.take_unreported(entity));
        if clamber.writes.written.is_some() && output.mode != Mode::Host {
            by_depth.push((parents.iter_ancestors(entity).count(), entity));
        }
    }
    // Parents first, as a character may be the child of another.
    by_depth.sort_unstable_by_key(|&(depth, _)| depth);
    for (_, entity) in by_depth.drain(..) {
        let Ok((_, mut clamber, output)) = characters.get_mut(entity) else { continue };
        let space = ParentSpace::of(entity, &parents, &transforms.as_readonly());
        if let Some(root) = space.localize(output.root).or(clamber.writes.written)
            && let Ok(mut transform) = transforms.get_mut(entity)
        {
            let rotation = clamber.writes.with_distinct_sign(root.rotation);
            transform.set_if_neq(Transform { translation: root.translation, rotation, scale: transform.scale });
            clamber.writes.written = Some(*transform);
        }
    }
}
