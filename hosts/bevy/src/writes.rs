//! Reads what the game has done to a character's `Transform`, `Position`, `Rotation` and parent.
//!
//! It looks before physics, as Avian then rewrites a body's `Transform`: it drops a turn of under 0.1 degrees, and offsets
//! a parent's motion.

use crate::easing::Easing;
use crate::hierarchy::{ParentSpace, Parents, Transforms, TransformsMut};
use crate::{Clamber, ClamberOutput};
use avian3d::prelude::{Position, RigidBody, Rotation};
use bevy::ecs::query::QueryFilter;
use bevy::prelude::*;

/// How far, in metres, a position may stray before it counts as a teleport. Avian rounds a body's by less.
const STRAY: f32 = 1e-3;
/// How far, in radians, Avian may leave a body's `Rotation` from its `Transform`'s.
const AVIAN_ROTATION_TOLERANCE: f32 = 0.1f32.to_radians();
/// The most that normalising a rotation changes one of its components by. Anything more is a turn, however slow.
const ROUNDING: f32 = 4.0 * f32::EPSILON;

pub(crate) fn is_moved(before: Vec3, now: Vec3) -> bool {
    let is_kept = before.distance(now) <= STRAY + 1e-6 * before.length();
    !is_kept
}

pub(crate) fn is_turned(before: Quat, now: Quat) -> bool {
    !before.abs_diff_eq(now, ROUNDING)
}

/// What the game has written since the last step, and what that is told from.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Writes {
    /// The local transform that the plugin last wrote, and whose child the character was.
    pub written: Option<Transform>,
    pub parent: Option<Entity>,
    /// A teleport. It is local, so that it lands on a parent that physics is about to move.
    pub moved_to: Option<Transform>,
    /// A heading, in world space.
    pub turned_to: Option<Vec3>,
    /// The local rotation that the game last wrote.
    last_turn: Option<Quat>,
}

impl Writes {
    /// `rotation`, or its negation, which is the same rotation. It is the one that the game did not last write, so a
    /// heading that is written again unchanged is still seen as a write.
    pub fn told_apart(&self, rotation: Quat) -> Quat {
        if self.last_turn.is_some_and(|turn| turn.dot(rotation) > 0.0) { -rotation } else { rotation }
    }
}

/// A body's pose as the last step left it. It is apart from [`Clamber`], as a rollback need not restore the body.
#[derive(Component, Default)]
pub(crate) struct BodyPose(Option<Transform>);

fn pose_of(position: &Position, rotation: &Rotation) -> Transform {
    Transform::from_translation(position.0).with_rotation(rotation.0)
}

pub(crate) fn note_body_poses(mut bodies: Query<(&mut BodyPose, &Position, &Rotation)>) {
    bodies.iter_mut().for_each(|(mut noted, position, rotation)| noted.0 = Some(pose_of(position, rotation)));
}

/// Makes a write to a body's `Position` or `Rotation` one to its `Transform`.
pub(crate) fn copy_body_writes(
    bodies: Query<(Entity, &Clamber, &BodyPose, &Position, &Rotation), With<RigidBody>>,
    mut transforms: TransformsMut,
    parents: Parents,
) {
    for (entity, clamber, noted, position, rotation) in &bodies {
        let (Some(noted), Some(previous)) = (noted.0, &clamber.previous) else { continue };
        // A body is a step behind, so a rollback that restores it puts it at the previous root.
        let (now, behind) = (pose_of(position, rotation), previous.root);
        let moved = [noted, behind].iter().all(|known| is_moved(known.translation, now.translation));
        let turned = is_turned(noted.rotation, now.rotation)
            && behind.rotation.angle_between(now.rotation) > AVIAN_ROTATION_TOLERANCE;
        if (moved || turned)
            && !clamber.is_suspended()
            && let Some(local) = ParentSpace::of(entity, &parents, &transforms.as_readonly()).localize(now)
            && let Ok(mut transform) = transforms.get_mut(entity)
        {
            transform.translation = if moved { local.translation } else { transform.translation };
            transform.rotation = if turned { local.rotation } else { transform.rotation };
        }
    }
}

pub(crate) fn catch<F: QueryFilter>(
    mut characters: Query<(Entity, &mut Clamber, &ClamberOutput, &Transform, &mut Easing), F>,
    transforms: Transforms,
    parents: Parents,
) {
    for (entity, mut clamber, output, &local, mut easing) in &mut characters {
        let (writes, space) = (&mut clamber.writes, || ParentSpace::of(entity, &parents, &transforms));
        let Some(written) = writes.written else {
            writes.moved_to = Some(local);
            continue;
        };
        // A game may offset a parent's motion itself, which changes the local position alone.
        if is_moved(written.translation, local.translation)
            && is_moved(output.root.translation, space().point(local.translation))
        {
            writes.moved_to = Some(local);
        }
        let turned = is_turned(written.rotation, local.rotation);
        let is_caught = writes.turned_to.is_some() && writes.last_turn == Some(local.rotation);
        if turned && !is_caught {
            (writes.turned_to, writes.last_turn) = (Some(space().forward(local.rotation)), Some(local.rotation));
        }
        if easing.holds_heading(turned) {
            writes.turned_to.get_or_insert(*output.root.forward());
        }
    }
}

/// Keeps a character that has a new parent where it is in the world, unless it was given a new position too.
pub(crate) fn follow_reparenting(
    mut characters: Query<(Entity, &mut Clamber, &ClamberOutput, &mut Easing)>,
    mut transforms: TransformsMut,
    propagated: Query<&GlobalTransform>,
    parents: Parents,
) {
    for (entity, mut clamber, output, mut easing) in &mut characters {
        let parent = parents.get(entity).ok().map(ChildOf::parent);
        if parent == clamber.writes.parent {
            continue;
        }
        clamber.writes.parent = parent;
        let space = ParentSpace::of(entity, &parents, &transforms.as_readonly());
        let (Some(written), Some(previous), Ok(mut local)) =
            (clamber.writes.written, clamber.previous.map(|previous| previous.root), transforms.get_mut(entity))
        else {
            continue;
        };
        let is_untouched = [Some(written), easing.drawn()]
            .into_iter()
            .flatten()
            .any(|known| !is_moved(known.translation, local.translation));
        // `set_parent_in_place` goes by `GlobalTransform`s, which are up to a step old.
        let (root, above) = (output.root.translation, parent.and_then(|parent| propagated.get(parent).ok()));
        let lag = root.distance(previous.translation);
        let is_in_place = [Some(space.point(local.translation)), above.map(|above| *above * local.translation)]
            .into_iter()
            .flatten()
            .any(|place| !is_moved(root, place.move_towards(root, lag)));
        if (is_untouched || is_in_place)
            && !clamber.is_suspended()
            && let Some(rebased) = space.localize(output.root.with_scale(local.scale))
        {
            (*local, clamber.writes.written) = (rebased, Some(rebased));
            easing.restart_at(rebased);
        }
    }
}
