//! The camera's state, and the stages of its update.

use super::boom::Boom;
use super::caster::SphereCaster;
use super::config::{CameraConfig, CameraInput};
use super::framing::{Framing, Shot};
use crate::body::space::Axes;
use crate::frame::time::count_down;
use crate::math::smoothing::{Spring, decay};
use crate::math::{arc, heading, lerp, signed_angle};
use crate::query::{Anchor, CheckedWorld};
use glam::Vec3;

// Lengths are multiples of the config's `distance`, and times are in seconds.
/// The time between two fans of probes.
const FRAMING_INTERVAL: f32 = 0.1;
/// The two times ahead at which the head and the boom are predicted.
const LOOK_AHEAD_TIMES: [f32; 2] = [0.15, 0.35];
/// The fastest that the boom shortens for a predicted occlusion.
const DOLLY_SPEED: f32 = 1.5;
/// The eye's top speed, relative to the head.
const MAX_EYE_SPEED: f32 = 3.4;
/// So that rounding does not count an eye at that speed as over it.
const ROUNDING_MARGIN: f32 = 1.01;
/// Prediction alone shortens the boom no further than this, as it may be wrong.
const MIN_PREDICTED_EXTENSION: f32 = 0.3;
/// An eye further than this from the boom's end, in probe radii, is blocked, and the boom is turned to point at it.
const BOOM_TOLERANCE: f32 = 0.5;
/// The longest lag, so that the head stays near the middle of the picture in a fall.
const MAX_LAG: f32 = 0.15;
/// The longest that the eye chases a head that it can't see, before it cuts.
const MAX_OCCLUDED_TIME: f32 = 0.3;
/// A head that moves this much further than its velocity explains has been teleported.
const TELEPORT_DISTANCE: f32 = 0.5;
/// The player's pitch decays to the default with this half-life, measured in distance travelled times `yaw_follow`.
const RECENTER_DISTANCE: f32 = 3.0;
/// The half-life of the roll to a new up axis.
const ROLL_HALF_LIFE: f32 = 0.12;

/// Everything about a [`FollowCamera`](super::FollowCamera) that changes as it plays.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct CameraState(pub(super) Option<View>);

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct View {
    pub boom: Boom,
    pub eye: Vec3,
    pub head: Vec3,
    /// The boom's current length / its full length.
    extension: f32,
    /// From the head to the lagged look-at point.
    lag: Spring<Vec3>,
    shoulder: Spring<f32>,
    /// The pitch that the player last set, decaying to the config's.
    preferred_pitch: f32,
    shot: Shot,
    yaw_rate: f32,
    pitch_rate: f32,
    until_framing: f32,
    until_automatic: f32,
    hidden_for: f32,
    /// The head's position when the eye last saw it.
    last_seen: Vec3,
    anchor: Option<Anchor>,
}

pub(super) struct CameraFrame<'a> {
    pub axes: &'a Axes,
    pub config: &'a CameraConfig,
    pub input: &'a CameraInput,
    pub queries: &'a CheckedWorld<'a>,
    pub caster: &'a SphereCaster<'a>,
    pub dt: f32,
}

impl CameraFrame<'_> {
    fn up(&self) -> Vec3 {
        self.input.up.map_or(self.axes.up(), Vec3::normalize)
    }

    fn framing(&self, boom: Boom, predicted_head: Vec3) -> Framing<'_> {
        Framing { config: self.config, input: self.input, caster: self.caster, boom, predicted_head }
    }
}

impl View {
    /// Behind the body, or as near to that as there is room.
    pub fn new(frame: &CameraFrame) -> Self {
        let (&CameraFrame { config, input, axes, caster, .. }, up) = (frame, frame.up());
        let facing = [input.facing, axes.forward(), axes.up()].into_iter().find_map(|way| heading(way, up));
        let (heading, length) = (facing.unwrap_or(axes.right()), config.distance * input.zoom);
        let behind = Boom { up, heading, pitch: config.pitch, length, offset: Vec3::ZERO };
        let shot = frame.framing(behind, input.head).best_shot(config.pitch, Shot { yaw: 0.0, pitch: config.pitch });
        let mut boom = behind.turned(shot.yaw, shot.pitch);
        let shoulder = config.shoulder * input.zoom.min(1.0);
        boom.offset = axes.right_of(boom.heading, up) * shoulder;
        let extension = caster.clearance(input.head, boom.vector());
        Self {
            boom,
            eye: input.head + boom.vector() * extension,
            head: input.head,
            extension,
            lag: Spring::default(),
            shoulder: Spring { value: shoulder, velocity: 0.0 },
            preferred_pitch: config.pitch,
            shot: Shot { yaw: 0.0, ..shot },
            yaw_rate: 0.0,
            pitch_rate: 0.0,
            until_framing: 0.0,
            until_automatic: 0.0,
            hidden_for: 0.0,
            last_seen: input.head,
            anchor: None,
        }
    }

