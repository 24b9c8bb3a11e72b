// Samples three.js's clips for a bake.
import { type AnimationClip, type Interpolant, type Object3D, PropertyBinding } from "three";
import { Animations, type BakeOptions, type SampledSkeleton } from "../animations.js";
import { ClamberError, requireKnown } from "../error.js";
import { standardNames } from "./names.js";

/** Frames per second, as in a baked set. */
const SAMPLE_RATE = 30;
/** The limit on frames × bones in one file. */
const MAX_SAMPLES = 20_000_000;
/** Each property's offset and length in a transform's ten numbers. */
const PROPERTIES = new Map([
  ["position", [0, 3]],
  ["quaternion", [3, 4]],
  ["scale", [7, 3]],
]);

/** A glTF as its loader gives it. For FBX, pass `{ scene: group, animations: group.animations }`. */
export interface AnimatedModel {
  scene: Object3D;
  animations: AnimationClip[];
}

export interface ClipOptions extends BakeOptions {
  /** As for a `Puppet`. */
  names?: Record<string, string>;
}

/** Bakes the clips of models that are in their rest poses. Their skeletons may differ. */
export function bakeAnimations(models: AnimatedModel[], options: ClipOptions = {}): Animations {
  requireKnown(options, ["roles", "names"]);
  if (!Array.isArray(models) || !models.every((model) => model?.scene?.isObject3D && Array.isArray(model.animations))) {
    throw new ClamberError("`models` must be a list of glTFs, each with a scene and animations");
  }
  const { names = {}, ...rest } = options;
  const skeletons = models.map((model) => sampleSkeleton(model, names));
  return Animations.bake(skeletons, rest);
}

/** @internal Meshes are left out, as they are often named after the limb that they show. */
export function bonesOf(model: Object3D): Object3D[] {
  const bones: Object3D[] = [];
  model.traverse((part) => "isMesh" in part || bones.push(part));
  return bones;
}

function sampleSkeleton({ scene, animations }: AnimatedModel, names: Record<string, string>): SampledSkeleton {
  const bones = bonesOf(scene);
  const boneIndices = new Map<unknown, number>(bones.map((bone, index) => [bone, index]));
  const rest = Float32Array.from(bones.flatMap((bone) => [...bone.position, ...bone.quaternion, ...bone.scale]));
  if (!(animations.reduce((sum, clip) => sum + clip.duration * SAMPLE_RATE + 1, 0) * bones.length <= MAX_SAMPLES)) {
    throw new ClamberError("`animations` must have at most 20 million frames times bones, at 30 frames a second");
  }
  function* clips(): Generator<{ name: string; duration: number; frames: Float32Array }> {
    for (const { name, duration, tracks } of animations) {
      const steps = Math.max(Math.round(duration * SAMPLE_RATE), 0);
      const frames = new Float32Array((steps + 1) * rest.length);
      for (let step = 0; step <= steps; step++) frames.set(rest, step * rest.length);
      for (const track of tracks) {
        const { nodeName, objectName, objectIndex, propertyName } = PropertyBinding.parseTrackName(track.name);
        const bone = boneIndices.get(PropertyBinding.findNode(scene, objectName === "bones" ? objectIndex : nodeName));
        const [offset, size] = PROPERTIES.get(propertyName) ?? [];
        if (bone === undefined || offset === undefined) continue;
        const curve = (track as unknown as { createInterpolant(): Interpolant }).createInterpolant();
        for (let step = 0; step <= steps; step++) {
          const value = curve.evaluate((duration * step) / Math.max(steps, 1));
          frames.set(value.slice(0, size), step * rest.length + 10 * bone + offset);
        }
      }
      yield { name, duration, frames };
    }
  }
  const parents = bones.map((bone) => boneIndices.get(bone.parent) ?? -1);
  return { names: standardNames(bones, names), parents, rest, clips: clips() };
}
