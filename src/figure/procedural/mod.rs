//! Procedural animation, for a game with no clips, and for the moves that it has none of.

mod flight;
mod key_pose;
mod poses;
mod secondary;
mod walk;

use super::basis::Basis;
use super::frame::{DrawnInput, RUNNING};
use super::joints::Joints;
use super::rig::{FigureRig, sign_of};
use crate::foot_ik::LegInput;
use crate::frame::modes::{Mode, Move};
use crate::math::smoothing::{Spring, smoothstep};
use crate::math::{asin, atan2, cos, degrees, inverse_lerp_clamped, lerp, sqrt};
use crate::moves::{Contact, Holds};
use crate::query::{CheckedWorld, Probe};
use core::f32::consts::{FRAC_PI_2, TAU};
use flight::Flight;
use glam::Vec3;
use key_pose::KeyPose;
use secondary::Secondary;
use walk::{GaitShape, MID_STANCE, run_weight_at, strafe_angle};

/// The half-life of a pose blend, in seconds: most of it is over in the fifth of a second that a limb needs.
const BLEND_HALF_LIFE: f32 = 0.06;
/// The half-life of a tuck in the air. It is slower, so as not to cancel the trunk's fall.
const TUCK_HALF_LIFE: f32 = 0.1;
/// The half-life of a swimmer's pitch toward flat.
const SWIM_HALF_LIFE: f32 = 0.2;
/// The half-life of the velocity that sizes the stride. It makes the first steps short, and the last a braking step.
const SPEED_HALF_LIFE: f32 = 0.08;
/// The half-life of the walk/run blend and the strafe angle: about one step.
const GAIT_HALF_LIFE: f32 = 0.11;
/// Clamp on the input speed, in leg lengths a second.
const TOP_SPEED: f32 = 30.0;
/// Under this many leg lengths a second both feet are down.
const STANDING_SPEED: f32 = 0.03;
/// The most strides a second that a person takes, to shorten them on stairs.
pub(super) const TOP_CADENCE: f32 = 2.2;
/// The pose blends from falling to rising over ± this vertical speed, in leg lengths a second.
const JUMP_SPEED: f32 = 3.0;
/// The speed at which a swimmer lies flat, in leg lengths a second.
pub(super) const SWIM_SPEED: f32 = 1.6;
/// Strokes a second at that speed, and their limits.
const STROKE_RATE: f32 = 0.6;
const MIN_STROKE_RATE: f32 = 0.55;
const MAX_STROKE_RATE: f32 = 1.0;
/// A flat swimmer's pitch from upright.
const SWIM_PITCH: f32 = degrees(72.0);
/// How far a swimmer's hands and feet are from its hips, in leg lengths.
const SWIM_HALF_LENGTH: f32 = 1.35;
/// Stride scale in a crouch = 1 - this × (1 - crouched height / standing height).
const CROUCHED_STRIDE: f32 = 0.7;
/// How far a wall runner's hips shift away from the wall, in leg lengths.
const WALL_RUN_HIP_SHIFT: f32 = 0.1;
/// From the wall to the middle of a planted sole, in leg lengths.
const WALL_RUN_SOLE_GAP: f32 = 0.06;
/// How far the outer foot swings away from the wall, per unit of lift.
const WALL_RUN_SWING_OUT: f32 = 0.45;
/// The arm swing (0 forward, 1 back) at which a wall runner's hand starts to leave the wall.
const HAND_RELEASE_START: f32 = 0.25;
/// How much of that hand's IK weight is gone at the back of the swing.
const HAND_RELEASE_WEIGHT: f32 = 0.8;
/// The sine of the largest slant of a wall runner's legs.
const MAX_SLANT: f32 = 0.65;

