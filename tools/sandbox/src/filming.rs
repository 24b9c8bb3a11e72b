//! An unsteered camera on a rig, judged by the oracle.

use crate::Rig;
use clamber::{CameraConfig, CameraOutput, Error, FollowCamera, Vec3};

// In metres.
/// Nearer to the level than this, a near plane cuts it.
const NEAR_PLANE: f32 = 0.08;
/// Nearer to the head than this, the body fills the picture.
const CRAMPED: f32 = 0.8;
/// A move of more than this in a frame, beside the body's own, is seen as a cut.
const CUT: f32 = 0.5;

/// Counts of frames.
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
    pub fn share(&self, count: u32) -> f32 {
        count as f32 / self.frames.max(1) as f32
    }

    pub fn cuts_a_minute(&self) -> f64 {
        60.0 * f64::from(self.cuts) / self.seconds.max(f64::EPSILON)
    }
}

impl std::fmt::Display for Flaws {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let [hidden, cramped] = [self.hidden, self.cramped].map(|count| 100.0 * self.share(count));
        let (cuts, inside) = (self.cuts_a_minute(), self.in_the_level);
        write!(
            formatter,
            "head hidden {hidden:.2}%, cramped {cramped:.2}%, {cuts:.1} cuts a minute, {inside} frames at the level"
        )
    }
}

#[derive(Clone, Copy, Debug)]
pub struct Film {
    pub camera: FollowCamera,
    pub flaws: Flaws,
    /// The time, the eye and the head, in the scene's space.
    last: Option<(f64, Vec3, Vec3)>,
}

impl Film {
    pub fn new(rig: &Rig) -> Result<Self, Error> {
        let space = rig.setup.space;
        let size = space.scale * rig.setup.config.body.capsule.height / clamber::BodyConfig::DEFAULT.capsule.height;
        let camera = FollowCamera::new(space.axes, CameraConfig::DEFAULT.scaled(size))?;
        Ok(Self { camera, flaws: Flaws::default(), last: None })
    }

    /// Follows the rig's latest frame. The eye and the way that it looks are given in the scene's space.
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
        flaws.cramped += u32::from(eye.distance(head) < CRAMPED);
        flaws.cuts += u32::from(last.is_some_and(|(_, from, last_head)| (eye - from).distance(head - last_head) > CUT));
        Ok(view)
    }
}
