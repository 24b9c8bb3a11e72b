// These run in an empty project that has the packed tarball.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { AXES, CallbackWorld, Character, ClamberError, Figure, init, UNCLIMBABLE, World } from "clamber";
import { AHEAD, at, house, near, play, IDENTITY } from "./scenes.js";

test("nothing works before init, and the message says so", async () => {
  assert.throws(() => new World(), /await init\(\)/);
  assert.throws(() => new Character(), /await init\(\)/);
  await Promise.all([init(), init()]);
});

test("one push climbs a house, and events tell the story", () => {
  const [world, hero, story] = [house(), new Character(), []];
  hero.onEvent = (event) => story.push(event.action ?? event.reason ?? event.type);
  play(hero, world, 5);
  assert.deepEqual(story, ["attach", "climb", "top_out", "finished"]);
  assert.deepEqual([hero.mode, hero.gait, hero.surface], ["ground", "run", 2]);
  near(hero.position.y, 4, 0.01);
  near(hero.localVelocity.z, -hero.velocity.z, 1e-3);
});

test("typed arrays and hulls are solid at their true height", () => {
  const quad = [-9, 1, -9, 9, 1, -9, 9, 1, 9, -9, 1, 9];
  const builders = [
    (world) => world.addMesh(new Float32Array(quad), new Uint16Array([0, 2, 1, 0, 3, 2])),
    (world) => world.addMesh([-9, 0, -9, 0, 0, 9, 9, 0, -9], null, { position: at(0, 1, 0) }),
    (world) => world.addHull([...quad, 0, -3, 0]),
  ];
  for (const build of builders) {
    const [world, hero] = [new World(), new Character({ position: at(0, 3, 0) })];
    build(world);
    play(hero, world, 1, 0);
    near(hero.position.y, 1, 0.01);
    near(world.castRay(at(1, 5, 1), at(0, -2, 0), 10).distance, 4, 1e-4);
  }
});

test("a held jump jumps once, to the set height, and an impulse is used up", () => {
  const [world, hero] = [house(), new Character({ config: { mover: { jump_height: 2 } } })];
  let [peak, jumps] = [0, 0];
  hero.onEvent = (event) => (jumps += event.type === "jumped");
  hero.input.jump = true;
  play(hero, world, 3, 0, () => (peak = Math.max(peak, hero.position.y)));
  near(peak, 2, 0.01);
  assert.equal(jumps, 1);
  const blast = Object.freeze(at(0, 10, 0));
  hero.input.impulse = blast;
  play(hero, world, 0.5, 0);
  near(hero.position.y, 10 ** 2 / (2 * 20), 0.01);
});

test("marks refuse a climb, make water and run a belt", () => {
  const [world, hero] = [house(), new Character()];
  world.mark(2, { allows: UNCLIMBABLE });
  play(hero, world, 2);
  assert.deepEqual([hero.mode, hero.refusal], ["ground", "unclimbable"]);
  world.mark(1, { conveyor: at(0, 0, 2) });
  play(hero, world, 1, 0);
  near(hero.velocity.z, 2, 0.01);
  world.addBox(at(9, 2, 9), { position: at(0, 2, 0), water: true });
  play(hero, world, 1, 0);
  assert.equal(hero.mode, "swim");
});

test("a moving platform carries it, and a removed one drops it", () => {
  const [world, hero] = [new World(), new Character()];
  const deck = world.addBox(at(3, 0.5, 3), { position: at(0, -0.5, 0) });
  hero.update(world, 1 / 60);
  for (let frame = 1; frame <= 60; frame++) {
    world.moveTo(deck, at(frame / 20, frame / 60 - 0.5, 0), IDENTITY, 1 / 60);
    hero.update(world, 1 / 60);
  }
  near(hero.position.x, 3, 0.01);
  near(hero.position.y, 1, 0.01);
  world.remove(deck);
  play(hero, world, 0.1, 0);
  assert.equal(hero.mode, "air");
});

test("a save on a wall plays on the same in a new world", () => {
  const [hero, twin] = [new Character(), new Character({ position: at(9, 9, 9) })];
  play(hero, house(), 1.5);
  assert.equal(hero.mode, "climb");
  twin.load(hero.save());
  for (const one of [hero, twin]) play(one, house(), 2.5);
  assert.deepEqual([twin.position, twin.save()], [hero.position, hero.save()]);
});

// Release 0.3 saved it after 1.5 s of this climb. It must load for ever.
test("a save of v3 climbs on", () => {
  const hero = new Character({ position: at(9, 9, 9) });
  hero.load(readFileSync(new URL("v3.save", import.meta.url)));
  assert.equal(hero.mode, "climb");
  play(hero, house(), 3.5);
  near(hero.position.y, 4, 0.01);
});

