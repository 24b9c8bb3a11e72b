//! Tells the game's writes to a character's `Transform` from transform interpolation's.
//!
//! Between steps the `Transform` holds an eased pose, and the interpolation gets two things wrong.
//!
//! - If the game so much as borrows the `Transform` mutably, all of that pose is taken for the game's own, and the next
//!   step would see a teleport. So [`restore`] gives back the step's pose wherever the game left the eased one alone.
//! - It may look for the game's writes only after the frame's steps, the first of which overwrites them. So
//!   [`catch_writes`] keeps them, and [`repeat_writes`] makes them again.

use crate::Clamber;
use crate::character::strays;
use avian3d::interpolation::TransformEasingSystems;
use bevy::prelude::*;

/// The most that normalising a rotation changes one of its components by. Anything more is a turn, however slow.
const ROUNDING: f32 = 4.0 * f32::EPSILON;

#[derive(Component, Default)]
pub(crate) struct Easing {
    /// The transform before and after the latest interpolation.
    stepped: Transform,
    drawn: Option<Transform>,
    /// What the game has written since the last step.
    moved_to: Option<Vec3>,
    turned_to: Option<Quat>,
}

pub(crate) fn add_systems(app: &mut App) {
    use RunFixedMainLoopSystems::{AfterFixedMainLoop, BeforeFixedMainLoop, FixedMainLoop};
    use TransformEasingSystems::{Ease, Reset, UpdateStart};
    let around_easing = (note_stepped.before(Ease), note_drawn.after(Ease)).in_set(AfterFixedMainLoop);
    app.add_systems(First, restore)
        .add_systems(RunFixedMainLoop, (catch_writes.after(BeforeFixedMainLoop).before(FixedMainLoop), around_easing))
        .add_systems(FixedFirst, repeat_writes.after(Reset).before(UpdateStart));
}

fn note_stepped(mut characters: Query<(&Transform, &mut Easing)>) {
    characters.iter_mut().for_each(|(transform, mut easing)| easing.stepped = *transform);
}

fn note_drawn(mut characters: Query<(&Transform, &mut Easing)>) {
    characters.iter_mut().for_each(|(transform, mut easing)| easing.drawn = Some(*transform));
}

fn restore(mut characters: Query<(&Clamber, &mut Transform, &Easing)>) {
    for (clamber, mut transform, easing) in &mut characters {
        let Some(drawn) = easing.drawn.filter(|_| !clamber.is_suspended()) else { continue };
        let (mut restored, [is_moved, _]) = (*transform, strays(&drawn, &transform));
        // With nothing eased there is nothing to undo, and small moves may add up until the next step.
        if !is_moved && drawn.translation != easing.stepped.translation {
            restored.translation = easing.stepped.translation;
        }
        if transform.rotation.abs_diff_eq(drawn.rotation, ROUNDING) {
            restored.rotation = easing.stepped.rotation;
        }
        transform.set_if_neq(restored);
    }
}

fn catch_writes(mut characters: Query<(&Transform, &mut Easing)>) {
    for (&Transform { translation, rotation, .. }, mut easing) in &mut characters {
        let (stepped, Some(drawn)) = (easing.stepped, easing.drawn) else { continue };
        if translation != stepped.translation && translation != drawn.translation {
            easing.moved_to = Some(translation);
        }
        if rotation != stepped.rotation && rotation != drawn.rotation {
            easing.turned_to = Some(rotation);
        }
    }
}

fn repeat_writes(mut characters: Query<(&mut Transform, &mut Easing)>) {
    for (mut transform, mut easing) in &mut characters {
        let translation = easing.moved_to.take().unwrap_or(transform.translation);
        let rotation = easing.turned_to.take().unwrap_or(transform.rotation);
        transform.set_if_neq(Transform { translation, rotation, ..*transform });
    }
}
