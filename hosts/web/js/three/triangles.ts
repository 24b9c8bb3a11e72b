// Measures of a list of triangles.
import { Box3, type Matrix4, Triangle, Vector3 } from "three";

/** @internal */
export interface Triangles {
  vertices: Float64Array;
  indices: Uint32Array;
}

/** @internal */
export function transformed({ vertices, indices }: Triangles, matrix: Matrix4): Triangles {
  const [moved, point] = [new Float64Array(vertices.length), new Vector3()];
  for (let at = 0; at < vertices.length; at += 3) point.fromArray(vertices, at).applyMatrix4(matrix).toArray(moved, at);
  return { vertices: moved, indices };
}

/** @internal */
export function boundsOf({ vertices }: Triangles): Box3 {
  return new Box3().setFromArray(vertices);
}

/** @internal */
export function triangleAt({ vertices, indices }: Triangles, index: number, into = new Triangle()): Triangle {
  into.a.fromArray(vertices, 3 * indices[3 * index]);
  into.b.fromArray(vertices, 3 * indices[3 * index + 1]);
  into.c.fromArray(vertices, 3 * indices[3 * index + 2]);
  return into;
}

/** @internal Each triangle's first corner, and its normal times its area. The vectors are reused. */
export function* facesOf(triangles: Triangles): Generator<{ corner: Vector3; area: Vector3 }> {
  const triangle = new Triangle();
  const face = { corner: triangle.a, area: triangle.b };
  for (let index = 0; index < triangles.indices.length / 3; index++) {
    const { a, b, c } = triangleAt(triangles, index, triangle);
    b.sub(a).cross(c.sub(a)).divideScalar(2);
    yield face;
  }
}

/** @internal False for a mesh that is hidden by a scale of zero. */
export function hasArea(triangles: Triangles): boolean {
  for (const { area } of facesOf(triangles)) if (area.lengthSq() !== 0) return true;
  return false;
}

/** @internal The signed volume of a closed surface. It is negative if the triangles face inward. */
export function volumeOf(triangles: Triangles): number {
  const origin = new Vector3().fromArray(triangles.vertices);
  let volume = 0;
  for (const { corner, area } of facesOf(triangles)) volume += corner.sub(origin).dot(area) / 3;
  return volume;
}
