//! Plays a capture on a character by root motion, applying foot IK's suggested stride warping and playback rate.

use super::capture::{Capture, Key};
use super::{Posed, Puppet};
use crate::Rig;
use clamber::figure::{Joint, Joints};
use clamber::{Axes, CharacterInput, Error, Facing, FigureRig, Forecast, Pose, Quat, Striding, Vec3};

/// The clip's initial heading is its direction of travel over this many seconds.
const HEADING_TIME: f32 = 0.8;
/// If it travels no more than this many metres in that time, its facing is used instead.
const MIN_HEADING_DISTANCE: f32 = 0.1;

/// Needs a rig whose host space is scene space.
#[derive(Debug)]
pub struct Player {
    capture: Capture,
    puppet: Puppet<'static>,
    /// From the clip's space to the scene's.
    turn: Quat,
    time: f32,
    /// The stride scale and playback rate that foot IK suggested on the previous frame.
    stride_scale: f32,
    playback_rate: f32,
}

impl Player {
    /// Puts the character's soles at `start`, and gives the first frame.
    pub fn start(capture: Capture, rig: &mut Rig, start: Vec3, heading: Vec3) -> Result<(Self, Posed), Error> {
        let travel = capture.sample(HEADING_TIME).root.position;
        let turn = Axes::Y_UP.orient(heading, Vec3::Y)
            * Axes::Y_UP
                .orient(if travel.length() > MIN_HEADING_DISTANCE { travel } else { Vec3::NEG_Z }, Vec3::Y)
                .inverse();
        let rest = Key { pelvis: capture.keys[0].pelvis, legs: capture.rest, ..capture.keys[0] };
        let skeleton = FigureRig::from_rest(&Axes::Y_UP, &joints(&rest)?, capture.rest.map(|leg| leg.ankle))?;
        let puppet = Puppet::of(skeleton.with_legs(capture.rigs))?;
        let mut player = Self { capture, puppet, turn, time: 0.0, stride_scale: 1.0, playback_rate: 1.0 };
        rig.teleport(start, turn * Vec3::NEG_Z);
        let first = player.capture.keys[1];
        let posed = player.pose(rig, turn * first.root.position / first.time, true)?;
        Ok((player, posed))
    }

    /// The next frame, until the clip ends.
    pub fn step(&mut self, rig: &mut Rig) -> Option<Result<Posed, Error>> {
        let before = self.capture.sample(self.time).root;
        self.time += self.playback_rate / rig.setup.hz;
        if self.time > self.capture.duration() {
            return None;
        }
        let root = self.capture.sample(self.time).root;
        let moved = self.turn * (root.position - before.position) * self.stride_scale;
        let look = self.turn * root.rotation * Vec3::NEG_Z;
        rig.step(&CharacterInput::default().with_displacement(moved).with_facing(Facing::Aim).with_look(look));
        Some(self.pose(rig, moved * rig.setup.hz, false))
    }

    fn pose(&mut self, rig: &mut Rig, velocity: Vec3, is_first: bool) -> Result<Posed, Error> {
        let (key, mut input) = (self.capture.sample(self.time), rig.now.output.figure_input());
        // The clip already has its heading, lean and look direction, so turn the procedural ones off.
        input.root.rotation = self.turn * key.root.rotation;
        (input.weights.lean, input.weights.look) = (0.0, 0.0);
        (input.animated, input.velocity) = (Some(joints(&key)?.transformed(&input.root)), velocity);
        input.striding = Striding::AsAdvised;
        input.foot_contacts = key.planted.map(|planted| Some(f32::from(planted)));
        input.foot_forecasts = [0, 1].map(|side| {
            let next = self.capture.next_change(self.time, side)?;
            let forecast = Forecast::default().with_time_left((next.time - self.time) / self.playback_rate);
            Some(forecast.with_ankle(next.legs[side].ankle).with_stride_length(self.capture.stride_length()))
        });
        let posed = self.puppet.pose_with(rig, &input, is_first)?;
        (self.stride_scale, self.playback_rate) = (posed.feet.pace.stride, posed.feet.pace.rate);
        Ok(posed)
    }
}

/// The captured legs, under a rest-pose upper body that follows the pelvis.
fn joints(key: &Key) -> Result<Joints, Error> {
    let person = *FigureRig::human(&Axes::Y_UP, 1.8)?.rest();
    let mut joints = person.transformed(&Pose::at(key.pelvis - person[Joint::Pelvis].position));
    for ([hip, knee, ankle], leg) in Joint::LEGS.into_iter().zip(key.legs) {
        (joints[hip], joints[ankle]) =
            (Pose::new(leg.hip, leg.thigh_rotation), Pose::new(leg.ankle, leg.foot_rotation));
        joints[knee] = Pose::new(leg.knee, leg.thigh_rotation);
    }
    Ok(joints)
}
