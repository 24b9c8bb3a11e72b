import { accepted, ClamberError, requireKnown } from "./error.js";
import { Handle } from "./handle.js";
import type { BodyContact } from "./messages.js";
import { type Answerer, beginAsking, endAsking, Question } from "./questions.js";
import { tape } from "./tape.js";
import { type Allows, type Hit, PERMISSIONS, type Rotation, IDENTITY, type Vector, vector, ZERO } from "./types.js";
import type { DynamicBody, Pose } from "./types.js";
import { RawWorld } from "./wasm/raw.js";

/** A surface's gameplay properties. */
export interface Marks {
  allows?: Allows;
  /** 1 is plain ground, ice is about 0.1, and 2 halves the top speed. */
  friction?: number;
  /** Any whole number that the game likes, such as a material. It comes back with footsteps. */
  tag?: number;
  /** Whether it is a ladder, which fills its bounding box. */
  ladder?: boolean;
  /** Whether it is water, which blocks nothing. It must be a box or a hull. */
  water?: boolean;
  /** How its water flows, in world axes. */
  current?: Vector;
  /** The velocity of its material while its pose stays put, as on a conveyor belt. */
  conveyor?: Vector;
}

/** @internal */
export const MARK_NAMES = ["allows", "friction", "tag", "ladder", "water", "current", "conveyor"];

export interface SurfaceOptions extends Marks {
  position?: Vector;
  rotation?: Rotation;
}

export interface BoxOptions extends SurfaceOptions {
  /** The box's centre in the surface's local space, for one that turns about a hinge. */
  center?: Vector;
}

/** A dynamic body's state after a step of the game's own physics. */
export interface RigidBody extends DynamicBody, Pose {
  /** The velocity of the pose's origin. */
  linearVelocity: Vector;
  angularVelocity: Vector;
}

/** A cast that a character or a figure made, from its start to where it stopped. The object is reused. */
export interface Probe {
  from: Vector;
  to: Vector;
  /** Zero for a ray. */
  radius: number;
  hit: boolean;
}

/** The part of a `Character` that a world uses. */
export interface WorldCharacter {
  readonly contacts: readonly BodyContact[];
  /** @internal */
  join(world: AnyWorld, surface: number): number;
  /** @internal */
  leave(world: AnyWorld): void;
}

/** What a character can move in: a `World`, or a `CallbackWorld`. */
export abstract class AnyWorld {
  /** Called with every cast, for debug drawing. */
  onProbe: ((probe: Probe) => void) | null = null;
  /** @internal */
  readonly handle: Handle<RawWorld>;
  private readonly probe: Probe = { from: vector(), to: vector(), radius: 0, hit: false };

  /** @internal */
  constructor(isScripted: boolean, gathers = false) {
    tape.rewind();
    this.handle = new Handle("world", new RawWorld(isScripted, gathers));
  }

  /** @internal */
  answer(question: Question): number {
    if (question !== Question.Probe) return 0;
    const { probe } = this;
    tape.rewind().vector(probe.from);
    tape.vector(probe.to);
    probe.radius = tape.number();
    probe.hit = tape.flag();
    this.onProbe?.(probe);
    return 0;
  }

  /** @internal Routes the WebAssembly's callbacks to this world, until `endAnswering`. */
  beginAnswering(script?: Answerer): RawWorld {
    const raw = this.handle.shared;
    this.handle.borrow(false);
    beginAsking(this, script);
    return raw;
  }

  /** @internal Rethrows a callback's exception. */
  endAnswering(): void {
    this.handle.release();
    endAsking();
  }

  /** @internal Runs `work` between those two. Per-frame code calls them directly, to avoid allocating a closure. */
  answering<T>(work: (raw: RawWorld) => T): T {
    const raw = this.beginAnswering();
    try {
      return work(raw);
    } finally {
      this.endAnswering();
    }
  }

  /** Takes out a character that was added. Freeing the character does too. */
  removeCharacter(character: WorldCharacter): void {
    character.leave(this);
  }

  /** @internal Applies a character's contact impulses to dynamic bodies. */
  push?(character: WorldCharacter): void;

  /** Frees its memory now, without waiting for garbage collection. */
  free(): void {
    this.handle.free();
  }
}

/** The built-in collision world. Each `add` method returns the new surface's id. Ids count up from 1. */
export class World extends AnyWorld {
  private readonly marks = new Map<number, Marks>();
  private readonly hit: Hit = { distance: 0, point: vector(), normal: vector(), surface: 0, tag: 0 };

  constructor() {
    super(false);
  }

  addBox(halfExtents: Vector, { center = ZERO, ...options }: BoxOptions = {}): number {
    placed(options).putVector(halfExtents).putVector(center);
    return this.marked(this.handle.exclusive.add_box(), options);
  }

