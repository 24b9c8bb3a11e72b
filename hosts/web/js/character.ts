// `src/character.rs` is the other end.
import { apply, defaults, type Setting, using } from "./config.js";
import { accepted, ClamberError, requireKnown } from "./error.js";
import type { Action, CharacterConfig, Gait, Mode, Refusal } from "./generated.js";
import { Handle } from "./handle.js";
import { BodyContact, CharacterEvent, CharacterInput, CharacterOutput } from "./messages.js";
import { ResumeCall, SteerCall, SteerResult, TeleportCall, UpdateCall } from "./messages.js";
import { type Behavior, checkTrigger, type Move, putBehavior, Scripts } from "./moves.js";
import { tape } from "./tape.js";
import { type Pose, type Rotation, type Vector, vector, ZERO } from "./types.js";
import { RawCharacter, type RawWorld, Table } from "./wasm/raw.js";
import type { AnyWorld } from "./world.js";

/** A character's input. Change it in place: each field keeps its value unless it says otherwise. */
export class Input extends CharacterInput {
  /** Jumps, or on a wall leaps, each time it turns true. */
  declare jump: boolean;
  /** Jumps off the wall, each time it turns true. */
  declare jumpAway: boolean;
  /** Lets go, or on the ground climbs down a nearby edge, each time it turns true. */
  declare letGo: boolean;
  /** A change of velocity, such as a knock-back. The next update consumes it. */
  declare impulse: Vector;
  /** Extra motion when not on a wall, such as root motion. The next update consumes it. */
  declare displacement: Vector;
  /** Extra velocity when not on a wall, until you change it. Unlike a displacement, it shows in `output.speed`. */
  declare addedVelocity: Vector;
  /** Bit `i` fires trigger `i`, for behaviours and custom moves. The next update consumes it. */
  declare triggers: number;
  /** Ends the running behaviour, if its exit time has passed. The next update consumes it. */
  declare stopBehavior: boolean;
  /** A clip's progress from 0 to 1, to drive a mantle or a vault. With null, the config's durations apply. */
  clipProgress: number | null = null;
}

export interface CharacterOptions {
  /** Where its soles are. */
  position?: Vector;
  config?: CharacterConfig;
  /** Scales every default: 100 is centimetres. */
  unitsPerMetre?: number;
}

/** A character that walks, climbs and swims. Each output is updated in place, and is for reading. */
export class Character implements Pose {
  readonly input = new Input();
  /** Called with each event of an update. The object is reused. */
  onEvent: ((event: CharacterEvent) => void) | null = null;
  /** Called when a clip from its figure's `play` ends, by itself or because a move took the body. */
  onFinished: ((clip: string) => void) | null = null;
  /** Every output. The members below are shortcuts to the most used. */
  readonly output = new CharacterOutput();

  /** Where to draw it: at the soles. */
  readonly position: Vector = this.output.root.position;
  /** Unrotated, it faces -Z. */
  readonly rotation: Rotation = this.output.root.rotation;
  readonly velocity: Vector = this.output.body.velocity;
  /** For a blend space, in local space: right (x), up (y) and forward (z). Relative to the surface that carries it. */
  readonly localVelocity: Vector = this.output.localVelocity;
  /** On a wall: x is right and y is up. */
  readonly wallVelocity = this.output.climb.wallVelocity;
  /** The collider. Its `position` is its centre. */
  readonly capsule = { ...this.output.body.pose, radius: 0, height: 0 };
  /** The horizontal speed, relative to the surface that carries it. */
  speed = 0;
  crouched = false;
  mode: Mode = "ground";
  /** The move under way. */
  action: Action | null = null;
  /** How far a timed move has got, from 0 to 1. */
  progress = 0;
  /** Which clip fits on the ground. */
  gait: Gait = "idle";
  /** Why something that the input asked for did not happen this frame. */
  refusal: Refusal | null = null;
  /** From 1, rested, to 0. */
  stamina = 1;
  /** How far the soles are under water. */
  waterDepth = 0;
  /** The id of what it stands on or holds, or NaN. */
  surface = NaN;

  /** @internal */
  readonly handle: Handle<RawCharacter>;
  /** @internal Counts teleports. Figures and cameras reset when it changes. */
  teleports = 0;
  /** @internal Counts loads and resumes, which may or may not have moved it. */
  restores = 0;
  /** @internal The names of its figure's clips. */
  clipNames: string[] = [];
  /** @internal */
  readonly unitsPerMetre: number;
  /** @internal Whether `follow` has been called during this suspension. */
  isFollowing = false;
  /** @internal Returns a navigator's encoded input for an update, unless it is idle. */
  pilot: ((world: AnyWorld, dt: number) => Uint8Array | undefined) | null = null;
  private scripts: Scripts | undefined;
  private table: readonly Behavior[] = Object.freeze([]);
  /** The world that it was added to, and its collider's id there. */
  private home: { world: AnyWorld; surface: number } | null = null;
  private readonly touched: BodyContact[] = [];
  private readonly spareContacts: BodyContact[] = [];
  private readonly event = new CharacterEvent();
  private readonly steerCall = new SteerCall();
  private readonly updateCall = new UpdateCall();

