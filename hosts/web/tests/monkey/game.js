// A game whose script does whatever the API allows, beside a character that roams.
import assert from "node:assert/strict";
import { Character, ClamberError, UNCLIMBABLE, World } from "clamber";
import { addObject, Mannequin, Puppet } from "clamber/three";
import { Box3, BoxGeometry, Group, Mesh, PerspectiveCamera, Quaternion, Scene, Vector3 } from "three";
import { rig } from "../rig.js";
import { AHEAD, at } from "../scenes.js";
import { anyObject, edit } from "./objects.js";

const DT = 1 / 60;
/** The script removes objects to keep to this many, so that memory has no reason to grow. */
const MAX_OBJECTS = 14;
/** A character further than this from the origin is teleported back. */
const FLOOR_HALF_WIDTH = 30;
/** The greatest coordinate that the library takes. Scales that multiply down a tree can pass it. */
const MAX_COORDINATE = 1e9;
/** The least displacement that counts as responding to input. */
const MIN_MOVEMENT = 0.05;

const nodesOf = (object) => object.getObjectsByProperty("isObject3D", true);

export class Game {
  scene = new Scene();
  camera = new PerspectiveCamera();
  /** For each top-level object: what `addObject` returned, and its velocity if it moves. */
  objects = new Map();
  stick = [0, 1];
  saves = [];
  /** How often each thing was done, and each mode played. */
  tally = {};

  constructor(random) {
    this.random = random;
    this.newWorld();
    this.newHero();
  }

  frame() {
    const { random } = this;
    if (random.chance(0.15)) {
      const name = random.pick(Object.keys(ACTS));
      if (ACTS[name](this, random) !== false) this.count(name);
    }
    const dt = random.chance(0.9) ? DT : random.pick([0, 0, 1e-9, 1 / 240, 0.1, 5, 1e6]);
    for (const [object, { velocity }] of this.objects) {
      if (velocity) this.move(object.translateOnAxis(velocity, Math.min(dt, 1)).rotateY(0.01), dt);
    }
    const { hero, world } = this;
    hero.steer(...this.stick, this.camera.getWorldDirection(new Vector3()));
    hero.update(world, dt);
    this.body.update(world, dt);
    this.count(hero.mode);
    const drawn = nodesOf(this.body).flatMap((node) => [...node.position, ...node.quaternion]);
    assert.ok([...drawn, ...Object.values(hero.position)].every(Number.isFinite), "the body is not finite");
    if (new Vector3().copy(hero.position).length() > FLOOR_HALF_WIDTH) hero.teleport(world, at(0, 1, 0));
  }

  /** Asserts that the hero is not stuck: if a fresh character in its place can move, so must it. */
  checkItResponds() {
    const { hero, world } = this;
    if (hero.mode === "host") hero.resume(world, hero);
    for (const [object] of this.objects) this.move(object, 0);
    const control = new Character({ position: hero.position });
    let isCrushed = false;
    control.onEvent = (event) => (isCrushed ||= event.type === "crushed");
    control.update(world, DT);
    const hasRoom = !isCrushed && new Vector3().copy(control.position).distanceTo(hero.position) < MIN_MOVEMENT;
    assert.ok(canMove(hero, world) || !hasRoom || !canMove(control, world), `it is stuck, in the mode ${hero.mode}`);
    control.free();

    // Something that falls or is pushed moves too, so it must also run where it is told to, on a clear floor.
    const [clear, saved] = [new World(), hero.save()];
    clear.addBox(at(9, 0.5, 9), { position: at(0, -0.5, 0) });
    hero.teleport(clear, at(0, 0, 0), AHEAD);
    Object.assign(hero.input, { jump: false, crouch: false, letGo: false });
    for (let frame = 0; frame < 60; frame++) {
      hero.steer(0, 1, AHEAD);
      hero.update(clear, DT);
    }
    assert.ok(hero.position.z < -2, `in a second it ran to ${hero.position.z}`);
    hero.load(saved);
    clear.free();
  }

  free() {
    for (const one of [this.body.figure, this.hero, this.world]) one.free();
  }

