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
use crate::math::smoothing::{Spring, ease};
use crate::math::{asin, atan2, cos, degrees, inverse_lerp_clamped, lerp, sqrt};
use crate::moves::{Contact, Holds};
use crate::query::{Probe, Scout};
use core::f32::consts::{FRAC_PI_2, TAU};
use flight::Flight;
use glam::Vec3;
use key_pose::KeyPose;
use secondary::Secondary;
use walk::{GaitShape, MID_STANCE, running_at, strafe_angle};

/// The half-life of a change of pose, in seconds: most of it is over in the fifth of a second that a limb needs.
const BLEND_HALF_LIFE: f32 = 0.06;
/// The same for a crouch in the air, which must not undo the fall of the trunk.
const TUCK_HALF_LIFE: f32 = 0.1;
/// The same in water, which slows every change.
const SWIM_HALF_LIFE: f32 = 0.2;
/// The same for the speed that a stride is sized to. It makes the first steps short, and the last a braking step.
const SPEED_HALF_LIFE: f32 = 0.08;
/// The same for the change between a walk and a run, which takes about a step.
const GAIT_HALF_LIFE: f32 = 0.11;
/// Nothing on legs goes faster than this many leg lengths a second.
const TOP_SPEED: f32 = 30.0;
/// Under this many leg lengths a second both feet are down.
const STANDING_SPEED: f32 = 0.03;
/// The most strides a second that a person takes, to shorten them on stairs.
pub(super) const TOP_CADENCE: f32 = 2.2;
/// The upward speed, in leg lengths a second, at which a jump has its full pose. As fast downward, so has a fall.
const JUMP_SPEED: f32 = 3.0;
/// The speed in leg lengths a second at which a swimmer lies flat, and the strokes a second that it then takes, with their least
/// and their most.
pub(super) const SWIM_SPEED: f32 = 1.6;
const STROKE_RATE: [f32; 3] = [0.6, 0.55, 1.0];
/// How far from upright that is.
const SWIM_PITCH: f32 = degrees(72.0);
/// How far a swimmer's hands and feet are from its hips, in leg lengths.
const SWIM_REACH: f32 = 1.35;
/// Stride scale in a crouch = 1 - this × (1 - crouched height / standing height).
const CROUCHED_STRIDE: f32 = 0.7;
/// How far a wall runner's hips are shifted from the wall, how far from it a sole's middle is, and how much further a foot that swings
/// is for each unit that it is lifted. Lengths are in leg lengths.
const WALL_RUN: [f32; 3] = [0.1, 0.06, 0.45];
/// How far back its arm has swung as the hand leaves the wall, and how far that then goes to its free pose.
const PATS_FROM: f32 = 0.25;
const SWINGS_FREE: f32 = 0.8;
/// The sine of the most that its legs slant.
const MAX_SLANT: f32 = 0.65;

/// What the formula remembers.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[cfg_attr(feature = "serde", derive(clamber_derive::Exact))]
pub(crate) struct Formula {
    /// From 0 to 1, through a stride or a stroke.
    pub phase: f32,
    /// In leg lengths a second, in the root's own directions.
    pub velocity: Spring<Vec3>,
    /// How far the blend from walk to run lags behind that velocity's.
    pub gait_lag: Spring<f32>,
    /// How far the legs are turned to the right, toward a strafe's travel.
    pub strafe: Spring<f32>,
    /// The blend weights of the poses for the air (x), a move (y) and water (z).
    pub off_ground: Spring<Vec3>,
    /// The crouch, as 1 - height / standing height (x), the side of a wall run (y), and that run's blend weight (z).
    pub carriage: Spring<Vec3>,
    /// From the body's axis to the wall that it last ran on, in leg lengths.
    pub wall_gap: f32,
    /// A swimmer's pitch.
    pub pitch: Spring<f32>,
    /// Which foot leads a jump: 0 for the left and 1 for the right.
    pub leading: f32,
    pub flight: Flight,
    pub secondary: Secondary,
}

