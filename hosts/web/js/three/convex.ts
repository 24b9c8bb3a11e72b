// Recognises closed convex meshes, which have an inside.
import { Vector3 } from "three";
import { boundsOf, facesOf, type Triangles, volumeOf } from "./triangles.js";

/** The allowance for f32 rounding in welding and plane tests, as a fraction of the mesh's diagonal. */
const TOLERANCE = 1e-5;
/** A cast at a hull visits every corner, whereas a mesh has a BVH. This many is a sphere of 64 by 64 segments. */
const MAX_CORNERS = 4096;

/** @internal */
export interface Convex {
  /** Its vertices, each once. */
  corners: Triangles;
  /** It is negative if the triangles face inward. */
  volume: number;
}

/** @internal */
export function convexOf(triangles: Triangles): Convex | null {
  const tolerance = TOLERANCE * boundsOf(triangles).getSize(new Vector3()).length();
  const corners = welded(triangles, tolerance);
  if (!corners || !isClosed(corners.indices)) return null;
  const volume = volumeOf(corners);
  return volume !== 0 && isConvex(corners, Math.sign(volume), tolerance) ? { corners, volume } : null;
}

/** Joins the copies of a vertex that differ only in their normals or UVs. */
function welded({ vertices, indices }: Triangles, cell: number): Triangles | null {
  const [kept, cells, remap] = [[] as number[], new Map<string, number>(), [] as number[]];
  for (let at = 0; at < vertices.length; at += 3) {
    const vertex = vertices.subarray(at, at + 3);
    const key = vertex.map((coordinate) => Math.round(coordinate / cell)).join();
    if (!cells.has(key)) cells.set(key, kept.push(...vertex) / 3 - 1);
    if (cells.size > MAX_CORNERS) return null;
    remap.push(cells.get(key)!);
  }
  return { vertices: Float64Array.from(kept), indices: indices.map((index) => remap[index]) };
}

/** Whether it is watertight: each edge occurs equally often in both directions. */
function isClosed(indices: Uint32Array): boolean {
  const balances = new Map<number, number>();
  indices.forEach((from, at) => {
    const to = indices[at % 3 === 2 ? at - 2 : at + 1];
    const edge = Math.min(from, to) * MAX_CORNERS + Math.max(from, to);
    balances.set(edge, (balances.get(edge) ?? 0) + Math.sign(to - from));
  });
  return [...balances.values()].every((balance) => balance === 0);
}

/** Whether no vertex is outside the plane of any face. */
function isConvex(triangles: Triangles, outward: number, tolerance: number): boolean {
  const { vertices } = triangles;
  for (const { corner, area } of facesOf(triangles)) {
    const { x, y, z } = area.normalize().multiplyScalar(outward);
    const limit = area.dot(corner) + tolerance;
    for (let at = 0; at < vertices.length; at += 3) {
      if (x * vertices[at] + y * vertices[at + 1] + z * vertices[at + 2] > limit) return false;
    }
  }
  return true;
}