/// The state that the procedural pose is generated from.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[cfg_attr(feature = "serde", derive(clamber_derive::Exact))]
pub(crate) struct ProceduralPose {
    /// From 0 to 1, through a stride or a stroke.
    pub phase: f32,
    /// Smoothed velocity in the root's local space, in leg lengths a second.
    pub velocity: Spring<Vec3>,
    /// The walk/run blend, minus its steady-state value for that velocity.
    pub gait_lag: Spring<f32>,
    /// The legs' yaw toward a strafe's direction, in radians to the right.
    pub strafe: Spring<f32>,
    /// The blend weights of the poses for the air, a move, water and a wall run.
    pub air_blend: Spring<f32>,
    pub move_blend: Spring<f32>,
    pub swim_blend: Spring<f32>,
    pub wall_run_blend: Spring<f32>,
    /// See [`crouch`](Self::crouch()) and [`wall_side`](Self::wall_side()).
    pub crouch: Spring<f32>,
    pub wall_side: Spring<f32>,
    /// From the body's axis to the wall that it last ran on, in leg lengths.
    pub wall_gap: f32,
    /// A swimmer's pitch.
    pub pitch: Spring<f32>,
    /// Which foot leads a jump: 0 for the left and 1 for the right.
    pub leading: f32,
    pub flight: Flight,
    pub secondary: Secondary,
}

impl ProceduralPose {
    pub fn advance(
        &mut self,
        rig: &FigureRig,
        input: &DrawnInput,
        queries: &CheckedWorld,
        stride_scale: f32,
        dt: f32,
        blend_dt: f32,
    ) {
        let velocity = (Basis::new(&rig.axes, input.root.rotation).to_local(input.velocity) / rig.leg_length())
            .clamp_length_max(TOP_SPEED);
        let (is_wall_run, is_swimming) = (input.action == Some(Move::WallRun), input.mode == Mode::Swim);
        let is_striding = input.mode == Mode::Ground || is_wall_run;
        let is_airborne = matches!(input.mode, Mode::Air | Mode::Vault);
        let is_in_move = !(is_airborne || is_swimming || is_striding || input.mode == Mode::Host);
        if self.air_blend.value < 0.01 {
            // The foot that was about to land goes on forward.
            self.leading = f32::from(self.phase < 0.5);
        }
        let wall_side = (input.limbs.hands[1].weight - input.limbs.hands[0].weight) * f32::from(is_wall_run);
        if let Some(Holds::At { hands, .. }) = input.holding.map(|holding| holding.holds).filter(|_| is_wall_run) {
            let gap = |at: Contact| (input.root.position - at.point).dot(at.normal) / rig.leg_length();
            self.wall_gap = hands.into_iter().flatten().next().map_or(self.wall_gap, gap);
        }
        let pitch = if is_swimming { swimming_pitch(rig, input, queries, velocity) } else { 0.0 };
        let mut running = Spring { value: self.running(), ..self.gait_lag };
        self.velocity.step(velocity, SPEED_HALF_LIFE, blend_dt);
        running.step(run_weight_at(velocity), GAIT_HALF_LIFE, blend_dt);
        self.gait_lag = Spring { value: running.value - run_weight_at(self.velocity.value), ..running };
        self.strafe.step(
            strafe_angle(velocity, self.strafe.value) * f32::from(input.mode == Mode::Ground),
            GAIT_HALF_LIFE,
            blend_dt,
        );
        let blends = [
            (&mut self.air_blend, is_airborne),
            (&mut self.move_blend, is_in_move),
            (&mut self.swim_blend, is_swimming),
        ];
        Spring::step_all(blends.map(|(blend, is_on)| (blend, f32::from(is_on))), BLEND_HALF_LIFE, blend_dt);
        Spring::step_all(
            [
                (&mut self.crouch, input.crouch),
                (&mut self.wall_side, wall_side),
                (&mut self.wall_run_blend, f32::from(is_wall_run)),
            ],
            if input.mode == Mode::Air { TUCK_HALF_LIFE } else { BLEND_HALF_LIFE },
            blend_dt,
        );
        self.pitch.step(pitch, if pitch > self.pitch.value { SWIM_HALF_LIFE } else { BLEND_HALF_LIFE }, blend_dt);

        self.flight.advance(rig, input, queries, dt);
        let [left, right] = input.limbs.hands.map(|hand| f32::from(hand.gripping));
        self.secondary.advance(velocity, is_in_move, right - left, dt);

        let stroke_rate = (STROKE_RATE * velocity.length() / SWIM_SPEED).clamp(MIN_STROKE_RATE, MAX_STROKE_RATE);
        let rate = if is_swimming { stroke_rate } else { self.gait().cadence / stride_scale * self.gait_weight() };
        self.phase = (self.phase + rate * dt) % 1.0;
        if self.is_standing() && input.mode == Mode::Ground && self.swim_weight() < 0.01 {
            // The first step starts from feet that are side by side.
            self.phase = MID_STANCE + 0.5 * f32::from((0.5..1.0).contains(&self.phase));
        }
    }

