// `src/figure.rs` is the other end.
import type { Character } from "./character.js";
import { apply, using } from "./config.js";
import { accepted } from "./error.js";
import { type FootConfig, type Joint, JOINTS } from "./generated.js";
import { FigureWeights, JointPoses, PoseCall, PoseResult } from "./messages.js";
import type { FigureOutput, Pace, Side } from "./messages.js";
import { beginAsking, endAsking } from "./questions.js";
import { tape } from "./tape.js";
import type { Pose } from "./types.js";
import { type RawConfig, RawFigure } from "./wasm/raw.js";
import type { AnyWorld } from "./world.js";

/** A bone of a skeleton that stands at rest, with its pose in the space of the character's root. */
export interface RestBone extends Pose {
  name: string;
  /** Its parent's place in the list, or -1. Parents come first. */
  parent: number;
}

export interface FigureOptions {
  /** A skeleton with Mixamo's, Unreal's, Rigify's, KayKit's, VRM's or VRoid's names. Without one, it is a plain person. */
  bones?: RestBone[];
  config?: FootConfig;
  /** Whether the character's reach is set to the skeleton's arms and legs. Default: true, if there are bones. */
  fitCharacter?: boolean;
}

/** Which of the given bones the figure poses, by their places in the list. */
export interface FoundBones {
  joints: Record<Joint, number>;
  /** The left hand's, and the right's. */
  fingers: [number[], number[]];
  /** Whether they face backward, as a glTF model's do. The figure expects the model to be turned round. */
  faceBackward: boolean;
}

function eachJoint<T>(value: (index: number) => T): Record<Joint, T> {
  return Object.fromEntries(JOINTS.map((joint, index) => [joint, value(index)])) as Record<Joint, T>;
}

class Weights extends FigureWeights {
  /** Foot IK on the ground. */
  feet = 1;
}

/** Poses a body: feet on the ground, hands on holds, and a walk for a game that has no clips. */
export class Figure {
  /** How much of each kind of posing is added to the animation, from 0 to 1. */
  readonly weights = new Weights();
  /** Whether the game writes its clips' joints in `animated` before each update. */
  isAnimated = false;
  /** In world space, with no IK applied. */
  readonly animated = new JointPoses();
  /** Whether the game follows `advice`. Strides then fit the stairs. */
  followsAdvice = false;

  private readonly call = new PoseCall();
  private readonly result = new PoseResult();

  /** Every output. The members below are shortcuts to the most used. */
  readonly output: FigureOutput = this.result.output;
  /** The posed joints, in world space. */
  readonly joints: JointPoses = this.output.joints;
  readonly left: Side = this.result.left;
  readonly right: Side = this.result.right;
  /** What to multiply the walk clip's rate and the character's speed by, for the ground ahead. */
  readonly advice: Pace = this.output.feet.pace;
  readonly found: FoundBones | null;

  private readonly raw: RawFigure;

  constructor(
    readonly character: Character,
    { bones, config: changes, fitCharacter = !!bones }: FigureOptions = {},
  ) {
    this.raw = using(character.raw.config(), (config) => {
      config.scale_feet(character.unitsPerMetre);
      apply(config, changes, "foot_ik.");
      const raw = accepted(bones ? ofBones(config, bones) : RawFigure.human(config));
      raw.fit(config);
      if (fitCharacter) accepted(character.raw.set_config(config));
      return raw;
    });
    this.found = bones ? readFound(this.raw.found()) : null;
  }

  /** Advances by `dt` seconds and poses the joints. Call it after the character's update. */
  update(world: AnyWorld, dt: number): void {
    const { call } = this;
    call.dt = dt;
    call.weights = this.weights;
    call.footWeight = this.weights.feet;
    call.followsAdvice = this.followsAdvice;
    call.animated = this.isAnimated ? this.animated : null;
    tape.rewind();
    PoseCall.write(call);
    let isAccepted: boolean;
    beginAsking(world);
    try {
      isAccepted = this.raw.update(world.raw, this.character.raw, world.onProbe !== null);
    } finally {
      endAsking();
    }
    accepted(isAccepted);
    tape.rewind();
    PoseResult.read(this.result);
  }

  /** Forgets all that it has played. Call it after a teleport or a load. */
  reset(): void {
    this.raw.reset();
  }

  /** Gives its memory back now, and not when it is collected. */
  free(): void {
    this.raw.free();
  }
}

function ofBones(config: RawConfig, bones: RestBone[]): RawFigure | undefined {
  const rest = bones.flatMap(({ position: at, rotation: { x, y, z, w } }) => [at.x, at.y, at.z, x, y, z, w]);
  const [names, parents] = [bones.map((bone) => bone.name), Int32Array.from(bones, (bone) => bone.parent)];
  return RawFigure.of_bones(config, names, parents, Float32Array.from(rest));
}

function readFound(found: Uint32Array): FoundBones {
  const fingers: FoundBones["fingers"] = [[], []];
  for (let at = JOINTS.length + 1; at < found.length; at += 2) fingers[found[at]].push(found[at + 1]);
  return { joints: eachJoint((index) => found[index]), fingers, faceBackward: found[JOINTS.length] === 1 };
}
