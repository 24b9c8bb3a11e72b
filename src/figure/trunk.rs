//! The trunk and the head: lean, a move's posture, the twist toward the limbs, and the look ahead.

use super::basis::Basis;
use super::clearance::{is_trunk_clear, least_share, way_out};
use super::frame::{DrawnInput, FigureFrame};
use super::joints::{Joint, Joints};
use super::rig::FigureRig;
use super::targets::LimbTarget;
use crate::frame::modes::Mode;
use crate::math::smoothing::{Spring, decay};
use crate::math::{asin, atan2, degrees};
use glam::{Quat, Vec3};

/// The half-life of the trunk's and the head's turning, in seconds. The trunk is heavier, and so slower than a limb.
const HALF_LIFE: f32 = 0.07;
/// The share of the slope from one foot to the other that the pelvis rolls by, and of the hands' that the chest does.
const FOLLOWS_LIMBS: f32 = 0.22;
/// The hips' shift to the side = this gain × the gripping limbs' mean offset, clamped to this many leg lengths.
const WEIGHT_SHIFT: [f32; 2] = [0.9, 0.08];
/// The lean for each leg length a second that is still to gain, its most, and its half-life.
const SURGE: [f32; 2] = [degrees(11.0), degrees(20.0)];
const SURGE_HALF_LIFE: f32 = 0.05;
/// The share of a posture's pitch that the pelvis leaves to the spine, and what the chest turns by for each unit of that.
const ROUND_BACK: f32 = 0.25;
const CHEST_MAKES_UP: f32 = 1.45;
/// How fast the trunk is pushed out of the level, in leg lengths a second.
const PUSH_SPEED: f32 = 1.5;
/// The furthest that the head turns on the chest, sideways and up or down.
const NECK: [f32; 2] = [degrees(55.0), degrees(38.0)];
/// The speed over a wall, in leg lengths a second, at which the head has turned all the way.
const LOOKING_SPEED: f32 = 1.0;

/// What the trunk and head remember.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[cfg_attr(feature = "serde", derive(clamber_derive::Exact))]
pub(crate) struct Sway {
    /// The hips' shift to the right in leg lengths (x), and the roll to the right of the pelvis (y) and the chest (z).
    pub weight: Spring<Vec3>,
    /// The head's pitch (x) and yaw (y) from the root's forward, and how far it is held to that pitch (z).
    pub look: Spring<Vec3>,
    /// The share of the move's posture that is removed, to keep the trunk out of the level.
    pub straightened: f32,
    /// The shift that keeps its flesh out, in world space.
    pub pushed: Vec3,
    /// The pitch into an acceleration.
    pub surge: Spring<f32>,
}

impl Sway {
    /// `gaining` is the velocity that the drawn body has still to gain, if it should lean into that.
    pub fn advance(&mut self, rig: &FigureRig, input: &DrawnInput, gaining: Vec3, dt: f32) {
        let (basis, length) = (Basis::new(&rig.axes, input.root.rotation), rig.leg_length());
        let surge = gaining.dot(basis.forward) * SURGE[0] / rig.build();
        self.surge.step(surge.clamp(-SURGE[1], SURGE[1]), SURGE_HALF_LIFE, dt);
        let hips = input.root.transform_point(rig.rest.hips()) + input.limbs.posture.offset;
        let place = |target: &LimbTarget| basis.parts(target.position - hips) / length;
        let roll_of = |[left, right]: &[LimbTarget; 2]| {
            let across = place(right) - place(left);
            FOLLOWS_LIMBS * left.weight * right.weight * atan2(-across.y, across.x.abs() + 0.5)
        };
        let is_climbing = matches!(input.mode, Mode::Climb | Mode::Hang | Mode::Ladder);
        let grips = input.limbs.hands.iter().chain(&input.limbs.feet).filter(|limb| limb.gripping && is_climbing);
        let (sum, count) = grips.fold((0.0, 0.0), |(sum, count), limb| (sum + place(limb).x, count + 1.0f32));
        let shift = (WEIGHT_SHIFT[0] * sum / count.max(1.0)).clamp(-WEIGHT_SHIFT[1], WEIGHT_SHIFT[1]);
        let sway = Vec3::new(shift, roll_of(&input.limbs.feet), roll_of(&input.limbs.hands));
        self.weight.step(sway * (1.0 - input.keyed_hips.1) * input.own_trunk, HALF_LIFE, dt);

        let going = (basis.parts(input.velocity) / (LOOKING_SPEED * length)).clamp_length_max(1.0);
        let look = match input.mode {
            Mode::Climb | Mode::Hang | Mode::Reach | Mode::Ladder => {
                Vec3::new(-going.y * NECK[1], going.x * NECK[0], 1.0)
            }
            Mode::Ground | Mode::Air => {
                let is_held_level = input.walks_itself() && !input.one_shot.is_playing();
                Vec3::new(0.0, input.remaining_angle.clamp(-NECK[0], NECK[0]), f32::from(is_held_level))
            }
            Mode::Host => Vec3::ZERO,
            _ => Vec3::Z,
        };
        self.look.step(look * input.own_trunk, HALF_LIFE, dt);
    }

