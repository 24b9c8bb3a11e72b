//! The hand-over to a ragdoll of Avian's bodies, and back.

use super::pose::Pose;
use super::solver::Biped;
use crate::Clamber;
use crate::convert::{ToBevy, ToCore};
use crate::hierarchy::{ParentSpace, Parents, TransformsMut};
use crate::world::AvianWorld;
use bevy::prelude::*;
use clamber::animation::{Bone, Bones};
use clamber::{Error, Mode};

/// Add it beside a biped's [`ClamberSkeleton`](super::ClamberSkeleton) to switch to a ragdoll, and to get up again. The
/// game spawns the bodies and their joints.
#[derive(Component, Clone, Debug, Default)]
pub struct ClamberRagdoll {
    motions: Option<Bones<clamber::figure::BoneMotion>>,
    stage: Stage,
    /// The world transform that [`follow`] is to move the character to.
    root: Option<Transform>,
}

#[derive(Clone, Debug, Default)]
enum Stage {
    #[default]
    Standing,
    Limp(Vec<(Bone, Entity)>),
    /// The game has asked it to get up.
    Waking(Vec<(Bone, Entity)>),
    /// Holds this pose until the character's next step has teleported it to where it gets up.
    Lying(Box<Bones>),
    GettingUp,
}

/// One bone's state, in world space, at the joint that it starts from.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct BoneMotion {
    /// Its position and rotation.
    pub transform: Transform,
    /// That joint's velocity.
    pub linear_velocity: Vec3,
    /// Its axis of rotation times its rate, in radians a second.
    pub angular_velocity: Vec3,
}

impl ClamberRagdoll {
    /// A bone as it was last drawn. It is `None` until the skeleton has been posed.
    pub fn bone(&self, bone: Bone) -> Option<BoneMotion> {
        let it = self.motions.as_ref()?[bone];
        let (linear_velocity, angular_velocity) = (it.linear_velocity.bevy(), it.angular_velocity.bevy());
        Some(BoneMotion { transform: it.pose.bevy(), linear_velocity, angular_velocity })
    }

    /// Suspends the character, and makes each of these bones follow its entity, which must start at the bone's own
    /// [`BoneMotion::transform`]. The hips must be among them, and the character's `Transform` follows the hips.
    pub fn go_limp(&mut self, bodies: impl IntoIterator<Item = (Bone, Entity)>) {
        self.stage = Stage::Limp(bodies.into_iter().collect());
    }

    /// Gets up from where the bodies lie, and resumes the character. The bodies are then despawned.
    pub fn get_up(&mut self) {
        if let Stage::Limp(bodies) = &mut self.stage {
            self.stage = Stage::Waking(std::mem::take(bodies));
        }
    }

    /// Whether it is neither limp nor getting up. Ignore the player's movement input until it is.
    pub fn is_standing(&self) -> bool {
        matches!(self.stage, Stage::Standing)
    }

    /// Whether the ragdoll has the pose. The figure must not be reset meanwhile, as it gets up from that pose.
    pub(super) fn is_down(&self) -> bool {
        matches!(self.stage, Stage::Limp(_) | Stage::Waking(_) | Stage::Lying(_))
    }

    /// Poses the skeleton from the ragdoll. Returns false if the figure should pose it instead.
    pub(super) fn pose(
        &mut self,
        biped: &mut Biped,
        pose: &mut Pose,
        world: &AvianWorld,
        mode: Mode,
    ) -> Result<bool, Error> {
        let lying = |bodies: &[(Bone, Entity)]| {
            Bones::from_fn(|bone| Some(world.global(bodies.iter().find(|it| it.0 == bone)?.1)?.core()))
        };
        let bones = match &self.stage {
            Stage::Limp(bodies) => {
                let bones = biped.figure.limp(&lying(bodies))?;
                self.root = Some(pose.root.with_translation(bones[Bone::Hips].position.bevy()));
                bones
            }
            Stage::Waking(bodies) => {
                let (bodies, up) = (lying(bodies), pose.root.up().as_vec3().core());
                let bones = biped.figure.limp(&bodies)?;
                self.root = Some(biped.figure.get_up(&bodies, up)?.bevy());
                bones
            }
            Stage::Lying(bones) if mode == Mode::Host => **bones,
            _ => {
                self.stage = if biped.figure.is_getting_up() { Stage::GettingUp } else { Stage::Standing };
                return Ok(false);
            }
        };
        pose.root = self.root.map_or(pose.root, |root| root.with_scale(pose.root.scale));
        biped.write_bones(pose, &bones, &Bones::from_fn(|_| 1.0));
        self.motions = self.motions.map(|mut motions| {
            Bone::ALL.into_iter().for_each(|bone| motions[bone].pose = bones[bone]);
            motions
        });
        Ok(true)
    }

    pub(super) fn record_motions(&mut self, biped: &Biped) {
        self.motions = biped.figure.ragdoll();
    }
}

/// Moves each character to its ragdoll, and resumes it when it starts to get up.
pub(crate) fn follow(
    mut characters: Query<(Entity, &mut Clamber, &mut ClamberRagdoll)>,
    mut transforms: TransformsMut,
    parents: Parents,
    mut commands: Commands,
) {
    for (entity, mut clamber, mut ragdoll) in &mut characters {
        let Some(root) = ragdoll.root.take() else { continue };
        let local = ParentSpace::of(entity, &parents, &transforms.as_readonly()).localize(root);
        if let Some((local, mut transform)) = local.zip(transforms.get_mut(entity).ok()) {
            *transform = local.with_scale(transform.scale);
        }
        clamber.suspend();
        if let Stage::Waking(bodies) = &ragdoll.stage {
            bodies.iter().for_each(|(_, body)| commands.entity(*body).try_despawn());
            clamber.resume(Vec3::ZERO);
            let bones = ragdoll.motions.map(|motions| Bones(motions.0.map(|it| it.pose)));
            ragdoll.stage = bones.map_or(Stage::GettingUp, |bones| Stage::Lying(bones.into()));
        }
    }
}
