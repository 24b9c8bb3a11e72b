//! A synthetic humanoid with procedural clips, so that their speeds and contacts are known exactly.

use crate::Random;
use clamber::{AnimationSet, Pose, Quat, Vec3};
use clamber_import::{Asset, Baked, Baker, Node, SampledClip, Transform};
use std::f32::consts::{FRAC_PI_2, PI, TAU};
use std::sync::LazyLock;

/// Leg length and ankle height, in metres. The humanoid faces +Z, so its left is +X.
pub const LEG: f32 = 0.84;
pub const ANKLE: f32 = 0.08;
const LEG_BONE: f32 = 0.5 * LEG;
/// Upper arm and forearm lengths.
const ARM: [f32; 2] = [0.28, 0.25];

/// The conventions that vary between files and riggers.
#[derive(Clone, Copy, Debug)]
pub struct Style {
    pub units_per_metre: f32,
    pub orientation: Quat,
    /// The rest pose's arm angle below a T-pose, in radians.
    pub droop: f32,
    /// If set, seeds a random rotation of each bone's local axes.
    pub axes: Option<u64>,
    pub has_twist_bones: bool,
    pub has_hands: bool,
}

pub const PLAIN: Style = Style {
    units_per_metre: 1.0,
    orientation: Quat::IDENTITY,
    droop: 0.0,
    axes: None,
    has_twist_bones: false,
    has_hands: true,
};

/// One pose of a clip, in model space.
#[derive(Clone, Copy, Debug)]
pub struct Stance {
    pub hips: Vec3,
    pub ankles: [Vec3; 2],
    /// Each arm's forward swing from hanging, in radians. `None` is the rest pose.
    pub arms: Option<[f32; 2]>,
    /// IK targets for the wrists, which override `arms`.
    pub wrists: [Option<Vec3>; 2],
    /// How far each joint of the fingers is bent, in radians.
    pub fingers: [f32; 2],
}

pub const STANDING: Stance = Stance {
    hips: Vec3::new(0.0, ANKLE + 0.98 * LEG, 0.0),
    ankles: [Vec3::new(0.1, ANKLE, 0.0), Vec3::new(-0.1, ANKLE, 0.0)],
    arms: Some([0.0; 2]),
    wrists: [None; 2],
    fingers: [0.0; 2],
};

/// An in-place gait: each foot is in stance for the fraction `duty` of `period`, moving back at `speed`.
pub fn gait(speed: f32, period: f32, duty: f32, time: f32) -> Stance {
    let (phase, span) = (time / period, speed * period * duty);
    let foot = |side: usize| {
        let phase = (phase + 0.5 * side as f32).fract();
        let swing = ((phase - duty) / (1.0 - duty)).max(0.0);
        let over_ground = speed * period * (swing - (TAU * swing).sin() / TAU - phase);
        STANDING.ankles[side] + Vec3::new(0.0, 0.16 * (PI * swing).sin(), 0.5 * span + over_ground)
    };
    let swing = 0.4 * (TAU * phase).cos();
    Stance { hips: Vec3::Y * (ANKLE + 0.86 * LEG), ankles: [foot(0), foot(1)], arms: Some([-swing, swing]), ..STANDING }
}

impl Stance {
    pub fn shifted(self, by: Vec3) -> Self {
        Self {
            hips: self.hips + by,
            ankles: self.ankles.map(|ankle| ankle + by),
            wrists: self.wrists.map(|it| Some(it? + by)),
            ..self
        }
    }
}

/// Two-bone IK: the rotations of the upper arm and forearm that put the wrist at this offset from the shoulder, with
/// the elbow back or down.
fn solve_arm(wrist: Vec3) -> [Quat; 2] {
    let span = wrist.length().min(0.999 * (ARM[0] + ARM[1]));
    let angle =
        |near: f32, far: f32| ((near * near + span * span - far * far) / (2.0 * near * span)).clamp(-1.0, 1.0).acos();
    let aim =
        Quat::from_rotation_x(-wrist.z.atan2(-wrist.y)) * Quat::from_rotation_z((wrist.x / wrist.length()).asin());
    [angle(ARM[0], ARM[1]), -angle(ARM[1], ARM[0])].map(|bend| aim * Quat::from_rotation_x(bend))
}

