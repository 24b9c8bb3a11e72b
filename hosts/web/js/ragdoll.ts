// The bones that a ragdoll is made of. `src/figure.rs` is the other end.
import { requireKnown } from "./error.js";
import { tape } from "./tape.js";
import { type Pose, pose, type Vector, vector } from "./types.js";

/** VRM's names for a figure's `humanoid`, in its order. */
// prettier-ignore
export const BONES = [
  "hips", "spine", "chest", "upperChest", "neck", "head",
  "leftShoulder", "leftUpperArm", "leftLowerArm", "leftHand", "rightShoulder", "rightUpperArm", "rightLowerArm", "rightHand",
  "leftUpperLeg", "leftLowerLeg", "leftFoot", "leftToes", "rightUpperLeg", "rightLowerLeg", "rightFoot", "rightToes",
] as const;
export type Bone = (typeof BONES)[number];

/** One bone's state, in world space, at the bone's origin. */
export interface BoneMotion extends Pose {
  linearVelocity: Vector;
  angularVelocity: Vector;
}

/** The pose of each bone that an engine simulates. */
export type Bodies = Partial<Record<Bone, Pose>> & { hips: Pose };

/** @internal */
export function readMotions(): Record<Bone, BoneMotion> {
  tape.rewind();
  const motion = (): BoneMotion => ({
    ...tape.pose(pose()),
    linearVelocity: tape.vector(vector()),
    angularVelocity: tape.vector(vector()),
  });
  return Object.fromEntries(BONES.map((bone) => [bone, motion()])) as Record<Bone, BoneMotion>;
}

/** @internal */
export function putBodies(bodies: Bodies): void {
  requireKnown(bodies, [...BONES]);
  tape.rewind();
  for (const body of BONES.map((bone) => bodies[bone])) {
    tape.putFlag(!!body);
    if (body) tape.putPose(body.position, body.rotation);
  }
}
