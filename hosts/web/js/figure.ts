// `src/figure.rs` is the other end.
import { Animations } from "./animations.js";
import type { Character } from "./character.js";
import { apply, using } from "./config.js";
import { accepted, ClamberError, requireKnown } from "./error.js";
import { type FootConfig, type Joint, JOINTS } from "./generated.js";
import { Handle } from "./handle.js";
import { FigureWeights, JointPoses, PoseCall, PoseResult } from "./messages.js";
import type { FigureOutput, Footstep, Pace, PosedBone, Side } from "./messages.js";
import { type Bodies, type Bone, type BoneMotion, BONES, putBodies, readMotions } from "./ragdoll.js";
import { tape } from "./tape.js";
import { type Pose, pose, type Vector, vector } from "./types.js";
import { type RawConfig, RawFigure } from "./wasm/raw.js";
import type { AnyWorld } from "./world.js";

/** A bone, with its rest pose in the space of the character's root. */
export interface RestBone extends Pose {
  name: string;
  /** Its parent's index, or -1. Parents come first. */
  parent: number;
}

export interface FigureOptions {
  /** A humanoid skeleton, whose bones are identified by name or by shape. Default: standard human proportions. */
  bones?: RestBone[];
  /** Clips that replace the procedural walk. */
  animations?: Animations;
  config?: FootConfig;
  /** Whether to fit the character's climbing settings to the skeleton's limbs. Default: true, if there are bones. */
  fitCharacter?: boolean;
}

export interface PlayOptions {
  /** Whether the clip drives only the spine, the head and the arms, while the legs walk on. */
  upperBody?: boolean;
  /** Whether it repeats until `stop`. */
  looping?: boolean;
  speed?: number;
}

/** Which of the given bones the figure poses, as indices into that list. */
export interface FoundBones {
  joints: Record<Joint, number>;
  /** A bone index for each entry of the figure's `humanoid`, or -1. */
  humanoid: number[];
  /** Left hand, then right. `bend` is a bone's rotation from rest to a fist, as a local axis times an angle. */
  fingers: [Finger[], Finger[]];
  /** Whether they face backward, as a glTF model's do. The figure expects the model to be turned round. */
  faceBackward: boolean;
}

export interface Finger {
  bone: number;
  bend: Vector;
}

/** Each joint's index in `BONES`. */
const JOINT_BONES = [0, 14, 15, 16, 18, 19, 20, 1, 5, 7, 8, 9, 11, 12, 13];

function eachJoint<T>(value: (index: number) => T): Record<Joint, T> {
  return Object.fromEntries(JOINTS.map((joint, index) => [joint, value(index)])) as Record<Joint, T>;
}

class Weights extends FigureWeights {
  /** Foot IK on the ground. */
  feet = 1;
}

/** Poses a body: feet on the ground, hands on holds, and a procedural walk for a game that has no clips. */
export class Figure {
  /** The blend weight of each kind of posing over the animation, from 0 to 1. */
  readonly weights = new Weights();
  /** Whether the game writes its clips' joints in `animated` before each update. */
  isAnimated = false;
  /** In world space, with no IK applied. */
  readonly animated = new JointPoses();
  /** Whether the game applies the stride warping in `advice`. Strides then fit the stairs. */
  followsAdvice = false;
  /** Points for the head to turn to, and for the spine to aim at. */
  lookAt: Vector | null = null;
  aimAt: Vector | null = null;
  /** Points for the left and right hands to grip, such as a rope. */
  readonly handTargets: [Vector | null, Vector | null] = [null, null];
  /** A ragdoll's bodies. While set, an update poses the figure from them, and the character follows, suspended. */
  bodies: Bodies | null = null;
  /** Whether it is posed less often, and with fewer rays, while it is small on the screen or off it. */
  levelOfDetail = true;
  /** Its height as a fraction of the screen's, and whether it is on screen. A `Puppet` sets both from the cameras. */
  screenHeight = 1;
  isOnScreen = true;
  /** Called when a foot is planted: 0 is the left. The object is reused. */
  onFootstep: ((foot: number, step: Footstep) => void) | null = null;

  private readonly call = new PoseCall();
  private readonly result = new PoseResult();

