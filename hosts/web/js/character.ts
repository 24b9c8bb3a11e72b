// `src/character.rs` reads the input and writes the output in the same order.
import { apply, defaults, type Setting, using } from "./config.js";
import { accepted, ClamberError, requireKnown } from "./error.js";
import { type Action, ACTIONS, type CharacterConfig, type Facing, FACINGS, type Gait, GAITS } from "./generated.js";
import { type Mode, MODES, type Refusal, REFUSALS, RELEASE_REASONS, type ReleaseReason } from "./generated.js";
import { beginAsking, endAsking } from "./questions.js";
import { tape } from "./tape.js";
import { Pair, type Pose, pose, type Rotation, type Vector, vector, ZERO } from "./types.js";
import { RawCharacter } from "./wasm/raw.js";
import type { AnyWorld } from "./world.js";

/** A character's orders. Change them in place: they hold until they are changed. */
export class Input {
  /** Where to go off the wall, in world space. Length 1 is full speed. */
  movement: Vector = vector();
  /** Where to go on a wall: x is right and y is up. */
  wallMovement = new Pair();
  /** Where the camera looks. Only strafing and aiming need it. */
  look: Vector = vector();
  facing: Facing = "movement";
  sprint = false;
  /** In water it dives. */
  crouch = false;
  /** Held to catch a ledge and hang from it. */
  grab = false;
  /** Held to start a climb, mantle or vault at once. */
  request = false;
  /** Jumps, or on a wall leaps, each time it turns true. */
  jump = false;
  /** Jumps off the wall, each time it turns true. */
  jumpAway = false;
  /** Lets go, or on the ground climbs down a nearby edge, each time it turns true. */
  letGo = false;
  /** A change of velocity, such as a knock-back. The next update uses it up. */
  impulse: Vector = vector();
  /** Extra motion off the wall, such as root motion. The next update uses it up. */
  displacement: Vector = vector();
  /** A sustained push off the wall, such as wind. */
  force: Vector = vector();
  /** What climbing the game allows. */
  permissions = { climb: true, hang: true, mantle: true, vault: true };
  /** A clip's progress from 0 to 1, to pace a mantle or a vault by. With null, the config times them. */
  clipProgress: number | null = null;
}

const EVENTS = [
  "jumped",
  "left_ground",
  "landed",
  "crushed",
  "pivoted",
  "turned_in_place",
  "began",
  "released",
  "exhausted",
] as const;

/** Something that happened in an update. The object is reused. */
export interface CharacterEvent {
  type: (typeof EVENTS)[number];
  /** For `landed`, the speed of the fall. For `pivoted` and `turned_in_place`, the angle, positive to the right. */
  amount: number;
  /** For `began`. */
  action: Action | null;
  /** For `released`. */
  reason: ReleaseReason | null;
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
  onEvent: ((event: CharacterEvent) => void) | null = null;

  /** Where to draw it: at the soles. */
  readonly position: Vector = vector();
  /** Unrotated, it faces -Z. */
  readonly rotation: Rotation = pose().rotation;
  readonly velocity: Vector = vector();
  /** For a blend space: to its own right (x), up (y) and forward (z), relative to what carries it. */
  readonly localVelocity: Vector = vector();
  /** On a wall: x is right and y is up. */
  readonly wallVelocity = new Pair();
  /** The collider, about its centre. */
  readonly capsule = { ...pose(), radius: 0, height: 0 };
  /** The level speed, relative to what carries it. */
  speed = 0;
  crouched = false;
  mode: Mode = "ground";
  /** The move under way. */
  action: Action | null = null;
  /** How far a timed move has got, from 0 to 1. */
  progress = 0;
  /** Which clip fits on the ground. */
  gait: Gait = "idle";
  /** Why what the input asks for is not happening. */
  refusal: Refusal | null = null;
  /** From 1, rested, to 0. */
  stamina = 1;
  /** How far the soles are under water. */
  waterDepth = 0;
  /** The id of what it stands on or holds, or NaN. */
  surface = NaN;

  /** @internal */
  readonly raw: RawCharacter;
  /** @internal */
  readonly unitsPerMetre: number;
  private readonly event: CharacterEvent = { type: "jumped", amount: 0, action: null, reason: null };

  constructor(options: CharacterOptions = {}) {
    requireKnown(options, ["position", "config", "unitsPerMetre"]);
    const { position = ZERO, config, unitsPerMetre = 1 } = options;
    this.unitsPerMetre = unitsPerMetre;
    this.raw = using(defaults(unitsPerMetre), (raw) => {
      apply(raw, config);
      tape.rewind().putVector(checked(position));
      return accepted(RawCharacter.create(raw));
    });
    this.read();
  }

  /**
   * Sets the input's `movement`, `wallMovement` and `look` from one stick, pushed `right` and `away`, as a camera that
   * looks along `cameraForward` sees it. Call it every frame. A push keeps its meaning round corners and under eaves.
   */
  steer(right: number, away: number, cameraForward: Vector): void {
    const { movement, wallMovement, look } = this.input;
    tape.rewind().numbers[tape.at++] = right;
    tape.numbers[tape.at++] = away;
    tape.putVector(cameraForward);
    accepted(this.raw.steer());
    tape.rewind().vector(movement);
    wallMovement.x = tape.numbers[tape.at++];
    wallMovement.y = tape.numbers[tape.at++];
    tape.rewind().putVector(cameraForward).rewind().vector(look);
  }

