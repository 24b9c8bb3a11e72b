//! Stride warping: a look-ahead at the ground sets the step length.
//!
//! On stairs a step is a whole number of treads: one at a walk, and at a run the fewest that keep it above the minimum
//! stride. On a slope, step length = comfortable rise / grade.

use super::frame::FootFrame;
use super::ground::{ground_under, is_connected, is_walkable};
use super::io::Pace;
use super::rig::LegRig;
use super::treads::{self, FLAT_TOLERANCE};
use crate::math::smoothing::{Spring, decay};
use crate::math::{lerp, sqrt};
use crate::query::Hit;
use glam::Vec3;

/// Gravity / a person's leg length, in 1/s². Froude number = (speed in leg lengths a second)² / this.
pub(crate) const GRAVITY_PER_LEG: f32 = 11.0;
/// People break into a run at this Froude number.
const RUN_FROUDE: f32 = 0.5;
/// The comfortable rise per step at a walk and at a run, in leg lengths: one riser and two.
const RISE_PER_STEP: [f32; 2] = [0.2, 0.4];
/// The least speed scale, and the least stride scale on slopes and at a run. Any less looks like mincing.
const MIN_SCALE: f32 = 0.4;
/// Cadence drops with stride, as each step does more work: clip rate = lerp(1, stride scale, this).
const CADENCE_GAIN: f32 = 0.35;
/// The greatest stride scale, for stretching to the next tread.
const MAX_SCALE: f32 = 1.1;
/// The half-life of a change of stride, in seconds: it is nearly complete within one step.
const HALF_LIFE: f32 = 0.08;
/// The half-life of the filter on the body's velocity, in seconds. Root motion speeds up and slows within each step.
const VELOCITY_HALF_LIFE: f32 = 0.04;

/// Alexander's law, which holds from a stroll to a sprint: stride = 2.4 Froude^0.3, in leg lengths and seconds.
pub(crate) fn natural_stride(speed: f32) -> f32 {
    2.4 * libm::powf(speed * speed / GRAVITY_PER_LEG, 0.3)
}

/// Whether `speed`, in leg lengths a second, is a run, by its Froude number.
pub(crate) fn is_a_run(speed: f32) -> bool {
    speed * speed / GRAVITY_PER_LEG > RUN_FROUDE
}

/// The look-ahead: the body's filtered velocity, and the step length that the ground in front calls for.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[cfg_attr(feature = "serde", derive(clamber_derive::Exact))]
pub(crate) struct GroundAhead {
    /// Horizontal, and relative to the ground.
    pub velocity: Vec3,
    /// 1 - stride scale.
    pub shortening: Spring<f32>,
    /// The step length for the ground ahead, and the tread depth if it is a flight of stairs.
    pub step: Option<f32>,
    pub tread: Option<f32>,
    /// The distance left until the next look-ahead rays.
    pub next_probe_in: f32,
}

/// The clip as it is playing.
pub(super) struct Clip {
    /// The current stride scale.
    pub scale: f32,
    /// Its unwarped stride length (two steps), if known.
    pub length: Option<f32>,
    /// The mean offset of the footholds from the clip's landings, along the travel.
    pub lead: f32,
}

impl GroundAhead {
    pub fn stride(&self) -> f32 {
        (1.0 - self.shortening.value).clamp(0.5 * MIN_SCALE, MAX_SCALE)
    }

    pub fn suggested_pace(&self) -> Pace {
        let stride = self.stride();
        let rate = (MIN_SCALE / stride).max(lerp(1.0, stride, CADENCE_GAIN).min(1.0));
        Pace { stride, rate, speed: stride * rate }
    }

    /// On stairs: the next landing, one step on from the other foot's `heel`, and the tread depth.
    pub(super) fn next_tread(&self, heel: Vec3) -> Option<(Vec3, f32)> {
        Some((heel + self.velocity.normalize_or_zero() * self.step?, self.tread?))
    }

    pub(super) fn filter_velocity(&mut self, frame: &FootFrame, velocity: Vec3, is_first: bool) {
        self.velocity = self.velocity.lerp(
            velocity,
            if is_first || self.velocity == Vec3::ZERO { 1.0 } else { decay(VELOCITY_HALF_LIFE, frame.dt) },
        );
    }

