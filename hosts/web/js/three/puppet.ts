import { Group, Matrix4, type Object3D, Quaternion, Vector3 } from "three";
import type { Character } from "../character.js";
import { ClamberError, requireKnown } from "../error.js";
import { Figure, type FigureOptions, type RestBone } from "../figure.js";
import { type Joint, JOINTS } from "../generated.js";
import type { AnyWorld } from "../world.js";
import { standardNames } from "./names.js";
import { placeInWorld } from "./placing.js";
import { Skeleton } from "./skeleton.js";

/** How far the fingers of a hand that holds on are opened toward their rest pose. */
const OPEN_HAND = 0.85;

const [position, rotation, ONE] = [new Vector3(), new Quaternion(), new Vector3(1, 1, 1)];

/** A bone's own transform: at rest, as the clips last had it, and as the figure then left it. */
class Track {
  readonly rest: Quaternion;
  private readonly animated = { position: new Vector3(), rotation: new Quaternion() };
  private readonly posed = { position: new Vector3(NaN), rotation: new Quaternion(NaN) };

  constructor(readonly bone: Object3D) {
    this.rest = bone.quaternion.clone();
  }

  /** A mixer writes only what has changed, so a bone that it has left alone would gather IK on IK. */
  unpose(): void {
    const { bone, animated, posed } = this;
    if (bone.position.equals(posed.position)) bone.position.copy(animated.position);
    if (bone.quaternion.equals(posed.rotation)) bone.quaternion.copy(animated.rotation);
    animated.position.copy(bone.position);
    animated.rotation.copy(bone.quaternion);
  }

  notePosed(): void {
    this.posed.position.copy(this.bone.position);
    this.posed.rotation.copy(this.bone.quaternion);
  }
}

export interface PuppetOptions extends Omit<FigureOptions, "bones"> {
  /** Gives bones of an unknown naming their VRM names, such as `{ leftUpperLeg: "cuisse.G" }`. */
  names?: Record<string, string>;
}

/**
 * A rigged model that follows a character, with the figure on its bones.
 *
 * The model must be in its rest pose, with its soles at its origin. One that faces +Z is turned round. It walks by
 * formula until `figure.weights.walk` is set to 0, for a game that plays its own clips.
 */
export class Puppet extends Group {
  readonly figure: Figure;
  private readonly skeleton: Skeleton;
  private readonly fingers: Track[][];
  private readonly tracks: Track[];

  constructor(character: Character, model: Object3D, options: PuppetOptions = {}) {
    super();
    requireKnown(options, ["names", "config", "fitCharacter"]);
    if (!model?.isObject3D) throw new ClamberError("`model` must be an Object3D, such as a glTF's scene");
    const { names = {}, ...figureOptions } = options;
    const bones: Object3D[] = [];
    // Meshes are often named after the limb that they show.
    model.traverse((part) => "isMesh" in part || bones.push(part));
    const rest = restOf(model, bones, standardNames(bones, names));
    const figure = (this.figure = figureOf(character, { ...figureOptions, bones: rest }));
    const holder = new Group().add(model);
    const found = figure.found!;
    holder.rotation.y = found.faceBackward ? Math.PI : 0;
    this.add(holder);
    [figure.isAnimated, figure.weights.walk] = [true, 1];
    const joints = JOINTS.map((joint): [Joint, Object3D] => [joint, bones[found.joints[joint]]]);
    this.skeleton = new Skeleton(holder, joints);
    this.fingers = found.fingers.map((side) => side.map((index) => new Track(bones[index])));
    this.tracks = [...new Set(joints.map(([, bone]) => bone))].map((bone) => new Track(bone));
    this.tracks.push(...this.fingers.flat());
  }

  /** Call it after the character's update and the mixer's. */
  update(world: AnyWorld, dt: number): void {
    const { figure, skeleton, tracks } = this;
    const { character } = figure;
    for (let at = 0; at < tracks.length; at++) tracks[at].unpose();
    if (character.mode !== "host") {
      skeleton.root.compose(position.copy(character.position), rotation.copy(character.rotation), ONE);
      skeleton.read(figure.animated);
      figure.update(world, dt);
      skeleton.write(figure.joints);
      placeInWorld(this, skeleton.root);
      open(this.fingers[0], figure.left.openHand);
      open(this.fingers[1], figure.right.openHand);
      this.updateMatrixWorld(true);
    }
    for (let at = 0; at < tracks.length; at++) tracks[at].notePosed();
  }
}

/** The bones' poses in the space of the model's parent. The model stays where it is, as it may yet be refused. */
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

function open(fingers: Track[], share: number): void {
  for (let at = 0; at < fingers.length; at++) fingers[at].bone.quaternion.slerp(fingers[at].rest, OPEN_HAND * share);
}
