//! Reads what the game has done to a character's `Transform`, `Position`, `Rotation` and parent.
//!
//! This runs before physics, as Avian then rewrites a body's `Transform`: it drops a turn of under 0.1 degrees, and
//! cancels out a parent's motion.

use crate::hierarchy::{ParentSpace, Parents, Transforms, TransformsMut};
use crate::write_state::{BodyPose, Easing, is_moved, is_turned};
use crate::{Clamber, ClamberOutput};
use avian3d::prelude::{Position, RigidBody, Rotation};
use bevy::ecs::query::QueryFilter;
use bevy::prelude::*;

/// How far, in radians, Avian may leave a body's `Rotation` from its `Transform`'s.
const AVIAN_ROTATION_TOLERANCE: f32 = 0.1f32.to_radians();

fn pose_of(position: &Position, rotation: &Rotation) -> Transform {
    Transform::from_translation(position.0).with_rotation(rotation.0)
}

pub(crate) fn record_body_poses(mut bodies: Query<(&mut BodyPose, &Position, &Rotation)>) {
    bodies.iter_mut().for_each(|(mut recorded, position, rotation)| recorded.0 = Some(pose_of(position, rotation)));
}

/// Copies the game's write to a body's `Position` or `Rotation` into its `Transform`.
pub(crate) fn copy_body_writes(
    bodies: Query<(Entity, &Clamber, &BodyPose, &Position, &Rotation), With<RigidBody>>,
    mut transforms: TransformsMut,
    parents: Parents,
) {
    for (entity, clamber, recorded, position, rotation) in &bodies {
        let (Some(recorded), Some(previous)) = (recorded.0, &clamber.previous) else { continue };
        // A body is a step behind, so a rollback that restores it puts it at the previous root.
        let (now, behind) = (pose_of(position, rotation), previous.root);
        let moved = [recorded, behind].iter().all(|known| is_moved(known.translation, now.translation));
        let turned = is_turned(recorded.rotation, now.rotation)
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

/// Records a changed `Transform` as a pending teleport or turn.
pub(crate) fn detect<F: QueryFilter>(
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
        // A game may cancel out a parent's motion itself, which changes the local position but not the world one.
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

/// Keeps a reparented character's world position, unless it was given a new position too.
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
        let is_untouched = [Some(written), easing.drawn]
            .into_iter()
            .flatten()
            .any(|known| !is_moved(known.translation, local.translation));
        // `set_parent_in_place` uses `GlobalTransform`s, which are up to a step old.
        let (root, parent_global) = (output.root.translation, parent.and_then(|parent| propagated.get(parent).ok()));
        let lag = root.distance(previous.translation);
        let is_in_place = [Some(space.point(local.translation)), parent_global.map(|it| *it * local.translation)]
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