    pub(super) fn advance(&mut self, frame: &FootFrame, rig: &LegRig, clip: &Clip, is_first: bool) {
        let (direction, speed) = self.velocity.normalize_and_length();
        let clip_speed = speed / (clip.scale * rig.length);
        let clip_step = 0.5 * clip.length.unwrap_or_else(|| natural_stride(clip_speed) * rig.length);
        self.next_probe_in -= speed * frame.dt;
        if !frame.looks_ahead() || speed == 0.0 {
            (self.step, self.tread, self.next_probe_in) = (None, None, 0.0);
        } else if self.next_probe_in <= 0.0 {
            self.probe_ahead(frame, rig, direction, clip_step, is_a_run(clip_speed));
        }
        // Feedback: if footholds keep falling ahead of the clip's landings, the stride is too short. Add half of the
        // error.
        let lead = self.tread.map_or(0.0, |tread| 0.5 * clip.lead.clamp(-0.5 * tread, 0.5 * tread));
        let stride =
            self.step.map_or(1.0, |step| ((step + lead) / clip_step.max(FLAT_TOLERANCE * rig.length)).min(MAX_SCALE));
        self.shortening.step(1.0 - stride, if is_first { 0.0 } else { HALF_LIFE }, frame.dt);
    }

    /// Casts look-ahead rays from under the body to two steps ahead, and sets the step length.
    fn probe_ahead(&mut self, frame: &FootFrame, rig: &LegRig, direction: Vec3, clip_step: f32, is_running: bool) {
        let (root, span) = (frame.root.position, (2.0 * clip_step).clamp(rig.length, 2.0 * rig.length));
        let ends = [0.0, span].map(|ahead| ground_under(frame, root + direction * ahead, rig));
        (self.step, self.tread, self.next_probe_in) = (None, None, 0.25 * rig.length);
        let [Some(near), Some(far)] = ends else { return };
        if treads::rise(ends).abs() >= FLAT_TOLERANCE * rig.length {
            let edges = treads::find_edges(frame, rig, root, direction, span);
            // A wall or a drop is not walked over, so leave the stride alone: the move that crosses it sets its own
            // speed.
            if edges
                .iter()
                .flatten()
                .any(|edge| edge.rise.is_finite() && edge.rise.abs() > frame.config.max_riser * rig.length)
            {
                return;
            }
            let is_riser =
                |rise: f32| (0.25 * RISE_PER_STEP[0]..frame.config.max_riser).contains(&(rise.abs() / rig.length));
            let risers = || edges.into_iter().flatten().filter(|edge| is_riser(edge.rise));
            let is_one_way = risers().all(|edge| edge.rise > 0.0) || risers().all(|edge| edge.rise < 0.0);
            let flight = risers().next().zip(risers().next_back()).filter(|_| is_one_way);
            let flight =
                flight.map(|(first, last)| (first.at, (last.at - first.at) / (risers().count() - 1).max(1) as f32));
            if let Some((first, tread)) = flight.filter(|(_, tread)| *tread >= rig.foot_length()) {
                let treads = if is_running { libm::ceilf(MIN_SCALE * clip_step / tread).max(1.0) } else { 1.0 };
                // The steps before the first riser get shorter one by one.
                let (step, approach) = (treads * tread, 0.5 * first);
                self.step = Some(step.max(approach)).filter(|step| *step <= MAX_SCALE * clip_step);
                self.tread = self.step.filter(|_| step >= approach).map(|_| tread);
                return;
            }
        }
        let along = |hit: Hit| hit.normal.dot(direction).abs() / hit.normal.dot(frame.up).max(frame.floor_cos);
        let slope = [near, far].into_iter().filter(|hit| is_walkable(frame, hit)).map(along).fold(0.0, f32::max);
        let overall = (far.point - near.point).dot(frame.up).abs() / span;
        // Use the normal's slope, capped at 3 × the mean slope, so that a ramp counts early and the side of a stone
        // does not.
        let grade = overall.max(slope.min(3.0 * overall));
        let step = RISE_PER_STEP[usize::from(is_running)] * rig.length / grade.max(f32::EPSILON);
        let is_walked =
            is_walkable(frame, &far) && grade * frame.floor_cos <= sqrt(1.0 - frame.floor_cos * frame.floor_cos);
        self.step = (step < clip_step && is_walked).then_some(step.max(MIN_SCALE * clip_step));
    }
}

/// The ground's [grade](FootFrame::grade) along the travel, over a leg's length about the root.
pub(super) fn grade_along(frame: &FootFrame, rig: &LegRig, velocity: Vec3) -> Option<Vec3> {
    let half = velocity.try_normalize()? * (0.5 * rig.length);
    let ground =
        |way: Vec3| ground_under(frame, frame.root.position + way, rig).filter(|hit| is_connected(frame, hit, rig));
    Some(half * (2.0 * (ground(half)?.point - ground(-half)?.point).dot(frame.up) / (rig.length * rig.length)))
}
