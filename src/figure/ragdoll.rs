//! The hand-over to an engine's ragdoll, and back.

use super::get_up::GetUp;
use super::{BoneMotion, Figure};
use crate::animation::{Bone, Bones};
use crate::body::space::Pose;
use crate::config::settings::{Nested, Rule, Unit};
use crate::error::Error;
use glam::Vec3;

impl Figure {
    /// Each bone's pose and velocity as of the latest update, to start a ragdoll from. It is `None` before the first.
    pub fn ragdoll(&self) -> Option<Bones<BoneMotion>> {
        Some(self.animation.as_ref()?.history.as_ref()?.motions(|joints| self.bones(joints)))
    }

    /// The whole humanoid's pose, for drawing a ragdoll. `bodies` has the pose of each simulated bone, and must include
    /// the hips. Any other bone keeps its last local rotation. No bone is stretched.
    pub fn limp(&self, bodies: &Bones<Option<Pose>>) -> Result<Bones, Error> {
        bodies.0.iter().flatten().try_for_each(|body| Nested.check("bodies", body))?;
        let hips = bodies[Bone::Hips].ok_or(Error::Invalid { field: "bodies", expected: "a pose for the hips" })?;
        let last = self.ragdoll().map_or_else(|| self.bones(self.rig.rest()), |it| Bones(it.0.map(|bone| bone.pose)));
        let mut rotations = Bones::from_fn(|bone| last[bone].rotation);
        for bone in Bone::ALL {
            let carried = |parent: Bone| rotations[parent] * last[parent].rotation.conjugate() * last[bone].rotation;
            let simulated = bodies[bone].map(|body| body.rotation);
            rotations[bone] = simulated.or(bone.parent().map(carried)).unwrap_or(hips.rotation).normalize();
        }
        Ok(self.rig.skeleton.posed(hips.position, |bone| rotations[bone]))
    }

    /// Starts getting up from the pose of the ragdoll's `bodies`, which takes up to about 1.8 s of updates. Returns the
    /// root that it will stand at: [teleport](crate::Character::teleport) the character there, and do not reset the
    /// figure.
    pub fn get_up(&mut self, bodies: &Bones<Option<Pose>>, up: impl Into<Vec3>) -> Result<Pose, Error> {
        let up = up.into();
        Unit.check("up", &up)?;
        let (getting_up, root) = GetUp::new(&self.rig, &self.limp(bodies)?, up.normalize());
        self.reset();
        self.getting_up = Some(getting_up);
        Ok(root)
    }

    /// Whether it is still getting up. Ignore the player's stick meanwhile: moving speeds the animation up, but it
    /// slides.
    pub fn is_getting_up(&self) -> bool {
        self.getting_up.is_some()
    }
}
