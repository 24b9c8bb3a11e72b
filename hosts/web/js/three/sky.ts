// Tells a sky dome or a skybox from a room.
import { BackSide, DoubleSide, type Material, Vector3 } from "three";
import { type Drawn, materialsOf, sideOf } from "./drawn.js";
import { boundsOf, facesOf, transformed } from "./triangles.js";

const SKY_NAME = /(^|[^a-z])sky[ _-]?(box|dome|sphere)|^sky[._\d]*$/i;
/** The least size on every axis of an unlit sky, in metres. Rooms are lower. */
const MIN_UNLIT_SKY_SIZE = 40;
/** The same, for a sky of any material. */
const MIN_SKY_SIZE = 200;
/** The fraction of its bounding box's footprint that a sky covers overhead. A dome covers π/4, and a valley none. */
const MIN_ROOF_COVERAGE = 0.5;

/** @internal */
export function isSky(drawn: Drawn, unitsPerMetre: number): boolean {
  const { mesh, matrix, triangles } = drawn;
  if ("isSky" in mesh || "isSkyMesh" in mesh) return true;
  const [materials, isTwoSided] = [materialsOf(mesh), sideOf(mesh) === DoubleSide];
  const span = Math.min(...boundsOf(triangles).applyMatrix4(matrix).getSize(new Vector3())) / unitsPerMetre;
  const isNamed = SKY_NAME.test(mesh.name);
  const isBackdrop = materials.every(({ depthWrite, depthTest }) => !depthWrite || !depthTest);
  const isUnlit = materials.every(isUnlitMaterial);
  // Exporters make most materials two-sided, so a planet or a pane of glass is seen from inside too.
  const looksLikeSky = isTwoSided
    ? isUnlit && span >= MIN_SKY_SIZE
    : isBackdrop || span >= (isUnlit ? MIN_UNLIT_SKY_SIZE : MIN_SKY_SIZE);
  return (isNamed || looksLikeSky) && enclosesItsCenter(drawn);
}

function isUnlitMaterial(material: Material): boolean {
  if ("isShaderMaterial" in material) return !("lights" in material && material.lights);
  return "isMeshBasicMaterial" in material || "isMeshBasicNodeMaterial" in material;
}

/** Whether no face is back-face culled from its centre, and there is a roof overhead. */
function enclosesItsCenter({ mesh, matrix, triangles }: Drawn): boolean {
  const [worldTriangles, side] = [transformed(triangles, matrix), sideOf(mesh)];
  const bounds = boundsOf(worldTriangles);
  const [middle, size] = [bounds.getCenter(new Vector3()), bounds.getSize(new Vector3())];
  // The renderer flips the winding of a mirrored mesh.
  const visibleSide = (side === BackSide ? -1 : 1) * Math.sign(matrix.determinant());
  let roofArea = 0;
  for (const { corner, area } of facesOf(worldTriangles)) {
    const facing = -corner.sub(middle).dot(area);
    // A degenerate face, as at a pole, may face any way.
    if (side !== DoubleSide && facing * visibleSide < -Number.EPSILON * size.length() ** 3) return false;
    roofArea += Math.max(0, -area.y * Math.sign(facing));
  }
  return roofArea > MIN_ROOF_COVERAGE * size.x * size.z;
}
