// `src/scripted.rs` is the other end.
import { ClamberError } from "./error.js";
import { Question } from "./questions.js";
import { tape } from "./tape.js";
import { type Hit, type Pose, UNTURNED, type Vector, vector, ZERO } from "./types.js";
import { AnyWorld } from "./world.js";

export interface RayCast {
  origin: Vector;
  /** A unit vector. */
  direction: Vector;
  maxDistance: number;
}

/** A capsule moving in a straight line. It may lie any way, and is a sphere when `a` equals `b`. */
export interface CapsuleSweep {
  /** The centres of its end spheres, at the start. */
  a: Vector;
  b: Vector;
  radius: number;
  /** A unit vector. */
  direction: Vector;
  /** Zero asks whether it fits. */
  maxDistance: number;
}

/** How a capsule cuts a surface where it starts. */
export interface Overlap {
  /** The way out: a unit vector. */
  normal: Vector;
  /** How far along `normal` it must go to be clear. */
  depth: number;
  surface: number;
}

export interface SurfaceMotion extends Pose {
  /** Of the pose's origin. */
  linearVelocity?: Vector;
  angularVelocity?: Vector;
  conveyorVelocity?: Vector;
}

export interface Water {
  /** From the point up to the top of the volume. */
  depth: number;
  surface: number;
  current?: Vector;
}

export interface Ladder extends Pose {
  halfExtents: Vector;
}

/**
 * A game's own physics. Everything is in world space. Answer with the nearest hit, add no margin, and skip sensors and
 * the character's own collider. The objects that are passed in are reused, and an answer's may be.
 */
export interface Callbacks {
  castRay(cast: RayCast): Hit | null;
  /** A sweep that starts cutting something answers with the deepest overlap, whichever way it was going. */
  sweepCapsule(cast: CapsuleSweep): Hit | Overlap | null;
  /** Where a surface is and how it moves, or null once it is gone. Without it, nothing moves. */
  surface?(surface: number): SurfaceMotion | null;
  /** 1 is plain ground. */
  friction?(surface: number, tag: number): number;
  /** The moving surfaces that reach into a ball. Without it, a very fast one can pass through the body. */
  movingSurfaces?(center: Vector, radius: number): ArrayLike<number>;
  water?(point: Vector, up: Vector): Water | null;
  /** The box that a surface fills, if it is a ladder. */
  ladder?(surface: number): Ladder | null;
  /** False for a surface that does not take along a body that stands on it, such as another character. */
  carries?(surface: number): boolean;
}

const FIXED: SurfaceMotion = { position: ZERO, rotation: UNTURNED };

/** A world that the game's own physics answers for. What a callback throws comes out of `update`, which changes nothing. */
export class CallbackWorld extends AnyWorld {
  private readonly ray: RayCast = { origin: vector(), direction: vector(), maxDistance: 0 };
  private readonly sweep: CapsuleSweep = { a: vector(), b: vector(), radius: 0, direction: vector(), maxDistance: 0 };
  private moving: ArrayLike<number> = [];
  private nextMoving = 0;

  constructor(readonly callbacks: Callbacks) {
    super(true);
    if (typeof callbacks?.castRay !== "function" || typeof callbacks.sweepCapsule !== "function") {
      this.free();
      throw new ClamberError("`callbacks` must have the functions castRay and sweepCapsule");
    }
  }

  /** @internal */
  override answer(question: Question): number {
    const { callbacks, ray } = this;
    tape.rewind();
    switch (question) {
      case Question.Ray: {
        tape.vector(ray.origin);
        tape.vector(ray.direction);
        ray.maxDistance = tape.number();
        const hit = callbacks.castRay(ray);
        if (hit) tape.rewind().putHit(hit);
        return hit ? 1 : 0;
      }
      case Question.Sweep:
        return this.answerSweep();
      case Question.Surface: {
        const motion = callbacks.surface ? callbacks.surface(tape.number()) : FIXED;
        if (!motion) return 0;
        const { position, rotation, linearVelocity = ZERO, angularVelocity = ZERO, conveyorVelocity = ZERO } = motion;
        tape.rewind().putPose(position, rotation).putVector(linearVelocity);
        tape.putVector(angularVelocity).putVector(conveyorVelocity);
        return 1;
      }
      case Question.Friction: {
        const friction = callbacks.friction?.(tape.number(), tape.number()) ?? 1;
        tape.rewind().put(friction);
        return 1;
      }
      case Question.Moving:
        if (!callbacks.movingSurfaces) return 0;
        this.moving = callbacks.movingSurfaces(tape.vector(ray.origin), tape.number());
        this.nextMoving = 0;
        return this.answer(Question.NextMoving);
      case Question.NextMoving:
        if (this.nextMoving >= this.moving.length) return 0;
        tape.put(this.moving[this.nextMoving++]);
        return 1;
      case Question.Water: {
        const water = callbacks.water?.(tape.vector(ray.origin), tape.vector(ray.direction));
        if (!water) return 0;
        const { depth, surface, current = ZERO } = water;
        tape.rewind().put(depth).put(surface).putVector(current);
        return 1;
      }
      case Question.Ladder: {
        const ladder = callbacks.ladder?.(tape.number());
        if (ladder) tape.rewind().putPose(ladder.position, ladder.rotation).putVector(ladder.halfExtents);
        return ladder ? 1 : 0;
      }
      case Question.CarriesNothing:
        return callbacks.carries?.(tape.number()) === false ? 1 : 0;
      default:
        return super.answer(question);
    }
  }

  /** 0 is clear, 1 a hit and 2 an overlap. */
  private answerSweep(): number {
    const { sweep } = this;
    tape.vector(sweep.a);
    tape.vector(sweep.b);
    sweep.radius = tape.number();
    tape.vector(sweep.direction);
    sweep.maxDistance = tape.number();
    const answer = this.callbacks.sweepCapsule(sweep);
    if (!answer) return 0;
    if ("depth" in answer) tape.rewind().putVector(answer.normal).put(answer.depth).put(answer.surface);
    else tape.rewind().putHit(answer);
    return "depth" in answer ? 2 : 1;
  }
}