test("the game can take the body and give it back", () => {
  const [world, hero] = [house(), new Character()];
  hero.suspend();
  play(hero, world, 1);
  assert.deepEqual([hero.mode, hero.position.z], ["host", 0]);
  hero.resume(world, { position: at(9, 5, 0), rotation: IDENTITY }, at(0, 10, 0));
  play(hero, world, 0.5, 0);
  near(hero.position.y, 7.5, 0.01);
  hero.teleport(world, at(0, 4.2, -5));
  near(hero.position.y, 4, 0.01);
});

test("it climbs in left-handed centimetres", () => {
  const hero = new Character({ unitsPerMetre: 100, config: { body: { axes: AXES.yUpLeftHanded } } });
  const [world, figure] = [new World(), new Figure(hero)];
  world.addBox(at(2000, 50, 2000), { position: at(0, -50, 0) });
  world.addBox(at(300, 200, 900), { position: at(0, 200, 1100) });
  for (let frame = 0; frame < 300; frame++) {
    hero.steer(0, 1, at(0, 0, 1));
    hero.update(world, 1 / 60);
    figure.update(world, 1 / 60);
  }
  near(hero.position.y, 400, 1);
  assert.ok(figure.joints.leftHip.position.x < figure.joints.rightHip.position.x);
});