impl Style {
    /// Each bone's name, parent and model-space pose, before the style's units, orientation and local axes are applied.
    fn bones(&self, stance: &Stance) -> Vec<(String, Option<usize>, Pose)> {
        let mut bones = vec![("root".to_owned(), None, Pose::IDENTITY)];
        let mut add = |name: &str, parent: usize, pose: Pose| {
            bones.push((name.to_owned(), Some(parent), pose));
            bones.len() - 1
        };
        let mut trunk = vec![0];
        for (name, height) in [("pelvis", 0.0), ("lumbar", 0.1), ("thorax", 0.3), ("cervical", 0.52), ("skull", 0.62)] {
            trunk.push(add(name, trunk[trunk.len() - 1], Pose::at(stance.hips + Vec3::Y * height)));
        }
        for (side, sign) in [1.0, -1.0].into_iter().enumerate() {
            let (hip, ankle) = (stance.hips + Vec3::X * (0.1 * sign), stance.ankles[side]);
            let (along, span) = (ankle - hip).normalize_and_length();
            let knee =
                hip.midpoint(ankle) + along.cross(Vec3::X) * (LEG_BONE * LEG_BONE - 0.25 * span * span).max(0.0).sqrt();
            let aimed =
                |from: Vec3, to: Vec3| Pose::new(from, Quat::from_rotation_arc(Vec3::NEG_Y, (to - from).normalize()));
            let mut parent = add(&format!("femur{side}"), trunk[1], aimed(hip, knee));
            if self.has_twist_bones {
                parent = add("twist", parent, aimed(hip.midpoint(knee), knee));
            }
            let shin = add(&format!("tibia{side}"), parent, aimed(knee, ankle));
            let foot = add(&format!("talus{side}"), shin, Pose::at(ankle));
            add(&format!("ball{side}"), foot, Pose::at(ankle + Vec3::new(0.0, 0.02 - ANKLE, 0.13)));

            let collar =
                add(&format!("clavicle{side}"), trunk[3], Pose::at(stance.hips + Vec3::new(0.03 * sign, 0.48, 0.0)));
            let turn = stance.arms.map_or(Quat::from_rotation_z(sign * (FRAC_PI_2 - self.droop)), |arms| {
                Quat::from_rotation_x(-arms[side])
            });
            let shoulder = stance.hips + Vec3::new(0.19 * sign, 0.48, 0.0);
            let [upper, lower] = stance.wrists[side].map_or([turn; 2], |wrist| solve_arm(wrist - shoulder));
            let at = |down: f32| match down < ARM[0] {
                true => Pose::new(shoulder + upper * Vec3::NEG_Y * down, upper),
                false => {
                    Pose::new(shoulder + (upper * Vec3::Y * ARM[0] + lower * Vec3::Y * (down - ARM[0])) * -1.0, lower)
                }
            };
            let mut parent = add(&format!("humerus{side}"), collar, at(0.0));
            if self.has_twist_bones {
                parent = add("twist", parent, at(0.5 * ARM[0]));
            }
            let forearm = add(&format!("ulna{side}"), parent, at(ARM[0]));
            if self.has_hands {
                let hand = add(&format!("carpus{side}"), forearm, at(ARM[0] + ARM[1]));
                // The palm faces the body when the arm hangs.
                let bend = Pose::new(Vec3::NEG_Y * 0.03, Quat::from_rotation_z(-sign * stance.fingers[side]));
                for name in ["index", "middle", "ring"] {
                    (0..3).fold((hand, at(ARM[0] + ARM[1] + 0.06)), |(parent, pose), _| {
                        (add(name, parent, pose * bend), pose * bend)
                    });
                }
            }
        }
        bones
    }

