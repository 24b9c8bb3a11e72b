//! Quicker, shorter steps on stairs and slopes, as people take. Foot IK can place a foot, but can't shorten a stride.

use bevy::prelude::*;
use bevy_clamber::prelude::*;
use clamber::smoothing::decay;

/// The most height, in metres, that a second of steps at the usual cadence should gain or lose.
const EASY_CLIMB_RATE: f32 = 1.1;
const MAX_HURRY: f32 = 1.8;

/// How many times the usual cadence the legs should go at.
#[derive(Resource, Default)]
pub struct Pace {
    climb_rate: f32,
    height: Option<f32>,
}

impl Pace {
    pub fn hurry(&self) -> f32 {
        (self.climb_rate.abs() / EASY_CLIMB_RATE).clamp(1.0, MAX_HURRY)
    }
}

pub fn plugin(app: &mut App) {
    app.init_resource::<Pace>().add_systems(FixedUpdate, watch_the_ground);
}

fn watch_the_ground(output: Single<&ClamberOutput>, mut pace: ResMut<Pace>, time: Res<Time>) {
    let height = output.ground.map(|_| output.root.translation.y);
    let rise = std::mem::replace(&mut pace.height, height).zip(height).map_or(0.0, |(before, now)| now - before);
    pace.climb_rate = pace.climb_rate.lerp(rise / time.delta_secs(), decay(0.08, time.delta_secs()));
}