impl Formula {
    pub fn advance(
        &mut self,
        rig: &FigureRig,
        input: &DrawnInput,
        scout: &Scout,
        scale: f32,
        [dt, blend_dt]: [f32; 2],
    ) {
        let velocity = (Basis::new(&rig.axes, input.root.rotation).parts(input.velocity) / rig.leg_length())
            .clamp_length_max(TOP_SPEED);
        let (is_wall_run, is_swimming) = (input.action == Some(Move::WallRun), input.mode == Mode::Swim);
        let is_striding = input.mode == Mode::Ground || is_wall_run;
        let off_ground = match input.mode {
            Mode::Air | Mode::Vault => Vec3::X,
            Mode::Swim => Vec3::Z,
            _ if is_striding || input.mode == Mode::Host => Vec3::ZERO,
            _ => Vec3::Y,
        };
        if self.off_ground.value.x < 0.01 {
            // The foot that was about to land goes on forward.
            self.leading = f32::from(self.phase < 0.5);
        }
        let wall_side = (input.limbs.hands[1].weight - input.limbs.hands[0].weight) * f32::from(is_wall_run);
        if let Some(Holds::At { hands, .. }) = input.holding.map(|holding| holding.holds).filter(|_| is_wall_run) {
            let gap = |at: Contact| (input.root.position - at.point).dot(at.normal) / rig.leg_length();
            self.wall_gap = hands.into_iter().flatten().next().map_or(self.wall_gap, gap);
        }
        let carriage = Vec3::new(input.crouch, wall_side, f32::from(is_wall_run));
        let pitch = if is_swimming { swimming_pitch(rig, input, scout, velocity) } else { 0.0 };
        let mut running = Spring { value: self.running(), ..self.gait_lag };
        self.velocity.step(velocity, SPEED_HALF_LIFE, blend_dt);
        running.step(running_at(velocity), GAIT_HALF_LIFE, blend_dt);
        self.gait_lag = Spring { value: running.value - running_at(self.velocity.value), ..running };
        self.strafe.step(
            strafe_angle(velocity, self.strafe.value) * f32::from(input.mode == Mode::Ground),
            GAIT_HALF_LIFE,
            blend_dt,
        );
        self.off_ground.step(off_ground, BLEND_HALF_LIFE, blend_dt);
        self.carriage.step(carriage, if input.mode == Mode::Air { TUCK_HALF_LIFE } else { BLEND_HALF_LIFE }, blend_dt);
        self.pitch.step(pitch, if pitch > self.pitch.value { SWIM_HALF_LIFE } else { BLEND_HALF_LIFE }, blend_dt);

        self.flight.advance(rig, input, scout, dt);
        let [left, right] = input.limbs.hands.map(|hand| f32::from(hand.gripping));
        self.secondary.advance(velocity, off_ground == Vec3::Y, right - left, dt);

        let stroke_rate = (STROKE_RATE[0] * velocity.length() / SWIM_SPEED).clamp(STROKE_RATE[1], STROKE_RATE[2]);
        let rate = if is_swimming { stroke_rate } else { self.stride().cadence / scale * self.footed() };
        self.phase = (self.phase + rate * dt) % 1.0;
        if self.is_standing() && input.mode == Mode::Ground && self.in_water() < 0.01 {
            // The first step starts from feet that are side by side.
            self.phase = MID_STANCE + 0.5 * f32::from((0.5..1.0).contains(&self.phase));
        }
    }

    /// Has the stride go on from this phase, with the foot that is then down leading meanwhile.
    pub fn resume_at(&mut self, phase: f32) {
        (self.phase, self.leading) = (phase, f32::from(phase >= 0.5));
    }

    fn is_standing(&self) -> bool {
        self.velocity.value.with_y(0.0).length() < STANDING_SPEED
    }

    fn stride(&self) -> GaitShape {
        GaitShape::new(self.velocity.value, 1.0 - CROUCHED_STRIDE * self.crouch(), self.running(), self.strafe.value)
    }

    fn running(&self) -> f32 {
        (running_at(self.velocity.value) + self.gait_lag.value).clamp(0.0, 1.0)
    }

    /// From 0 to 1: how much of the pose is the gait's.
    pub fn footed(&self) -> f32 {
        (1.0 - self.off_ground.value.element_sum()).clamp(0.0, 1.0)
    }

    /// From 0 to 1: a wall runner's hand pats the wall once in a stride, as its arm swings forward.
    pub fn hand_on_wall(&self, side: usize) -> f32 {
        let swung = 0.5 - 0.5 * sign_of(side) * cos(TAU * self.phase);
        1.0 - self.carriage.value.y.abs().min(1.0) * ease(inverse_lerp_clamped(PATS_FROM, 1.0, swung)) * SWINGS_FREE
    }

    /// The crouch: 1 - height / standing height.
    pub fn crouch(&self) -> f32 {
        self.carriage.value.x.clamp(0.0, 1.0)
    }

    /// From 0 to 1: how far it is into a move or water, which a game's walking clips do not cover.
    pub fn in_move(&self) -> f32 {
        (self.off_ground.value.y + self.off_ground.value.z + self.carriage.value.z).clamp(0.0, 1.0)
    }

    /// From 0 to 1: how far it is into water.
    pub fn in_water(&self) -> f32 {
        self.off_ground.value.z.clamp(0.0, 1.0)
    }

    /// What to scale the stride by, for this advice. The body keeps its speed, so the cadence has to make it up.
    pub fn stride_scale(&self, advised: f32) -> f32 {
        advised.max(self.stride().cadence / TOP_CADENCE).clamp(0.1, advised.max(1.0))
    }

