import assert from "node:assert/strict";
import { test } from "node:test";
import { CallbackWorld, Character, ClamberError, Figure, init, UNCLIMBABLE, updateAll } from "clamber";
import { at, house, near } from "./scenes.js";

await init();

const FLOOR = [-30, 0, -30, -30, 0, 30, 30, 0, 30, -30, 0, -30, 30, 0, 30, 30, 0, -30];
const WALL = { surface: 2, position: at(0, 1.5, -12) };
const HALF = at(3, 1.5, 10);
const CORNERS = [0, 1, 2, 3, 4, 5, 6, 7].flatMap((n) => [n & 1 ? 3 : -3, n & 2 ? 1.5 : -1.5, n & 4 ? 10 : -10]);

function runAt(wall) {
  const counts = { gathers: 0, reads: 0 };
  const floor = { surface: 1, revision: 1, triangles: () => (counts.reads++, FLOOR) };
  const [world, hero] = [new CallbackWorld({ gather: () => (counts.gathers++, [floor, wall]) }), new Character()];
  for (let frame = 0; frame < 240; frame++) {
    hero.steer(0, 1, at(0, 0, -1));
    hero.update(world, 1 / 60);
  }
  return { hero, ...counts };
}

test("callbacks that only gather are climbed, and asked about once an update", () => {
  for (const shape of [{ halfExtents: HALF }, { points: CORNERS }]) {
    const { hero, gathers, reads } = runAt({ ...WALL, ...shape });
    near(hero.position.y, 3, 0.01);
    assert.ok(gathers < 2 * 240 && reads < 240 / 3, `${gathers} gathers and ${reads} reads`);
  }
});

test("a gathered capsule is as wide as its radius, and keeps its marks", () => {
  const { hero } = runAt({ surface: 2, position: at(0, 2, -4), radius: 1, halfAxis: at(0, 2, 0), allows: UNCLIMBABLE });
  near(hero.position.z, -3 + hero.capsule.radius, 0.03);
  near(hero.position.y, 0, 0.01);
});

test("a bad solid is refused", () => {
  const faults = [
    [{}, /halfExtents, a radius/],
    [{ halfExtents: at(1, NaN, 1) }, /finite/],
    [{ points: [0, 1] }, /multiple of 3/],
    [{ bounds: [at(-9, -9, -9), at(9, 9, 9)] }, /castRay and sweepCapsule/],
  ];
  for (const [shape, message] of faults) {
    const isNamed = (error) => error instanceof ClamberError && message.test(error.message);
    assert.throws(() => runAt({ ...WALL, ...shape }), isNamed);
  }
});

test("one call updates characters before their figures, and goes on past one that fails", () => {
  const [world, bad, hero] = [house(), new Character(), new Character({ position: at(9, 5, 9) })];
  const figure = new Figure(hero);
  bad.input.movement.x = NaN;
  hero.input.impulse.y = -30;
  assert.throws(() => updateAll(world, [figure, bad, hero], 0.1), /movement/);
  assert.ok(hero.position.y < 3);
  near(figure.joints.pelvis.position.y, hero.position.y + 0.9, 0.4);
});