    pub fn has_teleported(&self, &CameraFrame { config, input, dt, .. }: &CameraFrame) -> bool {
        self.head.distance(input.head) > TELEPORT_DISTANCE * config.distance + 2.0 * input.velocity.length() * dt
    }

    pub fn shift(&mut self, offset: Vec3) {
        (self.eye, self.head, self.last_seen) = (self.eye + offset, self.head + offset, self.last_seen + offset);
        self.anchor.iter_mut().for_each(|anchor| anchor.shift(offset));
    }

    /// Returns whether the camera has cut.
    pub fn advance(&mut self, frame: &CameraFrame) -> bool {
        let &CameraFrame { input, caster, dt, .. } = frame;
        self.ride(frame);
        let moved = input.head - core::mem::replace(&mut self.head, input.head);
        self.steer(frame);
        self.update_lag(frame, moved);
        let velocity = input.velocity - input.carried_velocity;
        let predicted_heads = LOOK_AHEAD_TIMES.map(|time| caster.slide_probe(input.head, velocity * time));
        count_down(&mut self.until_automatic, dt);
        if self.until_automatic == 0.0 && !input.is_aiming {
            self.auto_rotate(frame, moved, predicted_heads[1]);
        }
        self.dolly(frame, predicted_heads);
        self.move_eye(frame, moved)
    }

    /// Moves with the body's carrier, and rolls toward its up axis.
    fn ride(&mut self, frame: &CameraFrame) {
        let &CameraFrame { config, input, queries, dt, .. } = frame;
        let anchor = self.anchor.as_mut().filter(|anchor| Some(anchor.surface) == input.support);
        let motion = anchor.and_then(|anchor| anchor.follow(queries, dt, config.distance));
        let carried = motion.map_or(self.boom.heading, |motion| motion.vector(self.boom.heading));
        let carry = |point: Vec3| motion.map_or(point + input.carried_velocity * dt, |motion| motion.point(point));
        [self.eye, self.head, self.last_seen] = [self.eye, self.head, self.last_seen].map(carry);
        self.anchor = input.support.map(|surface| Anchor::new(queries, surface));

        let roll = glam::Quat::IDENTITY.slerp(arc(self.boom.up, frame.up()), decay(ROLL_HALF_LIFE, dt));
        self.boom.up = (roll * self.boom.up).normalize();
        self.boom.heading = heading(roll * carried, self.boom.up).unwrap_or(self.boom.up.any_orthonormal_vector());
    }

    /// Applies the player's orbit, which cancels any automatic turn.
    fn steer(&mut self, &CameraFrame { axes, config, input, .. }: &CameraFrame) {
        let pitch = (self.boom.pitch - input.orbit.y).clamp(config.min_pitch, config.max_pitch);
        self.boom = self.boom.turned(-axes.handedness() * input.orbit.x, pitch);
        if input.orbit != glam::Vec2::ZERO || input.is_aiming {
            (self.until_automatic, self.preferred_pitch) = (config.manual_hold, pitch);
            (self.shot, self.yaw_rate, self.pitch_rate) = (Shot { yaw: 0.0, pitch }, 0.0, 0.0);
        }
    }

    /// Smooths the zoom, the shoulder offset and the lag.
    fn update_lag(&mut self, &CameraFrame { axes, config, input, dt, .. }: &CameraFrame, moved: Vec3) {
        self.boom.length = lerp(self.boom.length, config.distance * input.zoom, decay(config.lag_half_life, dt));
        self.shoulder.step(config.shoulder * input.zoom.min(1.0), config.lag_half_life, dt);
        self.lag.value -= moved * f32::from(!input.is_aiming);
        self.lag.step(Vec3::ZERO, config.lag_half_life, dt);
        self.lag.value = self.lag.value.clamp_length_max(MAX_LAG * self.boom.length);
        self.boom.offset = self.lag.value + axes.right_of(self.boom.heading, self.boom.up) * self.shoulder.value;
    }

