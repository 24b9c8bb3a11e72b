// MONKEY_SEED and MONKEY_FRAMES choose the run.
import assert from "node:assert/strict";
import { mock, test } from "node:test";
import { setFlagsFromString } from "node:v8";
import { runInNewContext } from "node:vm";
import { init } from "clamber";
import { ACTS, Game } from "./monkey/game.js";
import { Random } from "./monkey/random.js";

const [SEED, FRAMES] = [Number(process.env.MONKEY_SEED ?? 1), Number(process.env.MONKEY_FRAMES ?? 6000)];
/** Enough that a leak of any one kind of object fills several pages. */
const [REPLAYS, ROUNDS] = [8, 60];
const PAGE_BYTES = 1 << 16;
const FRAMES_BETWEEN_CHECKS = 200;
/** Growth allowed after the first third of a run, for the scene's varying size and for JIT code. */
const SLACK_BYTES = { wasm: 1 << 20, heap: 4 << 20 };

// The package does not export its wasm memory, so spy on instantiation. Node instantiates a module of its own too.
const instantiate = mock.method(WebAssembly, "instantiate");
await init();
const loaded = await Promise.all(instantiate.mock.calls.map((call) => call.result));
const { memory } = loaded.map((one) => (one.instance ?? one).exports).find((exports) => exports.tape_span);
setFlagsFromString("--expose-gc");
const collect = runInNewContext("gc");

/** No finalizer runs within a synchronous test, so whatever is not freed explicitly stays counted. */
function bytesInUse() {
  collect();
  return { wasm: memory.buffer.byteLength, heap: process.memoryUsage().heapUsed };
}

// The monkey's slack would hide a leak of one character. This test runs first, before wasm memory has spare capacity.
test("a script that is played again and again needs no more memory", () => {
  const sizes = Array.from({ length: REPLAYS }, () => {
    const game = new Game(new Random(SEED));
    for (let round = 0; round < ROUNDS; round++) {
      for (const act of Object.values(ACTS)) act(game, game.random);
      game.frame();
    }
    game.free();
    return memory.buffer.byteLength;
  });
  assert.ok(sizes.at(-1) - sizes[1] <= PAGE_BYTES, `the wasm had ${sizes.join(", ")} bytes`);
});

test(`a monkey does what it likes to a scene for ${FRAMES} frames, from seed ${SEED}`, (context) => {
  const game = new Game(new Random(SEED));
  let warm;
  for (let frame = 1; frame <= FRAMES; frame++) {
    try {
      game.frame();
      if (frame % FRAMES_BETWEEN_CHECKS === 0) game.checkItResponds();
    } catch (cause) {
      throw new Error(`seed ${SEED} failed in frame ${frame}: ${cause.stack}`, { cause });
    }
    if (frame === Math.ceil(FRAMES / 3)) warm = bytesInUse();
  }
  const end = bytesInUse();
  context.diagnostic(JSON.stringify({ warm, end, ...game.tally }));
  for (const [kind, slack] of Object.entries(SLACK_BYTES)) {
    assert.ok(end[kind] - warm[kind] < slack, `the ${kind} grew from ${warm[kind]} to ${end[kind]} bytes`);
  }
  const undone = [...Object.keys(ACTS), "ground", "air"].filter((name) => !game.tally[name]);
  assert.deepEqual(undone, []);
});
