// A puppet's `names` option.
import { type Object3D, PropertyBinding } from "three";
import { ClamberError } from "../error.js";

const SIDED = "Eye|Shoulder|(Upper|Lower)(Leg|Arm)|Foot|Toes|Hand|(Thumb|Index|Middle|Ring|Little)[a-z]+";
const VRM_NAME = new RegExp(`^(hips|spine|chest|upperChest|neck|head|jaw|(left|right)(${SIDED}))$`, "i");

/** @internal Each bone's VRM name if `names` gives one, or else its own. */
export function standardNames(bones: Object3D[], names: Record<string, string>): string[] {
  const found = bones.map((bone) => bone.name);
  for (const [standard, own] of Object.entries(names)) {
    if (!VRM_NAME.test(standard)) {
      throw new ClamberError(`\`names.${standard}\` must be a VRM bone, such as leftUpperLeg, leftFoot or rightHand`);
    }
    const index = indexOf(bones, own);
    if (index < 0) throw new ClamberError(`\`names.${standard}\` is "${own}", but must name one of the model's bones`);
    found[index] = standard;
  }
  return found;
}

/** Loaders drop punctuation from a name. The glTF and FBX ones keep the file's in `userData`. */
function indexOf(bones: Object3D[], own: string): number {
  const exact = bones.findIndex(({ name, userData }) => [name, userData.name, userData.originalName].includes(own));
  return exact >= 0 ? exact : bones.findIndex(({ name }) => name === PropertyBinding.sanitizeNodeName(String(own)));
}
