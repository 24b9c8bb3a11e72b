//! Tells the game's writes to a character's `Transform` from transform interpolation's.
//!
//! Between steps the `Transform` holds an eased pose, and the interpolation gets two things wrong.
//!
//! - If the game so much as borrows the `Transform` mutably, all of that pose is taken for the game's own, and the next
//!   step would see a teleport. So [`restore`] gives back the step's pose wherever the game left the eased one alone.
//! - It may look for the game's writes only after the frame's steps, the first of which overwrites them. So
//!   [`catch_writes`] keeps them, and [`repeat_writes`] makes them again.

use crate::writes::{self, is_moved, is_turned};
use crate::{Clamber, ClamberOutput, ClamberSystems, Mode, StepsAreFixed};
use avian3d::interpolation::TransformEasingSystems;
use bevy::prelude::*;

#[derive(Component, Default)]
pub(crate) struct Easing {
    /// The transform before and after the latest interpolation.
    stepped: Transform,
    drawn: Option<Transform>,
    /// What the game has written since the last step.
    moved_to: Option<Vec3>,
    turned_to: Option<Quat>,
    /// Whether this frame has had a step, and whether that step began with a rotation from between steps.
    has_stepped: bool,
    is_repeating_turn: bool,
    /// Whether the game turned the character before the latest frame's steps. They all keep that heading, and it is drawn
    /// without lag, which the game's next `rotate` would take for its own.
    is_turned: bool,
    /// Whether the interpolation starts in another parent's space.
    is_rebased: bool,
}

impl Easing {
    pub fn drawn(&self) -> Option<Transform> {
        self.drawn
    }

    /// Whether the coming step keeps its heading, given whether its rotation is other than the last step left it.
    pub fn holds_heading(&mut self, is_turned: bool) -> bool {
        self.is_turned |= std::mem::take(&mut self.is_repeating_turn) && is_turned;
        self.is_turned
    }

    /// Forgets the poses that were in another parent's space.
    pub fn restart_at(&mut self, local: Transform) {
        (self.stepped, self.drawn, self.is_rebased) = (local, Some(local), true);
        (self.moved_to, self.turned_to) = (Some(local.translation), Some(local.rotation));
    }
}

pub(crate) fn add_systems(app: &mut App) {
    use RunFixedMainLoopSystems::{AfterFixedMainLoop, BeforeFixedMainLoop, FixedMainLoop};
    use TransformEasingSystems::{Ease, Reset, UpdateStart};
    let around_easing = (note_stepped.before(Ease), note_drawn.after(Ease)).in_set(AfterFixedMainLoop);
    let before_steps = (writes::follow_reparenting, catch_writes).chain();
    let are_fixed = |steps: Res<StepsAreFixed>| steps.0;
    let before_drawing = (writes::follow_reparenting, keep_facing_hold).chain().run_if(are_fixed);
    app.add_systems(First, (writes::follow_reparenting, restore).chain())
        .add_systems(RunFixedMainLoop, (before_steps.after(BeforeFixedMainLoop).before(FixedMainLoop), around_easing))
        .add_systems(FixedFirst, repeat_writes.after(Reset).before(UpdateStart))
        .add_systems(PostUpdate, before_drawing.before(ClamberSystems::PoseBones));
}

fn note_stepped(mut characters: Query<(&Transform, &mut Easing)>) {
    characters.iter_mut().for_each(|(transform, mut easing)| easing.stepped = *transform);
}

/// The step has taken every write so far.
pub(crate) fn forget_writes(mut characters: Query<&mut Easing>) {
    characters.iter_mut().for_each(|mut easing| (easing.moved_to, easing.turned_to) = (None, None));
}

fn note_drawn(mut characters: Query<(&mut Transform, &mut Easing)>) {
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

/// A character that holds something ignores a turn, so it is not drawn with one either.
fn keep_facing_hold(mut characters: Query<(&Clamber, &ClamberOutput, &mut Transform, &Easing)>) {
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