  count(name) {
    this.tally[name] = (this.tally[name] ?? 0) + 1;
  }

  newWorld() {
    this.world = new World();
    addObject(this.world, new Mesh(new BoxGeometry(2 * FLOOR_HALF_WIDTH, 1, 2 * FLOOR_HALF_WIDTH)).translateY(-0.5));
    for (const object of [...this.objects.keys()]) {
      this.objects.set(object, { added: [] });
      this.add(object);
    }
  }

  newHero() {
    this.hero = new Character({ position: at(0, 1, 0) });
    this.newBody();
  }

  newBody() {
    this.body?.removeFromParent().figure.free();
    this.body = this.random.chance(0.8) ? new Puppet(this.hero, rig()[0]) : new Mannequin(this.hero);
    this.scene.add(this.body);
  }

  /** Adds it afresh, as a game does after an edit. */
  add(object) {
    this.remove(object);
    this.scene.add(object);
    try {
      this.objects.set(object, { added: addObject(this.world, object) });
    } catch (error) {
      const { min, max } = new Box3().setFromObject(object, true);
      const isVast = Math.max(...[...min, ...max].map(Math.abs)) > MAX_COORDINATE / 2;
      if (!(error instanceof ClamberError && isVast)) throw error;
      object.removeFromParent();
    }
  }

  remove(object) {
    this.objects.get(object)?.added.forEach(({ surface }) => this.world.remove(surface));
    this.objects.delete(object.removeFromParent());
  }

  /** Syncs the object's surfaces to its meshes, as the manual does for a moving platform. */
  move(object, dt) {
    for (const { mesh, surface } of this.objects.get(object).added) {
      const [position, rotation] = [mesh.getWorldPosition(new Vector3()), mesh.getWorldQuaternion(new Quaternion())];
      if (position.length() < MAX_COORDINATE) this.world.moveTo(surface, position, rotation, dt);
    }
  }

  /** Runs `act` on a top-level object, if there is one. */
  withObject(act) {
    const object = this.random.pick([...this.objects.keys()]);
    return object ? act(object, this.objects.get(object)) : false;
  }

  withSurface(act) {
    return this.withObject((_, { added }) => added.length > 0 && act(this.random.pick(added).surface));
  }
}

/** Tries each direction and button, upright and then crouched, as under a ceiling that has come down. */
function canMove(hero, world) {
  const start = new Vector3().copy(hero.position);
  for (let frame = 0; frame < 240; frame++) {
    const angle = (Math.floor(frame / 30) * Math.PI) / 2;
    hero.steer(Math.sin(angle), Math.cos(angle), AHEAD);
    Object.assign(hero.input, { jump: frame % 60 === 40, letGo: frame % 60 === 20, crouch: frame >= 120 });
    hero.update(world, DT);
    if (start.distanceTo(hero.position) > MIN_MOVEMENT) return true;
  }
  return false;
}

function refused(field, attempt) {
  assert.throws(attempt, (error) => error instanceof ClamberError && error.message.includes(field));
}

function inCentimetres() {
  const [model] = rig();
  model.scale.setScalar(1);
  return model;
}

function add(game, random) {
  if (game.objects.size >= MAX_OBJECTS) game.withObject((object) => game.remove(object));
  const object = anyObject(random);
  object.position.copy(random.vector(4)).add(game.hero.position).setY(random.between(0, 3));
  if (random.chance(0.5)) edit(object, random);
  game.add(object);
}