    /// Resumes the gait cycle at this phase. Until then, the foot that is planted at that phase leads.
    pub fn resume_at(&mut self, phase: f32) {
        (self.phase, self.leading) = (phase, f32::from(phase >= 0.5));
    }

    fn is_standing(&self) -> bool {
        self.velocity.value.with_y(0.0).length() < STANDING_SPEED
    }

    fn gait(&self) -> GaitShape {
        GaitShape::new(self.velocity.value, 1.0 - CROUCHED_STRIDE * self.crouch(), self.running(), self.strafe.value)
    }

    fn running(&self) -> f32 {
        (run_weight_at(self.velocity.value) + self.gait_lag.value).clamp(0.0, 1.0)
    }

    /// The gait's blend weight, from 0 to 1.
    pub fn gait_weight(&self) -> f32 {
        (1.0 - (self.air_blend.value + self.move_blend.value + self.swim_blend.value)).clamp(0.0, 1.0)
    }

    /// Multiplies a hand's IK weight in a wall run, so that it pats the wall once a stride, as the arm swings forward.
    pub fn wall_run_hand_weight(&self, side: usize) -> f32 {
        let swung = 0.5 - 0.5 * sign_of(side) * cos(TAU * self.phase);
        1.0 - self.wall_side().abs().min(1.0)
            * smoothstep(inverse_lerp_clamped(HAND_RELEASE_START, 1.0, swung))
            * HAND_RELEASE_WEIGHT
    }

    /// The wall's side in a wall run: -1 for the left, 1 for the right, and 0 with none.
    pub fn wall_side(&self) -> f32 {
        self.wall_side.value
    }

    /// The crouch: 1 - height / standing height.
    pub fn crouch(&self) -> f32 {
        self.crouch.value.clamp(0.0, 1.0)
    }

    /// The total blend weight of the poses that a game's walking clips do not cover: moves, swimming and wall runs.
    pub fn move_weight(&self) -> f32 {
        (self.move_blend.value + self.swim_blend.value + self.wall_run_blend.value).clamp(0.0, 1.0)
    }

    /// The swim pose's blend weight, from 0 to 1.
    pub fn swim_weight(&self) -> f32 {
        self.swim_blend.value.clamp(0.0, 1.0)
    }

    /// Foot IK's `suggested` stride scale, limited by `TOP_CADENCE`: the body keeps its speed, so a shorter stride is
    /// quicker.
    pub fn stride_scale(&self, suggested: f32) -> f32 {
        suggested.max(self.gait().cadence / TOP_CADENCE).clamp(0.1, suggested.max(1.0))
    }

    /// A foot's contact, and a forecast of its next step.
    pub fn leg_input(&self, rig: &FigureRig, side: usize, stride_scale: f32) -> LegInput {
        match self.is_standing() {
            true => LegInput::DEFAULT.with_contact(1.0),
            false => self.gait().leg_input(rig, side, self.phase, stride_scale),
        }
    }

    /// In the root's space.
    pub fn joints(&self, rig: &FigureRig, input: &DrawnInput) -> Joints {
        let rising = inverse_lerp_clamped(-JUMP_SPEED, JUMP_SPEED, self.velocity.value.y);
        let (running, bracing) = (inverse_lerp_clamped(0.0, RUNNING, self.velocity.value.z), self.flight.bracing());
        let mut pose = self.on_wall(rig, self.gait().pose(rig, self.phase));
        pose = self.secondary.idle(pose, 1.0 - smoothstep(self.velocity.value.length()));
        // A running mean of the poses, by their weights.
        let mut total = self.gait_weight();
        let others = [
            self.secondary.airborne(
                poses::airborne(rising, running, bracing, self.leading),
                self.velocity.value.y * (1.0 - bracing),
            ),
            self.secondary.hanging(poses::DANGLING),
            self.swimming(),
        ];
        let weights = [self.air_blend.value, self.move_blend.value, self.swim_blend.value];
        for (other, weight) in others.iter().zip(weights).filter(|(_, weight)| *weight > 1e-4) {
            total += weight;
            pose = pose.blend(other, weight / total);
        }
        self.crouched(rig, pose, input).joints(rig)
    }

