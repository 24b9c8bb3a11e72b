//! What the camera remembers, and the stages of its frame.

use super::boom::Boom;
use super::config::{CameraConfig, CameraInput};
use super::framing::{Framing, Shot};
use super::sight::Sight;
use crate::body::space::Axes;
use crate::frame::time::count_down;
use crate::math::smoothing::{Spring, decay};
use crate::math::{arc, heading, lerp, signed_angle};
use crate::query::{Anchor, Scout};
use glam::Vec3;

// Lengths are in the config's distances, and times in seconds.
/// The time between two fans of probes.
const FRAMING_INTERVAL: f32 = 0.1;
/// How far ahead the head and the swing are foreseen.
const FORESIGHT: [f32; 2] = [0.15, 0.35];
/// How fast the boom shortens for what is foreseen, and the fastest that the eye moves beside the body's own motion.
const DOLLY_SPEED: f32 = 1.5;
const TOP_SPEED: f32 = 3.4;
/// Foresight alone brings the eye no nearer than this, as it may be wrong.
const NEAREST_DOLLY: f32 = 0.3;
/// An eye that is further from the boom's end than this share of its radius has been held up, and the boom goes to it.
const ON_THE_BOOM: f32 = 0.5;
/// The longest lag, so that the head stays near the middle of the picture in a fall.
const MAX_LAG: f32 = 0.15;
/// The longest that the eye chases a head that it can't see, before it cuts.
const MAX_HIDDEN: f32 = 0.3;
/// A head that goes this much further than its velocity explains has been teleported.
const TELEPORT: f32 = 0.5;
/// The way that the body goes while half of the player's pitch is forgotten.
const RECENTRING: f32 = 3.0;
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
    /// The share of the boom that is out.
    extension: f32,
    /// From the head to where the lag has it.
    lag: Spring<Vec3>,
    shoulder: Spring<f32>,
    /// What the player last left it at.
    preferred_pitch: f32,
    shot: Shot,
    yaw_rate: f32,
    pitch_rate: f32,
    until_framing: f32,
    until_automatic: f32,
    hidden_for: f32,
    /// Where the eye last saw the head.
    last_seen: Vec3,
    anchor: Option<Anchor>,
}

pub(super) struct CameraFrame<'a> {
    pub axes: &'a Axes,
    pub config: &'a CameraConfig,
    pub input: &'a CameraInput,
    pub scout: &'a Scout<'a>,
    pub sight: &'a Sight<'a>,
    pub dt: f32,
}

impl CameraFrame<'_> {
    fn up(&self) -> Vec3 {
        self.input.up.map_or(self.axes.up(), Vec3::normalize)
    }

    fn framing(&self, boom: Boom, foreseen_head: Vec3) -> Framing<'_> {
        Framing { config: self.config, input: self.input, sight: self.sight, boom, foreseen_head }
    }
}

