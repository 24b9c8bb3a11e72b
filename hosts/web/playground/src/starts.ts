// Places to start from in a level that a visitor has dropped.
import type { World } from "clamber";
import { type Box3, type Mesh, Triangle, Vector3 } from "three";

/** The level is sampled in this many columns a side. */
const GRID = 32;
const [HEADROOM, RADIUS] = [1.9, 0.35];
/** The least y of a floor's normal. */
const MIN_FLOOR_NORMAL_Y = 0.8;
/** In metres. Anything narrower is a building or a prop, and the player starts in front of it, unless it is a room. */
const SMALLEST_LEVEL = 25;
const MAX_STARTS = 6;
const UP = new Vector3(0, 1, 0);

/** Where a column passes through a face, and the y of that face's normal. */
interface Crossing {
  y: number;
  up: number;
}

interface Floor {
  place: Vector3;
  column: number;
  isIndoors: boolean;
}

/** The best comes first. */
export function findStarts(world: World, meshes: Mesh[], bounds: Box3): Vector3[] {
  const [size, center] = [bounds.getSize(new Vector3()), bounds.getCenter(new Vector3())];
  // Just off each cell's centre, which in a level of round numbers would often lie on an edge.
  const placeOf = (column: number, y: number): Vector3 =>
    new Vector3((column % GRID) + 0.47, 0, Math.floor(column / GRID) + 0.51)
      .divideScalar(GRID)
      .multiply(size)
      .add(bounds.min)
      .setY(y);
  const columns = crossingsOf(meshes, bounds, placeOf);
  const covered = columns.filter((column) => column.length);
  // A wide, low shell is a room, whichever way its faces are wound.
  const isShell = size.y < 0.6 * Math.min(size.x, size.z) && covered.every((column) => column.length === 2);
  const floors = columns.flatMap((crossings, column) =>
    crossings.flatMap(({ y, up }, at): Floor[] => {
      const above = crossings.at(at + 1);
      // If the next face above also points up, this one is inside a solid.
      const isFloor =
        (up > MIN_FLOOR_NORMAL_Y && !(above && above.up > 0)) || (isShell && at === 0 && up < -MIN_FLOOR_NORMAL_Y);
      const place = placeOf(column, y);
      const fits = (): boolean =>
        !world.castSphere(place.clone().setY(y + 2 * RADIUS), RADIUS, UP, HEADROOM - 3 * RADIUS);
      return isFloor && fits() ? [{ place, column, isIndoors: !!above }] : [];
    }),
  );
  const heights = new Map<number, number[]>();
  for (const { column, place } of floors) heights.set(column, [...(heights.get(column) ?? []), place.y]);
  const costOf = ({ place, column }: Floor): number => {
    const isEven = (step: number): boolean => !!heights.get(column + step)?.some((y) => Math.abs(y - place.y) < 0.5);
    const brinks = [-1, 1, -GRID, GRID].filter((step) => !isEven(step)).length;
    return place.y + 0.1 * Math.hypot(place.x - center.x, place.z - center.z) + size.y * brinks;
  };
  const ranked = floors.map((floor) => ({ ...floor, cost: costOf(floor) })).sort((a, b) => a.cost - b.cost);
  const indoors = ranked.filter((floor) => floor.isIndoors);
  const isRoofed = new Set(indoors.map((floor) => floor.column)).size > covered.length / 2;
  const inFront = new Vector3(center.x, bounds.min.y, bounds.max.z + 2);
  const first = isRoofed ? indoors[0] : Math.max(size.x, size.z) >= SMALLEST_LEVEL ? ranked.at(0) : undefined;

  const starts = first ? [first.place, inFront] : [inFront];
  const apart = Math.max(0.25 * size.length(), 2);
  for (const { place } of [...indoors, ...ranked]) {
    if (starts.length < MAX_STARTS && starts.every((start) => start.distanceTo(place) > apart)) starts.push(place);
  }
  return starts;
}

/** For each column, from the lowest up. */
function crossingsOf(
  meshes: Mesh[],
  { min, max }: Box3,
  placeOf: (column: number, y: number) => Vector3,
): Crossing[][] {
  const columns = Array.from({ length: GRID * GRID }, (): Crossing[] => []);
  const places = columns.map((_, column) => placeOf(column, 0));
  const [face, flat, normal, weights] = [new Triangle(), new Triangle(), new Vector3(), new Vector3()];
  const span = (axis: "x" | "z"): number[] =>
    [Math.min, Math.max].map((pick) => {
      const fraction = (pick(face.a[axis], face.b[axis], face.c[axis]) - min[axis]) / (max[axis] - min[axis]);
      return Math.min(Math.max(Math.floor(GRID * fraction), 0), GRID - 1);
    });
  for (const { geometry, matrixWorld } of meshes.filter((mesh) => !("isSkinnedMesh" in mesh))) {
    const [{ index }, vertices, winding] = [
      geometry,
      geometry.getAttribute("position"),
      Math.sign(matrixWorld.determinant()),
    ];
    for (let corner = 0; corner + 2 < (index ?? vertices).count; corner += 3) {
      [face.a, face.b, face.c].forEach((point, at) => {
        point.fromBufferAttribute(vertices, index ? index.getX(corner + at) : corner + at).applyMatrix4(matrixWorld);
      });
      const up = face.getNormal(normal).y * winding;
      if (Math.abs(up) < 0.01) continue;
      flat.copy(face).a.y = flat.b.y = flat.c.y = 0;
      const [[left, right], [near, far]] = [span("x"), span("z")];
      for (let row = near; row <= far; row++) {
        for (let column = row * GRID + left; column <= row * GRID + right; column++) {
          if (!flat.getBarycoord(places[column], weights) || Math.min(weights.x, weights.y, weights.z) < 0) continue;
          columns[column].push({ y: weights.x * face.a.y + weights.y * face.b.y + weights.z * face.c.y, up });
        }
      }
    }
  }
  return columns.map((column) => column.sort((a, b) => a.y - b.y || b.up - a.up));
}
