import { type AnimationClip, type InstancedMesh, LoadingManager, type Mesh, type Object3D } from "three";
import { MeshoptDecoder } from "three/addons/libs/meshopt_decoder.module.js";
import { GLTFLoader } from "three/addons/loaders/GLTFLoader.js";
import { OBJLoader } from "three/addons/loaders/OBJLoader.js";
import { triangulated } from "./obj.js";
import { messageOf } from "./page.js";

const MAX_MEGABYTES = 50;
const MAX_TRIANGLES = 1_000_000;
const NUMBER = String.raw`[ \t]+[-+]?(\d+\.?\d*|\.\d+)([eE][-+]?\d+)?`;
const BAD_VERTEX = new RegExp(String.raw`^[ \t]*v(?=[ \t])(?!(${NUMBER}){3}(\s|$)).*`, "m");
const WHITE_PIXEL = "data:image/gif;base64,R0lGODlhAQABAIAAAP///wAAACwAAAAAAQABAAACAkQBADs=";

export interface Loaded {
  name: string;
  scene: Object3D;
  clips: AnimationClip[];
  meshes: Mesh[];
}

/** Reads the one OBJ or glTF among `files`. The others may be a glTF's buffers and textures. */
export async function load(files: File[]): Promise<Loaded> {
  const main = files.find((file) => /\.(obj|gltf|glb)$/i.test(file.name));
  try {
    if (!main) throw new Error("it must be an .obj, a .gltf or a .glb file");
    const megabytes = files.reduce((sum, file) => sum + file.size, 0) / 1e6;
    if (megabytes > MAX_MEGABYTES)
      throw new Error(`it is ${Math.ceil(megabytes)} MB, and the most is ${MAX_MEGABYTES}`);
    const isObj = /\.obj$/i.test(main.name);
    const { scene, animations } = isObj ? readObj(await main.text()) : await readGltf(main, files);
    const meshes: Mesh[] = [];
    scene?.traverse((part) => "isMesh" in part && meshes.push(part as unknown as Mesh));
    const triangles = meshes.reduce((sum, mesh) => sum + trianglesOf(mesh), 0);
    if (triangles === 0) throw new Error(`it has no faces${isObj ? ", or is not UTF-8 text" : ""}`);
    checkCount(triangles);
    return { name: main.name, scene, clips: animations, meshes };
  } catch (error) {
    throw new Error(`${(main ?? files[0]).name}: ${messageOf(error)}`, { cause: error });
  }
}

function trianglesOf(mesh: Mesh): number {
  const corners = (mesh.geometry.index ?? mesh.geometry.getAttribute("position"))?.count ?? 0;
  return (corners / 3) * ("isInstancedMesh" in mesh ? (mesh as InstancedMesh).count : 1);
}

function checkCount(triangles: number): void {
  if (triangles > MAX_TRIANGLES) throw new Error(`it has over ${MAX_TRIANGLES.toLocaleString("en")} triangles`);
}

function readObj(text: string): { scene: Object3D; animations: AnimationClip[] } {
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
async function readGltf(main: File, files: File[]): Promise<{ scene: Object3D; animations: AnimationClip[] }> {
  const urls = new Map(files.map((file) => [file.name, URL.createObjectURL(file)]));
  const manager = new LoadingManager().setURLModifier((url) => {
    if (/^(data|blob):/.test(url)) return url;
    const written = url.split(/[/\\]/).pop()!;
    const name = urls.has(written) ? written : decodeURIComponent(written);
    const dropped = urls.get(name);
    if (dropped || /\.(png|jpe?g|webp|avif)$/i.test(name)) return dropped ?? WHITE_PIXEL;
    throw new Error(`it needs ${name}: drop them together`);
  });
  const loader = new GLTFLoader(manager).setMeshoptDecoder(MeshoptDecoder).register((parser) => {
    // A few bytes can ask for gigabytes, so the counts are checked before any is read.
    const { accessors = [], extensionsUsed = [] } = parser.json as GltfHead;
    for (const { count } of accessors) checkCount(count / 3);
    if (extensionsUsed.includes("KHR_draco_mesh_compression")) throw new Error("export it without Draco compression");
    return { name: "clamber_limits" };
  });
  try {
    return await loader.parseAsync(await main.arrayBuffer(), "");
  } catch (error) {
    const isCut = error instanceof SyntaxError || error instanceof RangeError || error instanceof TypeError;
    throw isCut ? new Error(`it is cut short, or is not glTF (${error.message})`, { cause: error }) : error;
  } finally {
    urls.forEach((url) => URL.revokeObjectURL(url));
  }
}

interface GltfHead {
  accessors?: { count: number }[];
  extensionsUsed?: string[];
}
