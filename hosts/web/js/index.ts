import { bytesOf } from "./base64.js";
import { tape } from "./tape.js";
import { packed, unpacker } from "./wasm/packed.js";
import instantiate, { tape_span } from "./wasm/raw.js";
import instantiateUnpacker, { unpack } from "./wasm/unpack.js";

export * from "./animations.js";
export * from "./batch.js";
export * from "./callbacks.js";
export * from "./camera.js";
export * from "./character.js";
export type { Setting } from "./config.js";
export * from "./conformance.js";
export { ClamberError } from "./error.js";
export * from "./figure.js";
export * from "./generated.js";
export type * from "./messages.js";
export type { Behavior, Move, MoveState } from "./moves.js";
export { type Bodies, type Bone, type BoneMotion, BONES } from "./ragdoll.js";
export type { Solid } from "./solids.js";
export { type Allows, AXES, type Axes, type Hit, type Pose, type Rotation, UNCLIMBABLE, type Vector } from "./types.js";
export type { DynamicBody } from "./types.js";
export {
  AnyWorld,
  type BoxOptions,
  type Marks,
  type WorldCharacter,
  type Probe,
  type RigidBody,
  type SurfaceOptions,
  World,
} from "./world.js";

let loading: Promise<void> | undefined;

/** Loads the WebAssembly, which is inside the package. Wait for it once, before anything else. */
export function init(): Promise<void> {
  return (loading ??= load());
}

async function load(): Promise<void> {
  await instantiateUnpacker({ module_or_path: bytesOf(unpacker) });
  const { memory } = await instantiate({ module_or_path: unpack(bytesOf(packed)) });
  tape.open(memory, tape_span());
}
