import { type AnimationClip, Group, type InstancedMesh, LoadingManager, type Mesh, type Object3D } from "three";
import { MeshoptDecoder } from "three/addons/libs/meshopt_decoder.module.js";
import { GLTFLoader } from "three/addons/loaders/GLTFLoader.js";
import { OBJLoader } from "three/addons/loaders/OBJLoader.js";
import { triangulated } from "./obj.js";
import { messageOf } from "./page.js";

const MAX_MEGABYTES = 50;
const MAX_TRIANGLES = 1_000_000;
const [DRACO, KTX2] = ["KHR_draco_mesh_compression", "KHR_texture_basisu"];
const NUMBER = String.raw`[ \t]+[-+]?(\d+\.?\d*|\.\d+)([eE][-+]?\d+)?`;
const BAD_VERTEX = new RegExp(String.raw`^[ \t]*v(?=[ \t])(?!(${NUMBER}){3}(\s|$)).*`, "m");
const WHITE_PIXEL = "data:image/gif;base64,R0lGODlhAQABAIAAAP///wAAACwAAAAAAQABAAACAkQBADs=";

export interface Loaded {
  name: string;
  scene: Object3D;
  clips: AnimationClip[];
  meshes: Mesh[];
}

type Parsed = { scene: Object3D; animations: AnimationClip[] };

/** Whether it is a model or clip file, rather than another file's buffer or texture. */
export function isModel({ name }: File): boolean {
  return /\.(obj|gltf|glb|fbx|bvh)$/i.test(name);
}

export function checkSize(files: File[]): void {
  const megabytes = files.reduce((sum, file) => sum + file.size, 0) / 1e6;
  if (megabytes > MAX_MEGABYTES) throw new Error(`it is ${Math.ceil(megabytes)} MB, and the most is ${MAX_MEGABYTES}`);
}

/** `others` may have its buffers and textures. */
export async function load(main: File, others: File[] = []): Promise<Loaded> {
  checkSize([main, ...others]);
  const format = main.name.split(".").pop()!.toLowerCase();
  const { scene, animations } =
    format === "obj"
      ? readObj(await main.text())
      : format === "bvh"
        ? await readBvh(main)
        : await readWithParts(main, others, format === "fbx");
  const meshes: Mesh[] = [];
  scene?.traverse((part) => "isMesh" in part && meshes.push(part as unknown as Mesh));
  const triangles = meshes.reduce((sum, mesh) => sum + trianglesOf(mesh), 0);
  if (triangles === 0 && !(scene && animations.length)) {
    throw new Error(`it has no faces${format === "obj" ? ", or is not UTF-8 text" : " and no clips"}`);
  }
  checkCount(triangles);
  return { name: main.name, scene, clips: animations, meshes };
}

async function readBvh(file: File): Promise<Parsed> {
  const [text, { BVHLoader }] = await Promise.all([file.text(), import("three/addons/loaders/BVHLoader.js")]);
  if (!/^\s*HIERARCHY\s/.test(text)) throw new Error("it is not BVH, or is not UTF-8 text");
  try {
    const { skeleton, clip } = new BVHLoader().parse(text.replace(/\r\n?/g, "\n"));
    if (clip.tracks.some((track) => track.values.some(Number.isNaN))) throw new Error("a frame lacks a number");
    clip.name = stemOf(file);
    return { scene: new Group().add(skeleton.bones[0]), animations: [clip] };
  } catch (error) {
    throw new Error(`it is cut short, or is not BVH (${messageOf(error)})`, { cause: error });
  }
}

function stemOf({ name }: File): string {
  return name.replace(/\.[^.]*$/, "");
}

function trianglesOf(mesh: Mesh): number {
  const corners = (mesh.geometry.index ?? mesh.geometry.getAttribute("position"))?.count ?? 0;
  return (corners / 3) * ("isInstancedMesh" in mesh ? (mesh as InstancedMesh).count : 1);
}

function checkCount(triangles: number): void {
  if (triangles > MAX_TRIANGLES) throw new Error(`it has over ${MAX_TRIANGLES.toLocaleString("en")} triangles`);
}

