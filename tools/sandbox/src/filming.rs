//! Runs a `FollowCamera` with no look input on a rig, and counts its flaws using the oracle.

use crate::Rig;
use clamber::{CameraConfig, CameraOutput, Error, FollowCamera, Vec3};

/// A camera nearer to the level than this, in metres, clips it with its near plane.
const NEAR_PLANE: f32 = 0.08;
/// A camera nearer to the head than this, in metres, has the body filling the picture.
const MIN_HEAD_DISTANCE: f32 = 0.8;
/// A camera that moves more than this many metres in a frame, relative to the head, reads as a cut.
const CUT_DISTANCE: f32 = 0.5;

/// How many frames had each flaw, out of `frames`.
#[derive(Clone, Copy, Debug, Default)]
pub struct Flaws {
    pub frames: u32,
    pub in_the_level: u32,
    pub hidden: u32,
    pub cramped: u32,
    pub cuts: u32,
    pub seconds: f64,
}

impl Flaws {
    /// `count` as a fraction of all frames.
    pub fn fraction(&self, count: u32) -> f32 {
        count as f32 / self.frames.max(1) as f32
    }

    pub fn cuts_a_minute(&self) -> f64 {
        60.0 * f64::from(self.cuts) / self.seconds.max(f64::EPSILON)
    }
}

impl std::fmt::Display for Flaws {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let [hidden, cramped] = [self.hidden, self.cramped].map(|count| 100.0 * self.fraction(count));
        let (cuts, inside) = (self.cuts_a_minute(), self.in_the_level);
        write!(
            formatter,
            "head hidden {hidden:.2}%, cramped {cramped:.2}%, {cuts:.1} cuts a minute, {inside} frames at the level"
        )
    }
}

#[derive(Clone, Copy, Debug)]
pub struct CameraAudit {
    pub camera: FollowCamera,
    pub flaws: Flaws,
    /// The previous frame's time, camera position and head position, in scene space.
    last: Option<(f64, Vec3, Vec3)>,
}

impl CameraAudit {
    pub fn new(rig: &Rig) -> Result<Self, Error> {
        let space = rig.setup.space;
        let size = space.scale * rig.setup.config.body.capsule.height / clamber::BodyConfig::DEFAULT.capsule.height;
        let camera = FollowCamera::new(space.axes, CameraConfig::DEFAULT.scaled(size))?;
        Ok(Self { camera, flaws: Flaws::default(), last: None })
    }

    /// Updates the camera for the rig's latest frame. The output's position and `forward` are converted to scene space.
    pub fn shoot(&mut self, rig: &mut Rig, teleported: bool) -> Result<CameraOutput, Error> {
        if teleported {
            self.camera.reset();
            self.last = None;
        }
        let (space, head) = (rig.setup.space, rig.now.upper);
        let dt = self.last.map_or(0.0, |(time, ..)| rig.now.time - time);
        let (input, mut view) = (rig.character.camera_input(), None);
        rig.host.query(&mut |world| view = Some(self.camera.update(world, &input, dt as f32)));
        let mut view = view.expect("a host lends its adapter")?;
        let eye = space.scene_point(view.pose.position);
        (view.pose.position, view.forward) = (eye, space.scene_direction(view.forward));

        let (flaws, last) = (&mut self.flaws, self.last.replace((rig.now.time, eye, head)));
        (flaws.frames, flaws.seconds) = (flaws.frames + 1, flaws.seconds + dt);
        flaws.in_the_level += u32::from(rig.oracle.distance(eye, eye, NEAR_PLANE) < NEAR_PLANE);
        flaws.hidden += u32::from(rig.oracle.first_crossing(eye, head, |_| true).is_some());
        flaws.cramped += u32::from(eye.distance(head) < MIN_HEAD_DISTANCE);
        flaws.cuts +=
            u32::from(last.is_some_and(|(_, from, last_head)| (eye - from).distance(head - last_head) > CUT_DISTANCE));
        Ok(view)
    }
}
