import { Group, Matrix4, type Object3D, Quaternion, Vector3 } from "three";
import type { Animations } from "../animations.js";
import type { Character } from "../character.js";
import { ClamberError, requireKnown } from "../error.js";
import { Figure, type FigureOptions, type RestBone } from "../figure.js";
import { type Joint, JOINTS } from "../generated.js";
import type { Fingers } from "../messages.js";
import type { Vector } from "../types.js";
import type { AnyWorld } from "../world.js";
import { type AnimatedModel, bakeAnimations, bonesOf, type ClipOptions } from "./clips.js";
import { standardNames } from "./names.js";
import { placeInWorld } from "./placing.js";
import { Skeleton } from "./skeleton.js";
import { Viewer } from "./viewer.js";

const [position, rotation, ONE] = [new Vector3(), new Quaternion(), new Vector3(1, 1, 1)];

/** A bone's local transform: at rest, as last animated, and as the figure then posed it. */
class Track {
  readonly rest: Quaternion;
  private readonly animated = { position: new Vector3(), rotation: new Quaternion() };
  private readonly posed = { position: new Vector3(NaN), rotation: new Quaternion(NaN) };

  constructor(readonly bone: Object3D) {
    this.rest = bone.quaternion.clone();
  }

  /** Undoes the last IK. A mixer writes only what has changed, so IK would accumulate on a bone that it left alone. */
  restoreAnimated(): void {
    const { bone, animated, posed } = this;
    if (bone.position.equals(posed.position)) bone.position.copy(animated.position);
    if (bone.quaternion.equals(posed.rotation)) bone.quaternion.copy(animated.rotation);
    animated.position.copy(bone.position);
    animated.rotation.copy(bone.quaternion);
  }

  /** On a skipped frame: restores the last pose, and saves whatever a mixer has written since. */
  keepPosed(): void {
    const { bone, animated, posed } = this;
    if (!bone.position.equals(posed.position)) animated.position.copy(bone.position);
    if (!bone.quaternion.equals(posed.rotation)) {
      animated.rotation.copy(bone.quaternion);
      bone.quaternion.copy(posed.rotation);
    }
    bone.position.copy(posed.position);
  }

  savePosed(): void {
    this.posed.position.copy(this.bone.position);
    this.posed.rotation.copy(this.bone.quaternion);
  }
}

class FingerTrack extends Track {
  private readonly axis: Vector3;
  private readonly angle: number;

  constructor(bone: Object3D, bend: Vector) {
    super(bone);
    this.angle = Math.hypot(bend.x, bend.y, bend.z);
    this.axis = new Vector3().copy(bend).normalize();
  }

  curl({ curl, weight }: Fingers): void {
    if (weight === 0) return;
    this.bone.quaternion.slerp(rotation.setFromAxisAngle(this.axis, this.angle * curl).premultiply(this.rest), weight);
  }
}

/** Puppets of one glTF's clips share one bake. */
const bakes = new WeakMap<object, Animations>();

export interface PuppetOptions extends Omit<FigureOptions, "bones">, ClipOptions {
  /** Gives bones of an unknown naming their VRM names, such as `{ leftUpperLeg: "cuisse.G" }`. */
  names?: Record<string, string>;
}

/**
 * A rigged model that follows a character, with the figure on its bones.
 *
 * The model must be in its rest pose, with its soles at its origin. One that faces +Z is turned round. Given a whole
 * glTF it walks with that one's clips. For a game that has its own mixer, set `figure.weights.walk` to 0.
 */
export class Puppet extends Group {
  readonly figure: Figure;
  private readonly skeleton: Skeleton;
  private readonly fingers: FingerTrack[][];
  private readonly tracks: Track[];
  private readonly viewer: Viewer;
  private readonly joints: Map<Joint, Object3D>;

