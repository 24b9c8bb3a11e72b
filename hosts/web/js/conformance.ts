// `src/conformance.rs` writes the orders.
import type { CallbackWorld } from "./callbacks.js";
import { apply, defaults, using } from "./config.js";
import { accepted } from "./error.js";
import { tape } from "./tape.js";
import { type Axes, type Pose, pose, type Vector, vector } from "./types.js";
import { RawKit } from "./wasm/raw.js";

const ROLES = ["fixed", "unclimbable", "kinematic", "sensor", "own_collider", "dynamic"] as const;
const MESH_NUMBERS = 18;

export interface Piece extends Pose {
  /** Its id in later calls of `move` and `remove`. */
  number: number;
  /** The callbacks must skip a sensor and the character's own collider, and mark an unclimbable piece. */
  role: (typeof ROLES)[number];
  /** For a dynamic piece, which must have gravity off. One is added only if the callbacks have `dynamicBody`. */
  mass: number;
  /** Null unless it is a box. */
  halfExtents: Vector | null;
  /** A mesh's vertices, three to a triangle, or null. */
  vertices: Float32Array | null;
}

/** An empty world of the game's engine, for `examine` to build in. */
export interface Stage {
  world: CallbackWorld;
  add(piece: Piece): void;
  /** Moves a kinematic piece to `to` in one step of `dt` seconds. */
  move(number: number, to: Pose, dt: number): void;
  remove(number: number): void;
  /** Brings the engine's queries up to date. */
  refresh?(): void;
  axes?: Axes;
  unitsPerMetre?: number;
}

/** Tests a world's callbacks against the contract, and says in plain words what is wrong with them. */
export function examine(stage: Stage): { passed: boolean; report: string } {
  const { world, axes, unitsPerMetre = 1 } = stage;
  const kit = using(defaults(), (config) =>
    accepted(
      RawKit.create(
        apply(config, { body: { axes } }),
        unitsPerMetre,
        !!world.callbacks.surface,
        !!world.callbacks.dynamicBody,
      ),
    ),
  );
  try {
    while (!kit.is_done()) {
      for (let index = 0; kit.order(index); index++) carryOut(stage);
      stage.refresh?.();
      accepted(world.answering((raw) => kit.check(raw)));
    }
    return { passed: kit.passed(), report: kit.report() };
  } finally {
    kit.free();
  }
}

function carryOut(stage: Stage): void {
  const [order, number] = [tape.rewind().name(["remove", "move", "add", "push"]), tape.number()];
  if (order === "remove") return stage.remove(number);
  if (order === "push")
    return stage.world.callbacks.applyImpulse?.(tape.number(), tape.vector(vector()), tape.vector(vector()));
  const placed = tape.pose(pose());
  if (order === "move") return stage.move(number, placed, tape.number());
  const [role, mass, isBox] = [tape.name(ROLES)!, tape.number(), tape.flag()];
  const vertices = isBox ? null : Float32Array.from({ length: MESH_NUMBERS }, () => tape.number());
  stage.add({ ...placed, number, role, mass, halfExtents: isBox ? tape.vector(vector()) : null, vertices });
}
