// A ragdoll of rapier.js's bodies. Copy this file, and change it to suit.
import RAPIER from "@dimforge/rapier3d-compat";
import { Quaternion, Vector3 } from "three";

/** @typedef {import("clamber").Bone} Bone */

/**
 * For each capsule: its bone, the bone at its far end, its parent body's bone, and its radius in metres.
 * @type {[Bone, Bone, Bone | null, number][]}
 */
const PARTS = [
  ["hips", "spine", null, 0.13],
  ["spine", "head", "hips", 0.13],
  ["leftUpperArm", "leftLowerArm", "spine", 0.05],
  ["leftLowerArm", "leftHand", "leftUpperArm", 0.04],
  ["rightUpperArm", "rightLowerArm", "spine", 0.05],
  ["rightLowerArm", "rightHand", "rightUpperArm", 0.04],
  ["leftUpperLeg", "leftLowerLeg", "hips", 0.08],
  ["leftLowerLeg", "leftFoot", "leftUpperLeg", 0.06],
  ["rightUpperLeg", "rightLowerLeg", "hips", 0.08],
  ["rightLowerLeg", "rightFoot", "rightUpperLeg", 0.06],
];
/** The bodies are in the second collision group, and collide with every other group but not with each other. */
const GROUPS = 0x0002_fffd;

/**
 * Turns a figure into a ragdoll, which its updates then follow.
 *
 * @param {RAPIER.World} physics
 * @param {import("clamber").Figure} figure
 * @returns {(world: import("clamber").AnyWorld) => void} Call it to get up, once the ragdoll has come to rest.
 */
export function goLimp(physics, figure) {
  const bones = figure.ragdoll();
  /** @type {(bone: Bone, other: Bone) => Vector3} The position of `other` in the local space of `bone`. */
  const localPositionOf = (bone, other) =>
    new Vector3()
      .subVectors(bones[other].position, bones[bone].position)
      .applyQuaternion(new Quaternion().copy(bones[bone].rotation).invert());
  /** @type {Map<Bone | null, RAPIER.RigidBody>} */
  const bodies = new Map();
  const poses = {};
  for (const [bone, end, parent, radius] of PARTS) {
    const [{ position, rotation, linearVelocity, angularVelocity }, span] = [bones[bone], localPositionOf(bone, end)];
    // The velocity at the capsule's centre of mass: v + ω × r.
    const { x, y, z } = new Vector3()
      .subVectors(bones[end].position, position)
      .cross(angularVelocity)
      .multiplyScalar(-0.5)
      .add(linearVelocity);
    const start = RAPIER.RigidBodyDesc.dynamic()
      .setTranslation(position.x, position.y, position.z)
      .setRotation(rotation);
    const body = physics.createRigidBody(start.setLinvel(x, y, z).setAngvel(angularVelocity).setAngularDamping(3));
    const shape = RAPIER.ColliderDesc.capsule(span.length() / 2, radius)
      .setDensity(1000)
      .setCollisionGroups(GROUPS);
    shape.setTranslation(span.x / 2, span.y / 2, span.z / 2);
    physics.createCollider(
      shape.setRotation(new Quaternion().setFromUnitVectors(new Vector3(0, 1, 0), span.normalize())),
      body,
    );
    const parentBody = bodies.get(parent);
    if (parent && parentBody)
      physics.createImpulseJoint(
        RAPIER.JointData.spherical(localPositionOf(parent, bone), new Vector3()),
        parentBody,
        body,
        true,
      );
    bodies.set(bone, body);
    Object.defineProperty(poses, bone, {
      enumerable: true,
      get: () => ({ position: body.translation(), rotation: body.rotation() }),
    });
  }
  figure.bodies = /** @type {import("clamber").Bodies} */ (poses);

  return (world) => {
    // The bodies must be out of the character's way before it is put there.
    figure.bodies = /** @type {import("clamber").Bodies} */ ({ ...poses });
    bodies.forEach((body) => physics.removeRigidBody(body));
    figure.getUp(world);
  };
}
