import { Box3, type InstancedMesh, Matrix4, type Mesh, type Object3D, Quaternion, Vector3 } from "three";
import { ClamberError } from "../error.js";
import { UNCLIMBABLE } from "../types.js";
import type { Marks, World } from "../world.js";

const PERMISSIONS = ["climb", "hang", "mantle", "stand"];
const ONE = new Vector3(1, 1, 1);
const DOWN = new Vector3(0, -1, 0);
/** The thickness of a plane that has two sides, as a share of its width. */
const SHEET = 1e-4;
/** How many times the bed under a sheet of water is sounded, and how deep. */
const SOUNDINGS = 256;
const MAX_DEPTH = 1e6;
/** The steps of the R2 sequence, which spreads any number of points evenly. */
const SPREAD = [0.7548777, 0.5698403];

/** What each mark means, given its value. */
const MARKS: Record<string, (value: unknown) => Marks> = {
  unclimbable: (value) => ({ allows: value ? UNCLIMBABLE : {} }),
  holds: (value) => ({ allows: { climb: !value } }),
  ladder: (value) => ({ ladder: !!value }),
  water: (value) => ({ water: !!value }),
  friction: (value) => ({ friction: Number(value) }),
  tag: (value) => ({ tag: Number(value) }),
  current: (value) => ({ current: Array.isArray(value) ? new Vector3().fromArray(value) : (value as Vector3) }),
  allows: (value) => {
    const words = String(value).split(/[ ,]/).filter(Boolean);
    if (words.some((word) => !PERMISSIONS.includes(word))) {
      throw new ClamberError(`\`clamber_allows\` must be a text of any of: ${PERMISSIONS.join(" ")}`);
    }
    return { allows: Object.fromEntries(PERMISSIONS.map((name) => [name, words.includes(name)])) };
  },
};

/** A surface's id, and the mesh that it was made from. An instanced mesh has one for each instance that shows. */
export interface AddedMesh {
  surface: number;
  mesh: Mesh;
}

/**
 * Adds every mesh in `object` to `world` where it stands now. Skinned meshes are left out.
 *
 * A mesh has the marks in its own and its ancestors' `userData`, which is where glTF's extras go: `clamber_unclimbable`,
 * `clamber_holds`, `clamber_ladder`, `clamber_water`, `clamber_allows`, `clamber_friction`, `clamber_tag` and
 * `clamber_current`. A name that ends in `-blank`, `-holds`, `-ladder` or `-water` is a mark too.
 *
 * Water fills its mesh's bounding box. A plane of it goes down to the deepest bed that the world then has under it.
 */
export function addObject(world: World, object: Object3D, marks: Marks = {}): AddedMesh[] {
  const found: [Mesh, Matrix4, Marks][] = [];
  const added: AddedMesh[] = [];
  object.updateWorldMatrix(true, true);
  object.traverse((part) => {
    const mesh = part as Mesh;
    if (!mesh.isMesh || "isSkinnedMesh" in part) return;
    const own = { ...marksOf(part), ...marks };
    if ((mesh.geometry.index ?? mesh.geometry.getAttribute("position"))?.count >= 3) {
      for (const matrix of placesOf(mesh)) found.push([mesh, matrix, own]);
    }
  });
  try {
    // Water comes last, to find its bed.
    for (const isWater of [false, true]) {
      found.forEach(([mesh, matrix, own], at) => {
        if (!!own.water === isWater) added[at] = { surface: addMesh(world, mesh, matrix, own), mesh };
      });
    }
  } catch (error) {
    added.forEach(({ surface }) => world.remove(surface));
    throw error;
  }
  return added;
}

function marksOf(object: Object3D): Marks {
  const marks = object.parent ? marksOf(object.parent) : {};
  // Exporters and loaders number the names that repeat.
  const ending = /-(blank|holds|ladder|water)[._]?\d*$/.exec(object.name)?.[1];
  if (ending) Object.assign(marks, MARKS[ending === "blank" ? "unclimbable" : ending](true));
  for (const [key, value] of Object.entries(object.userData)) {
    const name = /^clamber_(.*)/.exec(key)?.[1];
    if (name === undefined) continue;
    if (!Object.hasOwn(MARKS, name)) {
      throw new ClamberError(`\`${key}\` must be one of clamber_${Object.keys(MARKS).join(", _")}`);
    }
    Object.assign(marks, MARKS[name](value));
  }
  return marks;
}

