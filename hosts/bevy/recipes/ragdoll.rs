//! A ragdoll of Avian's bodies. Copy this file, and change it to suit.

use avian3d::prelude::*;
use bevy::prelude::*;
use bevy_clamber::{Bone, ClamberRagdoll};

/// For each body: its bone, the bone at its far end, its parent body's bone, and its radius in metres.
const PARTS: [(Bone, Bone, Option<Bone>, f32); 10] = [
    (Bone::Hips, Bone::Spine, None, 0.13),
    (Bone::Spine, Bone::LeftUpperArm, Some(Bone::Hips), 0.13),
    (Bone::LeftUpperArm, Bone::LeftLowerArm, Some(Bone::Spine), 0.05),
    (Bone::LeftLowerArm, Bone::LeftHand, Some(Bone::LeftUpperArm), 0.04),
    (Bone::RightUpperArm, Bone::RightLowerArm, Some(Bone::Spine), 0.05),
    (Bone::RightLowerArm, Bone::RightHand, Some(Bone::RightUpperArm), 0.04),
    (Bone::LeftUpperLeg, Bone::LeftLowerLeg, Some(Bone::Hips), 0.08),
    (Bone::LeftLowerLeg, Bone::LeftFoot, Some(Bone::LeftUpperLeg), 0.06),
    (Bone::RightUpperLeg, Bone::RightLowerLeg, Some(Bone::Hips), 0.08),
    (Bone::RightLowerLeg, Bone::RightFoot, Some(Bone::RightUpperLeg), 0.06),
];
/// The bodies collide with the level, in layer 1, but not with each other. Leave this layer out of a character's
/// filters.
const LAYER: u32 = 1 << 1;

/// Call `ragdoll.get_up()` once it has come to rest. It does nothing before the skeleton has been posed.
pub fn go_limp(commands: &mut Commands, ragdoll: &mut ClamberRagdoll) -> Option<()> {
    let mut bodies: Vec<(Bone, Entity)> = Vec::new();
    let shoulders = ragdoll
        .bone(Bone::LeftUpperArm)?
        .transform
        .translation
        .midpoint(ragdoll.bone(Bone::RightUpperArm)?.transform.translation);
    for (bone, end, parent, radius) in PARTS {
        let motion = ragdoll.bone(bone)?;
        let (start, end) =
            (motion.transform, if bone == Bone::Spine { shoulders } else { ragdoll.bone(end)?.transform.translation });
        let span = end - start.translation;
        let body = commands.spawn((
            (RigidBody::Dynamic, start, TransformInterpolation, CollisionLayers::from_bits(LAYER, 1)),
            (Collider::capsule_endpoints(radius, Vec3::ZERO, start.rotation.inverse() * span), ColliderDensity(1000.0)),
            LinearVelocity(motion.linear_velocity + motion.angular_velocity.cross(0.5 * span)),
            (AngularVelocity(motion.angular_velocity), AngularDamping(3.0)),
        ));
        let body = body.id();
        if let Some(&(_, above)) = bodies.iter().find(|it| Some(it.0) == parent) {
            commands.spawn((SphericalJoint::new(above, body).with_anchor(start.translation), ChildOf(body)));
        }
        bodies.push((bone, body));
    }
    ragdoll.go_limp(bodies);
    Some(())
}
