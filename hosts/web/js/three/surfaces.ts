// Turns a drawn mesh into a surface.
import { BackSide, type Box3, DoubleSide, Matrix4, Quaternion, Vector3 } from "three";
import { ClamberError } from "../error.js";
import { MARK_NAMES, type Marks, type SurfaceOptions, type World } from "../world.js";
import { type Convex, convexOf } from "./convex.js";
import { type Drawn, sideOf } from "./drawn.js";
import type { FoundMarks } from "./marks.js";
import { boundsOf, hasArea, transformed, type Triangles } from "./triangles.js";
import { waterBox } from "./water.js";

const ONE = new Vector3(1, 1, 1);
/** A convex mesh is a box if it fills its bounding box's volume to within this fraction. */
const BOX_TOLERANCE = 1e-6;

/** @internal */
export interface Piece extends Drawn {
  marks: FoundMarks;
}

/** @internal Chooses each piece's shape: a box, a hull or triangles. */
export class SurfaceBuilder {
  private readonly convexes = new Map<Triangles, Convex | null>();

  constructor(
    private readonly world: World,
    private readonly bodyLength: number,
  ) {}

  /** The new surface's id, unless the piece has no area. */
  add(piece: Piece): number | undefined {
    try {
      return this.build(piece);
    } catch (error) {
      if (error instanceof ClamberError) error.message += ` (in the mesh "${piece.mesh.name}")`;
      throw error;
    }
  }

  /** The surface takes the mesh's world position and rotation, for `moveTo`. Scale and shear go into the vertices. */
  private build(piece: Piece): number | undefined {
    const [{ world }, position, rotation] = [this, new Vector3(), new Quaternion()];
    piece.matrix.decompose(position, rotation, new Vector3());
    // A scale of zero on an axis makes the decomposed rotation NaN.
    if (Number.isNaN(rotation.normalize().w)) rotation.identity();
    const stretch = new Matrix4().compose(position, rotation, ONE).invert().multiply(piece.matrix);
    const triangles = transformed(piece.triangles, stretch);
    if (!triangles.vertices.every(Number.isFinite))
      throw new ClamberError("`vertices` and their matrix must be finite");
    if (!hasArea(triangles)) return undefined;
    const options = { ...surfaceMarks(piece.marks), position, rotation };
    if (options.water) return this.addBox(waterBox(world, triangles, position, rotation), options);

    const bounds = boundsOf(triangles);
    const size = bounds.getSize(new Vector3());
    const solid = this.solidOf(piece, size);
    const volume = Math.abs((solid?.volume ?? 0) * stretch.determinant());
    if (solid && volume > 0) {
      if (volume >= (1 - BOX_TOLERANCE) * size.x * size.y * size.z) return this.addBox(bounds, options);
      const hull = this.tryHull(transformed(solid.corners, stretch), options);
      if (hull !== undefined) return hull;
    }
    return world.addMesh(triangles.vertices, triangles.indices, options);
  }

  /** A closed convex mesh is solid, unless it is drawn from inside, as a room is. */
  private solidOf({ mesh, triangles }: Piece, size: Vector3): Convex | null {
    if (!this.convexes.has(triangles)) this.convexes.set(triangles, convexOf(triangles));
    const [convex, side] = [this.convexes.get(triangles), sideOf(mesh)];
    if (!convex) return null;
    const isRoom =
      side === DoubleSide ? Math.min(...size) >= this.bodyLength : convex.volume * (side === BackSide ? -1 : 1) < 0;
    return isRoom ? null : convex;
  }

  private addBox(box: Box3, options: SurfaceOptions): number {
    const center = box.getCenter(new Vector3());
    return this.world.addBox(box.getSize(new Vector3()).divideScalar(2), { ...options, center });
  }

  /** Returns undefined if it is too thin for an f32 hull. It then has no real inside, so a mesh will do. */
  private tryHull({ vertices }: Triangles, options: SurfaceOptions): number | undefined {
    try {
      return this.world.addHull(vertices, options);
    } catch (error) {
      if (error instanceof ClamberError && error.field === "points") return undefined;
      throw error;
    }
  }
}

function surfaceMarks(marks: FoundMarks): Marks {
  return Object.fromEntries(Object.entries(marks).filter(([name]) => MARK_NAMES.includes(name)));
}