    /// Leans the trunk into a turn, and applies a move's posture as far as there is room.
    pub(super) fn carry(&mut self, joints: &mut Joints, frame: &FigureFrame) {
        let &FigureFrame { rig, input, scout, dt } = frame;
        let carried = |straightened: f32| {
            let mut carried = *joints;
            self.carry_by(&mut carried, rig, input, 1.0 - straightened);
            carried
        };
        let mut straightened = self.straightened * (1.0 - decay(HALF_LIFE, dt));
        if input.limbs.posture.weight > 0.0 && frame.may_ask() {
            straightened = least_share(|share| is_trunk_clear(scout, &carried(share)), straightened);
        }
        *joints = carried(straightened);
        self.straightened = straightened;
        // It is pushed out quickly, and comes back slowly, so that it does not bob over each bump.
        let needed =
            if input.limbs.posture.weight > 0.0 && frame.may_ask() { way_out(frame, joints) } else { Vec3::ZERO };
        let (left, (way, length)) = (self.pushed * (1.0 - decay(HALF_LIFE, dt)), needed.normalize_and_length());
        self.pushed = left + way * (length - left.dot(way)).clamp(0.0, PUSH_SPEED * rig.build() * dt);
        joints.shift(self.pushed * input.weights.holds);
    }

    fn carry_by(&self, joints: &mut Joints, rig: &FigureRig, input: &DrawnInput, bent: f32) {
        let (basis, weight) = (Basis::new(&rig.axes, input.root.rotation), input.weights.holds);
        let [shift, pelvis_roll, chest_roll] = (self.weight.value * (weight * bent)).to_array();
        let (posture, shoulders) = (input.limbs.posture, joints.shoulders() - joints.hips());
        if posture.weight > 0.0 {
            joints.turn(Joint::Pelvis, Quat::IDENTITY.lerp(posture.rotation.normalize(), weight * bent));
            joints.shift(posture.offset * weight);
            joints.shift((input.keyed_hips.0 - joints.hips()) * (input.keyed_hips.1 * weight));
        }
        if !rig.has(Joint::Chest) {
            return;
        }
        // A back that folds is round. The chest makes up for the pelvis, so the shoulders stay where they were.
        let folded = basis.parts(posture.rotation.normalize() * basis.up);
        let curl = ROUND_BACK * atan2(folded.z, folded.y).max(0.0) * weight * bent * input.own_trunk;
        joints.turn(Joint::Pelvis, basis.pitch(-curl));
        joints.turn(Joint::Chest, basis.pitch(curl * CHEST_MAKES_UP));
        // Swing the hips and keep the shoulders still, as the hand targets were chosen from them.
        let (kept, shift) = (joints.shoulders(), shift * rig.leg_length());
        let upright = joints[Joint::Chest].rotation;
        joints.turn(Joint::Pelvis, basis.roll(pelvis_roll - asin((shift / shoulders.length()).clamp(-0.5, 0.5))));
        joints.orient(Joint::Chest, basis.roll(chest_roll) * upright);
        joints.shift(basis.right * basis.parts(kept - joints.shoulders()).x * 0.5 + basis.right * (0.5 * shift));
        let surge = self.surge.value * input.weights.lean;
        joints.turn(Joint::Chest, basis.roll(input.lean * input.weights.lean) * basis.pitch(surge));
    }

    /// Turns the head to where the body is going, as far as the neck allows.
    pub fn look(&self, joints: &mut Joints, rig: &FigureRig, input: &DrawnInput) {
        let [pitch, yaw, held] = self.look.value.to_array();
        if !rig.has(Joint::Head) {
            return;
        }
        let facing =
            |joint: Joint| Basis::new(&rig.axes, joints[joint].rotation * rig.rest[joint].rotation.conjugate());
        let (head, up) = (facing(Joint::Head), input.root.rotation * rig.axes.up());
        let pitched = atan2(-head.forward.dot(up), head.up.dot(up));
        let nod = (pitch - pitched).clamp(-NECK[1], NECK[1]) * held;
        joints.turn(Joint::Head, head.yaw(yaw * input.weights.look) * head.pitch(nod * input.weights.look));
    }
}
