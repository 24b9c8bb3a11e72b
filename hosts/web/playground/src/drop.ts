// Decides what each dropped file is, and asks if that is ambiguous.
import { Box3, type Mesh, Vector3 } from "three";
import { checkSize, isModel, load, type Loaded } from "./files.js";
import { messageOf, say } from "./page.js";

/** Whole size / skinned size. Above the first, a level with a figure in it; up to the second, a figure with props. */
const [SURELY_A_LEVEL, SURELY_A_FIGURE] = [4, 1.6];
const LABELS = { level: "A level", character: "A character", clips: "Only its clips" };

type Use = keyof typeof LABELS;

export interface Receiver {
  /** Returns a function that restores the current character model. */
  keepWorn(): () => void;
  /** These three return a message for the visitor. */
  level(file: Loaded): string;
  character(file: Loaded): string;
  clips(file: Loaded): string;
  settings(toml: string): void;
}

export async function receive(files: File[], receiver: Receiver): Promise<void> {
  const isToml = (file: File): boolean => /\.toml$/i.test(file.name);
  const [mains, parts] = [
    files.filter((it) => isModel(it) || isToml(it)),
    files.filter((it) => !isModel(it) && !isToml(it)),
  ];
  if (!mains.length) say(`${files[0].name}: it must be an .obj, .gltf, .glb, .fbx, .bvh or .toml file`);
  let hasCharacter = false;
  for (const file of mains) {
    try {
      if (isToml(file)) {
        checkSize([file]);
        receiver.settings(await file.text());
        say(`${file.name} has your settings.`);
      } else {
        const loaded = await load(file, parts);
        const uses = usesOf(loaded, hasCharacter);
        hasCharacter ||= uses[0] === "character";
        take(loaded, uses, receiver);
      }
    } catch (error) {
      say(`${file.name}: ${messageOf(error)}`);
    }
  }
}

/** What the file could be used as. If there is more than one use, the visitor is asked. */
function usesOf({ meshes, clips }: Loaded, isSecondFigure: boolean): Use[] {
  const skinned = meshes.filter((mesh) => "isSkinnedMesh" in mesh);
  if (!meshes.length) return ["clips"];
  if (!skinned.length) return ["level"];
  const ratio = sizeOf(meshes) / sizeOf(skinned);
  if (ratio > SURELY_A_FIGURE) return ratio > SURELY_A_LEVEL ? ["level"] : ["level", "character"];
  return isSecondFigure && clips.length ? ["character", "clips"] : ["character"];
}

function sizeOf(meshes: Mesh[]): number {
  meshes[0].traverseAncestors((part) => part.parent || part.updateMatrixWorld(true));
  return meshes
    .reduce((box, mesh) => box.expandByObject(mesh), new Box3())
    .getSize(new Vector3())
    .length();
}

function take(file: Loaded, uses: Use[], receiver: Receiver): void {
  const use = (as: Use): void => {
    try {
      const undo = as === "character" && file.clips.length ? receiver.keepWorn() : null;
      const clipsOnly = (): void => {
        undo!();
        use("clips");
      };
      say(receiver[as](file), undo ? { [LABELS.clips]: clipsOnly } : {});
    } catch (error) {
      say(`${file.name}: ${messageOf(error)}`);
    }
  };
  if (uses.length === 1) use(uses[0]);
  else say(`What is ${file.name}?`, Object.fromEntries(uses.map((as) => [LABELS[as], () => use(as)])));
}