/** Each returns false if it found nothing to act on. */
export const ACTS = {
  add,
  addTwo: (game, random) => [0, 1].forEach(() => add(game, random)),
  remove: (game) => game.withObject((object) => game.remove(object)),
  edit: (game, random) =>
    game.withObject((object) => {
      edit(random.pick(nodesOf(object)), random);
      if (random.chance(0.8)) game.add(object);
    }),
  reparent: (game, random) =>
    game.withObject((object) => {
      const parent = random.pick([...game.objects.keys()].filter((other) => other !== object));
      if (!parent || nodesOf(parent).length + nodesOf(object).length > MAX_OBJECTS) return false;
      game.remove(object);
      game.add(parent.add(object));
    }),
  drive: (game, random) => game.withObject((_, entry) => (entry.velocity = random.vector(random.pick([1, 5, 60])))),
  place: (game, random) =>
    game.withObject((object) => {
      object.position.copy(game.hero.position).add(random.vector(1));
      game.move(object, random.pick([0, DT]));
    }),
  mark: (game, random) =>
    game.withSurface((surface) => {
      const marks = [{ allows: UNCLIMBABLE }, { allows: { stand: false } }, { allows: {} }, { water: false }];
      marks.push(
        { ladder: random.chance(0.7) },
        { friction: random.pick([0, 0.1, 100]) },
        { conveyor: random.vector(9) },
      );
      game.world.mark(surface, random.pick(marks));
    }),
  flood: (game, random) =>
    game.withSurface((surface) => {
      try {
        game.world.mark(surface, { water: true, current: random.vector(3) });
      } catch (error) {
        // Triangles have no inside to fill.
        if (!(error instanceof ClamberError && error.message.includes("not a mesh"))) throw error;
      }
    }),
  steer: (game, random) => (game.stick = [random.between(-1, 1), random.pick([1, 1, 0, -1])]),
  press(game, random) {
    for (const button of ["jump", "jumpAway", "letGo", "sprint", "crouch", "grab", "request"]) {
      game.hero.input[button] = random.chance(0.2);
    }
  },
  push: (game, random) => (game.hero.input[random.pick(["impulse", "displacement"])] = random.vector(4)),
  turn: (game, random) => game.hero.setHeading(random.vector(1)),
  camera(game, random) {
    game.camera = new PerspectiveCamera();
    game.camera.lookAt(random.chance(0.2) ? new Vector3(0, -1, 0) : random.vector(1));
    game.scene.traverse((node) => node.isLOD && node.update(game.camera));
  },
  watch: (game, random) => (game.world.onProbe = random.chance(0.3) ? () => game.count("probe") : null),
  teleport: (game, random) => game.hero.teleport(game.world, random.vector(9).setY(random.between(0, 6))),
  suspend: ({ hero, world }, random) =>
    random.chance(0.1) ? hero.suspend() : hero.resume(world, hero, random.vector(5)),
  save: (game) => (game.saves = [game.hero.save(), ...game.saves.slice(0, 3)]),
  load: (game, random) => game.saves.length > 0 && game.hero.load(random.pick(game.saves)),
  editBody(game, random) {
    const node = random.pick(nodesOf(game.body));
    node.visible = random.chance(0.5);
    node.scale.setScalar(random.scale());
    game.body.figure.weights[random.pick(["walk", "feet", "holds", "moves"])] = random.pick([0, 0.5, 1]);
  },
  reparentBody: (game, random) =>
    game.withObject((object) => {
      game.body.removeFromParent();
      random.pick([...nodesOf(object), game.scene, new Group()]).add(game.body);
    }),
  free(game, random) {
    const { world, hero, body } = game;
    random.pick([
      () => {
        world.free();
        refused("`world`", () => hero.update(world, DT));
        refused("`world`", () => body.figure.update(world, DT));
        game.newWorld();
      },
      () => {
        hero.free();
        refused("`character`", () => body.figure.update(world, DT));
        game.newHero();
      },
      () => game.newBody(),
      () => game.newBody(),
    ])();
  },
  misuse({ world, hero }, random) {
    const [field, attempt] = random.pick([
      ["`dt`", () => hero.update(world, random.pick([NaN, -1, Infinity]))],
      ["`position`", () => hero.teleport(world, at(NaN, 0, 0))],
      ["`bytes`", () => hero.load(hero.save().slice(0, random.below(60)))],
      ["`id`", () => world.moveTo(-1, AHEAD, new Quaternion(), DT)],
      ["`friction`", () => addObject(world, new Mesh(new BoxGeometry()), { friction: -1 })],
      ["`vertices`", () => addObject(world, new Mesh(new BoxGeometry()).translateX(NaN))],
      ["units", () => new Puppet(hero, inCentimetres())],
    ]);
    refused(field, attempt);
  },
};
