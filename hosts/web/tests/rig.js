import { Bone, Group, Vector3 } from "three";

/** A Mixamo-like rig in centimetres under a scale of 0.01, facing +Z, with arbitrary local axes on each bone. */
export function rig(rename = (name) => `mixamorig${name}`, { hasHands = true } = {}) {
  const [model, bones] = [new Group(), {}];
  model.scale.setScalar(0.01);
  const add = (name, parent, x, y, z) => {
    const bone = (bones[name] = new Bone());
    bone.name = rename(name);
    bone.position.set(x, y, z);
    bone.rotation.set(x * 10, y * 10, 1);
    bone.scale.setScalar(0.01);
    (bones[parent] ?? model).attach(bone);
  };
  add("Hips", "", 0, 0.95, 0);
  add("Spine", "Hips", 0, 1.1, 0);
  add("Head", "Spine", 0, 1.55, 0);
  for (const [side, x] of Object.entries({ Left: 1, Right: -1 })) {
    add(`${side}UpLeg`, "Hips", 0.1 * x, 0.92, 0);
    add(`${side}Leg`, `${side}UpLeg`, 0.1 * x, 0.5, 0.03);
    add(`${side}Foot`, `${side}Leg`, 0.1 * x, 0.09, 0);
    add(`${side}Arm`, "Spine", 0.19 * x, 1.45, 0);
    add(`${side}ForeArm`, `${side}Arm`, 0.48 * x, 1.45, 0);
    if (hasHands) add(`${side}Hand`, `${side}ForeArm`, 0.75 * x, 1.45, 0);
  }
  return [model, (name) => bones[name].getWorldPosition(new Vector3())];
}
