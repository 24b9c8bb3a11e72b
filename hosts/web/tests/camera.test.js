import assert from "node:assert/strict";
import { test } from "node:test";
import { Character, FollowCamera, init, World } from "clamber";
import { PerspectiveCamera, Vector3 } from "three";
import { at, house, near, play } from "./scenes.js";

await init();

test("a camera starts behind the body, looks through characters, and turns by the player's hand", () => {
  const [world, hero, camera] = [house(), new Character(), new PerspectiveCamera()];
  world.addCharacter(hero);
  world.addCharacter(new Character({ position: at(0, 0, 1) }));
  const follow = new FollowCamera(hero, { camera, config: { distance: 3, pitch: 0 } });
  assert.deepEqual({ ...follow.forward }, { ...hero.output.turn.forward });
  follow.update(world, 1 / 60);
  near(camera.position.distanceTo(at(0, 1.52, 3)), 0, 1e-4);
  follow.orbit.x = Math.PI / 2;
  follow.update(world, 0);
  near(camera.getWorldDirection(new Vector3()).distanceTo(at(1, 0, 0)), 0, 1e-4);
  assert.equal(follow.orbit.x, 0);
});

test("it follows a climb with no cut, and starts afresh after a teleport", () => {
  const [world, hero] = [house(), new Character()];
  const follow = new FollowCamera(hero);
  let cuts = 0;
  play(hero, world, 6, 1, () => (follow.update(world, 1 / 60), (cuts += follow.isCut)));
  assert.ok(cuts === 1 && follow.position.y > 5.5 && follow.fade === 0);
  hero.teleport(world, { ...hero.position }, at(1, 0, 0));
  follow.update(world, 1 / 60);
  assert.ok(follow.isCut && follow.forward.x > 0.9);
});

test("its bad settings and inputs are named", () => {
  const follow = new FollowCamera(new Character());
  assert.throws(() => follow.configure({ distance: -1 }), { field: "camera.distance" });
  assert.throws(() => new FollowCamera(follow.character, { distance: 1 }), { field: "distance" });
  follow.zoom = NaN;
  assert.throws(() => follow.update(house(), 0), /zoom/);
});

test("a sphere stops its radius short of a wall, and says so if it starts in one", () => {
  const world = house();
  near(world.castSphere(at(0, 1, 0), 0.5, at(0, 0, -7), 9).distance, 1.5, 1e-4);
  assert.equal(world.castSphere(at(0, 1, 0), 0.5, at(0, 0, -1), 1.4), null);
  const { distance, normal } = world.castSphere(at(0, 1, -1.8), 0.5, at(1, 0, 0), 1);
  assert.deepEqual([distance, normal.z], [0, 1]);
  assert.throws(() => world.castSphere(at(0, 1, 0), -1, at(1, 0, 0), 1), { field: "radius" });
});

test("a cast says what the surface allows", () => {
  const world = new World();
  world.addBox(at(1, 1, 1), { allows: { climb: false } });
  const { allows } = world.castRay(at(0, 5, 0), at(0, -1, 0), 9);
  assert.deepEqual(allows, { climb: false, hang: true, mantle: true, stand: true });
});