    fn swimming(&self) -> KeyPose {
        let flat = inverse_lerp_clamped(0.0, SWIM_PITCH, self.pitch.value);
        KeyPose {
            body: Vec3::X * self.pitch.value,
            ..poses::treading(self.phase).blend(&poses::stroke(self.phase), flat)
        }
    }

    /// The legs slant until the feet strike the wall, in one line, and the chest stays upright.
    fn on_wall(&self, rig: &FigureRig, mut pose: KeyPose) -> KeyPose {
        let wall_side = self.wall_side();
        let hips = rig.rest.hips().dot(rig.axes.up()) / rig.leg_length() + pose.hips.y;
        let roll =
            -wall_side * asin(((self.wall_gap + WALL_RUN_HIP_SHIFT - WALL_RUN_SOLE_GAP) / hips).clamp(0.0, MAX_SLANT));
        pose.hips.x -= WALL_RUN_HIP_SHIFT * wall_side;
        (pose.body.z, pose.pelvis.z, pose.chest.z) =
            (pose.body.z + roll, pose.pelvis.z - 0.4 * roll, pose.chest.z - 0.5 * roll);
        for (side, ankle) in pose.ankles.iter_mut().enumerate() {
            let out = rig.rest[rig.legs[side].joints[2]].position.dot(rig.axes.right()).abs() / rig.leg_length();
            ankle.x -= sign_of(side) * out * wall_side.abs()
                + (WALL_RUN_HIP_SHIFT
                    + WALL_RUN_SWING_OUT * ankle.y.max(0.0) * f32::from(sign_of(side) * wall_side < 0.0))
                    * wall_side;
        }
        pose
    }

    /// Scales the hips' height by 1 - crouch, and pitches the trunk to scale its height likewise. The hips move back by
    /// half the trunk's forward extent, to stay over the feet. The pitch fades out under a move's posture, which has
    /// its own.
    fn crouched(&self, rig: &FigureRig, mut pose: KeyPose, input: &DrawnInput) -> KeyPose {
        let (crouch, up, length) = (self.crouch(), rig.axes.up(), rig.leg_length());
        let (hips, trunk) =
            (rig.rest.hips().dot(up) / length, (rig.rest.shoulders() - rig.rest.hips()).length() / length);
        let (cosine, pitch_weight) = (1.0 - crouch, 1.0 - input.limbs.posture.weight);
        // Linear in a shallow crouch, where the exact arc cosine would start with a jerk.
        let pitch = (crouch * FRAC_PI_2 * sqrt(2.0)).min(atan2(sqrt(1.0 - cosine * cosine), cosine)) * pitch_weight;
        pose.hips += Vec3::new(0.0, -crouch * hips, -0.5 * trunk * crate::math::sin(pitch));
        pose.pelvis.x = lerp(pose.pelvis.x, 0.75 * pitch, crouch.min(0.1) * 10.0);
        pose.chest.x += 0.25 * pitch;
        pose.ankles = pose.ankles.map(|ankle| ankle.with_y(ankle.y * cosine * cosine));
        pose
    }
}

/// Pitches a swimmer along its velocity, limited by the free space ahead and behind.
fn swimming_pitch(rig: &FigureRig, input: &DrawnInput, queries: &CheckedWorld, velocity: Vec3) -> f32 {
    let (basis, half_length) = (Basis::new(&rig.axes, input.root.rotation), SWIM_HALF_LENGTH * rig.leg_length());
    let hips = input.root.transform_point(rig.rest.hips());
    let room = |direction: Vec3| {
        queries.ray(Probe::Hand, hips, direction, 2.0 * half_length).map_or(2.0 * half_length, |hit| hit.distance)
    };
    // Come upright on the approach to a wall, well before the hands would touch.
    let room = inverse_lerp_clamped(0.5 * half_length, 1.5 * half_length, room(basis.forward))
        .min(inverse_lerp_clamped(0.25 * half_length, half_length, room(-basis.forward)));
    let dive = asin((-velocity.y / SWIM_SPEED).clamp(-1.0, 1.0));
    ((SWIM_PITCH + 0.5 * dive) * inverse_lerp_clamped(0.0, SWIM_SPEED, velocity.z)).min(asin(room) * 4.0 / 3.0)
}