impl View {
    /// Behind the body, or as near to that as there is room.
    pub fn new(frame: &CameraFrame) -> Self {
        let (&CameraFrame { config, input, axes, sight, .. }, up) = (frame, frame.up());
        let facing = [input.facing, axes.forward(), axes.up()].into_iter().find_map(|way| heading(way, up));
        let (heading, length) = (facing.unwrap_or(axes.right()), config.distance * input.zoom);
        let behind = Boom { up, heading, pitch: config.pitch, length, offset: Vec3::ZERO };
        let shot = frame.framing(behind, input.head).best_shot(config.pitch, Shot { yaw: 0.0, pitch: config.pitch });
        let mut boom = behind.turned(shot.yaw, shot.pitch);
        let shoulder = config.shoulder * input.zoom.min(1.0);
        boom.offset = axes.right_of(boom.heading, up) * shoulder;
        let extension = sight.clearance(input.head, boom.vector());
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

    pub fn is_left_behind(&self, &CameraFrame { config, input, dt, .. }: &CameraFrame) -> bool {
        self.head.distance(input.head) > TELEPORT * config.distance + 2.0 * input.velocity.length() * dt
    }

    pub fn shift(&mut self, offset: Vec3) {
        (self.eye, self.head, self.last_seen) = (self.eye + offset, self.head + offset, self.last_seen + offset);
        self.anchor.iter_mut().for_each(|anchor| anchor.shift(offset));
    }

    /// Gives whether the eye has jumped.
    pub fn advance(&mut self, frame: &CameraFrame) -> bool {
        let &CameraFrame { input, sight, dt, .. } = frame;
        self.ride(frame);
        let moved = input.head - core::mem::replace(&mut self.head, input.head);
        self.steer(frame);
        self.trail(frame, moved);
        let velocity = input.velocity - input.carried_velocity;
        let foreseen = FORESIGHT.map(|time| sight.slide_probe(input.head, velocity * time));
        count_down(&mut self.until_automatic, dt);
        if self.until_automatic == 0.0 && !input.is_aiming {
            self.swing(frame, moved, foreseen[1]);
        }
        self.dolly(frame, foreseen);
        self.move_eye(frame, moved)
    }

    /// Goes along with what carries the body, and rolls toward its up axis.
    fn ride(&mut self, frame: &CameraFrame) {
        let &CameraFrame { config, input, scout, dt, .. } = frame;
        let anchor = self.anchor.as_mut().filter(|anchor| Some(anchor.surface) == input.support);
        let motion = anchor.and_then(|anchor| anchor.follow(scout, dt, config.distance));
        let carried = motion.map_or(self.boom.heading, |motion| motion.vector(self.boom.heading));
        let carry = |point: Vec3| motion.map_or(point + input.carried_velocity * dt, |motion| motion.point(point));
        [self.eye, self.head, self.last_seen] = [self.eye, self.head, self.last_seen].map(carry);
        self.anchor = input.support.map(|surface| Anchor::new(scout, surface));

        let roll = glam::Quat::IDENTITY.slerp(arc(self.boom.up, frame.up()), decay(ROLL_HALF_LIFE, dt));
        self.boom.up = (roll * self.boom.up).normalize();
        self.boom.heading = heading(roll * carried, self.boom.up).unwrap_or(self.boom.up.any_orthonormal_vector());
    }

    /// The player's hand takes over from whatever swing was under way.
    fn steer(&mut self, &CameraFrame { axes, config, input, .. }: &CameraFrame) {
        let pitch = (self.boom.pitch - input.orbit.y).clamp(config.min_pitch, config.max_pitch);
        self.boom = self.boom.turned(-axes.handedness() * input.orbit.x, pitch);
        if input.orbit != glam::Vec2::ZERO || input.is_aiming {
            (self.until_automatic, self.preferred_pitch) = (config.manual_hold, pitch);
            (self.shot, self.yaw_rate, self.pitch_rate) = (Shot { yaw: 0.0, pitch }, 0.0, 0.0);
        }
    }

    fn trail(&mut self, &CameraFrame { axes, config, input, dt, .. }: &CameraFrame, moved: Vec3) {
        self.boom.length = lerp(self.boom.length, config.distance * input.zoom, decay(config.lag_half_life, dt));
        self.shoulder.step(config.shoulder * input.zoom.min(1.0), config.lag_half_life, dt);
        self.lag.value -= moved * f32::from(!input.is_aiming);
        self.lag.step(Vec3::ZERO, config.lag_half_life, dt);
        self.lag.value = self.lag.value.clamp_length_max(MAX_LAG * self.boom.length);
        self.boom.offset = self.lag.value + axes.right_of(self.boom.heading, self.boom.up) * self.shoulder.value;
    }

    fn swing(&mut self, frame: &CameraFrame, moved: Vec3, foreseen_head: Vec3) {
        let (&CameraFrame { config, dt, .. }, boom) = (frame, self.boom);
        let across = boom.up.cross(boom.heading) * moved.dot(boom.up.cross(boom.heading));
        let towed = config.tow * signed_angle(boom.heading, boom.heading * boom.length + across, boom.up);
        let forgotten = decay(RECENTRING * config.distance, config.tow * moved.length());
        self.preferred_pitch = lerp(self.preferred_pitch, config.pitch, forgotten);

        self.until_framing -= dt;
        if self.until_framing <= 0.0 {
            self.until_framing = (self.until_framing + FRAMING_INTERVAL).max(0.0);
            self.shot = frame.framing(boom, foreseen_head).best_shot(self.preferred_pitch, self.shot);
        }
        let [yaw, pitch] = self.swung(config, dt);
        (self.shot.yaw, self.yaw_rate, self.pitch_rate) = (self.shot.yaw - yaw.value, yaw.velocity, pitch.velocity);
        self.boom = boom.turned(towed + yaw.value, pitch.value.clamp(config.min_pitch, config.max_pitch));
    }

    /// The turn that it will have made toward its shot after `time`, and its pitch then.
    fn swung(&self, config: &CameraConfig, time: f32) -> [Spring<f32>; 2] {
        [(0.0, self.yaw_rate, self.shot.yaw), (self.boom.pitch, self.pitch_rate, self.shot.pitch)].map(
            |(value, velocity, goal)| {
                let mut spring = Spring { value, velocity };
                spring.step(goal, config.swing_half_life, time);
                spring
            },
        )
    }

    /// Shortens the boom in time for what is about to come between, and lets it out again slowly.
    fn dolly(&mut self, &CameraFrame { config, input, sight, dt, .. }: &CameraFrame, foreseen: [Vec3; 2]) {
        let mut extension = lerp(self.extension, 1.0, decay(config.recover_half_life, dt));
        for (head, time) in foreseen.into_iter().zip(FORESIGHT) {
            let [yaw, pitch] = self.swung(config, time);
            let room = sight.clearance(head, self.boom.turned(yaw.value, pitch.value).vector());
            let closing = ((self.extension - room) / time).min(DOLLY_SPEED);
            let allowed = if closing > 0.0 { self.extension - closing * dt } else { room };
            extension = extension.min(allowed.max(self.extension.min(NEAREST_DOLLY)));
        }
        self.extension = extension.min(sight.clearance(input.head, self.boom.vector()));
    }

    /// The eye is a sphere that slides to the end of the boom. If that takes it out of sight, it chases the head along its trail.
    fn move_eye(&mut self, &CameraFrame { config, input, sight, dt, .. }: &CameraFrame, moved: Vec3) -> bool {
        let (head, goal) = (input.head, input.head + self.boom.vector() * self.extension);
        let stride = TOP_SPEED * config.distance * dt;
        let toward =
            |place: Vec3| sight.slide_eye(self.eye, moved + (place - self.eye - moved).clamp_length_max(stride));
        let is_steered = input.orbit != glam::Vec2::ZERO || dt == 0.0;
        let slid = toward(if self.hidden_for > 0.0 { self.last_seen } else { goal });
        let Some(eye) = slid.filter(|_| !is_steered && self.hidden_for < MAX_HIDDEN) else {
            let jump = self.eye.distance(head) - goal.distance(head);
            (self.eye, self.hidden_for, self.last_seen) = (goal, 0.0, head);
            return !is_steered || jump.abs() > sight.radius + stride;
        };
        self.eye = eye;
        if sight.sees(head, eye) {
            (self.hidden_for, self.last_seen) = (0.0, head);
        } else {
            self.hidden_for += dt;
        }
        if eye.distance(goal) > ON_THE_BOOM * sight.radius {
            self.extension = (eye.distance(head) / self.boom.vector().length()).min(1.0);
            if !input.is_aiming {
                self.boom = self.boom.along(eye - head, [config.min_pitch, config.max_pitch]);
            }
        }
        false
    }
}