  /** A two-sided triangle mesh. With no `indices`, each three vertices are a triangle. */
  addMesh(vertices: ArrayLike<number>, indices?: ArrayLike<number> | null, options: SurfaceOptions = {}): number {
    placed(options);
    return this.marked(
      this.handle.exclusive.add_mesh(Float32Array.from(vertices), indices && Uint32Array.from(indices)),
      options,
    );
  }

  /** The convex hull of these points. */
  addHull(points: ArrayLike<number>, options: SurfaceOptions = {}): number {
    placed(options);
    return this.marked(this.handle.exclusive.add_hull(Float32Array.from(points)), options);
  }

  /**
   * Makes a character solid to the others, which then slide round it and push it according to mass. Its collider
   * follows it automatically, and is unclimbable unless it is marked. A character can be in only one world.
   */
  addCharacter(character: WorldCharacter): number {
    const surface = character.join(this, 0);
    this.marks.set(surface, {});
    return surface;
  }

  /** Changes the marks that are given, and keeps the rest. */
  mark(surface: number, changes: Marks): void {
    requireKnown(changes, MARK_NAMES);
    requireKnown(changes.allows ?? {}, PERMISSIONS);
    const before = this.marks.get(surface);
    if (!before) throw new ClamberError("`surface` must be the id of a surface in this world");
    const marks = { ...before, ...changes };
    // The game may reuse its objects, and these are sent again with each later change.
    marks.allows &&= { ...marks.allows };
    for (const name of ["current", "conveyor"] as const) marks[name] &&= copyOf(marks[name]);
    try {
      accepted(this.send(surface, marks));
      this.marks.set(surface, marks);
    } catch (error) {
      this.send(surface, before);
      throw error;
    }
  }

  /**
   * Moves a surface to where it is at the end of a step of `dt` seconds. Call it every step, before the characters, and
   * once more when it has stopped. With a `dt` of 0 it is put there at rest.
   */
  moveTo(surface: number, position: Vector, rotation: Rotation, dt: number): void {
    tape.rewind().put(surface).putPose(position, rotation).numbers[tape.at] = dt;
    accepted(this.handle.exclusive.move_to());
  }

  /**
   * Makes a surface mirror a dynamic body in the game's own physics, so that characters push it and are hit by it.
   * Call it after each physics step, and apply the impulses in the characters' `contacts` to that body.
   */
  setBody(surface: number, body: RigidBody): void {
    tape.rewind().put(surface).putPose(body.position, body.rotation).putVector(body.linearVelocity);
    tape.putVector(body.angularVelocity).putBody(body);
    accepted(this.handle.exclusive.set_body());
  }

  remove(surface: number): void {
    accepted(this.handle.exclusive.remove(surface));
    this.marks.delete(surface);
  }

  /** The first surface along a ray. The returned object is reused. */
  castRay(origin: Vector, direction: Vector, maxDistance: number): Hit | null {
    tape.rewind().putVector(origin).putVector(direction).put(maxDistance);
    return this.handle.shared.cast_ray() ? tape.rewind().hit(this.hit) : null;
  }

  /**
   * The first surface that a moving sphere touches, ignoring characters. If it starts in penetration, the distance is 0
   * and the normal is the depenetration direction. The returned object is reused.
   */
  castSphere(origin: Vector, radius: number, direction: Vector, maxDistance: number): Hit | null {
    tape.rewind().putVector(origin).putVector(direction).put(maxDistance).put(radius);
    const isHit = this.handle.shared.cast_sphere();
    accepted(isHit !== undefined);
    return isHit ? tape.rewind().hit(this.hit) : null;
  }

  private marked(added: number | undefined, options: SurfaceOptions): number {
    const surface = accepted(added);
    const marks = Object.fromEntries(
      Object.entries(options).filter(([key]) => key !== "position" && key !== "rotation"),
    );
    this.marks.set(surface, {});
    try {
      this.mark(surface, marks);
    } catch (error) {
      this.remove(surface);
      throw error;
    }
    return surface;
  }

  private send(surface: number, { allows, friction = 1, tag = 0, ladder, water, current, conveyor }: Marks): boolean {
    tape.rewind().putAllows(allows).put(friction).put(tag).putFlag(ladder).putFlag(water);
    tape.putVector(current ?? ZERO).putVector(conveyor ?? ZERO);
    return this.handle.exclusive.mark(surface);
  }
}

function copyOf({ x, y, z }: Vector): Vector {
  return { x, y, z };
}

function placed({ position = ZERO, rotation = IDENTITY }: SurfaceOptions): typeof tape {
  return tape.rewind().putPose(position, rotation);
}
