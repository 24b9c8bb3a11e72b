import { Group, Matrix4, type Object3D, Quaternion, Vector3 } from "three";
import type { Character } from "../character.js";
import { ClamberError } from "../error.js";
import { Figure, type FigureOptions, type RestBone } from "../figure.js";
import { JOINTS } from "../generated.js";
import type { Pose } from "../types.js";
import type { AnyWorld } from "../world.js";

/** How far the fingers of a hand that holds on are opened toward their rest pose. */
const OPEN_HAND = 0.85;

const [position, scale, rotation, inverse] = [new Vector3(), new Vector3(), new Quaternion(), new Matrix4()];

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

/**
 * A rigged model that follows a character, with the figure on its bones. Add it to the scene itself.
 *
 * The model must be in its rest pose, with its soles at its origin. One that faces +Z is turned round. It walks by
 * formula until `figure.weights.walk` is set to 0, for a game that plays its own clips.
 */
export class Puppet extends Group {
  readonly figure: Figure;
  private readonly joints: { bone: Object3D; animated: Pose; posed: Pose }[];
  private readonly fingers: Track[][];
  private readonly tracks: Track[];

  /** `names` gives bones of an unknown naming their VRM names, such as `{ leftUpperLeg: "cuisse.G" }`. */
  constructor(
    character: Character,
    model: Object3D,
    { names = {}, ...options }: Omit<FigureOptions, "bones"> & { names?: Record<string, string> } = {},
  ) {
    super();
    const bones: Object3D[] = [];
    const holder = new Group().add(model);
    holder.updateMatrixWorld(true);
    // Meshes are often named after the limb that they show.
    model.traverse((part) => "isMesh" in part || bones.push(part));
    const known = new Map(Object.entries(names).map(([standard, own]) => [own, standard]));
    const places = new Map(bones.map((bone, index) => [bone, index]));
    const rest = bones.map((bone): RestBone => {
      const name = known.get(bone.name) ?? known.get(String(bone.userData.name)) ?? bone.name;
      const [position, rotation] = [bone.getWorldPosition(new Vector3()), bone.getWorldQuaternion(new Quaternion())];
      return { name, parent: places.get(bone.parent!) ?? -1, position, rotation: rotation.normalize() };
    });
    const figure = (this.figure = figureOf(character, { ...options, bones: rest }));
    const found = figure.found!;
    holder.rotation.y = found.faceBackward ? Math.PI : 0;
    this.add(holder);
    [figure.isAnimated, figure.weights.walk] = [true, 1];
    this.joints = JOINTS.map((joint) => ({
      bone: bones[found.joints[joint]],
      animated: figure.animated[joint],
      posed: figure.joints[joint],
    }));
    this.fingers = found.fingers.map((side) => side.map((index) => new Track(bones[index])));
    this.tracks = [...new Set(this.joints.map(({ bone }) => bone))].map((bone) => new Track(bone));
    this.tracks.push(...this.fingers.flat());
  }

  /** Call it after the character's update and the mixer's. */
  update(world: AnyWorld, dt: number): void {
    const { figure, joints, tracks } = this;
    const { character } = figure;
    for (let at = 0; at < tracks.length; at++) tracks[at].unpose();
    if (character.mode !== "host") {
      this.position.copy(character.position);
      this.quaternion.copy(character.rotation);
      this.updateMatrixWorld(true);
      for (let at = 0; at < joints.length; at++) read(joints[at].bone, joints[at].animated);
      figure.update(world, dt);
      this.placePelvis();
      for (let at = 0; at < joints.length; at++) turn(joints[at].bone, joints[at].posed);
      open(this.fingers[0], figure.left.openHand);
      open(this.fingers[1], figure.right.openHand);
    }
    for (let at = 0; at < tracks.length; at++) tracks[at].notePosed();
  }

  private placePelvis(): void {
    const { bone, posed } = this.joints[0];
    bone.position.copy(posed.position).applyMatrix4(inverse.copy(bone.parent!.matrixWorld).invert());
  }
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

function read(bone: Object3D, into: Pose): void {
  bone.matrixWorld.decompose(position, rotation, scale);
  rotation.normalize();
  into.position.x = position.x;
  into.position.y = position.y;
  into.position.z = position.z;
  into.rotation.x = rotation.x;
  into.rotation.y = rotation.y;
  into.rotation.z = rotation.z;
  into.rotation.w = rotation.w;
}

function turn(bone: Object3D, posed: Pose): void {
  bone.parent!.getWorldQuaternion(bone.quaternion).invert().multiply(rotation.copy(posed.rotation)).normalize();
}

function open(fingers: Track[], share: number): void {
  for (let at = 0; at < fingers.length; at++) fingers[at].bone.quaternion.slerp(fingers[at].rest, OPEN_HAND * share);
}