    pub fn frame(&self, stance: &Stance) -> Vec<Transform> {
        let (bones, mut rng) = (self.bones(stance), self.axes.map(fastrand::Rng::with_seed));
        let world: Vec<Pose> = (bones.iter())
            .map(|(_, _, pose)| {
                let own = rng
                    .as_mut()
                    .map_or(Quat::IDENTITY, |rng| Quat::from_scaled_axis(rng.direction() * rng.between(0.0, PI)));
                Pose::new(Vec3::ZERO, self.orientation)
                    * Pose::new(pose.position * self.units_per_metre, pose.rotation * own)
            })
            .collect();
        let local = |(bone, pose): (&(String, Option<usize>, Pose), &Pose)| {
            bone.1.map_or(*pose, |parent| world[parent].inverse() * *pose)
        };
        bones.iter().zip(&world).map(local).map(|pose| Transform::new(pose.position, pose.rotation)).collect()
    }

    pub fn asset(&self, clips: impl IntoIterator<Item = SampledClip>) -> Asset {
        let rest = Stance { hips: Vec3::Y * (ANKLE + LEG), arms: None, ..STANDING };
        let nodes = self.bones(&rest).into_iter().zip(self.frame(&rest)).map(|((name, parent, _), rest)| Node {
            name,
            parent,
            rest,
        });
        Asset { nodes: nodes.collect(), clips: clips.into_iter().collect(), ..Asset::default() }
    }

    pub fn clip(&self, name: &str, duration: f32, stance: impl Fn(f32) -> Stance) -> SampledClip {
        let steps = (duration * 60.0).round() as u32;
        let frames = (0..=steps).map(|step| self.frame(&stance(duration * step as f32 / steps as f32))).collect();
        SampledClip { name: name.into(), duration, frames }
    }

    /// An idle with its right arm raised, a walk at 1.2 m/s and a run at 3.6.
    pub fn loops(&self) -> Vec<SampledClip> {
        vec![
            self.clip("Idle", 1.0, |_| Stance { arms: Some([0.0, 1.0]), ..STANDING }),
            self.clip("Walk", 1.0, |time| gait(1.2, 1.0, 0.6, time)),
            self.clip("Run", 0.6, |time| gait(3.6, 0.6, 0.33, time)),
        ]
    }
}

/// "Lunge" goes this many metres ahead in a second.
pub const LUNGE: f32 = 2.0;

/// The loops, and two one-shots: "Lunge", with root motion and the left arm back, and "Point", with that arm level and
/// its fist closed.
pub fn set() -> AnimationSet<'static> {
    AnimationSet::new(set_bytes()).expect("a valid set")
}

pub fn set_bytes() -> &'static [u8] {
    static BYTES: LazyLock<Vec<u8>> = LazyLock::new(|| baker().bake().expect("clips").bytes);
    &BYTES
}

/// A baker loaded with the clips of [`set`].
pub fn baker() -> Baker {
    let lunge =
        |time: f32| Stance { arms: Some([-0.8, 0.0]), ..gait(LUNGE, 0.8, 0.4, time) }.shifted(Vec3::Z * (LUNGE * time));
    let point = |_| Stance { arms: Some([FRAC_PI_2, 0.0]), fingers: [1.4, 0.0], ..STANDING };
    let mut baker = Baker::default();
    baker.tag("Lunge", clamber::animation::Role::Other);
    let one_shots = [PLAIN.clip("Lunge", 1.0, lunge), PLAIN.clip("Point", 1.0, point)];
    baker.add(&PLAIN.asset(PLAIN.loops().into_iter().chain(one_shots))).expect("a humanoid");
    baker
}

pub fn bake(asset: &Asset) -> Baked {
    let mut baker = Baker::default();
    baker.add(asset).unwrap();
    baker.bake().unwrap()
}

pub fn styles() -> impl Iterator<Item = Style> {
    let z_up = Quat::from_rotation_x(FRAC_PI_2);
    [
        PLAIN,
        Style { units_per_metre: 100.0, orientation: z_up, axes: Some(1), ..PLAIN },
        Style { orientation: Quat::from_rotation_y(PI), droop: 0.8, axes: Some(2), has_twist_bones: true, ..PLAIN },
        Style {
            units_per_metre: 39.37,
            orientation: z_up * Quat::from_rotation_y(FRAC_PI_2),
            droop: 1.4,
            axes: Some(3),
            ..PLAIN
        },
        Style { has_hands: false, ..PLAIN },
    ]
    .into_iter()
}
