//! Separates the game's writes to a character's `Transform` from those of Avian's transform interpolation (easing).
//!
//! Between steps the `Transform` holds an eased pose, and the interpolation gets two things wrong.
//!
//! - Any mutable borrow of the `Transform` makes it treat the whole eased pose as the game's write, which the next step
//!   would see as a teleport. So [`restore`] puts back the stepped position or rotation, unless the game changed it.
//! - It may check for the game's writes only after the frame's steps, the first of which overwrites them. So
//!   [`catch_writes`] saves them, and [`repeat_writes`] reapplies them.

use crate::schedule::{ClamberSystems, StepsAreFixed};
use crate::write_state::{Easing, is_moved, is_turned};
use crate::{Clamber, ClamberOutput, writes};
use avian3d::interpolation::TransformEasingSystems;
use bevy::prelude::*;
use clamber::Mode;

pub(crate) fn add_systems(app: &mut App) {
    use RunFixedMainLoopSystems::{AfterFixedMainLoop, BeforeFixedMainLoop, FixedMainLoop};
    use TransformEasingSystems::{Ease, Reset, UpdateStart};
    let around_easing = (record_stepped.before(Ease), record_drawn.after(Ease)).in_set(AfterFixedMainLoop);
    let before_steps = (writes::follow_reparenting, catch_writes).chain();
    let are_fixed = |steps: Res<StepsAreFixed>| steps.0;
    let before_drawing = (writes::follow_reparenting, undo_turns_during_moves).chain().run_if(are_fixed);
    app.add_systems(First, (writes::follow_reparenting, restore).chain())
        .add_systems(RunFixedMainLoop, (before_steps.after(BeforeFixedMainLoop).before(FixedMainLoop), around_easing))
        .add_systems(FixedFirst, repeat_writes.after(Reset).before(UpdateStart))
        .add_systems(PostUpdate, before_drawing.before(ClamberSystems::PoseBones));
}

fn record_stepped(mut characters: Query<(&Transform, &mut Easing)>) {
    characters.iter_mut().for_each(|(transform, mut easing)| easing.stepped = *transform);
}

/// Runs after a step, which has consumed every write so far.
pub(crate) fn forget_writes(mut characters: Query<&mut Easing>) {
    characters.iter_mut().for_each(|mut easing| (easing.moved_to, easing.turned_to) = (None, None));
}

fn record_drawn(mut characters: Query<(&mut Transform, &mut Easing)>) {
    for (mut transform, mut easing) in &mut characters {
        if easing.is_rebased {
            transform.translation = easing.stepped.translation;
        }
        if easing.is_rebased || easing.is_turned {
            transform.rotation = easing.stepped.rotation;
        }
        easing.drawn = Some(*transform);
    }
}

/// A character that is climbing or in another move ignores a written rotation, so it is not drawn with it either.
fn undo_turns_during_moves(mut characters: Query<(&Clamber, &ClamberOutput, &mut Transform, &Easing)>) {
    for (clamber, output, mut transform, easing) in &mut characters {
        let is_free = matches!(output.mode, Mode::Ground | Mode::Air | Mode::Swim | Mode::Host);
        if let Some(drawn) = easing.drawn.filter(|_| !is_free && !clamber.is_placed_by_game())
            && !is_moved(drawn.translation, transform.translation)
            && is_turned(drawn.rotation, transform.rotation)
        {
            transform.rotation = drawn.rotation;
        }
    }
}

fn restore(mut characters: Query<(&Clamber, &mut Transform, &Easing)>) {
    for (clamber, mut transform, easing) in &mut characters {
        let Some(drawn) = easing.drawn.filter(|_| !clamber.is_suspended()) else { continue };
        let mut restored = *transform;
        // With nothing eased there is nothing to undo, and small moves may add up until the next step.
        if !is_moved(drawn.translation, transform.translation) && drawn.translation != easing.stepped.translation {
            restored.translation = easing.stepped.translation;
        }
        if !is_turned(drawn.rotation, transform.rotation) {
            restored.rotation = easing.stepped.rotation;
        }
        transform.set_if_neq(restored);
    }
}

fn catch_writes(mut characters: Query<(&Transform, &mut Easing)>) {
    for (&Transform { translation, rotation, .. }, mut easing) in &mut characters {
        easing.has_stepped = false;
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
        if !std::mem::replace(&mut easing.has_stepped, true) {
            (easing.is_repeating_turn, easing.is_turned) = (easing.turned_to.is_some(), false);
        }
        easing.is_rebased = false;
        let translation = easing.moved_to.take().unwrap_or(transform.translation);
        let rotation = easing.turned_to.take().unwrap_or(transform.rotation);
        transform.set_if_neq(Transform { translation, rotation, ..*transform });
    }
}
