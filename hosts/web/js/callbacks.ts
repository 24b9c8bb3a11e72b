// `src/callbacks.rs` is the other end.
import { ClamberError } from "./error.js";
import { Question } from "./questions.js";
import { type Solid, SolidWriter } from "./solids.js";
import { tape } from "./tape.js";
import { type DynamicBody, type Hit, type Pose, IDENTITY, type Vector, vector, ZERO } from "./types.js";
import { AnyWorld, type WorldCharacter } from "./world.js";

export interface RayCast {
  origin: Vector;
  /** A unit vector. */
  direction: Vector;
  maxDistance: number;
  /** Whether it is a camera's, which should pass through characters. */
  isCamera: boolean;
}

/** A capsule moving in a straight line. It may have any orientation, and is a sphere when `a` equals `b`. */
export interface CapsuleSweep {
  /** The centres of its end spheres, at the start. */
  a: Vector;
  b: Vector;
  radius: number;
  /** A unit vector. */
  direction: Vector;
  /** Zero makes it an overlap test. */
  maxDistance: number;
  /** If the callbacks have `dynamicBody`: ignore dynamic bodies of this mass or less. */
  ignoredMass: number;
  /** If the callbacks have `dynamicBody`: the only surface to test against, or NaN for all. */
  onlySurface: number;
  /** Whether it is a camera's, which should pass through characters. */
  isCamera: boolean;
}

/** A capsule's penetration of a surface at the start of a sweep. */
export interface Overlap {
  /** The depenetration direction: a unit vector. */
  normal: Vector;
  /** How far along `normal` it must go to be clear. */
  depth: number;
  surface: number;
}

export interface SurfaceMotion extends Pose {
  /** The velocity of the pose's origin. */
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
 * A game's own physics. Everything is in world space. Return the nearest hit, add no margin, and skip sensors and the
 * character's own collider. The objects that are passed in are reused, and you may reuse those that you return.
 */
export interface Callbacks {
  /**
   * The broad phase: the solids that overlap an AABB. Extra ones do no harm. It is called about once an update, and
   * replaces `castRay` and `sweepCapsule`, except for a solid that is given only by its `bounds`.
   */
  gather?(min: Vector, max: Vector): ArrayLike<Solid>;
  castRay?(cast: RayCast): Hit | null;
  /** A sweep that starts in penetration returns the deepest overlap, whatever its direction. */
  sweepCapsule?(cast: CapsuleSweep): Hit | Overlap | null;
  /** Where a surface is and how it moves, or null once it is gone. Without it, nothing moves. */
  surface?(surface: number): SurfaceMotion | null;
  /** 1 is plain ground. */
  friction?(surface: number, tag: number): number;
  /** The moving surfaces that overlap a sphere. Without it, a very fast one can tunnel through the body. */
  movingSurfaces?(center: Vector, radius: number): ArrayLike<number>;
  water?(point: Vector, up: Vector): Water | null;
  /** The box that a surface fills, if it is a ladder. */
  ladder?(surface: number): Ladder | null;
  /** False for a surface that does not carry a body that stands on it, such as another character. */
  carries?(surface: number): boolean;
  /** The simulated rigid body that a surface belongs to, if any. Without it, every surface is immovable. */
  dynamicBody?(surface: number): DynamicBody | null;
  /** The surfaces of dynamic bodies that overlap a sphere, asleep or not. */
  dynamicSurfaces?(center: Vector, radius: number): ArrayLike<number>;
  /** Called after a character's update with each contact impulse. Apply it if the surface is a dynamic body's. */
  applyImpulse?(surface: number, impulse: Vector, point: Vector): void;
}

const FIXED: SurfaceMotion = { position: ZERO, rotation: IDENTITY };

const NO_CASTS = "`callbacks` must have the functions castRay and sweepCapsule, unless gather gives every shape";

/** A world backed by the game's own physics. If a callback throws, `update` rethrows and changes nothing. */
export class CallbackWorld extends AnyWorld {
  private readonly ray: RayCast = { origin: vector(), direction: vector(), maxDistance: 0, isCamera: false };
  private readonly sweep: CapsuleSweep = {
    a: vector(),
    b: vector(),
    radius: 0,
    direction: vector(),
    maxDistance: 0,
    ignoredMass: 0,
    onlySurface: NaN,
    isCamera: false,
  };
  private listed: ArrayLike<number> = [];
  private nextListed = 0;
  private readonly solids = new SolidWriter();

  constructor(readonly callbacks: Callbacks) {
    const has = (name: keyof Callbacks): boolean => typeof callbacks?.[name] === "function";
    super(true, has("gather"));
    if (!has("gather") && !(has("castRay") && has("sweepCapsule"))) {
      this.free();
      throw new ClamberError(NO_CASTS);
    }
  }

  /**
   * Lets other characters push this one according to mass, rather than just stop at it. `surface` is its collider,
   * which the game moves. A character can be in only one world.
   */
  addCharacter(character: WorldCharacter, surface: number): void {
    if (typeof surface !== "number" || Number.isNaN(surface)) throw new ClamberError("`surface` must be a number");
    character.join(this, surface);
  }

  /** @internal */
  override push(character: WorldCharacter): void {
    const { callbacks } = this;
    if (!callbacks.applyImpulse) return;
    const { contacts } = character;
    for (let at = 0; at < contacts.length; at++) {
      const { surface, impulse, point } = contacts[at];
      if (impulse.x || impulse.y || impulse.z) callbacks.applyImpulse(surface, impulse, point);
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
        ray.isCamera = tape.flag();
        if (!callbacks.castRay) throw new ClamberError(NO_CASTS);
        const hit = callbacks.castRay(ray);
        if (hit) tape.rewind().putHit(hit);
        return hit ? 1 : 0;
      }
      case Question.Sweep:
        return this.answerSweep();
      case Question.Gather: {
        tape.vector(ray.origin);
        tape.vector(ray.direction);
        const own = tape.number();
        this.solids.begin(callbacks.gather!(ray.origin, ray.direction), own);
        return this.solids.putNextSolid();
      }
      case Question.NextSolid:
        return this.solids.putNextSolid();
      case Question.Triangles:
        this.solids.listTriangles(tape.vector(ray.origin), tape.vector(ray.direction));
        return 1;
      case Question.NextVectors:
        return this.solids.putNextVectors();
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
      case Question.Dynamic: {
        const list = question === Question.Moving ? "movingSurfaces" : "dynamicSurfaces";
        if (!callbacks[list]) return 0;
        this.listed = callbacks[list](tape.vector(ray.origin), tape.number());
        this.nextListed = 0;
        return this.answer(Question.NextListed);
      }
      case Question.NextListed:
        if (this.nextListed >= this.listed.length) return 0;
        tape.put(this.listed[this.nextListed++]);
        return 1;
      case Question.DynamicBody: {
        const body = callbacks.dynamicBody?.(tape.number());
        if (body) tape.rewind().putBody(body);
        return body ? 1 : 0;
      }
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
    sweep.ignoredMass = tape.number();
    sweep.onlySurface = tape.number();
    sweep.isCamera = tape.flag();
    if (!this.callbacks.sweepCapsule) throw new ClamberError(NO_CASTS);
    const answer = this.callbacks.sweepCapsule(sweep);
    if (!answer) return 0;
    if ("depth" in answer) tape.rewind().putVector(answer.normal).put(answer.depth).put(answer.surface);
    else tape.rewind().putHit(answer);
    return "depth" in answer ? 2 : 1;
  }
}