test("bad input throws our message, and changes nothing", () => {
  const [world, hero] = [house(), new Character()];
  play(hero, world, 1);
  const before = [hero.save(), hero.settings()];
  const refusals = [
    [
      () => hero.configure({ turn: { rate: 3 }, mover: { run_speed: -1 } }),
      /`mover.run_speed` is -1, but must be from 0/,
    ],
    [() => hero.configure({ mover: { runSpeed: 1 } }), /`mover.runSpeed` is not a setting/],
    [() => hero.configure({ mover: { run_speed: "1" } }), /must be a number/],
    [() => hero.configure({ climb: { entry: { vault: "no" } } }), /one of \["automatic", "on_request", "off"\]/],
    [() => hero.configure({ body: { skin: 0.29 } }), /`body.skin` is 0.29/],
    [() => hero.update(world, NaN), /`dt`/],
    [() => hero.update(world), /`dt`/],
    [() => hero.steer(NaN, 0, AHEAD), /`stick`/],
    [() => hero.teleport(world, [0, 0, 0]), /`position` must have a finite/],
    [() => hero.load(hero.save().slice(0, 30)), /`bytes` must be a character's save/],
    [() => world.addMesh([0, 0, 0, 1]), /`vertices` has a length of 4/],
    [() => world.addMesh([0, 0, 0, 1, 0, 0, 0, 0, 1], [0, 1, 3]), /`triangles`/],
    [() => world.addHull([0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0]), /`points`/],
    [() => world.addBox(at(1, 1, 1), { position: at(0, 9, 0), friction: -1 }), /`friction` is -1/],
    [() => world.remove(99), /`id`/],
    [() => new Figure(hero, { bones: [] }), /limbs were not found/],
  ];
  for (const [attempt, message] of refusals) {
    assert.throws(attempt, (error) => error instanceof ClamberError && (assert.match(error.message, message) ?? true));
  }
  assert.deepEqual([hero.save(), hero.settings()], before);
  assert.equal(world.castRay(at(0, 20, 0), at(0, -1, 0), 30).surface, 1);
});

test("what a callback throws comes out of update, which changes nothing", () => {
  const [hero, ruler] = [new Character({ position: at(0, 5, 0) }), house()];
  const before = hero.save();
  const sweepCapsule = () => {
    ruler.castRay(at(0, 1, 0), AHEAD, 9);
    throw new RangeError("the game's own");
  };
  assert.throws(() => hero.update(new CallbackWorld({ castRay: () => null, sweepCapsule }), 0.1), RangeError);
  const nonsense = new CallbackWorld({
    castRay: () => null,
    sweepCapsule: () => ({ distance: NaN, point: AHEAD, normal: AHEAD }),
  });
  assert.throws(() => hero.update(nonsense, 0.1), /the host answered with a bad/);
  assert.deepEqual(hero.save(), before);
  hero.update(ruler, 0.1);
  near(hero.position.y, 5 - 0.5 * 20 * 0.1 ** 2, 1e-3);
});

test("the figure's hands hold the wall, and probes are told of", () => {
  const [world, hero] = [house(), new Character()];
  const figure = new Figure(hero);
  let [steps, wallHits] = [0, 0];
  world.onProbe = (probe) => (wallHits += probe.hit && probe.radius === 0 && Math.abs(probe.to.z + 2) < 1e-3);
  const pose = () => {
    figure.update(world, 1 / 60);
    steps += figure.left.stepped + figure.right.stepped;
  };
  play(hero, world, 2, -1, pose);
  play(hero, world, 3.2, 1, pose);
  play(hero, world, 1, 0, pose);
  assert.equal(hero.mode, "climb");
  for (const { palm } of [figure.left, figure.right]) near(palm.z, -2, 0.03);
  assert.ok(steps > 6 && wallHits > 0, `${steps} steps and ${wallHits} hits`);
});

test("a misspelt option or an array for a position is named, and a save loads from an ArrayBuffer", () => {
  const [world, hero] = [house(), new Character()];
  assert.throws(() => new Character({ mover: { run_speed: 9 } }), { field: "mover" });
  assert.throws(() => new Character({ position: [0, 1, 0] }), { field: "position" });
  assert.throws(() => world.mark(2, { unclimbable: true }), { field: "unclimbable" });
  assert.throws(() => world.addBox(at(1, 1, 1), { postion: at(0, 0, 0) }), { field: "postion" });
  play(hero, world, 1.5);
  const loaded = new Character();
  loaded.load(hero.save().buffer);
  assert.deepEqual([loaded.mode, loaded.position], ["climb", hero.position]);
});

test("a heading that is set every frame strafes, and a turn in mid-air keeps the jump", () => {
  const [world, hero] = [house(), new Character({ config: { mover: { run_speed: 4, jump_height: 2 } } })];
  const faceEast = () => hero.setHeading(at(1, 0, 0));
  faceEast();
  // A quarter turn to the right, about +Y.
  near(hero.rotation.y * hero.rotation.w, -0.5, 1e-6);
  play(hero, world, 1, -1, faceEast);
  near(hero.velocity.z, 4, 1e-3);
  near(hero.localVelocity.x, 4, 1e-3);
  let peak = 0;
  hero.input.jump = true;
  play(hero, world, 1, 0, () => {
    hero.setHeading(at(Math.cos(peak), 0, Math.sin(peak)));
    peak = Math.max(peak, hero.position.y);
  });
  near(peak, 2, 0.01);
  assert.throws(() => hero.setHeading(at(NaN, 0, 0)), ClamberError);
});

test("a handler that turns the character still hears every event, and one may free it", () => {
  const [plain, turned] = [false, true].map((turns) => {
    const [world, hero, story] = [house(), new Character(), []];
    let [frame, busiest, told] = [0, 0, 0];
    hero.onEvent = (event) => story.push(event.type) && turns && hero.setHeading(AHEAD);
    play(hero, world, 3, 1, () => {
      hero.input.jump = ++frame % 4 < 2;
      [busiest, told] = [Math.max(busiest, story.length - told), story.length];
    });
    assert.ok(busiest > 1, "one update has several events");
    return story;
  });
  assert.deepEqual(turned, plain);
  const doomed = new Character();
  doomed.onEvent = () => doomed.free();
  assert.throws(() => play(doomed, house(), 2), { field: "character", stack: /Character\.steer/ });
});

test("what has been freed is refused by name, and the rest plays on", () => {
  const [world, hero, gone, ghost] = [house(), new Character(), house(), new Character()];
  const [figure, orphan, dropped] = [hero, ghost, hero].map((character) => new Figure(character));
  for (const one of [gone, ghost, dropped, gone, ghost, dropped]) one.free();
  const refusals = {
    world: [
      () => hero.update(gone, 0.1),
      () => hero.teleport(gone, AHEAD),
      () => figure.update(gone, 0.1),
      () => gone.remove(1),
    ],
    character: [
      () => ghost.update(world, 0.1),
      () => ghost.save(),
      () => orphan.update(world, 0.1),
      () => new Figure(ghost),
    ],
    figure: [() => dropped.update(world, 0.1), () => dropped.reset()],
  };
  for (const [field, attempts] of Object.entries(refusals)) attempts.forEach((one) => assert.throws(one, { field }));
  world.mark(1, { tag: 1 });
  play(hero, world, 5, 1, () => figure.update(world, 1 / 60));
  near(hero.position.y, 4, 0.01);
});

test("a callback may cast, but not change what is being updated", () => {
  const [world, hero] = [house(), new Character()];
  const meddlers = [
    [() => world.remove(2), "world"],
    [() => world.free(), "world"],
    [() => hero.free(), "character"],
  ];
  for (const [meddle, field] of meddlers) {
    world.onProbe = meddle;
    assert.throws(() => hero.update(world, 0.1), { field });
  }
  world.onProbe = () => world.castRay(at(0, 1, 0), AHEAD, 9);
  play(hero, world, 5);
  near(hero.position.y, 4, 0.01);
});

test("marks are copied, and a misspelt permission is named", () => {
  const [world, hero, belt] = [house(), new Character(), at(0, 0, 2)];
  world.mark(1, { conveyor: belt });
  belt.z = 9;
  world.mark(1, { tag: 3 });
  play(hero, world, 1, 0);
  near(hero.velocity.z, 2, 0.01);
  assert.throws(() => world.mark(2, { allows: { climbing: false } }), { field: "climbing" });
});
