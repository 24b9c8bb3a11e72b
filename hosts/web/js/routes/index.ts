// `clamber/routes`: characters that find their own way, over walls if need be.
import { Character } from "../character.js";
import { accepted, ClamberError, requireKnown } from "../error.js";
import type { Vector } from "../types.js";
import { type AnyWorld, World } from "../world.js";
import { PlannerModule, pointBytes, Slot } from "./module.js";
import { bakeInWorker, type BakeProgressOptions } from "./worker.js";

const NOTHING = new Uint8Array();
const STATUSES = ["idle", "planning", "going", "arrived", "no_route"] as const;

export type Navigation = (typeof STATUSES)[number];

export interface LoadOptions {
  /** Two opposite corners of a box. The bake covers the ground above and below it. Default: the whole level. */
  bounds?: [Vector, Vector];
}

export interface RoutesOptions extends LoadOptions, BakeProgressOptions {}

function slotsOf(world: World, character: Character, { bounds }: LoadOptions): [Slot, Uint8Array][] {
  if (!(world instanceof World)) throw new ClamberError("`world` must be a World");
  if (bounds && bounds.length !== 2) throw new ClamberError("`bounds` must be two corners");
  return [
    [Slot.Config, checked(character).handle.shared.config_bytes()],
    [Slot.Subject, accepted(world.handle.shared.level())],
    [Slot.Points, pointBytes("bounds", bounds ?? [])],
  ];
}

function checked(character: Character): Character {
  if (!(character instanceof Character)) throw new ClamberError("`character` must be a Character");
  return character;
}

/** A level's navmesh and links, for one kind of character. Any number of navigators may share it. */
export class Routes {
  /** @internal */
  readonly id: number;
  private isFreed = false;

  private constructor(
    /** @internal */
    readonly module: PlannerModule,
    slots: [Slot, Uint8Array][],
    private readonly bytes: Uint8Array,
  ) {
    this.id = module.newId(this);
    module.call((exports) => {
      for (const [slot, bytes] of slots) module.put(slot, bytes);
      module.put(Slot.Bake, this.bytes);
      return exports.load(this.id);
    });
  }

  /** Bakes the current static geometry of `world` in a worker, for characters with the settings of `character`. */
  static async bake(world: World, character: Character, options: RoutesOptions = {}): Promise<Routes> {
    requireKnown(options, ["bounds", "onProgress", "signal"]);
    const [slots, module] = [slotsOf(world, character, options), await PlannerModule.get()];
    return new Routes(module, slots, await bakeInWorker(module.compiled, slots, options));
  }

  /** From the result of `save`. It is refused if the level or the settings differ from those of the bake. */
  static async load(
    bytes: Uint8Array | ArrayBuffer,
    world: World,
    character: Character,
    options: LoadOptions = {},
  ): Promise<Routes> {
    requireKnown(options, ["bounds"]);
    const [slots, copy] = [slotsOf(world, character, options), new Uint8Array(bytes).slice()];
    return new Routes(await PlannerModule.get(), slots, copy);
  }

  save(): Uint8Array {
    return this.bytes.slice();
  }

  /** The corners of a quick route between two places where a character could stand, or null if there is none. */
  path(from: Vector, to: Vector): Vector[] | null {
    if (this.isFreed) throw new ClamberError("`routes` must not be used after free()");
    const ends = Uint8Array.of(...pointBytes("from", [from]), ...pointBytes("to", [to]));
    const { buffer } = this.module.call((exports) => {
      this.module.put(Slot.Points, ends);
      return exports.path(this.id);
    });
    const floats = new Float32Array(buffer);
    const corner = (_: unknown, at: number): Vector => ({
      x: floats[3 * at],
      y: floats[3 * at + 1],
      z: floats[3 * at + 2],
    });
    return floats.length ? Array.from({ length: floats.length / 3 }, corner) : null;
  }

  /** Frees its memory now, without waiting for garbage collection. */
  free(): void {
    if (this.module.relay) throw new ClamberError("`routes` must not be used by a callback during an update");
    this.module.exports.forget(this.id);
    this.isFreed = true;
  }
}

/** Takes a character to a goal. While it has one, it replaces the sticks and buttons in the character's updates. */
export class Navigator {
  status: Navigation = "idle";
  private readonly id: number;
  private goal: Uint8Array = NOTHING;
  private stopDistance = 0;
  private configRevision = NaN;

  constructor(
    /** Set it to a new bake after the level has changed. */
    public routes: Routes,
    readonly character: Character,
  ) {
    if (!(routes instanceof Routes)) throw new ClamberError("`routes` must be what `await Routes.bake()` gave");
    this.id = routes.module.newId(this);
    checked(character).pilot = this.steer;
  }

  /** A chaser may call it every frame. A companion should stop a metre or two short, so as not to crowd its leader. */
  goTo(place: Vector, stopDistance = 0): void {
    if (!(stopDistance >= 0 && stopDistance <= 1e6)) throw new ClamberError("`stopDistance` must be from 0 to 1e6");
    [this.goal, this.stopDistance] = [pointBytes("place", [place]), stopDistance];
  }

  /** Returns control to the character's own input, after finishing any climb that is under way. */
  stop(): void {
    this.goal = NOTHING;
  }

  /** Returns control at once, and detaches from the character. */
  free(): void {
    if (this.character.pilot === this.steer) this.character.pilot = null;
    if (!this.routes.module.relay) this.routes.module.exports.forget(this.id);
    this.status = "idle";
  }

  private readonly steer = (world: AnyWorld, dt: number): Uint8Array | undefined => {
    if (this.status === "idle" && this.goal === NOTHING) return undefined;
    const [{ module, id }, { handle }] = [this.routes, this.character];
    const raw = handle.shared;
    const result = module.call((exports) =>
      world.answering((rawWorld) => {
        module.put(Slot.Config, raw.config_revision === this.configRevision ? NOTHING : raw.config_bytes());
        module.put(Slot.Subject, this.character.save());
        module.put(Slot.Points, this.goal);
        module.relay = (question) => raw.relay(rawWorld, question);
        handle.borrow(false);
        try {
          return exports.navigate(this.id, id, this.stopDistance, dt);
        } finally {
          handle.release();
          module.relay = null;
        }
      }),
    );
    [this.status, this.configRevision] = [STATUSES[result[0]], raw.config_revision];
    return result.length > 1 ? result.subarray(1) : undefined;
  };
}
