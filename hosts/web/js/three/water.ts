// The volume that a mesh of water stands for.
import { Box3, Matrix4, type Quaternion, Vector3 } from "three";
import type { World } from "../world.js";
import { boundsOf, facesOf, transformed, triangleAt, type Triangles } from "./triangles.js";

const [UP, DOWN, ONE] = [new Vector3(0, 1, 0), new Vector3(0, -1, 0), new Vector3(1, 1, 1)];
/** The thickness of a plane that has two sides, as a share of its width. */
const SHEET = 1e-4;
/** How many times the bed under a sheet of water is sounded, and how deep. */
const SOUNDINGS = 256;
const MAX_DEPTH = 1e6;
/** The steps of the R2 sequence, which spreads any number of points evenly. */
const SPREAD = [0.7548777, 0.5698403];
/** The depth up to which small water is a puddle, as a share of its width. */
const PUDDLE = 0.1;
/** The gap within which tiles of water are one pool, as a share of a body's length. */
const SEAM = 0.005;

/** @internal Its bounding box, in its own space. A sheet's goes down to the deepest bed that `world` has under it. */
export function waterBox(world: World, triangles: Triangles, position: Vector3, rotation: Quaternion): Box3 {
  const [box, down] = [boundsOf(triangles), DOWN.clone().applyQuaternion(rotation.clone().invert())];
  if (!isSheet(triangles, box, down)) return box;
  const depth = depthUnder(world, transformed(triangles, new Matrix4().compose(position, rotation, ONE)));
  return box.union(box.clone().translate(down.multiplyScalar(depth)));
}

/**
 * @internal Of the world bounds of meshes that have one name, those that are props, such as `bucket-water`: with all the
 * tiles that they touch, they have no room for a body.
 */
export function propsAmong(tiles: Box3[], bodyLength: number): Box3[] {
  const sizeOf = (box: Box3): Vector3 => box.getSize(new Vector3());
  const isProp = (size: Vector3): boolean => Math.max(...size) < bodyLength && size.y > PUDDLE * Math.max(...size);
  return tiles.filter((tile) => {
    const [pool, whole] = [new Set([tile]), tile.clone()];
    if (!isProp(sizeOf(tile))) return false;
    for (const member of pool) {
      const reach = member.clone().expandByScalar(SEAM * bodyLength);
      for (const other of tiles) {
        if (pool.has(other) || !reach.intersectsBox(other)) continue;
        if (!isProp(sizeOf(whole.union(other)))) return false;
        pool.add(other);
      }
    }
    return true;
  });
}

/** Whether a mesh has no underside. Seen from above, a closed one has as much that faces down as up. */
function isSheet(triangles: Triangles, box: Box3, down: Vector3): boolean {
  let [net, whole] = [0, 0];
  for (const { area } of facesOf(triangles)) [net, whole] = [net + area.dot(down), whole + Math.abs(area.dot(down))];
  const size = box.getSize(new Vector3());
  return Math.abs(net) > 0.5 * whole || Math.min(...size) <= SHEET * Math.max(...size);
}

/** How far the deepest bed is under the lowest point of a sheet, or with none its width. */
function depthUnder(world: World, sheet: Triangles): number {
  const bounds = boundsOf(sheet);
  const size = bounds.getSize(new Vector3());
  const depths = Array.from({ length: SOUNDINGS }, (_, at) => {
    const { a, b, c } = triangleAt(sheet, Math.floor((at * sheet.indices.length) / 3 / SOUNDINGS));
    const [u, v] = SPREAD.map((step) => (0.5 + step * at) % 1);
    return sound(world, a.lerp(b.lerp(c, v), Math.sqrt(u)).setY(bounds.max.y)) ?? [];
  }).flat();
  return depths.length > 0 ? Math.max(0, Math.max(...depths) - size.y) : Math.max(...size);
}

/** A ray misses a solid that it starts in, such as a bank. One back from what it met then finds that bank's underside. */
function sound(world: World, top: Vector3): number | undefined {
  const bed = world.castRay(top, DOWN, MAX_DEPTH);
  if (!bed) return undefined;
  const [depth, clearance] = [bed.distance, SHEET * bed.distance];
  const isInBank = world.castRay(top.setY(top.y - depth + clearance), UP, depth - 2 * clearance) !== null;
  return isInBank ? undefined : depth;
}
