// `src/figure.rs` reads the input and writes the output in the same order.
import type { Character } from "./character.js";
import { apply, using } from "./config.js";
import { accepted } from "./error.js";
import { type FootConfig, type Joint, JOINTS } from "./generated.js";
import { beginAsking, endAsking } from "./questions.js";
import { tape } from "./tape.js";
import { type Pose, pose, type Vector, vector } from "./types.js";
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

/** A hand and a foot. */
export interface Side {
  palm: Vector;
  /** The two ends of the sole's underside. */
  heel: Vector;
  toe: Vector;
  /** How far to open the fingers, from 0 to 1, as the hand lies on a hold. */
  openHand: number;
  /** Whether the foot was planted in the last update, and on ground with which tag. */
  stepped: boolean;
  stepTag: number;
}

function eachJoint<T>(value: (index: number) => T): Record<Joint, T> {
  return Object.fromEntries(JOINTS.map((joint, index) => [joint, value(index)])) as Record<Joint, T>;
}

function side(): Side {
  return { palm: vector(), heel: vector(), toe: vector(), openHand: 0, stepped: false, stepTag: 0 };
}

/** Poses a body: feet on the ground, hands on holds, and a walk for a game that has no clips. */
export class Figure {
  /** How much of each kind of posing is added to the animation, from 0 to 1. */
  readonly weights = {
    /** Standing, walking and jumping by formula. With no animation it is always whole. */
    walk: 0,
    /** Swimming, wall runs and limbs that hang free, by formula. */
    moves: 1,
    /** Hands and feet on their holds. */
    holds: 1,
    lean: 1,
    look: 1,
    /** Foot IK on the ground. */
    feet: 1,
  };
  /** Whether the game writes its clips' joints in `animated` before each update. */
  isAnimated = false;
  /** In world space, with no IK applied. */
  readonly animated = eachJoint(pose);
  /** Whether the game follows `advice`. Strides then fit the stairs. */
  followsAdvice = false;

  /** The posed joints, in world space. */
  readonly joints = eachJoint(pose);
  readonly left = side();
  readonly right = side();
  /** What to multiply the walk clip's rate and the character's speed by, for the ground ahead. */
  readonly advice = { rate: 1, speed: 1 };
  readonly found: FoundBones | null;

  private readonly raw: RawFigure;
  private readonly animatedInOrder = Object.values(this.animated);
  private readonly jointsInOrder = Object.values(this.joints);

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
    const { weights, animatedInOrder: animated, jointsInOrder: joints } = this;
    tape.rewind().numbers[tape.at++] = dt;
    tape.numbers[tape.at++] = weights.walk;
    tape.numbers[tape.at++] = weights.moves;
    tape.numbers[tape.at++] = weights.holds;
    tape.numbers[tape.at++] = weights.lean;
    tape.numbers[tape.at++] = weights.look;
    tape.numbers[tape.at++] = weights.feet;
    tape.putFlag(this.followsAdvice).putFlag(this.isAnimated);
    for (let at = 0; this.isAnimated && at < animated.length; at++) {
      tape.putPose(animated[at].position, animated[at].rotation);
    }
    let isAccepted: boolean;
    beginAsking(world);
    try {
      isAccepted = this.raw.update(world.raw, this.character.raw, world.onProbe !== null);
    } finally {
      endAsking();
    }
    accepted(isAccepted);
    tape.rewind();
    for (let at = 0; at < joints.length; at++) tape.pose(joints[at]);
    readSide(this.left);
    readSide(this.right);
    this.advice.rate = tape.numbers[tape.at++];
    this.advice.speed = tape.numbers[tape.at++];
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

function readSide(into: Side): void {
  tape.vector(into.palm);
  tape.vector(into.heel);
  tape.vector(into.toe);
  into.openHand = tape.numbers[tape.at++];
  into.stepped = tape.flag();
  into.stepTag = tape.numbers[tape.at++];
}

function readFound(found: Uint32Array): FoundBones {
  const fingers: FoundBones["fingers"] = [[], []];
  for (let at = JOINTS.length + 1; at < found.length; at += 2) fingers[found[at]].push(found[at + 1]);
  return { joints: eachJoint((index) => found[index]), fingers, faceBackward: found[JOINTS.length] === 1 };
}
