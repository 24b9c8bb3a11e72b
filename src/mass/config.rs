//! Settings for contacts with dynamic bodies.

use crate::config::settings::{Between, FRACTION, settings};
use crate::error::Error;

/// The range of a ratio with no practical upper limit.
const RATIO: Between = Between(0.0, 1e6);

settings! {
    /// How the body pushes dynamic bodies, and is hit by them. No setting has a length in its unit, so the defaults
    /// suit a character of any size, in any units.
    pub struct PushConfig in "push" {
        /// The largest force that it pushes or holds up with, as a multiple of its weight, `body.mass` times
        /// `body.gravity`. By default that comes to 800 N. Too little can't shift a crate; too much shoves a car.
        strength: f32 = 0.5, with_strength(f32), RATIO;
        /// The speed of a push, as a fraction of `mover.run_speed`. Anything under a tenth of the body's mass goes
        /// faster. Too slow is a chore; too fast makes crates look empty.
        speed_ratio: f32 = 0.375, with_speed_ratio(f32), RATIO;
        /// The lightest thing that is climbed, mantled or vaulted, in the unit of `body.mass`. Anything lighter is
        /// pushed. Too light climbs cardboard boxes; too heavy can't get onto a crate.
        min_climbed_mass: f32 = 60.0, with_min_climbed_mass(f32), Between(0.0, 1e9);
        /// The fraction of its closing speed that a thing bounces off with. Zero sticks to the body; near 1 is a
        /// pinball.
        restitution: f32 = 0.2, with_restitution(f32), FRACTION;
        /// The least change of the body's velocity that gives a `hit` event, in body heights per second. Too low
        /// reports every pebble; too high misses a thrown crate.
        hard_hit: f32 = 0.3, with_hard_hit(f32), Between(1e-6, 1e6);
    }
}

impl PushConfig {
    /// Checks every field against its range.
    pub fn validate(&self) -> Result<(), Error> {
        self.check_fields()
    }
}