  constructor(options: CharacterOptions = {}) {
    requireKnown(options, ["position", "config", "unitsPerMetre"]);
    const { position = ZERO, config, unitsPerMetre = 1 } = options;
    this.unitsPerMetre = unitsPerMetre;
    const created = using(defaults(unitsPerMetre), (raw) => {
      apply(raw, config);
      tape.rewind().putVector(checked(position));
      return accepted(RawCharacter.create(raw));
    });
    this.handle = new Handle("character", created);
    this.read();
  }

  /**
   * Sets the input's `movement`, `wallMovement` and `look` from a stick's `right` and `away` axes, relative to the
   * camera. Call it every frame. A held stick keeps its direction on the wall, round corners and under eaves.
   */
  steer(right: number, away: number, cameraForward: Vector): void {
    const call = this.steerCall;
    call.stick.x = right;
    call.stick.y = away;
    call.cameraForward = cameraForward;
    tape.rewind();
    SteerCall.write(call);
    accepted(this.handle.exclusive.steer());
    tape.rewind();
    SteerResult.read(this.input);
  }

  /** Its own moves, such as a rope swing. While one runs the mode is `custom`, and `output.climb.custom` is its index. */
  get moves(): readonly Move[] {
    return this.scripts?.moves ?? Object.freeze([]);
  }

  set moves(moves: readonly Move[]) {
    const [scripts, running] = [new Scripts(listed("moves", moves)), this.output.climb.custom];
    const keepsRunning = running === null || !this.scripts || this.moves[running] === moves[running];
    this.handle.exclusive.set_moves(moves.length, keepsRunning);
    this.scripts = scripts;
  }

  /**
   * The behaviour table: additions to walking, such as a dash. `output.behavior.current` is the running one's index.
   * Assign it again after changing an entry.
   */
  get behaviors(): readonly Behavior[] {
    return this.table;
  }

  set behaviors(behaviors: readonly Behavior[]) {
    const [raw, table] = [this.handle.exclusive, listed("behaviors", behaviors)];
    table.forEach((behavior, index) => {
      putBehavior(behavior);
      raw.add_behavior(index);
    });
    accepted(raw.set_behaviors(table.length));
    this.table = table;
  }

  /** Fires a trigger, from 0 to 52, in the next update. */
  trigger(index: number): void {
    checkTrigger(index);
    this.input.triggers = Number(BigInt(this.input.triggers) | (1n << BigInt(index)));
  }

  /** Advances by `dt` seconds, which may differ from frame to frame. */
  update(world: AnyWorld, dt: number): void {
    const { handle, input, updateCall: call } = this;
    if (this.home && this.home.world !== world) throw new ClamberError("`world` must be the one that it was added to");
    const piloted = this.pilot?.(world, dt);
    call.dt = dt;
    call.input = input;
    call.hasClipProgress = input.clipProgress !== null;
    call.clipProgress = input.clipProgress ?? 0;
    tape.rewind();
    UpdateCall.write(call);
    let isAccepted: boolean;
    const raw = handle.exclusive;
    const rawWorld = world.beginAnswering(this.scripts);
    handle.borrow(true);
    try {
      isAccepted = raw.update(rawWorld, world.onProbe !== null, piloted);
    } finally {
      handle.release();
      world.endAnswering();
    }
    accepted(isAccepted);
    this.read(call);
    world.push?.(this);
    if (dt > 0) {
      input.impulse = zeroed(input.impulse);
      input.displacement = zeroed(input.displacement);
      input.triggers = 0;
      input.stopBehavior = false;
    }
    const finished = this.onFinished ? raw.finished() : -1;
    for (let index = 0; this.onEvent && !handle.isFreed && handle.shared.event(index); index++) {
      tape.rewind();
      CharacterEvent.read(this.event);
      this.onEvent(this.event);
    }
    if (finished >= 0) this.onFinished?.(this.clipNames[finished]);
  }

  /** What it stood on, ran into or was hit by in the last update, with dynamic bodies first. The objects are reused. */
  get contacts(): readonly BodyContact[] {
    const { touched, spareContacts: spare } = this;
    let count = 0;
    for (; this.handle.shared.contact(count); count++) {
      tape.rewind();
      BodyContact.read((touched[count] = spare[count] ??= new BodyContact()));
    }
    touched.length = count;
    return touched;
  }

  /** Puts it at rest with its soles at `position`, clear of the world and on any ground that is near. */
  teleport(world: AnyWorld, position: Vector, facing: Vector = ZERO): void {
    tape.rewind();
    TeleportCall.write({ feet: checked(position), facing });
    this.place(world, (raw, rawWorld) => raw.teleport(rawWorld));
    this.teleports++;
  }

