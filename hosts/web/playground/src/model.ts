import type { Character } from "clamber";
import { Puppet } from "clamber/three";
import { Box3, Group, type Object3D } from "three";
import type { Loaded } from "./files.js";

/** A user's rigged character, as tall as the capsule, with its own clips. */
export class Model extends Puppet {
  constructor(character: Character, { scene, clips, meshes }: Loaded) {
    super(character, { scene: fitted(scene, character.capsule.height), animations: clips });
    // A skinned mesh keeps the bounds of its rest pose.
    for (const mesh of meshes) [mesh.castShadow, mesh.frustumCulled] = [true, false];
  }
}

function fitted(scene: Object3D, height: number): Object3D {
  scene.updateMatrixWorld(true);
  const { min, max } = new Box3().setFromObject(scene, true);
  const holder = new Group().add(scene);
  holder.scale.setScalar(height / (max.y - min.y));
  holder.position.y = -min.y * holder.scale.y;
  return holder;
}