  constructor(character: Character, source: Object3D | AnimatedModel, options: PuppetOptions = {}) {
    super();
    requireKnown(options, ["names", "roles", "animations", "config", "fitCharacter"]);
    const file = Array.isArray(source?.animations) && "scene" in source ? source : null;
    const model = file ? file.scene : (source as Object3D);
    if (!model?.isObject3D) throw new ClamberError("`model` must be a glTF, or an Object3D");
    const { names = {}, roles, ...figureOptions } = options;
    const bones = bonesOf(model);
    const rest = restOf(model, bones, standardNames(bones, names));
    const animations =
      figureOptions.animations ?? (file?.animations.length ? ownClips(file, { names, roles }) : undefined);
    const figure = (this.figure = figureOf(character, { ...figureOptions, animations, bones: rest }));
    const holder = new Group().add(model);
    const found = figure.found!;
    holder.rotation.y = found.faceBackward ? Math.PI : 0;
    this.add(holder, (this.viewer = new Viewer(figure)));
    [figure.isAnimated, figure.weights.walk] = [true, 1];
    const joints = JOINTS.map((joint): [Joint, Object3D] => [joint, bones[found.joints[joint]]]);
    const humanoid = found.humanoid.map((bone): Object3D | undefined => bones[bone]);
    this.joints = new Map(joints);
    this.skeleton = new Skeleton(holder, joints, humanoid);
    this.fingers = found.fingers.map((side) => side.map(({ bone, bend }) => new FingerTrack(bones[bone], bend)));
    this.tracks = humanoid.filter((bone) => bone !== undefined).map((bone) => new Track(bone));
    this.tracks.push(...this.fingers.flat());
  }

  /** The model's bone for a joint, whatever its own name is. Add a prop to it, as in `puppet.bone("rightWrist").add(pistol)`. */
  bone(joint: Joint): Object3D {
    const bone = this.joints.get(joint);
    if (!bone) throw new ClamberError(`\`joint\` is ${joint}, but must be one of ${JOINTS.join(", ")}`);
    return bone;
  }

  /** Call it after the character's update and the mixer's. */
  update(world: AnyWorld, dt: number): void {
    const { figure, skeleton, tracks } = this;
    const { character } = figure;
    const isPosed = character.mode !== "host" || character.isFollowing || figure.bodies !== null;
    skeleton.root.compose(position.copy(character.position), rotation.copy(character.rotation), ONE);
    this.viewer.isStale = true;
    if (isPosed && !figure.isDue(world, dt)) {
      for (let at = 0; at < tracks.length; at++) tracks[at].keepPosed();
      return placeInWorld(this, skeleton.root);
    }
    for (let at = 0; at < tracks.length; at++) tracks[at].restoreAnimated();
    if (isPosed) {
      skeleton.read(figure.animated);
      figure.pose(world);
      skeleton.write(figure.humanoid, figure.joints.pelvis.position);
      placeInWorld(this, skeleton.root);
      for (let side = 0; side < 2; side++) {
        for (let at = 0; at < this.fingers[side].length; at++) this.fingers[side][at].curl(figure.output.fingers[side]);
      }
      this.updateMatrixWorld(true);
    }
    for (let at = 0; at < tracks.length; at++) tracks[at].savePosed();
  }
}

/** The bones' poses in the space of the model's parent. The model stays where it is, as it may yet be rejected. */
function restOf(model: Object3D, bones: Object3D[], names: string[]): RestBone[] {
  const matrices = new Map<Object3D | null, Matrix4>([[model.parent, new Matrix4()]]);
  model.traverse((part) => {
    if (part.matrixAutoUpdate) part.updateMatrix();
    matrices.set(part, matrices.get(part.parent)!.clone().multiply(part.matrix));
  });
  if (!(model.matrix.determinant() > 0)) throw new ClamberError("`model.scale` must not be zero, or a mirror");
  const places = new Map(bones.map((bone, index) => [bone, index]));
  return bones.map((bone, index) => {
    const [position, rotation] = [new Vector3(), new Quaternion()];
    matrices.get(bone)!.decompose(position, rotation, new Vector3());
    return { name: names[index], parent: places.get(bone.parent!) ?? -1, position, rotation: rotation.normalize() };
  });
}

function figureOf(character: Character, options: FigureOptions): Figure {
  try {
    return new Figure(character, options);
  } catch (error) {
    if (error instanceof ClamberError && error.message.includes("the name of a bone")) {
      error.message += `. For other names, give the option names, such as { leftUpperLeg: "your thigh" }`;
    }
    throw error;
  }
}

function ownClips(file: AnimatedModel, options: ClipOptions): Animations {
  if (options.roles) return bakeAnimations([file], options);
  const baked = bakes.get(file.animations) ?? bakeAnimations([file], options);
  bakes.set(file.animations, baked);
  return baked;
}
