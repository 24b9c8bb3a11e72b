import type { AnyWorld, Character } from "clamber";
import { Puppet } from "clamber/three";
import { type AnimationAction, AnimationMixer, Box3, Group, type Object3D } from "three";
import type { Loaded } from "./files.js";

/** How each clip is known by its name, best first, and the speed that a person's is usually made for. */
const CLIPS = {
  idle: { names: [/^idle(_loop)?$/i, /idle/i], speed: 0 },
  walk: { names: [/^walk(ing)?(_loop|_a)?$/i, /walk/i], speed: 1.3 },
  run: { names: [/^(jog_fwd|run|running)(_loop|_a)?$/i, /run|jog/i], speed: 4.5 },
};
const WALKING_SPEEDS = [0.2, 2.4];
const FADE = 0.2;

/** A user's rigged character, as tall as the capsule. It plays its own idle, walk and run if it has all three. */
export class Model extends Puppet {
  private readonly mixer: AnimationMixer;
  private readonly actions: (AnimationAction | undefined)[];
  private playing: AnimationAction | undefined;

  constructor(character: Character, { scene, clips, meshes }: Loaded) {
    super(character, fitted(scene, character.capsule.height));
    // A skinned mesh keeps the bounds of its rest pose.
    for (const mesh of meshes) [mesh.castShadow, mesh.frustumCulled] = [true, false];
    this.mixer = new AnimationMixer(scene);
    this.actions = Object.values(CLIPS).map(({ names }) => {
      const clip = names.map((name) => clips.find((clip) => name.test(clip.name))).find(Boolean);
      return clip && this.mixer.clipAction(clip);
    });
    this.figure.weights.walk = this.actions.every(Boolean) ? 0 : 1;
  }

  override update(world: AnyWorld, dt: number): void {
    const { mode, speed } = this.figure.character;
    const gait = mode === "ground" ? WALKING_SPEEDS.filter((least) => speed > least).length : 0;
    const action = this.actions[gait] ?? this.actions[0];
    if (action && action !== this.playing) {
      action.reset().play();
      this.playing?.crossFadeTo(action, FADE, false);
      this.playing = action;
    }
    if (action && gait > 0) action.timeScale = speed / Object.values(CLIPS)[gait].speed;
    if (this.actions.every(Boolean)) {
      const { weights } = this.figure;
      weights.walk = Math.min(Math.max(weights.walk + (mode === "air" ? dt : -dt) / FADE, 0), 1);
    }
    this.mixer.update(dt);
    super.update(world, dt);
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
