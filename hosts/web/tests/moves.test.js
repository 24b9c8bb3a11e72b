import assert from "node:assert/strict";
import { test } from "node:test";
import { Character, Figure, init, World } from "clamber";
import { Line3, Vector3 } from "three";
import { RopeSwing } from "../examples/rope-swing.js";
import { at, house, near, play, IDENTITY } from "./scenes.js";

await init();

/** A character with its hands 4 m below the hook and 0.4 m to the side. */
function swinger() {
  const hero = new Character({ position: at(0.4, 6 - 0.85 - 0.92, 0) });
  hero.moves = [new RopeSwing(new Line3(new Vector3(0, 10, 0), new Vector3(0, 5, 0)))];
  hero.input.grab = true;
  return hero;
}

test("a rope swings with the period of a pendulum, and poses the hands", () => {
  const [world, hero, crossings] = [new World(), swinger(), []];
  const figure = new Figure(hero);
  let [side, time] = [1, 0];
  play(hero, world, 5, 0, () => {
    figure.update(world, 1 / 60);
    time += 1 / 60;
    if (side * hero.position.x < 0) (crossings.push(time), (side = -side));
  });
  assert.equal(hero.mode, "custom");
  near(crossings[2] - crossings[0], 2 * Math.PI * Math.sqrt(4 / 20), 0.06);
  near(figure.left.palm.y, 6, 0.15);
  assert.deepEqual(hero.moves[0].rope.start.toArray(), [0, 10, 0]);
});

test("its state is rolled back, also into a character that gets its moves later", () => {
  const [world, hero, twin] = [new World(), swinger(), new Character()];
  play(hero, world, 0.5, 0);
  const saved = hero.save();
  play(hero, world, 0.5);
  hero.moves[0].state.length = 1;
  twin.load(saved);
  [twin.moves, twin.input.grab] = [hero.moves, true];
  play(twin, world, 0.5);
  assert.deepEqual(twin.position, hero.position);
});

test("its points ride the surface that it holds, and its directions only turn", () => {
  const [world, hero] = [house(), new Character()];
  const tether = {
    state: { place: at(0, 0, 0), way: at(0, 1, 0), steps: 0 },
    directions: ["way"],
    propose(now, answer) {
      [this.state.place, answer.surface] = [now.center, 1];
      return now.triggers === 4;
    },
    step({ center, dt }, answer) {
      answer.velocity = new Vector3().copy(this.state.place).add(this.state.way).sub(center).divideScalar(dt);
      this.state.steps++;
    },
  };
  hero.moves = [tether];
  hero.trigger(2);
  let x = 0;
  play(hero, world, 1, 0, () => world.moveTo(1, at((x += 2 / 60), -0.5, 0), IDENTITY, 1 / 60));
  near(new Vector3(2, 1, 0).distanceTo(hero.position), 0, 0.05);
  assert.ok(tether.state.steps >= 59);
  hero.moves = [];
  play(hero, world, 1, 0);
  assert.equal(hero.mode, "ground");
});

test("after a move lets go, none is proposed until the regrab delay of 0.3 s is over", () => {
  const [world, hero, proposals, releases] = [house(), new Character(), [], []];
  let time = 0;
  const slip = {
    state: { count: 0 },
    propose() {
      proposals.push(time);
      return true;
    },
    step(_, answer) {
      releases.push(time);
      answer.next = "release";
    },
  };
  hero.moves = [slip];
  play(hero, world, 1, 0, () => (time += 1 / 60));
  near(proposals.find((when) => when > releases[0]) - releases[0], 0.3, 0.05);
});

test("what a move throws or gets wrong comes out of the update, which changes nothing", () => {
  const steps = [
    [() => assert.fail("its own"), /its own/],
    [(_, answer) => (answer.velocity.x = NaN), /velocity/],
    [(_, answer) => (answer.next = "stop"), /answer\.next/],
    [
      function () {
        this.state.count = "many";
      },
      /state\.count/,
    ],
  ];
  for (const [step, message] of steps) {
    const [world, hero] = [house(), new Character()];
    hero.moves = [{ state: { count: 0 }, propose: () => true, step }];
    let before = hero.save();
    assert.throws(() => play(hero, world, 1, 1, () => (before = hero.save())), message);
    assert.deepEqual(hero.save(), before);
  }
  const hero = new Character();
  assert.throws(() => (hero.moves = [{}]), { field: "moves" });
  const state = Object.fromEntries(Array.from({ length: 11 }, (_, key) => [key, at(0, 0, 0)]));
  assert.throws(() => (hero.moves = [{ state, propose() {}, step() {} }]), { field: "state" });
  assert.throws(() => hero.moves.push({}), TypeError);
});

test("a behaviour dashes as far as its speed and time say", () => {
  const [world, hero, story] = [house(), new Character({ position: at(9, 0, 0) }), []];
  hero.behaviors = [{ trigger: 40, duration: 0.25, velocity: at(0, 0, 12) }];
  assert.throws(() => (hero.behaviors = [{ trigger: 0, predecessors: [5] }]), { field: "behavior.predecessors" });
  hero.onEvent = ({ type }) => story.push(type);
  hero.trigger(40);
  play(hero, world, 1, 0);
  near(hero.position.z, -3, 0.02);
  assert.deepEqual(story, ["behavior_entered", "behavior_exited"]);
});
