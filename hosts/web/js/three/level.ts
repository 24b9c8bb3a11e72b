import { Box3, type InstancedMesh, Matrix4, type Mesh, type Object3D, Quaternion, Vector3 } from "three";
import { ClamberError } from "../error.js";
import { UNCLIMBABLE } from "../types.js";
import type { Marks, World } from "../world.js";

const PERMISSIONS = ["climb", "hang", "mantle", "stand"];
const ONE = new Vector3(1, 1, 1);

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
 */
export function addObject(world: World, object: Object3D, marks: Marks = {}): AddedMesh[] {
  const added: AddedMesh[] = [];
  object.updateWorldMatrix(true, true);
  try {
    object.traverse((part) => {
      const mesh = part as Mesh;
      if (!mesh.isMesh || "isSkinnedMesh" in part) return;
      const own = { ...marksOf(part), ...marks };
      if ((mesh.geometry.index ?? mesh.geometry.getAttribute("position"))?.count >= 3) {
        for (const matrix of placesOf(mesh)) added.push({ surface: addMesh(world, mesh, matrix, own), mesh });
      }
    });
  } catch (error) {
    for (const { surface } of added) world.remove(surface);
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
  position.add(box.getCenter(point).applyQuaternion(rotation));
  return world.addBox(box.getSize(point).divideScalar(2), { ...marks, position, rotation });
}
