// The triangles that three.js's renderer draws for a mesh.
import { BackSide, type BatchedMesh, DoubleSide, FrontSide, type InstancedMesh, type Material } from "three";
import { Matrix4, Mesh, type Side, Vector3 } from "three";
import { ClamberError } from "../error.js";
import type { Triangles } from "./triangles.js";

/** @internal One copy of a mesh. Copies of one geometry share their `triangles`, which are in local space. */
export interface Drawn {
  mesh: Mesh;
  instance?: number;
  matrix: Matrix4;
  triangles: Triangles;
}

interface Range {
  start: number;
  count: number;
}

/** @internal */
export function drawnBy(mesh: Mesh): Drawn[] {
  if (!mesh.geometry.hasAttribute("position")) return [];
  if ("isBatchedMesh" in mesh) return batchOf(mesh as BatchedMesh);
  if ("isInstancedMesh" in mesh) return instancesOf(mesh as InstancedMesh);
  return [{ mesh, matrix: mesh.matrixWorld, triangles: read(mesh, rangesOf(mesh)) }];
}

/** @internal The materials that it is drawn with. With none visible it is a collision proxy, and they all count. */
export function materialsOf(mesh: Mesh): Material[] {
  const all = [mesh.material].flat().filter(Boolean);
  return all.some((material) => material.visible) ? all.filter((material) => material.visible) : all;
}

/** @internal Which side of its triangles is seen. */
export function sideOf(mesh: Mesh): Side {
  const materials = materialsOf(mesh);
  return [FrontSide, BackSide].find((side) => materials.every((material) => material.side === side)) ?? DoubleSide;
}

function instancesOf(mesh: InstancedMesh): Drawn[] {
  const [ranges, morphed] = [rangesOf(mesh), new Mesh(mesh.geometry, mesh.material)];
  const shared = mesh.morphTexture && morphed.morphTargetInfluences ? undefined : read(mesh, ranges);
  return Array.from({ length: Math.min(mesh.count, mesh.instanceMatrix.count) }, (_, instance) => {
    if (!shared) mesh.getMorphAt(instance, morphed);
    return { mesh, instance, matrix: matrixOf(mesh, instance), triangles: shared ?? read(morphed, ranges) };
  });
}

function batchOf(mesh: BatchedMesh): Drawn[] {
  if (!mesh.getGeometryRangeAt) throw new ClamberError("`BatchedMesh` needs three.js r170 or later");
  const [drawn, geometries] = [[] as Drawn[], new Map<number, Triangles>()];
  for (let instance = 0, left = mesh.instanceCount; left > 0 && instance < mesh.maxInstanceCount; instance++) {
    const geometry = geometryIdOf(mesh, instance);
    if (geometry < 0) continue;
    left--;
    if (!mesh.getVisibleAt(instance)) continue;
    const triangles = geometries.get(geometry) ?? read(mesh, [mesh.getGeometryRangeAt(geometry)]);
    geometries.set(geometry, triangles);
    drawn.push({ mesh, instance, matrix: matrixOf(mesh, instance), triangles });
  }
  return drawn;
}

/** -1 for a deleted instance. three.js reports that only by throwing. */
function geometryIdOf(mesh: BatchedMesh, instance: number): number {
  try {
    return mesh.getGeometryIdAt(instance);
  } catch {
    return -1;
  }
}

function matrixOf(mesh: InstancedMesh | BatchedMesh, instance: number): Matrix4 {
  const matrix = new Matrix4();
  mesh.getMatrixAt(instance, matrix);
  return matrix.premultiply(mesh.matrixWorld);
}

/** Groups count only with an array of materials. */
function rangesOf(mesh: Mesh): Range[] {
  const [{ geometry, material }, shown] = [mesh, materialsOf(mesh)];
  const { drawRange } = geometry;
  const groups = Array.isArray(material)
    ? geometry.groups.filter(({ materialIndex = 0 }) => shown.includes(material[materialIndex]))
    : [drawRange];
  const last = Math.min(drawRange.start + drawRange.count, (geometry.index ?? geometry.attributes.position).count);
  const clipped = groups.map((group) => {
    const start = Math.max(group.start, drawRange.start, 0);
    return { start, count: Math.min(group.start + group.count, last) - start };
  });
  // A range that is drawn in several passes is one surface.
  return [...new Map(clipped.map((range) => [`${range.start} ${range.count}`, range])).values()];
}

/** Only the vertices that are used are kept, as the rest of a buffer may hold anything. */
function read(mesh: Mesh, ranges: Range[]): Triangles {
  const { index, attributes } = mesh.geometry;
  const [vertices, indices, kept, point] = [[] as number[], [] as number[], new Map<number, number>(), new Vector3()];
  for (const { start, count } of ranges) {
    for (let corner = start; corner < start + count - (count % 3); corner++) {
      const vertex = index ? index.getX(corner) : corner;
      let newIndex = kept.get(vertex);
      if (newIndex === undefined) {
        newIndex = vertices.length / 3;
        if (index) kept.set(vertex, newIndex);
        mesh.getVertexPosition(vertex, point);
        vertices.push(point.x, point.y, attributes.position.itemSize < 3 ? 0 : point.z);
      }
      indices.push(newIndex);
    }
  }
  return { vertices: Float64Array.from(vertices), indices: Uint32Array.from(indices) };
}
