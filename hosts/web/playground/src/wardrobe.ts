// What the hero looks like, and the clips that it plays.
import { type Animations, type Character, ClamberError } from "clamber";
import { type AnimatedModel, bakeAnimations, Mannequin, Puppet } from "clamber/three";
import { Box3, Group, type Object3D } from "three";
import { clone } from "three/addons/utils/SkeletonUtils.js";
import type { Loaded } from "./files.js";
import { element } from "./page.js";
import type { Settings } from "./settings.js";
import type { View } from "./view.js";

const NEEDS = "it needs a humanoid skeleton: hips and a spine, with two legs and two arms";

export class Wardrobe {
  body: Mannequin | Puppet;
  /** It stays in its rest pose, and copies of it are worn. */
  model: Loaded | undefined;
  private dropped: AnimatedModel[] = [];
  private animations: Animations | undefined;

  constructor(
    private readonly hero: Character,
    private readonly view: View,
  ) {
    view.add((this.body = new Mannequin(hero)));
  }

  wear(model: Loaded | undefined, settings: Settings): void {
    this.dress(model, this.dropped, settings);
  }

  /** Gives the names of the new clips. */
  addClips({ scene, clips: animations }: Loaded): string[] {
    const names = animations.map((clip) => clip.name);
    const kept = this.dropped.filter((it) => !it.animations.every((clip) => names.includes(clip.name)));
    const dropped = [{ scene, animations }, ...kept];
    this.use(explained(() => bake(this.model, dropped)));
    this.dropped = dropped;
    return names;
  }

  /** Fits it to the capsule afresh. */
  refit(settings: Settings): void {
    this.dress(this.model, null, settings);
  }

  /** With no `clips`, it keeps the bake that it has. */
  private dress(model: Loaded | undefined, clips: AnimatedModel[] | null, settings: Settings): void {
    const { hero } = this;
    const before = Object.fromEntries(hero.settings().map(({ path, value }) => [path, value]));
    settings.unfit();
    const height = hero.settings().find(({ path }) => path === "body.capsule.height")!.value as number;
    let [body, animations] = [this.body, this.animations];
    try {
      explained(() => {
        body = model ? new Puppet(hero, fitted(clone(model.scene), height)) : new Mannequin(hero);
        if (clips) animations = bake(model, clips);
      });
    } catch (error) {
      hero.configure(before);
      throw error;
    }
    // Frustum culling is off, as a skinned mesh keeps the bounds of its rest pose.
    body.traverse((part) => ([part.castShadow, part.frustumCulled] = [true, false]));
    this.view.swap(this.body, body);
    this.body.figure.free();
    [this.body, this.model] = [body, model];
    this.use(animations);
    settings.keepChanges();
  }

  private use(animations: Animations | undefined): void {
    if (animations) this.body.figure.setAnimations(animations);
    if (animations !== this.animations) this.animations?.free();
    this.animations = animations;
    element("clips").hidden = !animations;
    element("clip").replaceChildren(...(animations?.names ?? []).map((name) => new Option(name)));
  }
}

function bake(model: Loaded | undefined, dropped: AnimatedModel[]): Animations | undefined {
  const all = [...dropped, ...(model?.clips.length ? [{ scene: model.scene, animations: model.clips }] : [])];
  return all.length ? bakeAnimations(all) : undefined;
}

/** Rewords skeleton errors for a visitor. The library's message suggests the `names` option, which the page lacks. */
function explained<T>(work: () => T): T {
  try {
    return work();
  } catch (error) {
    throw error instanceof ClamberError && /name of a bone|two legs/.test(error.message)
      ? new Error(NEEDS, { cause: error })
      : error;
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
