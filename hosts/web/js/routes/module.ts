// The planner's WebAssembly. `routes/src/lib.rs` is the other end.
import { bytesOf } from "../base64.js";
import { ClamberError } from "../error.js";
import { init } from "../index.js";
import type { Vector } from "../types.js";
import { unpack } from "../wasm/unpack.js";
import { packed } from "./packed.js";

export const enum Slot {
  Config,
  Subject,
  Bake,
  Points,
  Query,
  Result,
}

interface Exports {
  memory: WebAssembly.Memory;
  resize(slot: Slot, length: number): number;
  length(slot: Slot): number;
  load(id: number): number;
  path(routes: number): number;
  navigate(id: number, routes: number, stopDistance: number, dt: number): number;
  forget(id: number): void;
}

export class PlannerModule {
  private static loading: Promise<PlannerModule> | undefined;
  exports!: Exports;
  /** Forwards world queries to the main module. It is set only during a navigator's update. */
  relay: ((question: Uint8Array) => Uint8Array) | null = null;
  private lastId = 0;
  private readonly collected = new FinalizationRegistry<number>((id) => this.exports.forget(id));

  private constructor(readonly compiled: WebAssembly.Module) {}

  static get(): Promise<PlannerModule> {
    return (this.loading ??= init().then(async () => {
      const it = new PlannerModule(await WebAssembly.compile(unpack(bytesOf(packed)) as BufferSource));
      const ask = (): void => it.put(Slot.Query, it.relay!(it.view(Slot.Query)));
      const { exports } = await WebAssembly.instantiate(it.compiled, { host: { ask, report: () => {} } });
      return Object.assign(it, { exports: exports as unknown as Exports });
    }));
  }

  /** An id for something in the module, which is freed when `owner` is garbage-collected. */
  newId(owner: object): number {
    this.collected.register(owner, ++this.lastId);
    return this.lastId;
  }

  put(slot: Slot, bytes: Uint8Array): void {
    const at = this.exports.resize(slot, bytes.length) >>> 0;
    new Uint8Array(this.exports.memory.buffer, at, bytes.length).set(bytes);
  }

  /** Makes a call, and returns a copy of the result slot. If the call failed, it throws that as a message. */
  call(work: (exports: Exports) => number): Uint8Array {
    if (this.relay) throw new ClamberError("`routes` must not be used by a callback during an update");
    const isAccepted = work(this.exports);
    const result = this.view(Slot.Result).slice();
    if (!isAccepted) throw new ClamberError(new TextDecoder().decode(result));
    return result;
  }

  private view(slot: Slot): Uint8Array {
    const length = this.exports.length(slot);
    return new Uint8Array(this.exports.memory.buffer, this.exports.resize(slot, length) >>> 0, length);
  }
}

export function pointBytes(name: string, points: readonly Vector[]): Uint8Array {
  const floats = Float32Array.from(points.flatMap((point) => [point?.x, point?.y, point?.z]));
  if (!floats.every((number) => Math.abs(number) <= 1e9)) {
    throw new ClamberError(`\`${name}\` must have an x, a y and a z from -1e9 to 1e9`);
  }
  return new Uint8Array(floats.buffer);
}