    /// Automatic yaw and pitch: following the body round, and the springs toward the best shot.
    fn auto_rotate(&mut self, frame: &CameraFrame, moved: Vec3, predicted_head: Vec3) {
        let (&CameraFrame { config, dt, .. }, boom) = (frame, self.boom);
        let across = boom.up.cross(boom.heading) * moved.dot(boom.up.cross(boom.heading));
        let towed = config.yaw_follow * signed_angle(boom.heading, boom.heading * boom.length + across, boom.up);
        let recenter = decay(RECENTER_DISTANCE * config.distance, config.yaw_follow * moved.length());
        self.preferred_pitch = lerp(self.preferred_pitch, config.pitch, recenter);

        self.until_framing -= dt;
        if self.until_framing <= 0.0 {
            self.until_framing = (self.until_framing + FRAMING_INTERVAL).max(0.0);
            self.shot = frame.framing(boom, predicted_head).best_shot(self.preferred_pitch, self.shot);
        }
        let [yaw, pitch] = self.springs_after(config, dt);
        (self.shot.yaw, self.yaw_rate, self.pitch_rate) = (self.shot.yaw - yaw.value, yaw.velocity, pitch.velocity);
        self.boom = boom.turned(towed + yaw.value, pitch.value.clamp(config.min_pitch, config.max_pitch));
    }

    /// The `[yaw, pitch]` springs after `time`. The yaw is relative to the current heading.
    fn springs_after(&self, config: &CameraConfig, time: f32) -> [Spring<f32>; 2] {
        [(0.0, self.yaw_rate, self.shot.yaw), (self.boom.pitch, self.pitch_rate, self.shot.pitch)].map(
            |(value, velocity, goal)| {
                let mut spring = Spring { value, velocity };
                spring.step(goal, config.swing_half_life, time);
                spring
            },
        )
    }

    /// Shortens the boom ahead of a predicted occlusion, and lets it out again slowly.
    fn dolly(&mut self, &CameraFrame { config, input, caster, dt, .. }: &CameraFrame, predicted_heads: [Vec3; 2]) {
        let mut extension = lerp(self.extension, 1.0, decay(config.recover_half_life, dt));
        for (head, time) in predicted_heads.into_iter().zip(LOOK_AHEAD_TIMES) {
            let [yaw, pitch] = self.springs_after(config, time);
            let clearance = caster.clearance(head, self.boom.turned(yaw.value, pitch.value).vector());
            let closing = ((self.extension - clearance) / time).min(DOLLY_SPEED);
            let allowed = if closing > 0.0 { self.extension - closing * dt } else { clearance };
            extension = extension.min(allowed.max(self.extension.min(MIN_PREDICTED_EXTENSION)));
        }
        self.extension = extension.min(caster.clearance(input.head, self.boom.vector()));
    }

    /// Collides and slides the eye's sphere to the end of the boom. If it loses sight of the head, it goes to where it
    /// last saw that. Returns whether it cut.
    fn move_eye(&mut self, &CameraFrame { config, input, caster, dt, .. }: &CameraFrame, moved: Vec3) -> bool {
        let (head, goal) = (input.head, input.head + self.boom.vector() * self.extension);
        let max_step = MAX_EYE_SPEED * config.distance * dt;
        let toward =
            |place: Vec3| caster.slide_eye(self.eye, moved + (place - self.eye - moved).clamp_length_max(max_step));
        let is_steered = input.orbit != glam::Vec2::ZERO || dt == 0.0;
        let slid = toward(if self.hidden_for > 0.0 { self.last_seen } else { goal });
        // An eye that has snagged on a roof while the body falls past it would never catch up.
        let keeps_up = |eye: Vec3| eye.distance(head) - self.eye.distance(head - moved) <= max_step * ROUNDING_MARGIN;
        let Some(eye) = slid.filter(|&eye| !is_steered && self.hidden_for < MAX_OCCLUDED_TIME && keeps_up(eye)) else {
            let jump = self.eye.distance(head) - goal.distance(head);
            (self.eye, self.hidden_for, self.last_seen) = (goal, 0.0, head);
            return !is_steered || jump.abs() > caster.radius + max_step;
        };
        self.eye = eye;
        if caster.sees(head, eye) {
            (self.hidden_for, self.last_seen) = (0.0, head);
        } else {
            self.hidden_for += dt;
        }
        if eye.distance(goal) > BOOM_TOLERANCE * caster.radius {
            self.extension = (eye.distance(head) / self.boom.vector().length()).min(1.0);
            if !input.is_aiming {
                self.boom = self.boom.along(eye - head, [config.min_pitch, config.max_pitch]);
            }
        }
        false
    }
}