  /**
   * Turns it to face `forward` at once, and changes nothing else. It keeps this heading through the next update, so
   * setting it every frame strafes. A move that holds something keeps its own facing.
   */
  setHeading(forward: Vector): void {
    tape.rewind().putVector(forward);
    accepted(this.handle.exclusive.set_heading());
    this.read();
  }

  /** Gives the body to the game, for a cut-scene, a ragdoll or a move of its own. Updates then do nothing. */
  suspend(): void {
    this.handle.exclusive.suspend();
    this.read();
  }

  /** Moves a suspended body, upright and with no collision. Its figure follows, and walks at `velocity`. */
  follow(root: Pose, velocity: Vector = ZERO): void {
    tape.rewind();
    ResumeCall.write({ root, velocity });
    accepted(this.handle.exclusive.follow());
    this.isFollowing = true;
    this.read();
  }

  /** Ends a suspension, with the body upright at `root` and in the air. */
  resume(world: AnyWorld, root: Pose, velocity: Vector = ZERO): void {
    tape.rewind();
    ResumeCall.write({ root, velocity });
    this.place(world, (raw, rawWorld) => raw.resume(rawWorld));
    this.restores++;
  }

  /** Changes the settings that are given, and keeps the rest. */
  configure(changes: CharacterConfig): void {
    const raw = this.handle.exclusive;
    using(raw.config(), (config) => accepted(raw.set_config(apply(config, changes))));
  }

  /** Every setting, with its current value, its range and its doc. */
  settings(): Setting[] {
    return using(this.handle.shared.config(), (config) => JSON.parse(config.describe(Table.Character)) as Setting[]);
  }

  /** Changes the direction opposite to gravity. */
  setUpDirection(up: Vector): void {
    tape.rewind().putVector(up);
    accepted(this.handle.exclusive.set_up());
  }

  setStamina(stamina: number): void {
    accepted(this.handle.exclusive.set_stamina(stamina));
  }

  /** Its state, for a saved game or a rollback. The config and the input are not in it. */
  save(): Uint8Array {
    return accepted(this.handle.shared.save());
  }

  load(bytes: Uint8Array | ArrayBuffer): void {
    accepted(this.handle.exclusive.load(bytes instanceof Uint8Array ? bytes : new Uint8Array(bytes)));
    this.restores++;
    this.read();
  }

  /** Frees its memory now, without waiting for garbage collection. */
  free(): void {
    if (this.home) this.leave(this.home.world);
    this.handle.free();
  }

  /** @internal */
  join(world: AnyWorld, surface: number): number {
    if (this.home) throw new ClamberError("`character` must not be in a world already");
    this.home = { world, surface: accepted(this.handle.exclusive.join(world.handle.exclusive, surface)) };
    return this.home.surface;
  }

  /** @internal */
  leave(world: AnyWorld): void {
    if (this.home?.world !== world) throw new ClamberError("`character` must be in this world");
    // The game may have removed its surface already.
    if (!world.handle.isFreed) world.handle.exclusive.remove(this.home.surface);
    this.handle.exclusive.leave();
    this.home = null;
  }

  private place(world: AnyWorld, call: (raw: RawCharacter, world: RawWorld) => boolean): void {
    const raw = this.handle.exclusive;
    this.handle.borrow(true);
    try {
      accepted(world.answering((rawWorld) => call(raw, rawWorld)));
    } finally {
      this.handle.release();
    }
    this.read();
  }

  /** Reads the output from the tape, and moves its collider. With no `step`, the collider is teleported. */
  private read(step?: UpdateCall): void {
    const { output } = this;
    tape.rewind();
    CharacterOutput.read(output);
    const { body, climb, ground } = output;
    this.capsule.radius = body.capsule.radius;
    this.capsule.height = body.capsule.height;
    this.speed = output.speed;
    this.crouched = output.crouched;
    this.mode = output.mode;
    this.gait = output.gait;
    this.action = climb.action;
    this.refusal = climb.refusal;
    this.progress = climb.traversal ? climb.traversal.progress : 0;
    this.stamina = climb.stamina;
    this.waterDepth = climb.waterDepth;
    this.surface = ground && Number.isNaN(climb.surface) ? ground.surface : climb.surface;
    this.isFollowing &&= output.mode === "host";
    if (!this.home) return;
    const { world } = this.home;
    tape.rewind().numbers[0] = step ? step.dt : 0;
    if (world.handle.isFreed || !this.handle.shared.move_collider(world.handle.exclusive)) this.leave(world);
  }
}

/** A frozen copy, since a change in place would silently do nothing. */
function listed<T>(name: string, items: readonly T[]): readonly T[] {
  if (!(items instanceof Array)) throw new ClamberError(`\`${name}\` must be an array`);
  return Object.freeze(items.slice());
}

function checked(position: Vector): Vector {
  if ([position.x, position.y, position.z].every(Number.isFinite)) return position;
  throw new ClamberError("`position` must have a finite x, y and z");
}

/** A zero vector to replace `push`. That may be the game's own object, so it is not cleared in place. */
function zeroed(push: Vector): Vector {
  return push.x === 0 && push.y === 0 && push.z === 0 ? push : vector();
}
