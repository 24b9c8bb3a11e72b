//! The figure's own animation, when the game gives it none. It picks a source (a clip or the procedural pose), warps
//! it, inertialises transitions and decides foot contacts.

mod choice;
mod footwork;
mod layer;
mod matching;
mod player;
mod sources;

pub(super) use sources::Sources;

use super::basis::Basis;
use super::io::FigureInput;
use super::joints::{Joint, Joints};
use super::one_shot::is_free;
use super::retarget::MinorRotations;
use super::rig::FigureRig;
use crate::animation::features::FootState;
use crate::animation::inertializer::Inertializer;
use crate::animation::{AnimationSet, BodyPose};
use crate::foot_ik::{FootIkState, Forecast, LegInput};
use crate::frame::modes::Mode;
use crate::math::smoothing::smoothstep;
use choice::Chooser;
use footwork::{FootFrame, Footwork};
use glam::{Quat, Vec3};
use layer::Layer;
use matching::Goal;
use player::Player;

/// The shortest interval for a finite-difference velocity, in seconds. Less would be rounding noise.
const MIN_INTERVAL: f32 = 1e-3;
/// The minimum time to landing forecast for a foot that is overdue, in seconds.
const MIN_LANDING_TIME: f32 = 0.04;
/// How far the hips are lowered while moving, in leg lengths. A straight knee pops, and this bends it by 14 degrees.
const SOFT_KNEE_DROP: f32 = 0.008;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[cfg_attr(feature = "serde", derive(clamber_derive::Exact))]
pub(crate) struct Animator {
    /// The id of the set that the player's clip is in.
    set: Option<u32>,
    chooser: Chooser,
    /// With `None` the source is the procedural pose.
    player: Option<Player>,
    layer: Option<Layer>,
    inertializer: Inertializer,
    /// `None` until the first frame.
    feet: Option<[Footwork; 2]>,
    /// Last frame's ankle positions and velocities, in body space, with the inertialiser's offsets.
    ankles: [Vec3; 2],
    ankle_velocities: [Vec3; 2],
    /// Last frame's heel and toe positions, likewise.
    soles: [[Vec3; 2]; 2],
    pub minor: MinorRotations,
    pub curls: [f32; 2],
}

impl Animator {
    /// Drops a clip that is not of `set`.
    pub fn use_set(&mut self, set: Option<&AnimationSet>) {
        let set = set.map(AnimationSet::id);
        if core::mem::replace(&mut self.set, set) != set {
            (self.player, self.layer) = (None, None);
        }
    }

    /// The clip's stride scale, given foot IK's `suggested` one. `None` while the procedural pose plays.
    pub fn stride_scale(&self, set: Option<&AnimationSet>, suggested: f32) -> Option<f32> {
        let player = self.player?;
        Some(player.stride_scale(&set?.track(&player.playhead)?, suggested))
    }

    /// Whether its source is a steady gait, which has no lean of its own into a start or a stop.
    pub fn is_steady(&self, set: Option<&AnimationSet>) -> bool {
        let track = self.player.and_then(|player| set?.track(&player.playhead));
        self.layer.is_none() && track.is_none_or(|track| track.clip.loops)
    }

    /// Advances playback, and switches source if another is better. `capsule` is the input at the capsule's root.
    pub(super) fn advance(&mut self, sources: &Sources, capsule: &FigureInput, solver: &FootIkState, dt: f32) {
        for player in self.player.iter_mut().chain(self.layer.as_mut().map(|layer| &mut layer.player)) {
            if let Some((_, track)) = sources.track(&Some(*player)) {
                player.advance(&track, sources.velocity(), sources.stride_scale, dt);
            }
        }
        let held = self.inertializer.ankles;
        self.inertializer.decay(dt);
        for (side, foot) in self.feet.into_iter().flatten().enumerate().filter(|(_, foot)| foot.is_held) {
            let moved =
                if foot.planted { sources.to_body_space(solver.feet[side].pulled) } else { held[side].velocity * dt };
            let offset = &mut self.inertializer.ankles[side];
            offset.value = (held[side].value + moved).with_y(offset.value.y);
            offset.velocity = (moved / dt.max(MIN_INTERVAL)).with_y(offset.velocity.y);
        }

        let (chosen, layer) = (self.choose(sources, capsule, dt), Layer::of(sources.set, capsule));
        let is_continuous = (chosen == self.player
            || self.player.zip(chosen).is_some_and(|(last, next)| last.continues_to(&next)))
            && self.layer.zip(layer).map_or(self.layer == layer, |(last, next)| last.continues_to(&next));
        if !is_continuous && self.feet.is_some() {
            let ago = dt.max(MIN_INTERVAL);
            let [from, to] = [(&self.player, &self.layer), (&chosen, &layer)]
                .map(|(source, layer)| [0.0, ago].map(|ago| sources.layered_pose(source, layer, ago)));
            self.inertializer.transition(from, to, ago);
        }
        (self.player, self.layer) = (chosen, layer);
    }

    fn choose(&mut self, sources: &Sources, capsule: &FigureInput, dt: f32) -> Option<Player> {
        let (set, one_shot) = (sources.set?, &capsule.one_shot);
        if let Some(player) = Player::of_one_shot(set, one_shot)
            .filter(|_| !one_shot.upper_body && is_free(capsule.mode))
            .or_else(|| Player::of_move(set, sources.move_clip?))
        {
            self.chooser = Chooser::default();
            return Some(player);
        }
        let (goal, own) =
            (Goal::predict(sources.rig, capsule, sources.drawn), self.player.filter(|it| it.playback_rate.is_none()));
        self.chooser.choose(sources, &own, &self.feet_to_match(sources), &goal, dt)
    }

