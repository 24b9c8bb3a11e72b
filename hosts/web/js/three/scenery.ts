// Which of a scene's meshes are the level.
import type { LOD, Mesh, Object3D } from "three";
import { Mannequin } from "./mannequin.js";
import { type FoundMarks, inheritedMarks, type ObjectMarks, ownMarks } from "./marks.js";
import { Puppet } from "./puppet.js";

/** How collision proxies are named: in plain words, and for Unreal's and Godot's importers. */
const PROXY_NAME = /colli(der|sion)|proxy|^U(CX|BX|SP|CP)_|[-_](conv)?col(only)?[._\d]*$/i;
/** Type flags of meshes to skip: a shader places their vertices, or they are not surfaces at all. */
const NO_SURFACE = [
  "isSkinnedMesh",
  "isLineSegments2",
  "isWireframe",
  "isLensflare",
  "isLensflareMesh",
  "isShadowMesh",
  "isGaussianSplat",
  "isImpostor",
];

/** Every descendant of a proxy collides, drawn or not. */
type Presence = "drawn" | "hidden" | "proxy";

/** @internal Every mesh under `root` that may collide, with its marks. Those in `given` override the rest. */
export function sceneryIn(root: Object3D, given: ObjectMarks): [Mesh, FoundMarks][] {
  const found: [Mesh, FoundMarks][] = [];
  const overrides = given.water === undefined ? given : { ...given, waterName: undefined };
  const visit = (object: Object3D, inherited: FoundMarks, parentPresence: Presence, isShown: boolean): void => {
    if (object !== root && isOverlay(object)) return;
    const own = ownMarks(object);
    const marks = { ...inherited, ...own, ...overrides };
    // A hidden object with a mark of its own is an invisible wall, or the volume of a ladder or a pool.
    const isExplicit = object === root || Object.keys(own).length > 0;
    let presence = parentPresence;
    if (parentPresence === "drawn" && PROXY_NAME.test(object.name)) presence = "proxy";
    else if (parentPresence === "drawn" && !isShown) presence = isExplicit ? "proxy" : "hidden";
    if (isSurface(object) && (marks.collides ?? presence !== "hidden")) found.push([object, marks]);
    for (const [child, isChildShown] of childrenOf(object)) visit(child, marks, presence, isChildShown);
  };
  visit(root, inheritedMarks(root.parent), "drawn", root.visible);
  return found;
}

/** Each child, and whether it is visible. A LOD gives its finest level, as seen up close, whichever was last drawn. */
function childrenOf(object: Object3D): [Object3D, boolean][] {
  const [finest, ...coarser] = "isLOD" in object ? (object as LOD).levels.map((level) => level.object) : [];
  const children = object.children.filter((child) => child === finest || !coarser.includes(child));
  return children.map((child) => [child, child.visible || child === finest]);
}

/** A character's own body, or an editor's gizmo. */
function isOverlay(object: Object3D): boolean {
  const isGizmo = /Helper(WebGL)?$/.test(object.type) || "isTransformControlsRoot" in object;
  return isGizmo || object instanceof Puppet || object instanceof Mannequin;
}

function isSurface(object: Object3D): object is Mesh {
  if (!("isMesh" in object) || NO_SURFACE.some((flag) => flag in object)) return false;
  return !("isInstancedBufferGeometry" in (object as Mesh).geometry);
}
