//! Poses a `Figure` on a [`Rig`]'s character, and writes its joints as CSV for `--pose`.

mod capture;
mod player;

pub use capture::Capture;
pub use player::Player;

use crate::Rig;
use clamber::animation::Bones;
use clamber::figure::{Fingers, Joint, Joints, LimbTargets};
use clamber::{AnimationSet, Error, Figure, FigureInput, FigureRig, FootIkConfig, FootIkOutput, Mode, Vec3};
use std::io::Write;

const TRUNK: [&str; 3] = ["pelvis", "chest", "head"];
const LEG: [&str; 5] = ["hip", "knee", "ankle", "heel", "toe"];
const ARM: [&str; 4] = ["shoulder", "elbow", "wrist", "palm"];

/// One frame's joints, in the scene's space. They come from the figure's rotations by forward kinematics.
#[derive(Clone, Copy, Debug)]
pub struct Posed {
    pub time: f64,
    pub mode: Mode,
    /// Whether this is the first frame after a spawn or a teleport.
    pub is_first: bool,
    /// Pelvis, chest and head.
    pub trunk: [Vec3; 3],
    /// Hip, knee, ankle, heel and toe, on the left and on the right.
    pub legs: [[Vec3; 5]; 2],
    /// Shoulder, elbow, wrist and palm.
    pub arms: [[Vec3; 4]; 2],
    pub feet: FootIkOutput,
    /// This and the fields below are in host space.
    pub limbs: LimbTargets,
    pub bones: Bones,
    pub fingers: [Fingers; 2],
    pub input: FigureInput,
}

impl Posed {
    pub fn hips(&self) -> Vec3 {
        self.legs[0][0].midpoint(self.legs[1][0])
    }
}

#[derive(Clone, Copy, Debug)]
pub struct Puppet<'a> {
    pub figure: Figure,
    pub animations: Option<AnimationSet<'a>>,
}

impl Puppet<'_> {
    /// The default human skeleton, as tall as the capsule.
    pub fn new(rig: &Rig) -> Result<Self, Error> {
        let body = rig.character.config().body;
        Self::of(FigureRig::human(&body.axes, body.capsule.height)?)
    }

    pub fn of(skeleton: FigureRig) -> Result<Self, Error> {
        Figure::new(skeleton, FootIkConfig::default()).map(|figure| Self { figure, animations: None })
    }

    /// Poses the rig's latest frame.
    pub fn pose(&mut self, rig: &mut Rig, is_first: bool) -> Result<Posed, Error> {
        self.pose_with(rig, &rig.now.output.figure_input(), is_first)
    }

    pub fn pose_with(&mut self, rig: &mut Rig, input: &FigureInput, is_first: bool) -> Result<Posed, Error> {
        if is_first {
            self.figure.reset();
        }
        let (dt, space) = (1.0 / rig.setup.hz, rig.setup.space);
        let output = rig.with_world(|world, _| match &self.animations {
            Some(animations) => self.figure.update_with_animations(world, animations, input, dt),
            None => self.figure.update(world, input, dt),
        })?;
        let (skeleton, bones) = (self.figure.rig(), self.figure.bones(&output.joints));
        let joints = match input.animated {
            Some(animated) => animated.corrected(output.pelvis_offset, &output.corrections),
            None => Joints::from_fn(|joint| bones[joint.bone()]),
        };
        let (soles, palms) = (skeleton.soles(&joints), skeleton.palms(&joints));
        let places = |three: [Joint; 3]| three.map(|joint| joints[joint].position);
        let leg = |side: usize| {
            let ([hip, knee, ankle], [heel, toe]) = (places(Joint::LEGS[side]), soles[side]);
            [hip, knee, ankle, heel, toe].map(|point| space.scene_point(point))
        };
        let arm = |side: usize| {
            let [shoulder, elbow, wrist] = places(Joint::ARMS[side]);
            [shoulder, elbow, wrist, palms[side]].map(|point| space.scene_point(point))
        };
        Ok(Posed {
            time: rig.now.time,
            mode: rig.now.mode,
            is_first,
            trunk: places([Joint::Pelvis, Joint::Chest, Joint::Head]).map(|point| space.scene_point(point)),
            legs: [0, 1].map(leg),
            arms: [0, 1].map(arm),
            feet: output.feet,
            limbs: output.limbs,
            bones,
            fingers: output.fingers,
            input: *input,
        })
    }
}

/// With `legs_only`, nothing above the pelvis is written.
pub fn write_header(out: &mut impl Write, legs_only: bool) -> std::io::Result<()> {
    let sided = ["left", "right"].map(|side| {
        LEG.iter().chain(ARM.iter().filter(move |_| !legs_only)).map(move |joint| format!("{side}_{joint}"))
    });
    write!(out, "time,mode")?;
    let mut names = TRUNK
        .map(String::from)
        .into_iter()
        .take(if legs_only { 1 } else { TRUNK.len() })
        .chain(sided.into_iter().flatten());
    names.try_for_each(|name| write!(out, ",{name}_x,{name}_y,{name}_z"))?;
    writeln!(out)
}

pub fn write_row(out: &mut impl Write, posed: &Posed, is_respawn: bool, legs_only: bool) -> std::io::Result<()> {
    write!(out, "{:.6},{}", posed.time, crate::trace::mode_column(posed.mode, is_respawn))?;
    let sided = [0, 1]
        .into_iter()
        .flat_map(|side| posed.legs[side].into_iter().chain(posed.arms[side].into_iter().filter(|_| !legs_only)));
    posed
        .trunk
        .into_iter()
        .take(if legs_only { 1 } else { TRUNK.len() })
        .chain(sided)
        .try_for_each(|Vec3 { x, y, z }| write!(out, ",{x:.6},{y:.6},{z:.6}"))?;
    writeln!(out)
}
