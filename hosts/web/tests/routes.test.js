import assert from "node:assert/strict";
import { test } from "node:test";
import { Character, init, UNCLIMBABLE, World } from "clamber";
import { Navigator, Routes } from "clamber/routes";
import { at, near, play } from "./scenes.js";

await init();

const ROOF = at(0, 4, -5);

function yard() {
  const world = new World();
  world.addBox(at(9, 0.5, 9), { position: at(0, -0.5, 0) });
  world.addBox(at(2, 2, 2), { position: at(0, 2, -5) });
  world.addBox(at(1, 3, 1), { position: at(7, 3, 7), allows: UNCLIMBABLE });
  return world;
}

const [world, hero, reports] = [yard(), new Character(), []];
world.addCharacter(hero);
let ticks = 0;
const timer = setInterval(() => ticks++, 5);
const routes = await Routes.bake(world, hero, { onProgress: (fraction) => reports.push(fraction) });
clearInterval(timer);

test("a bake leaves the main thread free, and reports its progress", () => {
  assert.ok(ticks > 3 && reports.length > 2 && reports.at(-1) === 1);
});

test("a navigator climbs to a roof, says when there is no route, and gives the character back", () => {
  const navigator = new Navigator(routes, hero);
  navigator.goTo(ROOF);
  play(hero, world, 12, -1);
  assert.equal(navigator.status, "arrived");
  near(Math.hypot(hero.position.x, hero.position.y - 4, hero.position.z + 5), 0, 0.4);
  navigator.goTo(at(7, 6, 7));
  play(hero, world, 8, 0);
  assert.equal(navigator.status, "no_route");
  navigator.stop();
  play(hero, world, 2, -1);
  assert.ok(navigator.status === "idle" && hero.position.y < 0.01);
});

test("a companion stops short of its goal", () => {
  const companion = new Character({ position: at(-6, 0, 6) });
  const navigator = new Navigator(routes, companion);
  assert.throws(() => navigator.goTo(ROOF, NaN), { field: "stopDistance" });
  navigator.goTo(at(-6, 0, -2), 2);
  play(companion, world, 4, 0);
  assert.equal(navigator.status, "arrived");
  near(companion.position.z, 0, 0.15);
});

test("a saved bake opens on the same level and settings, and on no others", async () => {
  const loaded = await Routes.load(routes.save(), yard(), new Character());
  near(loaded.path(at(0, 0, 0), ROOF).at(-1).y, 4, 0.1);
  assert.equal(loaded.path(at(0, 0, 0), at(7, 6, 7)), null);
  const other = yard();
  other.addBox(at(1, 1, 1), { position: at(-5, 1, 0) });
  await assert.rejects(Routes.load(routes.save(), other, hero), { name: "ClamberError" });
  await assert.rejects(Routes.load(routes.save(), world, new Character({ config: { mover: { run_speed: 2 } } })));
  await assert.rejects(Routes.load(routes.save().subarray(0, 99), world, hero), { name: "ClamberError" });
  loaded.free();
  assert.throws(() => loaded.path(ROOF, ROOF), /free/);
});

test("a bake can be stopped, and bad input is named", async () => {
  const stopping = new AbortController();
  await assert.rejects(Routes.bake(world, hero, { signal: stopping.signal, onProgress: () => stopping.abort() }), {
    name: "AbortError",
  });
  await assert.rejects(Routes.bake(world, hero, { bounds: [at(0, 0, 0), at(NaN, 0, 0)] }), { field: "bounds" });
  assert.throws(() => new Navigator(routes, new Character()).goTo(at(Infinity, 0, 0)), { field: "place" });
});
