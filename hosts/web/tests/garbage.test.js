import assert from "node:assert/strict";
import { test } from "node:test";
import { getHeapSpaceStatistics, setFlagsFromString } from "node:v8";
import { runInNewContext } from "node:vm";
import { Character, Figure, init, UNCLIMBABLE } from "clamber";
import { Vector3 } from "three";
import { at, house } from "./scenes.js";

await init();

/** Bytes in V8's young generation. The total heap is too noisy: it jumps by up to a page as the old space is swept. */
const youngBytes = () => getHeapSpaceStatistics().find((space) => space.space_name === "new_space").space_used_size;

test("a frame makes no garbage, also after the memory has grown", () => {
  setFlagsFromString("--expose-gc");
  const collect = runInNewContext("gc");
  const [world, hero] = [house(), new Character()];
  const figure = new Figure(hero);
  world.addMesh(Float32Array.from({ length: 900_000 }, (_, index) => 100 + Math.sin(index)));
  world.addBox(at(9, 0.5, 9), { position: at(0, 3.5, 0), allows: UNCLIMBABLE });
  hero.onEvent = () => {};
  // A game's vectors may be of any class, and may pollute the hidden class of `{ x, y, z }` with non-numbers.
  const forward = new Vector3(0, 0, -1);
  at("x", null, undefined);
  // A second character mantles a block and runs off it, so that its `traversal` and `ground` outputs toggle to null.
  const mantler = new Character({ position: at(25, 0, 0), config: { travel: "along_input" } });
  world.addBox(at(3, 1, 5), { position: at(25, 1, -7) });
  let [push, timedFrames] = [1, 0];
  const run = (frames) => {
    for (let frame = 0; frame < frames; frame++) {
      hero.steer(0, frame % 200 < 130 ? 1 : -1, forward);
      hero.input.jump = frame % 90 === 0;
      hero.update(world, 1 / 60);
      figure.update(world, 1 / 60);
      if (mantler.mode === "ground") push = mantler.position.y > 1 ? -1 : 1;
      mantler.steer(0, push, forward);
      mantler.update(world, 1 / 60);
      if (mantler.output.climb.traversal) timedFrames++;
    }
  };
  // Warm up the JIT: unoptimised code boxes every non-integer number.
  for (let round = 0; round < 30; round++) run(1000);
  collect();
  const before = youngBytes();
  timedFrames = 0;
  run(5000);
  const grown = youngBytes() - before;
  assert.ok(Math.abs(grown) < 5000 * 8, `${grown / 5000} bytes a frame, where the least object is 12`);
  assert.ok(timedFrames > 500 && timedFrames < 4500, `${timedFrames} frames had a traversal`);
});