    /// The feet for the motion matching query: as drawn, but unwarped, so that they compare with raw clips.
    fn feet_to_match(&self, sources: &Sources) -> [FootState; 2] {
        let planted = self.feet.map_or([true; 2], |feet| feet.map(|foot| foot.planted));
        let Some((player, track)) = sources.track(&self.player) else {
            return [0, 1].map(|side| FootState {
                position: self.ankles[side],
                velocity: self.ankle_velocities[side],
                planted: planted[side],
            });
        };
        let (clip, unwarp) = (FootState::of(&track), Quat::from_rotation_y(-player.warp.angle()));
        [0, 1].map(|side| FootState {
            position: clip[side].position + unwarp * self.inertializer.ankles[side].value,
            velocity: clip[side].velocity + unwarp * self.inertializer.ankles[side].velocity,
            planted: planted[side],
        })
    }

    /// The joints in world space, and each foot's contact and forecast. With a `dt` of zero nothing advances.
    pub(super) fn pose(&mut self, sources: &Sources, solver: &FootIkState, dt: f32) -> (Joints, [LegInput; 2]) {
        let (&Sources { rig, input, .. }, source) = (sources, sources.layered_pose(&self.player, &self.layer, 0.0));
        let (root_velocity, is_one_shot) =
            (sources.root_velocity(&self.player), self.player.is_some_and(|it| it.playback_rate.is_some()));
        let (mut pose, steps) =
            (self.inertializer.apply(source, 0.0), [0, 1].map(|side| sources.step(&self.player, &source, side)));
        pose.hips.y -= SOFT_KNEE_DROP * smoothstep(sources.velocity().length()) * sources.procedural.gait_weight();
        let contacts = steps.map(|step| input.mode == Mode::Ground && step.contact == Some(1.0));
        let (is_first, mut feet) = (self.feet.is_none(), self.feet.unwrap_or(contacts.map(Footwork::settled)));
        for side in [0, 1] {
            let (ankle, sole) = (pose.ankles[side], rig.sole_of(&pose, side));
            let lower = usize::from(sole[1].y < sole[0].y);
            let clearance = sole[lower].y;
            if dt > 0.0 {
                let velocity = |now: Vec3, last: Vec3| {
                    if is_first { -root_velocity } else { (now - last) / dt.max(MIN_INTERVAL) }
                };
                self.ankle_velocities[side] = velocity(ankle, core::mem::replace(&mut self.ankles[side], ankle));
                let relative = velocity(sole[lower], core::mem::replace(&mut self.soles[side], sole)[lower]);
                let from_turning = Vec3::Y.cross(sole[lower]) * sources.drawn.turn_rate;
                let foot = FootFrame {
                    contact: contacts[side],
                    time_left: steps[side]
                        .forecast
                        .filter(|_| input.mode == Mode::Ground)
                        .map_or(f32::MAX, |next| next.time_left),
                    leg: rig.hip_to_ankle(&pose, side, source.ankles[side].with_y(ankle.y)),
                    clearance,
                    velocity: (relative * sources.stride_scale + root_velocity + from_turning).with_y(0.0),
                    twist: solver.feet[side].placement.twist.value,
                    body_speed: root_velocity.length(),
                    lift_scale: rig.body_size() / rig.leg_length(),
                    needs_a_foot_down: input.mode == Mode::Ground && !is_one_shot,
                    is_other_planted: feet[1 - side].bears_weight(),
                };
                feet[side].advance(&foot, &mut self.inertializer.ankles[side], dt);
            }
            // Off the ground a foot may hang below the root.
            let gait_weight = sources.procedural.gait_weight();
            pose.ankles[side].y += (feet[side].sole_height(clearance) - clearance) * gait_weight;
            pose.ankles[side] += feet[side].soft_extension(rig.hip_to_ankle(&pose, side, pose.ankles[side]));
        }
        self.feet = Some(feet);

        let (joints, minor) = rig.retarget(&pose);
        (self.minor, self.curls) = (minor, pose.curls);
        let steps = [0, 1].map(|side| override_step(rig, &source, side, steps[side], &feet[side]));
        (joints.transformed(&input.root), [0, 1].map(|side| clamp_forecast(rig, &joints, side, steps[side])))
    }
}

/// The source's contact and forecast, overridden where `foot` disagrees about being planted.
fn override_step(rig: &FigureRig, source: &BodyPose, side: usize, step: LegInput, foot: &Footwork) -> LegInput {
    if foot.planted == (step.contact == Some(1.0)) {
        return step;
    }
    if foot.planted {
        return step.with_contact(1.0).with_forecast(None);
    }
    let landing = step.forecast.unwrap_or(Forecast::DEFAULT).with_time_left(foot.step_time_left.max(MIN_LANDING_TIME));
    step.with_contact(0.0).with_forecast(landing.with_ankle(rig.ankle_of(source, side, source.ankles[side])))
}

/// Clamps the forecast's ankle to the widest stance. `joints` are in the root's space.
fn clamp_forecast(rig: &FigureRig, joints: &Joints, side: usize, step: LegInput) -> LegInput {
    let (basis, length) = (Basis::new(&rig.axes, Quat::IDENTITY), rig.leg_length());
    let clamped = |ankle: Vec3| {
        let leg = basis.to_local(ankle - joints[Joint::LEGS[side][0]].position) / length;
        ankle + basis.vector(footwork::stance_clamp(leg)) * length
    };
    step.with_forecast(step.forecast.map(|next| Forecast { ankle: next.ankle.map(clamped), ..next }))
}