/** A scale of zero is how a mesh or an instance is hidden. */
function placesOf(mesh: Mesh): Matrix4[] {
  const instanced = "isInstancedMesh" in mesh ? (mesh as InstancedMesh) : undefined;
  const places = Array.from({ length: instanced?.count ?? 1 }, (_, index) => {
    const matrix = new Matrix4();
    instanced?.getMatrixAt(index, matrix);
    return matrix.premultiply(mesh.matrixWorld);
  });
  return places.filter((matrix) => matrix.getMaxScaleOnAxis() !== 0);
}

/** The surface gets the mesh's world position and rotation, so that `moveTo` takes those. The rest goes into the vertices. */
function addMesh(world: World, { geometry }: Mesh, matrix: Matrix4, marks: Marks): number {
  const [position, rotation, point] = [new Vector3(), new Quaternion(), new Vector3()];
  matrix.decompose(position, rotation, point);
  // A mesh that is scaled flat has no rotation to find.
  if (Number.isNaN(rotation.normalize().w)) rotation.identity();
  const stretch = new Matrix4().compose(position, rotation, ONE).invert().multiply(matrix);
  const given = geometry.getAttribute("position");
  const vertices = new Float32Array(3 * given.count);
  for (let at = 0; at < given.count; at++) {
    point
      .fromBufferAttribute(given, at)
      .applyMatrix4(stretch)
      .toArray(vertices, 3 * at);
  }
  if (!marks.water) return world.addMesh(vertices, geometry.index?.array, { ...marks, position, rotation });
  const box = new Box3().setFromArray(vertices);
  const down = DOWN.clone().applyQuaternion(rotation.clone().invert());
  const triangles = trianglesOf(vertices, geometry.index?.array);
  if (isSheet(triangles, box, down)) {
    const pose = new Matrix4().compose(position, rotation, ONE);
    const placed = triangles.map((corners) => corners.map((corner) => corner.applyMatrix4(pose)));
    box.union(box.clone().translate(down.multiplyScalar(depthUnder(world, placed))));
  }
  position.add(box.getCenter(point).applyQuaternion(rotation));
  return world.addBox(box.getSize(point).divideScalar(2), { ...marks, position, rotation });
}

function trianglesOf(vertices: Float32Array, indices: ArrayLike<number> | undefined): Vector3[][] {
  const corner = (at: number) => new Vector3().fromArray(vertices, 3 * (indices?.[at] ?? at));
  const length = Math.floor((indices?.length ?? vertices.length / 3) / 3);
  return Array.from({ length }, (_, at) => [3 * at, 3 * at + 1, 3 * at + 2].map(corner));
}

/** Whether a mesh has no underside. Seen from above, a closed one has as much that faces down as up. */
function isSheet(triangles: Vector3[][], box: Box3, down: Vector3): boolean {
  let [net, whole] = [0, 0];
  for (const [a, b, c] of triangles) {
    const area = b.clone().sub(a).cross(c.clone().sub(a)).dot(down);
    [net, whole] = [net + area, whole + Math.abs(area)];
  }
  const size = box.getSize(new Vector3());
  return Math.abs(net) > 0.5 * whole || Math.min(...size) <= SHEET * Math.max(...size);
}

/** How far the deepest bed is under the lowest point of a sheet, or with none its width. */
function depthUnder(world: World, triangles: Vector3[][]): number {
  const bounds = new Box3().setFromPoints(triangles.flat());
  const size = bounds.getSize(new Vector3());
  const depths = Array.from({ length: SOUNDINGS }, (_, at) => {
    const [a, b, c] = triangles[Math.floor((at * triangles.length) / SOUNDINGS)];
    const [u, v] = SPREAD.map((step) => (0.5 + step * at) % 1);
    const top = a.clone().lerp(b.clone().lerp(c, v), Math.sqrt(u)).setY(bounds.max.y);
    return world.castRay(top, DOWN, MAX_DEPTH)?.distance ?? [];
  }).flat();
  return depths.length > 0 ? Math.max(0, Math.max(...depths) - size.y) : Math.max(...size);
}