  /** Advances by `dt` seconds, which may differ from frame to frame. */
  update(world: AnyWorld, dt: number): void {
    const { input } = this;
    const { climb, hang, mantle, vault } = input.permissions;
    tape.rewind().numbers[tape.at++] = dt;
    tape.putFlag(input.jump).putFlag(input.jumpAway).putFlag(input.letGo);
    tape.put(FACINGS.indexOf(input.facing)).putVector(input.movement);
    tape.numbers[tape.at++] = input.wallMovement.x;
    tape.numbers[tape.at++] = input.wallMovement.y;
    tape.putVector(input.look);
    tape.putFlag(input.sprint).putFlag(input.crouch).putFlag(input.grab).putFlag(input.request);
    tape.putVector(input.impulse).putVector(input.displacement).putVector(input.force);
    tape.putFlag(climb).putFlag(hang).putFlag(mantle).putFlag(vault);
    tape.putFlag(input.clipProgress !== null).numbers[tape.at++] = input.clipProgress ?? 0;
    let isAccepted: boolean;
    beginAsking(world);
    try {
      isAccepted = this.raw.update(world.raw, world.onProbe !== null);
    } finally {
      endAsking();
    }
    accepted(isAccepted);
    const events = this.read();
    if (dt > 0) {
      input.impulse = usedUp(input.impulse);
      input.displacement = usedUp(input.displacement);
    }
    for (let index = 0; index < events && this.onEvent; index++) this.announce(index);
  }

  /** Puts it at rest with its soles at `position`, clear of the world and on any ground that is near. */
  teleport(world: AnyWorld, position: Vector, facing: Vector = ZERO): void {
    tape.rewind().putVector(checked(position)).putVector(facing);
    accepted(world.answering(() => this.raw.teleport(world.raw)));
    this.read();
  }

  /** Gives the body to the game, for a cut-scene, a ragdoll or a move of its own. Updates then do nothing. */
  suspend(): void {
    this.raw.suspend();
    this.read();
  }

  /** Carries on from where the game has left the body. */
  resume(world: AnyWorld, { position, rotation }: Pose, velocity: Vector = ZERO): void {
    tape.rewind().putPose(position, rotation).putVector(velocity);
    accepted(world.answering(() => this.raw.resume(world.raw)));
    this.read();
  }

  /** Changes the settings that are given, and keeps the rest. */
  configure(changes: CharacterConfig): void {
    using(this.raw.config(), (config) => accepted(this.raw.set_config(apply(config, changes))));
  }

  /** Every setting, with its present value, its range and its doc. */
  settings(): Setting[] {
    return using(this.raw.config(), (config) => JSON.parse(config.describe(false)) as Setting[]);
  }

  /** Changes the direction opposite to gravity. */
  setUpDirection(up: Vector): void {
    tape.rewind().putVector(up);
    accepted(this.raw.set_up());
  }

  setStamina(stamina: number): void {
    accepted(this.raw.set_stamina(stamina));
  }

  /** Its state, for a saved game or a rollback. The config and the input are not in it. */
  save(): Uint8Array {
    return accepted(this.raw.save());
  }

  load(bytes: Uint8Array | ArrayBuffer): void {
    accepted(this.raw.load(bytes instanceof Uint8Array ? bytes : new Uint8Array(bytes)));
    this.read();
  }

  /** Gives its memory back now, and not when it is collected. */
  free(): void {
    this.raw.free();
  }

  /** Answers with how many events there are. */
  private read(): number {
    tape.rewind().pose(this);
    tape.vector(this.velocity);
    tape.vector(this.localVelocity);
    this.speed = tape.numbers[tape.at++];
    tape.pose(this.capsule);
    this.capsule.radius = tape.numbers[tape.at++];
    this.capsule.height = tape.numbers[tape.at++];
    this.crouched = tape.flag();
    this.mode = tape.name(MODES)!;
    this.action = tape.name(ACTIONS);
    this.gait = tape.name(GAITS)!;
    this.refusal = tape.name(REFUSALS);
    this.progress = tape.numbers[tape.at++];
    this.wallVelocity.x = tape.numbers[tape.at++];
    this.wallVelocity.y = tape.numbers[tape.at++];
    this.stamina = tape.numbers[tape.at++];
    this.waterDepth = tape.numbers[tape.at++];
    this.surface = tape.numbers[tape.at++];
    return tape.numbers[tape.at++] | 0;
  }

  private announce(index: number): void {
    if (!this.raw.event(index)) return;
    const { event } = this;
    event.type = tape.rewind().name(EVENTS)!;
    event.amount = tape.numbers[tape.at++];
    event.action = tape.name(ACTIONS);
    event.reason = tape.name(RELEASE_REASONS);
    this.onEvent?.(event);
  }
}

function checked(position: Vector): Vector {
  if ([position.x, position.y, position.z].every(Number.isFinite)) return position;
  throw new ClamberError("`position` must have a finite x, y and z");
}

/** The game may have put its own vector there, which is not ours to clear. */
function usedUp(push: Vector): Vector {
  return push.x === 0 && push.y === 0 && push.z === 0 ? push : vector();
}
