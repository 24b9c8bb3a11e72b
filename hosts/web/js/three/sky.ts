// Tells a sky dome or a skybox from a room.
import { BackSide, DoubleSide, type Material, Vector3 } from "three";
import { type Drawn, materialsOf, sideOf } from "./drawn.js";
import { boundsOf, facesOf, transformed } from "./triangles.js";

const SKY_NAME = /(^|[^a-z])sky[ _-]?(box|dome|sphere)|^sky[._\d]*$/i;
/** The least size every way, in metres, of a sky that takes no light, and of any other. Rooms are lower. */
const [UNLIT_SKY, ANY_SKY] = [40, 200];
/** How much of its bounding box's footprint a sky covers overhead. A dome covers π/4, and a valley none. */
const OVERHEAD = 0.5;

/** @internal */
export function isSky(drawn: Drawn, unitsPerMetre: number): boolean {
  const { mesh, matrix, triangles } = drawn;
  if ("isSky" in mesh || "isSkyMesh" in mesh) return true;
  const [materials, isTwoSided] = [materialsOf(mesh), sideOf(mesh) === DoubleSide];
  const span = Math.min(...boundsOf(triangles).applyMatrix4(matrix).getSize(new Vector3())) / unitsPerMetre;
  const isNamed = SKY_NAME.test(mesh.name);
  const isBackdrop = materials.every(({ depthWrite, depthTest }) => !depthWrite || !depthTest);
  const isUnlit = materials.every(takesNoLight);
  // Exporters make most materials two-sided, so a planet or a pane of glass is seen from inside too.
  const looksIt = isTwoSided ? isUnlit && span >= ANY_SKY : isBackdrop || span >= (isUnlit ? UNLIT_SKY : ANY_SKY);
  return (isNamed || looksIt) && isSeenAllRound(drawn);
}

function takesNoLight(material: Material): boolean {
  if ("isShaderMaterial" in material) return !("lights" in material && material.lights);
  return "isMeshBasicMaterial" in material || "isMeshBasicNodeMaterial" in material;
}

/** Whether its middle sees every face, and a roof. */
function isSeenAllRound({ mesh, matrix, triangles }: Drawn): boolean {
  const [placed, side] = [transformed(triangles, matrix), sideOf(mesh)];
  const bounds = boundsOf(placed);
  const [middle, size] = [bounds.getCenter(new Vector3()), bounds.getSize(new Vector3())];
  // The renderer swaps the sides of a mirrored mesh back.
  const seen = (side === BackSide ? -1 : 1) * Math.sign(matrix.determinant());
  let overhead = 0;
  for (const { corner, area } of facesOf(placed)) {
    const facing = -corner.sub(middle).dot(area);
    // A face with no area to speak of, as at a pole, may face any way.
    if (side !== DoubleSide && facing * seen < -Number.EPSILON * size.length() ** 3) return false;
    overhead += Math.max(0, -area.y * Math.sign(facing));
  }
  return overhead > OVERHEAD * size.x * size.z;
}
