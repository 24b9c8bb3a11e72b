// The volume that a mesh of water stands for.
import { Box3, Matrix4, type Quaternion, Vector3 } from "three";
import type { World } from "../world.js";
import { boundsOf, facesOf, transformed, triangleAt, type Triangles } from "./triangles.js";

const [UP, DOWN, ONE] = [new Vector3(0, 1, 0), new Vector3(0, -1, 0), new Vector3(1, 1, 1)];
/** A mesh that is no thicker than this fraction of its width is a plane, even if it has two sides. */
const SHEET_THICKNESS = 1e-4;
/** How many rays look for the bed under a sheet of water, and their length. */
const DEPTH_SAMPLES = 256;
const MAX_DEPTH = 1e6;
/** The steps of the R2 sequence, which spreads any number of points evenly. */
const R2_STEPS = [0.7548777, 0.5698403];
/** The depth up to which small water is a puddle and not a prop, as a fraction of its width. */
const PUDDLE_DEPTH = 0.1;
/** The gap within which tiles of water are one pool, as a fraction of a body's length. */
const TILE_GAP = 0.005;

/** @internal Its bounding box, in local space. A sheet's extends down to the deepest bed that `world` has under it. */
export function waterBox(world: World, triangles: Triangles, position: Vector3, rotation: Quaternion): Box3 {
  const [box, down] = [boundsOf(triangles), DOWN.clone().applyQuaternion(rotation.clone().invert())];
  if (!isSheet(triangles, box, down)) return box;
  const depth = depthUnder(world, transformed(triangles, new Matrix4().compose(position, rotation, ONE)));
  return box.union(box.clone().translate(down.multiplyScalar(depth)));
}

/**
 * @internal Given the world bounds of meshes that share a name, returns those that are props, such as `bucket-water`:
 * too small for a body, even together with all the tiles that they touch.
 */
export function propsAmong(tiles: Box3[], bodyLength: number): Box3[] {
  const sizeOf = (box: Box3): Vector3 => box.getSize(new Vector3());
  const isProp = (size: Vector3): boolean =>
    Math.max(...size) < bodyLength && size.y > PUDDLE_DEPTH * Math.max(...size);
  return tiles.filter((tile) => {
    const [pool, whole] = [new Set([tile]), tile.clone()];
    if (!isProp(sizeOf(tile))) return false;
    for (const member of pool) {
      const inflated = member.clone().expandByScalar(TILE_GAP * bodyLength);
      for (const other of tiles) {
        if (pool.has(other) || !inflated.intersectsBox(other)) continue;
        if (!isProp(sizeOf(whole.union(other)))) return false;
        pool.add(other);
      }
    }
    return true;
  });
}

/** Whether a mesh has no underside. Seen from above, a closed one has as much area facing down as up. */
function isSheet(triangles: Triangles, box: Box3, down: Vector3): boolean {
  let [net, whole] = [0, 0];
  for (const { area } of facesOf(triangles)) [net, whole] = [net + area.dot(down), whole + Math.abs(area.dot(down))];
  const size = box.getSize(new Vector3());
  return Math.abs(net) > 0.5 * whole || Math.min(...size) <= SHEET_THICKNESS * Math.max(...size);
}

/** The depth of the deepest bed under a sheet's lowest point. If no ray finds a bed, the sheet's width. */
function depthUnder(world: World, sheet: Triangles): number {
  const bounds = boundsOf(sheet);
  const size = bounds.getSize(new Vector3());
  const depths = Array.from({ length: DEPTH_SAMPLES }, (_, at) => {
    const { a, b, c } = triangleAt(sheet, Math.floor((at * sheet.indices.length) / 3 / DEPTH_SAMPLES));
    const [u, v] = R2_STEPS.map((step) => (0.5 + step * at) % 1);
    return probeDepth(world, a.lerp(b.lerp(c, v), Math.sqrt(u)).setY(bounds.max.y)) ?? [];
  }).flat();
  return depths.length > 0 ? Math.max(0, Math.max(...depths) - size.y) : Math.max(...size);
}

/**
 * The depth to the bed, or undefined on a miss or inside a bank. A ray misses a solid that it starts in, so a second
 * ray goes back up from the hit to look for that solid's underside.
 */
function probeDepth(world: World, top: Vector3): number | undefined {
  const bed = world.castRay(top, DOWN, MAX_DEPTH);
  if (!bed) return undefined;
  const [depth, clearance] = [bed.distance, SHEET_THICKNESS * bed.distance];
  const isInBank = world.castRay(top.setY(top.y - depth + clearance), UP, depth - 2 * clearance) !== null;
  return isInBank ? undefined : depth;
}
