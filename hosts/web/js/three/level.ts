// Adds a scene's meshes to a world.
import type { Box3, Mesh, Object3D } from "three";
import { ClamberError, requireKnown } from "../error.js";
import { MARK_NAMES, type World } from "../world.js";
import { drawnBy } from "./drawn.js";
import type { ObjectMarks } from "./marks.js";
import { sceneryIn } from "./scenery.js";
import { isSky } from "./sky.js";
import { type Piece, SurfaceBuilder } from "./surfaces.js";
import { boundsOf, transformed } from "./triangles.js";
import { propsAmong } from "./water.js";

/** In metres. A smaller space is not treated as a room or a pool. */
const BODY_LENGTH = 1.8;

/** A surface's id, and the mesh that it was made from. */
export interface AddedMesh {
  surface: number;
  mesh: Mesh;
  /** The instance index, for an `InstancedMesh` or a `BatchedMesh`. Each visible instance is a surface. */
  instance?: number;
}

export interface ObjectOptions extends ObjectMarks {
  /** 100 is centimetres. It scales the size limits that tell a sky from a room, and a pool from a bucket. */
  unitsPerMetre?: number;
}

/**
 * Adds what `object` draws to `world`, where it stands now. Skies, skinned meshes and helpers are left out, and so are
 * hidden parts, unless they are marked or named as colliders. `object` itself may be hidden.
 *
 * A mesh has the marks in its own and its ancestors' `userData`, which is where glTF's extras go: `clamber_unclimbable`,
 * `clamber_holds`, `clamber_ladder`, `clamber_water`, `clamber_allows`, `clamber_friction`, `clamber_tag`,
 * `clamber_current` and `clamber_collides`. A name that ends in `-blank`, `-holds`, `-ladder` or `-water` is a mark too.
 *
 * Water fills its mesh's bounding box. A plane of it extends down to the deepest ground under it at the time.
 */
export function addObject(world: World, object: Object3D, options: ObjectOptions = {}): AddedMesh[] {
  requireKnown(options, [...MARK_NAMES, "collides", "unitsPerMetre"]);
  const { unitsPerMetre = 1, ...given } = options;
  if (!(unitsPerMetre > 0)) throw new ClamberError(`\`unitsPerMetre\` is ${unitsPerMetre}, but must be above 0`);
  if (!object?.isObject3D) throw new ClamberError("`object` must be an Object3D, such as a glTF's scene");
  object.updateWorldMatrix(true, true);
  const pieces = sceneryIn(object, given)
    .flatMap(([mesh, marks]) => drawnBy(mesh).map((drawn): Piece => ({ ...drawn, marks })))
    .filter((piece) => piece.marks.collides || piece.marks.water || !isSky(piece, unitsPerMetre));
  unmarkProps(pieces, BODY_LENGTH * unitsPerMetre);

  const [added, builder] = [[] as AddedMesh[], new SurfaceBuilder(world, BODY_LENGTH * unitsPerMetre)];
  try {
    // Water comes last, as it casts rays at the rest to find its depth.
    for (const isWater of [false, true]) {
      pieces.forEach((piece, at) => {
        const surface = !!piece.marks.water === isWater ? builder.add(piece) : undefined;
        const { mesh, instance } = piece;
        if (surface !== undefined) added[at] = instance === undefined ? { surface, mesh } : { surface, mesh, instance };
      });
    }
  } catch (error) {
    added.forEach(({ surface }) => world.remove(surface));
    throw error;
  }
  return added.filter(Boolean);
}

function unmarkProps(pieces: Piece[], bodyLength: number): void {
  const byName = new Map<string, Map<Box3, Piece>>();
  for (const piece of pieces) {
    const name = piece.marks.waterName;
    if (name === undefined) continue;
    const tiles = byName.get(name) ?? new Map<Box3, Piece>();
    byName.set(name, tiles.set(boundsOf(transformed(piece.triangles, piece.matrix)), piece));
  }
  for (const tiles of byName.values()) {
    const props = propsAmong([...tiles.keys()], bodyLength).map((bounds) => tiles.get(bounds)!);
    for (const prop of props) prop.marks = { ...prop.marks, water: false };
  }
}
