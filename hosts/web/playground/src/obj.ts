// three.js's OBJ loader fan-triangulates every face, which fills in a concave one, such as a wall with a doorway.
import { ShapeUtils, Vector2, Vector3 } from "three";

/** An OBJ's text, with each concave face ear-clipped. */
export function triangulated(text: string): string {
  const vertices: Vector3[] = [];
  return text.replace(/^[ \t]*([vf])[ \t]+(.*)/gm, (line, kind: string, rest: string) => {
    const words = rest.trim().split(/\s+/);
    if (kind === "v") vertices.push(new Vector3().fromArray(words.map(Number)));
    if (kind === "v" || words.length <= 3) return line;
    const outline = words.map((word) => parseInt(word)).map((index) => vertices.at(index > 0 ? index - 1 : index));
    // A missing vertex is reported later.
    const ears = outline.every((vertex) => !!vertex) ? earsOf(outline) : null;
    return ears?.map((corners) => `f ${corners.map((corner) => words[corner]).join(" ")}`).join("\n") ?? line;
  });
}

/** A polygon's triangles, with its winding, or null if a fan will do: none of the fan's triangles faces backward. */
function earsOf(outline: Vector3[]): number[][] | null {
  const areaOf = ([a, b, c]: number[]): Vector3 =>
    outline[b].clone().sub(outline[a]).cross(outline[c].clone().sub(outline[a]));
  const fan = outline.slice(2).map((_, at) => areaOf([0, at + 1, at + 2]));
  const normal = fan.reduce((sum, area) => sum.add(area), new Vector3());
  if (fan.every((area) => area.dot(normal) >= 0)) return null;
  // Project to 2D by dropping an axis. That has no rounding error, so collinear vertices stay collinear.
  const extents = normal.toArray().map(Math.abs);
  const [u, v] = [1, 2].map((step) => (extents.indexOf(Math.max(...extents)) + step) % 3);
  const flat = outline.map((vertex) => new Vector2(vertex.getComponent(u), vertex.getComponent(v)));
  return ShapeUtils.triangulateShape(flat, []).map((ear) => (areaOf(ear).dot(normal) < 0 ? ear.reverse() : ear));
}
