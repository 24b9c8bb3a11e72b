// Dynamic bodies, crowds and ragdolls. The expected values come from momentum and statics.
import assert from "node:assert/strict";
import { test } from "node:test";
import RAPIER from "@dimforge/rapier3d-compat";
import { Character, ClamberError, Figure, init, World } from "clamber";
import { goLimp } from "../examples/ragdoll.js";
import { rapierWorld, rigidBodyOf } from "clamber/rapier";
import { at, near, play } from "./scenes.js";

await Promise.all([init(), RAPIER.init()]);
const MASS = 80;
/** 1 + the default restitution. */
const BOUNCE = 1.2;
const GRAVITY = 9.81;
const RATES = [30, 60, 144];
const { ColliderDesc: shapes, RigidBodyDesc: bodies } = RAPIER;
const distance = (one, other) => Math.hypot(one.x - other.x, one.y - other.y, one.z - other.z);

/** The character has a collider of its own, which must not push bodies on top of clamber's own impulses. */
function yard(hz, height = 0) {
  const [physics, hero] = [new RAPIER.World(at(0, -GRAVITY, 0)), new Character({ position: at(0, height, 0) })];
  physics.timestep = 1 / hz;
  physics.createCollider(shapes.cuboid(40, 0.5, 40).setTranslation(0, -0.5, 0));
  const add = (body, shape) => physics.createCollider(shape, physics.createRigidBody(body)).parent();
  const own = add(
    bodies.kinematicPositionBased().setTranslation(0, height + 0.92, 0),
    shapes.capsule(0.6, 0.3).setSolverGroups(0),
  );
  const world = rapierWorld(RAPIER, physics, { blocks: (it) => it.parent()?.handle !== own.handle });
  const play = (seconds, each = () => {}) => {
    for (let frame = 0; frame < seconds * hz; frame++) {
      physics.step();
      hero.update(world, 1 / hz);
      own.setNextKinematicTranslation(hero.capsule.position);
      each();
    }
  };
  return { physics, hero, world, add, play };
}

test("a collision shares momentum by mass, and a hard one is an event", () => {
  for (const hz of RATES) {
    for (const [mass, speed] of [
      [0.1, 20],
      [8, 10],
      [200, 8.8],
      [2000, 6],
    ]) {
      const [{ hero, add, play }, hits] = [yard(hz), []];
      const ball = add(
        bodies.dynamic().setTranslation(0, 1, 3).setLinvel(0, 0, -speed).setGravityScale(0),
        shapes.ball(0.2).setMass(mass),
      );
      hero.onEvent = ({ type, amount }) => type === "hit" && hits.push(amount);
      play(2.5 / speed + 2 / hz);
      const impulse = (BOUNCE * speed * mass * MASS) / (mass + MASS);
      near((ball.linvel().z + speed) * mass, impulse, 0.15 * impulse);
      near(hits[0] ?? 0, mass > 1 ? impulse : 0, 0.15 * impulse);
    }
  }
});

test("a crate is pushed at a steady speed", () => {
  for (const hz of RATES) {
    const { hero, add, play } = yard(hz);
    const crate = add(bodies.dynamic().setTranslation(0, 0.4, -2), shapes.cuboid(0.5, 0.4, 0.5).setMass(8));
    hero.input.movement = at(0, 0, -1);
    play(2);
    const start = crate.translation();
    play(2);
    near(distance(start, crate.translation()) / 2, 1.5, 0.22);
    assert.equal(hero.contacts[0].surface, crate.collider(0).handle);
  }
});

test("a raft sinks by its rider's weight", () => {
  for (const hz of RATES) {
    const [{ add, play }, stiffness] = [yard(hz, 3.2), 4000];
    const afloat = bodies.dynamic().setTranslation(0, 3, 0).setGravityScale(0).setLinearDamping(4);
    const raft = add(afloat, shapes.cuboid(1.5, 0.2, 1.5).setMass(100));
    play(6, () => raft.applyImpulse(at(0, (stiffness * (3 - raft.translation().y)) / hz, 0), true));
    near(3 - raft.translation().y, (MASS * GRAVITY) / stiffness, 0.03);
  }
});

