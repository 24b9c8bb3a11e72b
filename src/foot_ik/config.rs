//! The foot solver's settings.

use crate::config::settings::{ABOVE_ZERO, ANGLE, Any, Between, DURATION, FRACTION, SECONDS, ZERO_OR_MORE, settings};
use crate::error::Error;
use crate::math::degrees;

const LEG_LENGTHS: Between = Between(0.0, 10.0);

settings! {
    /// How feet meet the ground. Distances are in leg lengths, or come from the rig, so any size of creature works.
    pub struct FootIkConfig in "foot_ik" {
        /// Probe under heel and toe, and never let either sink. Without it, one ray goes under the ankle.
        heel_and_toe: bool = true, with_heel_and_toe(bool), Any;
        /// Pick a foothold for each swinging foot, and lift it over obstacles on the way. Needs `heel_and_toe`.
        look_ahead: bool = true, with_look_ahead(bool), Any;
        /// Hold a planted foot still on its surface.
        locking: bool = true, with_locking(bool), Any;
        /// Put the pelvis on a spring that hides the capsule's jolts and keeps the legs from overextending. Without it,
        /// the pelvis eases toward the lowest foot.
        pelvis_spring: bool = true, with_pelvis_spring(bool), Any;
        /// With one ray, raise the ankle along the ground's normal, which drags it downhill, and not straight up.
        lift_along_normal: bool = false, with_lift_along_normal(bool), Any;
        /// How far above the root a probe starts, in metres. `None` suits the leg and the stride, and looks under low
        /// ceilings. Too little misses steps. Too much finds table tops.
        probe_above: Option<f32> = None, with_probe_above(impl Into<Option<f32>>), ABOVE_ZERO;
        /// How far below the root it ends, in metres. `None` suits the leg and the stride. Too much reaches down
        /// cliffs. Too little floats over dips.
        probe_below: Option<f32> = None, with_probe_below(impl Into<Option<f32>>), ZERO_OR_MORE;
        /// The ankle's height for one ray, in metres. `None` takes it from the rig. Too little sinks on slopes; too
        /// much floats.
        foot_height: Option<f32> = None, with_foot_height(impl Into<Option<f32>>), ZERO_OR_MORE;
        /// The steepest ground that a foot aligns to, in radians. Too high plants feet on walls. Too low ignores slopes
        /// that the body walks.
        walkable_angle: f32 = degrees(50.0), with_walkable_angle(f32), Between(0.0, degrees(80.0));
        /// The highest edge that a swinging foot is steered over, in leg lengths. Too little stubs toes on stairs. Too
        /// much steps at walls.
        max_riser: f32 = 0.6, with_max_riser(f32), LEG_LENGTHS;
        /// The most that the ankle is tilted, in radians. Too little stands on tiptoe; too much looks broken.
        max_tilt: f32 = degrees(40.0), with_max_tilt(f32), ANGLE;
        /// The half-life of a foot going down to the ground, in seconds. Too long floats; too short snaps.
        lower_half_life: f32 = 0.0167, with_lower_half_life(f32), SECONDS;
        /// The half-life of a foot going up with one ray, in seconds. Too long sinks; too short snaps.
        raise_half_life: f32 = 0.0402, with_raise_half_life(f32), SECONDS;
        /// The half-life of the tilt, in seconds. Too short twitches on rubble; too long lands on an edge of the sole.
        tilt_half_life: f32 = 0.055, with_tilt_half_life(f32), SECONDS;
        /// The half-life of all offsets in the air, in seconds. Too long jumps with a bent leg. Too short pops at
        /// take-off.
        air_half_life: f32 = 0.0402, with_air_half_life(f32), SECONDS;
        /// The half-life of the pelvis going down, in seconds. Too short jolts; too long lags.
        pelvis_lower_half_life: f32 = 0.069, with_pelvis_lower_half_life(f32), SECONDS;
        /// The half-life of the pelvis going up, in seconds. Too short jolts; too long crouches up stairs.
        pelvis_raise_half_life: f32 = 0.072, with_pelvis_raise_half_life(f32), SECONDS;
        /// How much the body pitches and rolls with the ground under its feet, from 0 to 1. `None` is 0 for two legs
        /// and 1 for more. Too little stretches the downhill legs; too much tips a biped.
        body_tilt: Option<f32> = None, with_body_tilt(impl Into<Option<f32>>), FRACTION;
        /// Soft IK: the last fraction of the leg's length, over which it eases toward straight. Zero pops the knee; too
        /// much crouches.
        softness: f32 = 0.02, with_softness(f32), Between(0.0, 0.5);
        /// The least height of a hip over the ankle beneath it, in leg lengths. Where a stride spans more height than
        /// the legs can, too little squats deeply, and too much lifts the trailing foot early.
        min_extension: f32 = 0.2, with_min_extension(f32), FRACTION;
        /// How near the floor a foot counts as planted, in leg lengths. Too little never locks; too much drags.
        contact_height: f32 = 0.06, with_contact_height(f32), LEG_LENGTHS;
        /// The speed under which a foot counts as planted, in leg lengths a second, on top of half the body's speed.
        /// Too little skates; too much catches swinging feet.
        contact_speed: f32 = 0.4, with_contact_speed(f32), Between(0.0, 1e3);
        /// How far the animation may pull from a lock, in leg lengths. Too little skates; too much does the splits.
        lock_distance: f32 = 0.5, with_lock_distance(f32), LEG_LENGTHS;
        /// How far the animation may twist from a lock, in radians. Too little spins the foot; too much wrings the leg.
        lock_twist: f32 = degrees(45.0), with_lock_twist(f32), ANGLE;
        /// The half-life of a released foot's return to the animation, in seconds. Too short flicks; too long trails.
        release_half_life: f32 = 0.06, with_release_half_life(f32), SECONDS;
        /// How long a change of detail or of settings takes to blend in, in seconds. Too short pops. Too long lets the
        /// feet sink meanwhile.
        blend_time: f32 = 0.15, with_blend_time(f32), DURATION;
    }
}

impl FootIkConfig {
    /// The method and numbers of Advanced Locomotion System V4, in metres.
    pub fn als() -> Self {
        Self {
            heel_and_toe: false,
            look_ahead: false,
            locking: false,
            pelvis_spring: false,
            lift_along_normal: true,
            probe_above: Some(0.5),
            probe_below: Some(0.45),
            foot_height: Some(0.15),
            max_tilt: degrees(90.0),
            tilt_half_life: 0.0167,
            pelvis_lower_half_life: 0.0402,
            pelvis_raise_half_life: 0.0634,
            body_tilt: Some(0.0),
            softness: 0.0,
            ..Self::DEFAULT
        }
    }

    /// Checks every field against its range.
    pub fn validate(&self) -> Result<(), Error> {
        self.check_fields()
    }
}