  /** Every output. The members below are shortcuts to the most used. */
  readonly output: FigureOutput = this.result.output;
  /** The posed joints, in world space. */
  readonly joints: JointPoses = this.output.joints;
  /** The 22 bones of VRM's humanoid, in the order of `BONES`, which has parents first. */
  readonly humanoid: PosedBone[] = this.result.humanoid;
  readonly left: Side = this.result.left;
  readonly right: Side = this.result.right;
  /** Suggested stride warping for the ground ahead: multipliers for the walk clip's rate and the character's speed. */
  readonly advice: Pace = this.output.feet.pace;
  readonly found: FoundBones | null;

  private readonly handle: Handle<RawFigure>;
  /** The character's counters and position at the last update. */
  private teleports = 0;
  private restores = 0;
  private readonly lastPosition = vector();

  constructor(
    readonly character: Character,
    options: FigureOptions = {},
  ) {
    requireKnown(options, ["bones", "animations", "config", "fitCharacter"]);
    const { bones, animations, config: changes, fitCharacter = !!bones } = options;
    const rawCharacter = character.handle.exclusive;
    const rawAnimations = animations && checked(animations).handle.shared;
    const created = using(rawCharacter.config(), (config) => {
      config.scale_feet(character.unitsPerMetre);
      apply(config, changes, "foot_ik.");
      const raw = accepted(bones ? ofBones(config, bones) : RawFigure.human(config));
      raw.fit(config);
      if (fitCharacter) accepted(rawCharacter.set_config(config));
      return raw;
    });
    this.handle = new Handle("figure", created);
    this.found = bones ? readFound(created.found(), created.fingers()) : null;
    if (rawAnimations) this.setAnimations(animations);
  }

  /** Changes the clips that it walks with. */
  setAnimations(animations: Animations): void {
    this.handle.exclusive.set_animations(checked(animations).handle.shared, this.character.handle.exclusive);
    this.character.clipNames = animations.names;
    this.stop();
  }

  /**
   * Plays a clip over its own walk. On the whole body, the clip's root motion moves the character, and the stick does not.
   * The character's `onFinished` says when it ends.
   */
  play(name: string, options: PlayOptions = {}): void {
    requireKnown(options, ["upperBody", "looping", "speed"]);
    const { upperBody = false, looping = false, speed = 1 } = options;
    const { clipNames } = this.character;
    if (clipNames.length && !clipNames.includes(name)) {
      throw new ClamberError(`\`name\` is "${name}", but must be the name of a clip: ${clipNames.join(", ")}`);
    }
    accepted(this.character.handle.exclusive.play(String(name), upperBody, looping, speed));
  }

  /** Ends the clip that `play` started. */
  stop(): void {
    this.character.handle.exclusive.stop_playing();
  }

  /** The name of the clip that `play` started, until it ends. */
  get playing(): string | null {
    return this.character.clipNames[this.character.handle.shared.playing()] ?? null;
  }

  /**
   * Advances by `dt` seconds and poses the joints. Call it after the character's update. If `levelOfDetail` skips this
   * frame, it returns false and leaves every output unchanged.
   */
  update(world: AnyWorld, dt: number): boolean {
    const isDue = this.isDue(world, dt);
    if (isDue) this.pose(world);
    return isDue;
  }

  /** @internal The first half of an update: advances the level of detail, and says whether to pose. */
  isDue(world: AnyWorld, dt: number): boolean {
    const { call, character } = this;
    world.handle.check();
    character.handle.check();
    const isFull = !this.levelOfDetail || this.bodies !== null;
    const { numbers } = tape.rewind();
    numbers[0] = dt;
    numbers[1] = isFull ? 1 : this.screenHeight;
    numbers[2] = isFull || this.isOnScreen ? 1 : 0;
    const isDue = this.handle.exclusive.is_due(character.teleports !== this.teleports);
    accepted(isDue !== undefined);
    call.dt = tape.rewind().numbers[0];
    return isDue === true;
  }

  /** @internal The second half of an update. */
  pose(world: AnyWorld): void {
    if (this.bodies) return this.poseLimp(this.bodies);
    const { call, character, handle } = this;
    call.weights = this.weights;
    call.footWeight = this.weights.feet;
    call.followsAdvice = this.followsAdvice;
    call.lookAt = this.lookAt ?? null;
    call.aimAt = this.aimAt ?? null;
    call.handTargets[0] = this.handTargets[0] ?? null;
    call.handTargets[1] = this.handTargets[1] ?? null;
    call.animated = this.isAnimated ? this.animated : null;
    tape.rewind();
    PoseCall.write(call);
    let isAccepted: boolean;
    const raw = handle.exclusive;
    const rawCharacter = character.handle.shared;
    const rawWorld = world.beginAnswering();
    handle.borrow(true);
    character.handle.borrow(false);
    try {
      isAccepted = raw.update(rawWorld, rawCharacter, world.onProbe !== null, this.wasDisplaced());
    } finally {
      character.handle.release();
      handle.release();
      world.endAnswering();
    }
    accepted(isAccepted);
    tape.rewind();
    PoseResult.read(this.result);
    this.noteCharacter();
    for (let foot = 0; this.onFootstep && foot < 2; foot++) {
      const step = this.output.feet.feet[foot].footstep;
      if (step?.planted) this.onFootstep(foot, step);
    }
  }

