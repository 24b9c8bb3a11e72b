import { Matrix4, type Object3D, Quaternion, Vector3 } from "three";

const [local, position, rotation, scale] = [new Matrix4(), new Vector3(), new Quaternion(), new Vector3()];

/** @internal Sets `object`'s world pose, whatever its parent. The local scale goes to `ownScale`, if given. */
export function placeInWorld(object: Object3D, pose: Matrix4, ownScale?: Vector3): void {
  const { parent } = object;
  parent?.updateWorldMatrix(true, false);
  // Under a scale of zero there is no such pose, and nothing is drawn.
  if (parent?.matrixWorld.determinant() === 0) return;
  if (parent) local.copy(parent.matrixWorld).invert().multiply(pose);
  (parent ? local : pose).decompose(position, rotation, scale);
  object.position.copy(position);
  object.quaternion.copy(rotation.normalize());
  ownScale?.copy(scale);
}
