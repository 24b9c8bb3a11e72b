// Bakes on another thread. The worker's source is a string, so that it needs nothing of a bundler or a server.
import { ClamberError } from "../error.js";
import { Slot } from "./module.js";

const SOURCE = `
const port = globalThis.postMessage ? globalThis : require("node:worker_threads").parentPort;
port.onmessage = ({ data: { compiled, slots, result } }) => {
  const { exports } = new WebAssembly.Instance(compiled, { host: { ask() {}, report: (done) => port.postMessage(done) } });
  const view = (slot, length) => ((at) => new Uint8Array(exports.memory.buffer, at >>> 0, length))(exports.resize(slot, length));
  for (const [slot, bytes] of slots) view(slot, bytes.length).set(bytes);
  port.postMessage([exports.bake(), view(result, exports.length(result)).slice()]);
};`;

/** Progress from 0 to 1, or the result: whether the bake succeeded, and its bytes or its error message. */
type Message = number | [number, Uint8Array];

interface Thread {
  postMessage(message: object): void;
  terminate(): unknown;
}

interface NodeThreads {
  Worker: new (source: string, options: object) => Thread & { on<T>(event: string, listen: (value: T) => void): void };
}

function start(receive: (message: Message) => void, fail: (error: Error) => void): Thread {
  const { process } = globalThis as { process?: { getBuiltinModule?(name: string): NodeThreads } };
  if (typeof Worker === "undefined" && process?.getBuiltinModule) {
    const thread = new (process.getBuiltinModule("node:worker_threads").Worker)(SOURCE, { eval: true, execArgv: [] });
    thread.on("message", receive);
    thread.on("error", fail);
    return thread;
  }
  const address = URL.createObjectURL(new Blob([SOURCE], { type: "text/javascript" }));
  const worker = new Worker(address);
  URL.revokeObjectURL(address);
  worker.onmessage = ({ data }: MessageEvent<Message>) => receive(data);
  worker.onerror = ({ message }) =>
    fail(new Error(`the bake's worker failed: ${message ?? "the page must allow worker-src blob:"}`));
  return worker;
}

export interface BakeProgressOptions {
  /** Called with the progress, from 0 to 1. */
  onProgress?: (fraction: number) => void;
  /** Stops the bake, which then rejects with the signal's reason. */
  signal?: AbortSignal;
}

/** @internal */
export async function bakeInWorker(
  compiled: WebAssembly.Module,
  slots: [Slot, Uint8Array][],
  { onProgress, signal }: BakeProgressOptions,
): Promise<Uint8Array> {
  signal?.throwIfAborted();
  let thread: Thread | undefined;
  let abort = (): void => {};
  try {
    return await new Promise((resolve, reject) => {
      signal?.addEventListener("abort", (abort = () => reject(signal.reason as Error)));
      thread = start((message) => {
        if (typeof message === "number") onProgress?.(message);
        else if (message[0]) resolve(message[1]);
        else reject(new ClamberError(new TextDecoder().decode(message[1])));
      }, reject);
      thread.postMessage({ compiled, slots, result: Slot.Result });
    });
  } finally {
    signal?.removeEventListener("abort", abort);
    thread?.terminate();
  }
}