function readObj(text: string): Parsed {
  // three.js drops an object's faces if it also has a loose edge, and reads a comment after a face as corners.
  const faces = text
    .replace(/\r\n?/g, "\n")
    .replace(/\\\n/g, " ")
    .replace(/^[ \t]*[lp][ \t].*|[ \t]#.*/gm, "");
  const bad = BAD_VERTEX.exec(faces);
  if (bad) throw new Error(`a vertex must be three numbers with decimal points, not "${bad[0]}"`);
  const scene = new OBJLoader().parse(triangulated(faces));
  for (const { geometry } of scene.children as Mesh[]) {
    if (geometry.getAttribute("position").array.some(Number.isNaN)) throw new Error("a face names a missing vertex");
  }
  return { scene, animations: [] };
}

/** Nothing is fetched: what the file refers to must have been dropped with it. A texture that was not is left white. */
async function readWithParts(main: File, files: File[], isFbx: boolean): Promise<Parsed> {
  const urls = new Map(files.map((file) => [file.name, URL.createObjectURL(file)]));
  const manager = new LoadingManager().setURLModifier((url) => {
    if (/^(data|blob):/.test(url)) return url;
    const written = url.split(/[/\\]/).pop()!;
    const name = urls.has(written) ? written : decodeURIComponent(written);
    const dropped = urls.get(name);
    if (dropped || /\.(png|jpe?g|webp|avif)$/i.test(name) || isFbx) return dropped ?? WHITE_PIXEL;
    throw new Error(`it needs ${name}: drop them together`);
  });
  try {
    return await (isFbx ? readFbx(main, manager) : readGltf(main, manager));
  } catch (error) {
    const isCut = isFbx || error instanceof SyntaxError || error instanceof RangeError || error instanceof TypeError;
    const cause = `it is cut short, or is not ${isFbx ? "FBX" : "glTF"} (${messageOf(error)})`;
    throw isCut ? new Error(cause, { cause: error }) : error;
  } finally {
    urls.forEach((url) => URL.revokeObjectURL(url));
  }
}

async function readFbx(file: File, manager: LoadingManager): Promise<Parsed> {
  const { FBXLoader } = await import("three/addons/loaders/FBXLoader.js");
  const model = new FBXLoader(manager).parse(await file.arrayBuffer(), "");
  // Its unit is given in centimetres. A lone take is usually named by its exporter, as `mixamo.com` is.
  model.scale.multiplyScalar(((model.userData.unitScaleFactor as number | undefined) ?? 1) / 100);
  const animations = model.animations.filter((clip) => clip.tracks.length);
  if (animations.length === 1) animations[0].name = stemOf(file);
  return { scene: new Group().add(model), animations };
}

async function readGltf(file: File, manager: LoadingManager): Promise<Parsed> {
  const loader = new GLTFLoader(manager).setMeshoptDecoder(MeshoptDecoder).register((parser) => {
    const json = parser.json as GltfHead;
    // A few bytes can ask for gigabytes, so the counts are checked before any is read.
    for (const { count } of json.accessors ?? []) checkCount(count / 3);
    if (json.extensionsRequired?.includes(DRACO)) throw new Error("export it without Draco compression");
    // Where Draco is optional, the file has the plain geometry too.
    json.extensionsUsed &&= json.extensionsUsed.filter((name) => name !== DRACO);
    for (const { extensions } of json.meshes?.flatMap((mesh) => mesh.primitives) ?? []) delete extensions?.[DRACO];
    // This replaces the loader's own KTX2 plugin, so a texture that is only in KTX2 is left out.
    const isOnlyKtx2 = (index: number): boolean =>
      !!json.textures?.[index].extensions?.[KTX2] && json.textures[index].source === undefined;
    return { name: KTX2, loadTexture: (index) => (isOnlyKtx2(index) ? Promise.resolve(null as never) : null) };
  });
  return loader.parseAsync(await file.arrayBuffer(), "");
}

interface GltfHead {
  accessors?: { count: number }[];
  extensionsUsed?: string[];
  extensionsRequired?: string[];
  meshes?: { primitives: { extensions?: Record<string, unknown> }[] }[];
  textures?: { source?: number; extensions?: Record<string, unknown> }[];
}