test("one call makes characters solid to each other, and a heavy one shoulders a light one aside", () => {
  const world = new World();
  world.addBox(at(40, 0.5, 40), { position: at(0, -0.5, 0) });
  const [heavy, light] = [
    [1, 240],
    [-1, 80],
  ].map(([z, mass]) => new Character({ position: at(0, 0, z), config: { body: { mass } } }));
  const [figure, surface] = [new Figure(heavy), world.addCharacter(light)];
  world.addCharacter(heavy);
  [heavy.input.movement, light.input.movement] = [at(0, 0, -1), at(0, 0, 1)];
  let hasTouched = false;
  for (let frame = 0; frame < 120; frame++) {
    [heavy, light, figure].forEach((it) => it.update(world, 1 / 60));
    hasTouched ||= heavy.contacts.some((it) => it.surface === surface);
    assert.ok(distance(heavy.position, light.position) > 0.6);
  }
  assert.ok(hasTouched && heavy.position.z < -3 && light.position.z > 3);
  assert.ok(Math.abs(light.position.x) > 1.5 * Math.abs(heavy.position.x));

  assert.throws(() => world.addCharacter(light), ClamberError);
  assert.throws(() => light.update(new World(), 0.1), ClamberError);
  const above = at(light.position.x, 5, light.position.z);
  assert.equal(world.castRay(above, at(0, -1, 0), 9).surface, surface);
  light.free();
  near(world.castRay(above, at(0, -1, 0), 9).distance, 5, 1e-4);
});

test("a runner falls with its momentum, and gets up where it lies", () => {
  const { physics, hero, world, play } = yard(60);
  const figure = new Figure(hero);
  const pose = () => figure.update(world, 1 / 60);
  const places = () => ["pelvis", "leftWrist", "rightAnkle"].map((joint) => ({ ...figure.joints[joint].position }));
  assert.throws(() => figure.ragdoll(), ClamberError);
  hero.input.movement = at(0, 0, -1);
  play(1, pose);
  hero.input.movement = at(0, 0, 0);
  const [[start], getUp] = [places(), goLimp(physics, figure)];
  play(3, pose);
  let [before, frame] = [places(), 0];
  const [lying] = before;
  // It is in the air for 0.4 s at 4 m/s.
  assert.ok(lying.y < 0.3 && lying.z < start.z - 1.2 && hero.mode === "host", JSON.stringify([start, lying]));
  near(distance(hero.position, lying), 0, 0.01);

  getUp(world);
  assert.ok(figure.isGettingUp);
  play(2, () => {
    pose();
    places().forEach((place, index) => near(60 * distance(place, before[index]), 0, frame < 4 ? 1.5 : 8));
    [before, frame] = [places(), frame + 1];
  });
  assert.ok(!figure.isGettingUp && hero.mode === "ground" && before[0].y > 0.85);
  near(distance(before[0], { ...lying, y: before[0].y }), 0, 0.7);
});

test("a crate that rapier.js moves in a World is pushed at the same speed as in its own", () => {
  const [physics, world, hero] = [new RAPIER.World(at(0, -9.81, 0)), new World(), new Character()];
  physics.createCollider(RAPIER.ColliderDesc.cuboid(40, 0.5, 40).setTranslation(0, -0.5, 0));
  world.addBox(at(40, 0.5, 40), { position: at(0, -0.5, 0) });
  const body = physics.createRigidBody(RAPIER.RigidBodyDesc.dynamic().setTranslation(0, 0.5, -2));
  const [collider, surface] = [
    physics.createCollider(RAPIER.ColliderDesc.cuboid(0.5, 0.5, 0.5).setMass(8), body),
    world.addBox(at(0.5, 0.5, 0.5)),
  ];
  world.setBody(surface, rigidBodyOf(physics, collider));
  play(hero, world, 3, 1, () => {
    for (const it of hero.contacts) if (it.surface === surface) body.applyImpulseAtPoint(it.impulse, it.point, true);
    physics.step();
    world.setBody(surface, rigidBodyOf(physics, collider));
  });
  const setting = (name) => hero.settings().find(({ path }) => path === name).value;
  const pushSpeed = setting("push.speed_ratio") * setting("mover.run_speed");
  near(-body.linvel().z, pushSpeed, 0.15 * pushSpeed);
});
