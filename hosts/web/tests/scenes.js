import assert from "node:assert/strict";
import { World } from "clamber";

export const at = (x, y, z) => ({ x, y, z });
export const AHEAD = at(0, 0, -1);
export const IDENTITY = { x: 0, y: 0, z: 0, w: 1 };

export function near(value, expected, tolerance) {
  assert.ok(Math.abs(value - expected) <= tolerance, `${value} is not ${expected} ± ${tolerance}`);
}

/** Surface 1 is the floor. Surface 2 is 4 high, with its near face at z = -2. */
export function house() {
  const world = new World();
  world.addBox(at(40, 0.5, 40), { position: at(0, -0.5, 0) });
  world.addBox(at(3, 2, 10), { position: at(0, 2, -12) });
  return world;
}

/** Steps at 60 Hz with the stick's y at `push`: 1 is toward -Z, and up a wall. */
export function play(hero, world, seconds, push = 1, afterEach = () => {}) {
  for (let frame = 0; frame < Math.round(60 * seconds); frame++) {
    hero.steer(0, push, AHEAD);
    hero.update(world, 1 / 60);
    afterEach();
  }
}
