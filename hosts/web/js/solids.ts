// The solids that `gather` returns. `src/callbacks.rs` is the other end.
import { ClamberError } from "./error.js";
import { tape } from "./tape.js";
import { type Allows, type Rotation, IDENTITY, type Vector, ZERO } from "./types.js";

/** One rigid shape that blocks the character. It has `halfExtents`, `radius`, `points`, `triangles` or `bounds`. */
export interface Solid {
  /** Its surface id. The parts of a compound share one. */
  surface: number;
  position?: Vector;
  rotation?: Rotation;
  allows?: Allows;
  tag?: number;
  /** A box. */
  halfExtents?: Vector;
  /** A sphere, or a capsule whose end spheres are at ±`halfAxis`. */
  radius?: number;
  halfAxis?: Vector;
  /** The corners of a convex hull, as x, y and z in turn. */
  points?: ArrayLike<number>;
  /** A mesh: nine numbers for each triangle that overlaps an AABB, all in local space. Extra ones do no harm. */
  triangles?(min: Vector, max: Vector): ArrayLike<number>;
  /** A mesh's triangles are cached while this stays the same. Without it, they are fetched in every update. */
  revision?: number;
  /** Any other shape, as its world-space AABB: `[min, max]`. `castRay` and `sweepCapsule` are called for it. */
  bounds?: [Vector, Vector];
}

const enum Shape {
  Box = 1,
  Capsule,
  Hull,
  Mesh,
  Other,
}

/** How many fit on the tape. */
const VECTORS_AT_ONCE = 150;

/** @internal Puts solids on the tape one by one, each followed by its vectors. */
export class SolidWriter {
  private solids: ArrayLike<Solid> = [];
  private nextSolid = 0;
  private own = NaN;
  private numbers: ArrayLike<number> = [];
  private nextNumber = 0;

  /** `own` is the surface to leave out. */
  begin(solids: ArrayLike<Solid>, own: number): void {
    this.solids = solids;
    this.nextSolid = 0;
    this.own = own;
  }

  /** Returns its `Shape`, or 0 after the last solid. */
  putNextSolid(): number {
    while (this.solids[this.nextSolid]?.surface === this.own) this.nextSolid++;
    if (this.nextSolid >= this.solids.length) return 0;
    const solid = this.solids[this.nextSolid++];
    const { surface, position = ZERO, rotation = IDENTITY, tag = 0, allows } = solid;
    tape.rewind().put(surface).putPose(position, rotation).put(tag).putAllows(allows);
    const shape = this.putShape(solid);
    requireFinite();
    return shape;
  }

  /** Queues the last solid's triangles for `putNextVectors`. */
  listTriangles(min: Vector, max: Vector): void {
    this.queue(this.solids[this.nextSolid - 1].triangles!(min, max), 9);
  }

  /** Writes the next batch of queued vectors, and returns their count. */
  putNextVectors(): number {
    const count = Math.min(this.numbers.length - this.nextNumber, 3 * VECTORS_AT_ONCE);
    const { numbers } = tape.rewind();
    while (tape.at < count) numbers[tape.at++] = this.numbers[this.nextNumber++];
    requireFinite();
    return count / 3;
  }

  private putShape(solid: Solid): Shape {
    if (solid.halfExtents) {
      tape.putVector(solid.halfExtents);
      return Shape.Box;
    } else if (solid.radius !== undefined) {
      tape.putVector(solid.halfAxis ?? ZERO).put(solid.radius);
      return Shape.Capsule;
    } else if (solid.points) {
      this.queue(solid.points, 3);
      return Shape.Hull;
    } else if (solid.triangles) {
      tape.putFlag(solid.revision !== undefined).put(solid.revision ?? 0);
      return Shape.Mesh;
    } else if (solid.bounds) {
      tape.putVector(solid.bounds[0]).putVector(solid.bounds[1]);
      return Shape.Other;
    }
    throw new ClamberError("`gather` must give each solid halfExtents, a radius, points, triangles or bounds");
  }

  private queue(numbers: ArrayLike<number>, stride: number): void {
    if (numbers.length % stride !== 0) {
      throw new ClamberError(`\`gather\` gave ${numbers.length} coordinates, but must give a multiple of ${stride}`);
    }
    this.numbers = numbers;
    this.nextNumber = 0;
  }
}

function requireFinite(): void {
  for (let at = 0; at < tape.at; at++) {
    if (!Number.isFinite(tape.numbers[at]))
      throw new ClamberError("`gather` must give solids whose numbers are finite");
  }
}
