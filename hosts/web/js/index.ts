import { tape } from "./tape.js";
import packed from "./wasm/packed.js";
import instantiate, { tape_span } from "./wasm/raw.js";

export * from "./animations.js";
export * from "./callbacks.js";
export * from "./character.js";
export type { Setting } from "./config.js";
export * from "./conformance.js";
export { ClamberError } from "./error.js";
export * from "./figure.js";
export * from "./generated.js";
export type * from "./messages.js";
export { type Allows, AXES, type Axes, type Hit, type Pose, type Rotation, UNCLIMBABLE, type Vector } from "./types.js";
export { AnyWorld, type BoxOptions, type Marks, type Probe, type SurfaceOptions, World } from "./world.js";

let loading: Promise<void> | undefined;

/** Loads the WebAssembly, which is inside the package. Wait for it once, before anything else. */
export function init(): Promise<void> {
  return (loading ??= load());
}

async function load(): Promise<void> {
  const gzipped = new Blob([Uint8Array.from(atob(packed), (letter) => letter.charCodeAt(0))]);
  const bytes = await new Response(gzipped.stream().pipeThrough(new DecompressionStream("gzip"))).arrayBuffer();
  const { memory } = await instantiate({ module_or_path: bytes });
  tape.open(memory, tape_span());
}
