import assert from "node:assert/strict";
import { test } from "node:test";
import RAPIER from "@dimforge/rapier3d-compat";
import { CallbackWorld, Character, examine, init } from "clamber";
import { rapierWorld } from "clamber/rapier";
import { at, near, play } from "./scenes.js";

await Promise.all([init(), RAPIER.init()]);

function stage(change = (world) => world) {
  const [physics, colliders, roles] = [new RAPIER.World(at(0, 0, 0)), [], new Map()];
  const is = (role) => (collider) => roles.get(collider.handle) === role;
  let hasStepped = false;
  return {
    world: change(
      rapierWorld(RAPIER, physics, { blocks: (it) => !is("own_collider")(it), isUnclimbable: is("unclimbable") }),
    ),
    add({ number, role, mass, position, rotation, halfExtents: half, vertices }) {
      const { ColliderDesc: shapes, RigidBodyDesc: bodies } = RAPIER;
      const shape = half
        ? shapes.cuboid(half.x, half.y, half.z)
        : shapes.trimesh(vertices, Uint32Array.of(0, 1, 2, 3, 4, 5));
      const body = { kinematic: bodies.kinematicPositionBased(), dynamic: bodies.dynamic() }[role] ?? bodies.fixed();
      body.setTranslation(position.x, position.y, position.z).setRotation(rotation);
      colliders[number] = physics.createCollider(
        shape.setMass(mass).setSensor(role === "sensor"),
        physics.createRigidBody(body),
      );
      roles.set(colliders[number].handle, role);
      hasStepped = false;
    },
    move(number, { position, rotation }, dt) {
      colliders[number].parent().setNextKinematicTranslation(position);
      colliders[number].parent().setNextKinematicRotation(rotation);
      physics.timestep = dt;
      physics.step();
      hasStepped = true;
    },
    remove: (number) => physics.removeRigidBody(colliders[number].parent()),
    refresh: () => hasStepped || physics.step(),
  };
}

test("the rapier.js adapter is examined", () => {
  const { passed, report } = examine(stage());
  assert.ok(passed, report);
});

test("the examination names a fault", () => {
  const noOverlaps = ({ callbacks }) => {
    const sweepCapsule = (cast) => (cast.maxDistance > 0 ? callbacks.sweepCapsule(cast) : null);
    return new CallbackWorld({ ...callbacks, sweepCapsule });
  };
  const { passed, report } = examine(stage(noOverlaps));
  assert.ok(!passed);
  assert.match(report, /overlap/);
});

test("a character climbs a house that is in rapier.js", () => {
  const [physics, hero] = [new RAPIER.World(at(0, -9.8, 0)), new Character()];
  physics.createCollider(RAPIER.ColliderDesc.cuboid(40, 0.5, 40).setTranslation(0, -0.5, 0));
  const house = physics.createCollider(RAPIER.ColliderDesc.cuboid(3, 2, 10).setTranslation(0, 2, -12));
  physics.step();
  play(hero, rapierWorld(RAPIER, physics), 5);
  near(hero.position.y, 4, 0.01);
  assert.equal(hero.surface, house.handle);
});

/** A character on a kinematic floor. */
function onDeck(options, config) {
  const physics = new RAPIER.World(at(0, 0, 0));
  const body = physics.createRigidBody(RAPIER.RigidBodyDesc.kinematicVelocityBased().setTranslation(0, -0.5, 0));
  const deck = physics.createCollider(RAPIER.ColliderDesc.cuboid(40, 0.5, 40), body);
  physics.step();
  return { physics, body, deck, world: rapierWorld(RAPIER, physics, options), hero: new Character({ config }) };
}

test("a moving body carries its rider, unless the callbacks say that it does not", () => {
  for (const [isCharacter, carriedBy] of [
    [false, 2],
    [true, 0],
  ]) {
    const { physics, body, deck, world, hero } = onDeck({ isCharacter: () => isCharacter });
    play(hero, world, 0.1, 0);
    body.setLinvel(at(2, 0, 0), true);
    for (let frame = 0; frame < 60; frame++) {
      physics.step();
      hero.update(world, 1 / 60);
    }
    near(hero.position.x, carriedBy, 0.01);
    assert.deepEqual(world.callbacks.movingSurfaces(hero.position, 1), [deck.handle]);
  }
});

test("rapier's usual friction is plain ground, and less slides further", () => {
  for (const [friction, grip] of [
    [0.05, 0.25],
    [0.5, 1],
    [2, 1],
  ]) {
    const { deck, world, hero } = onDeck({}, { mover: { run_speed: 4, braking: 20 } });
    deck.setFriction(friction);
    play(hero, world, 3);
    const start = hero.position.z;
    play(hero, world, 2, 0);
    near(start - hero.position.z, 4 ** 2 / (2 * 20 * grip), 0.01);
  }
});

test("a collider that is disabled or made a sensor is gone", () => {
  for (const change of [
    ({ deck }) => deck.setEnabled(false),
    ({ deck }) => deck.setSensor(true),
    ({ body }) => body.setEnabled(false),
  ]) {
    const game = onDeck();
    assert.ok(game.world.callbacks.surface(game.deck.handle));
    change(game);
    assert.equal(game.world.callbacks.surface(game.deck.handle), null);
  }
});

test("a character swims in a sensor that is water, and leaves it by a ladder", () => {
  const [physics, hero, modes] = [
    new RAPIER.World(at(0, -9.8, 0)),
    new Character({ position: at(0, 1, 0) }),
    new Set(),
  ];
  const box = (half, center) => physics.createCollider(RAPIER.ColliderDesc.cuboid(...half).setTranslation(...center));
  const [pool, wall, ladder] = [
    box([9, 1.5, 9], [0, 1.5, 0]),
    box([9, 3.5, 9], [0, 3.5, -12]),
    box([0.25, 3.5, 0.05], [0, 3.5, -2.95]),
  ];
  pool.setSensor(true);
  physics.step();
  const is = (one) => (collider) => collider.handle === one.handle;
  const world = rapierWorld(RAPIER, physics, {
    water: () => at(0, 0, 0),
    isLadder: is(ladder),
    isUnclimbable: is(wall),
  });
  play(hero, world, 8, 1, () => modes.add(hero.mode));
  assert.ok(modes.has("swim") && modes.has("ladder"), [...modes].join());
  near(hero.position.y, 7, 0.02);
});
