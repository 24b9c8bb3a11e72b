import assert from "node:assert/strict";
import { test } from "node:test";
import { Character, Figure, init } from "clamber";
import { at, house, near, play } from "./scenes.js";

await init();

/** A copy of the output of each of the next frames. */
function record(hero, world, seconds) {
  return Array.from({ length: 60 * seconds }, () => {
    hero.update(world, 1 / 60);
    return structuredClone(hero.output);
  });
}

function nearPoint(point, expected, tolerance) {
  for (const axis of "xyz") near(point[axis], expected[axis], tolerance);
}

test("a mantle gives its lip, landing and duration", () => {
  const [world, hero] = [house(), new Character({ config: { climb: { ledge: { high_mantle_time: 1.5 } } } })];
  world.moveTo(2, at(0, 0, -12), { x: 0, y: 0, z: 0, w: 1 }, 0);
  hero.input.movement = at(0, 0, -1);
  const timed = record(hero, world, 3).filter((output) => output.climb.traversal);
  const first = timed[0].climb.traversal;
  assert.deepEqual([first.action, first.phase], ["high_mantle", "approach"]);
  assert.ok(timed.some((output) => output.climb.traversal.phase === "cross"));
  nearPoint(first.lip, at(0, 2, -2), 0.03);
  near(first.landing.position.y, 2, 0.01);
  nearPoint(first.landing.position, timed.at(-1).root.position, 0.05);
  near(first.duration, 1.5, 1e-3);
  near(timed.length / 60, 1.5, 2 / 60);
  near(timed[45].climb.traversal.progress, 0.5, 2 / 90);
  assert.deepEqual([hero.output.climb.traversal, hero.progress], [null, 0]);
});

test("a clip's progress drives a mantle, and a bad one is refused", () => {
  const [world, hero] = [house(), new Character()];
  world.moveTo(2, at(0, 0, -12), { x: 0, y: 0, z: 0, w: 1 }, 0);
  hero.input.clipProgress = 0.25;
  play(hero, world, 3);
  near(hero.progress, 0.25, 1e-3);
  hero.input.clipProgress = NaN;
  assert.throws(() => play(hero, world, 1), /input\.drive/);
});

test("a climb gives its blend space and what it holds", () => {
  const [world, hero] = [house(), new Character({ config: { climb: { wall: { speed: 0.8 } } } })];
  play(hero, world, 2);
  hero.input.wallMovement = { x: 1, y: 0 };
  const outputs = record(hero, world, 1);
  const { climb, root } = outputs[59];
  assert.deepEqual([climb.isClimbing, climb.action, climb.braced, climb.surface], [true, "climb", false, 2]);
  near(climb.speed, (root.position.x - outputs[29].root.position.x) / 0.5, 0.01);
  near(climb.wallVelocity.x, 0.8, 0.01);
  near(climb.directionDegrees, 90, 0.5);
  const figure = new Figure(hero);
  figure.update(world, 1 / 60);
  near(figure.output.limbs.hands.find((hand) => hand.gripping).position.z, -2, 0.01);
  assert.equal(hero.output.ground, null);
});

test("a hang against a wall is braced", () => {
  const [world, hero] = [house(), new Character()];
  hero.input.grab = true;
  for (let frame = 0; frame < 300 && hero.action !== "hang"; frame++) play(hero, world, 1 / 60);
  assert.deepEqual([hero.output.mode, hero.output.climb.braced], ["hang", true]);
});

test("a right turn gives its rate, lean and remaining angle", () => {
  const [world, hero] = [house(), new Character({ position: at(9, 0, 9), config: { mover: { run_speed: 4 } } })];
  play(hero, world, 1);
  assert.deepEqual([hero.output.gait, hero.output.crouched, hero.output.ground.surface], ["run", false, 1]);
  nearPoint(hero.output.localVelocity, at(0, 0, 4), 0.01);
  near(hero.output.speed, 4, 0.01);
  hero.input.movement = at(1, 0, 0);
  const turns = record(hero, world, 1.5).map((output) => output.turn);
  for (const { remainingAngle, forward } of turns) near(remainingAngle, Math.atan2(-forward.z, forward.x), 0.01);
  const turned = turns.reduce((sum, turn) => sum + turn.yawRate / 60, 0);
  near(turned, Math.PI / 2, 0.01);
  const lean = Math.max(...turns.map((turn) => turn.lean));
  assert.ok(lean > 0.02 && lean <= (15 * Math.PI) / 180, `a lean of ${lean}`);
});

test("each input reaches the core under its own name", () => {
  const world = house();
  const refusals = [
    ["movement", at(NaN, 0, 0), /`input\.movement`/],
    ["wallMovement", { x: 0, y: NaN }, /`input\.wall_movement`/],
    ["look", at(0, NaN, 0), /`input\.look`/],
    ["facing", "sideways", /`input\.facing` must be one of \["movement", "camera", "aim"\]/],
    ["impulse", at(0, 0, NaN), /`input\.impulse`/],
    ["force", at(NaN, 0, 0), /`input\.force`/],
    ["displacement", at(NaN, 0, 0), /`input\.displacement`/],
  ];
  for (const [name, value, message] of refusals) {
    const hero = new Character();
    hero.input[name] = value;
    assert.throws(() => hero.update(world, 0.1), message);
  }
  const hero = new Character();
  hero.input.permissions.climb = false;
  play(hero, world, 2);
  assert.equal(hero.mode, "ground");
  near(hero.position.z, -2 + hero.capsule.radius, 0.03);
});

test("the figure gives its joints and feet", () => {
  const [world, hero] = [house(), new Character({ position: at(3, 0, 0) })];
  const figure = new Figure(hero);
  assert.deepEqual([figure.advice.rate, figure.advice.speed], [1, 1]);
  play(hero, world, 1, 0, () => figure.update(world, 1 / 60));
  const { joints, feet } = figure.output;
  near(joints.pelvis.position.x, 3, 0.03);
  assert.ok(joints.leftAnkle.position.x < 3 && feet.feet.every((foot) => foot.planted));
  nearPoint(feet.feet[1].ankle, joints.rightAnkle.position, 1e-3);
});
