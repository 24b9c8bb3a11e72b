//! Delta times of a physics step and of a rendered frame.

use avian3d::prelude::{Physics, PhysicsTime};
use bevy::prelude::*;
use std::time::Duration;

/// The seconds that physics has just advanced by.
#[derive(Resource, Default)]
pub(crate) struct StepLength(pub f32);

pub(crate) fn measure(time: Res<Time<Physics>>, mut length: ResMut<StepLength>, mut elapsed: Local<Option<Duration>>) {
    let before = elapsed.replace(time.elapsed()).unwrap_or(time.elapsed());
    // A game may step a paused clock by hand, and Avian has zeroed its delta by now.
    length.0 = if time.is_paused() { time.elapsed().saturating_sub(before) } else { time.delta() }.as_secs_f32();
}

/// A rendered frame's delta time, in seconds of physics time.
pub(crate) fn frame_length(time: &Time, physics: &Time<Physics>) -> f32 {
    if physics.is_paused() { 0.0 } else { time.delta_secs() * physics.relative_speed() }
}
