//! A procedurally animated pair of legs, for running foot IK with no asset files. In metres, with +Y up.

use clamber::two_bone::{Goal, Limb, solve};
use clamber::{Axes, FootIkConfig, FootIkSolver, LegPose, LegRig, Pose, Quat, Vec3};
use std::f32::consts::PI;

pub const ANKLE_HEIGHT: f32 = 0.09;
pub const TOE_LENGTH: f32 = 0.16;
const HIP_HEIGHT: f32 = 0.92;
const SIDES: [f32; 2] = [-0.1, 0.1];

/// Standing, in the root's space.
pub fn rest_pose() -> [LegPose; 2] {
    SIDES.map(|x| LegPose::new(Pose::at([x, HIP_HEIGHT, 0.0]), [x, 0.505, -0.07], Pose::at([x, ANKLE_HEIGHT, 0.0])))
}

pub fn rigs() -> [LegRig; 2] {
    rest_pose().map(|leg| {
        LegRig::from_rest(&Axes::Y_UP, &leg, leg.ankle + Vec3::new(0.0, -0.07, -TOE_LENGTH)).expect("a sound leg")
    })
}

pub fn solver(config: FootIkConfig) -> FootIkSolver {
    FootIkSolver::new(Axes::Y_UP, config, rigs()).expect("a valid config")
}

/// An in-place walk and run cycle, whose planted feet move back at the ground speed.
#[derive(Clone, Copy, Debug, Default)]
pub struct Gait {
    /// From 0 to 1, through one step of each foot.
    pub phase: f32,
    /// The speed that the stride is sized for.
    pub speed: f32,
}

impl Gait {
    /// The legs, in the root's space.
    pub fn step(&mut self, speed: f32, dt: f32) -> [LegPose; 2] {
        self.speed = speed.clamp(self.speed - 20.0 * dt, self.speed + 20.0 * dt);
        let cadence = 0.85 + 0.2 * self.speed;
        self.phase = (self.phase + cadence * dt).fract();
        let stance = (0.62 - 0.085 * self.speed).max(0.2);
        let stride = self.speed * stance / cadence;
        let crouch = 0.11 * stride * stride.min(1.0);
        let lift = (0.07 * self.speed).min(0.3) + 0.05 * self.speed.min(1.0);

        let mut legs = rest_pose();
        for (index, leg) in legs.iter_mut().enumerate() {
            let phase = (self.phase + 0.5 * index as f32).fract();
            let swing = ((phase - stance) / (1.0 - stance)).max(0.0);
            // In world space the foot is still in stance and smoothsteps to its next footprint in swing. Subtracting
            // `phase` removes the root's travel.
            let ahead = stride / stance * (swing * swing * (3.0 - 2.0 * swing) - phase) + 0.45 * stride;
            let ankle = Vec3::new(leg.ankle.x, ANKLE_HEIGHT + lift * (PI * swing).sin().powi(2), -ahead);
            let drop = Vec3::Y * crouch;
            let limb = Limb::new(leg.hip - drop, leg.knee - drop, leg.ankle - drop);
            let bent = solve(&limb, &Goal::new(ankle).with_softness(0.02)).expect("a finite leg");
            let point_toes = Quat::from_rotation_x(-1.5 * lift * (PI * swing).sin().powi(2));
            *leg = LegPose::new(Pose::new(limb.root, bent.upper), bent.mid, Pose::new(bent.end, point_toes));
        }
        legs
    }
}