  /** Each bone's pose and velocity as of the last update, to start a ragdoll from. */
  ragdoll(): Record<Bone, BoneMotion> {
    if (!this.handle.shared.ragdoll()) throw new ClamberError("`figure` must have been updated");
    return readMotions();
  }

  /** Teleports the character to where the ragdoll lies, clears `bodies`, and gets up over the next updates. */
  getUp(world: AnyWorld): void {
    const { bodies, character } = this;
    if (!bodies) throw new ClamberError("`bodies` must be set");
    putBodies(bodies);
    accepted(this.handle.exclusive.get_up(character.handle.shared));
    character.teleport(world, tape.rewind().vector(vector()), tape.vector(vector()));
    this.bodies = null;
    this.noteCharacter();
  }

  /** Ignore the player's stick while this is true. */
  get isGettingUp(): boolean {
    return this.handle.shared.is_getting_up();
  }

  /** Clears the animation state. A teleport does this, and so does a load that moves the character. */
  reset(): void {
    this.handle.exclusive.reset();
  }

  /** Frees its memory now, without waiting for garbage collection. */
  free(): void {
    this.handle.free();
  }

  private poseLimp(bodies: Bodies): void {
    const { character } = this;
    putBodies(bodies);
    accepted(this.handle.shared.limp());
    tape.rewind();
    const bones = BONES.map(() => tape.pose(pose()));
    bones.forEach(({ rotation }, at) => {
      Object.assign(this.humanoid[at].rotation, rotation);
      this.humanoid[at].weight = 1;
    });
    JOINTS.forEach((joint, at) => {
      Object.assign(this.joints[joint].position, bones[JOINT_BONES[at]].position);
      Object.assign(this.joints[joint].rotation, bones[JOINT_BONES[at]].rotation);
    });
    character.suspend();
    character.follow({ position: bodies.hips.position, rotation: character.rotation });
  }

  /** Whether to reset. Rollback loads every frame and resimulates to about the same place, which must not count. */
  private wasDisplaced(): boolean {
    const { character, lastPosition: last } = this;
    if (character.teleports !== this.teleports) return true;
    if (character.restores === this.restores) return false;
    const { position, velocity, capsule } = character;
    const step = Math.hypot(velocity.x, velocity.y, velocity.z) * this.call.dt;
    return Math.hypot(position.x - last.x, position.y - last.y, position.z - last.z) > capsule.radius + step;
  }

  private noteCharacter(): void {
    const { character, lastPosition: last } = this;
    this.teleports = character.teleports;
    this.restores = character.restores;
    last.x = character.position.x;
    last.y = character.position.y;
    last.z = character.position.z;
  }
}

function ofBones(config: RawConfig, bones: RestBone[]): RawFigure | undefined {
  const rest = bones.flatMap(({ position: at, rotation: { x, y, z, w } }) => [at.x, at.y, at.z, x, y, z, w]);
  const [names, parents] = [bones.map((bone) => bone.name), Int32Array.from(bones, (bone) => bone.parent)];
  return RawFigure.of_bones(config, names, parents, Float32Array.from(rest));
}

function checked(animations: Animations): Animations {
  if (animations instanceof Animations) return animations;
  throw new ClamberError("`animations` must be what bakeAnimations or Animations.load gave");
}

function readFound(found: Int32Array, bends: Float32Array): FoundBones {
  const fingers: FoundBones["fingers"] = [[], []];
  for (let at = 0; at < bends.length; at += 5) {
    const [side, bone, x, y, z] = bends.subarray(at);
    fingers[side].push({ bone, bend: { x, y, z } });
  }
  const [joints, humanoid] = [eachJoint((index) => found[1 + index]), [...found.subarray(1 + JOINTS.length)]];
  return { joints, humanoid, fingers, faceBackward: found[0] === 1 };
}