    /// `leg` with its contact, and a forecast of its next step.
    pub fn with_step(&self, rig: &FigureRig, leg: LegInput, side: usize, scale: f32) -> LegInput {
        match self.is_standing() {
            true => leg.with_contact(1.0),
            false => self.stride().with_step(rig, leg, side, self.phase, scale),
        }
    }

    /// In the root's space.
    pub fn joints(&self, rig: &FigureRig, input: &DrawnInput) -> Joints {
        let rising = inverse_lerp_clamped(-JUMP_SPEED, JUMP_SPEED, self.velocity.value.y);
        let (running, bracing) = (inverse_lerp_clamped(0.0, RUNNING, self.velocity.value.z), self.flight.bracing());
        let mut pose = self.on_wall(rig, self.stride().pose(rig, self.phase));
        pose = self.secondary.idle(pose, 1.0 - ease(self.velocity.value.length()));
        // A running mean of the poses, by their weights.
        let mut total = self.footed();
        let others = [
            self.secondary.airborne(
                poses::airborne(rising, running, bracing, self.leading),
                self.velocity.value.y * (1.0 - bracing),
            ),
            self.secondary.hanging(poses::DANGLING),
            self.swimming(),
        ];
        for (other, weight) in others.iter().zip(self.off_ground.value.to_array()).filter(|(_, weight)| *weight > 1e-4)
        {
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
        let (wall_side, [away, sole, swung]) = (self.carriage.value.y, WALL_RUN);
        let hips = rig.rest.hips().dot(rig.axes.up()) / rig.leg_length() + pose.hips.y;
        let roll = -wall_side * asin(((self.wall_gap + away - sole) / hips).clamp(0.0, MAX_SLANT));
        pose.hips.x -= away * wall_side;
        (pose.body.z, pose.pelvis.z, pose.chest.z) =
            (pose.body.z + roll, pose.pelvis.z - 0.4 * roll, pose.chest.z - 0.5 * roll);
        for (side, ankle) in pose.ankles.iter_mut().enumerate() {
            let out = rig.rest[rig.legs[side].joints[2]].position.dot(rig.axes.right()).abs() / rig.leg_length();
            ankle.x -= sign_of(side) * out * wall_side.abs()
                + (away + swung * ankle.y.max(0.0) * f32::from(sign_of(side) * wall_side < 0.0)) * wall_side;
        }
        pose
    }

    /// The hips sink in proportion, and the trunk pitches until it is shorter in proportion too. The hips go back by
    /// as much as the head goes forward, to stay over the feet. A move's posture does that part itself.
    fn crouched(&self, rig: &FigureRig, mut pose: KeyPose, input: &DrawnInput) -> KeyPose {
        let (crouch, up, length) = (self.crouch(), rig.axes.up(), rig.leg_length());
        let (hips, trunk) =
            (rig.rest.hips().dot(up) / length, (rig.rest.shoulders() - rig.rest.hips()).length() / length);
        let (cosine, own) = (1.0 - crouch, 1.0 - input.limbs.posture.weight);
        // The pitch is as good as linear in the crouch, where an arc cosine would start with a jerk.
        let pitch = (crouch * FRAC_PI_2 * sqrt(2.0)).min(atan2(sqrt(1.0 - cosine * cosine), cosine)) * own;
        pose.hips += Vec3::new(0.0, -crouch * hips, -0.5 * trunk * crate::math::sin(pitch));
        pose.pelvis.x = lerp(pose.pelvis.x, 0.75 * pitch, crouch.min(0.1) * 10.0);
        pose.chest.x += 0.25 * pitch;
        pose.ankles = pose.ankles.map(|ankle| ankle.with_y(ankle.y * cosine * cosine));
        pose
    }
}

/// A swimmer lies along its way, as far as there is room for that ahead and behind.
fn swimming_pitch(rig: &FigureRig, input: &DrawnInput, scout: &Scout, velocity: Vec3) -> f32 {
    let (basis, reach) = (Basis::new(&rig.axes, input.root.rotation), SWIM_REACH * rig.leg_length());
    let hips = input.root.transform_point(rig.rest.hips());
    let room =
        |direction: Vec3| scout.ray(Probe::Hand, hips, direction, 2.0 * reach).map_or(2.0 * reach, |hit| hit.distance);
    // It comes upright over the last of the way to a wall, well before its hands would touch.
    let room = inverse_lerp_clamped(0.5 * reach, 1.5 * reach, room(basis.forward)).min(inverse_lerp_clamped(
        0.25 * reach,
        reach,
        room(-basis.forward),
    ));
    let dive = asin((-velocity.y / SWIM_SPEED).clamp(-1.0, 1.0));
    ((SWIM_PITCH + 0.5 * dive) * inverse_lerp_clamped(0.0, SWIM_SPEED, velocity.z)).min(asin(room) * 4.0 / 3.0)
}
