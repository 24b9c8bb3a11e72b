// What is drawn is what collides.
import assert from "node:assert/strict";
import { test } from "node:test";
import { Character, init, World } from "clamber";
import { addObject, Mannequin } from "clamber/three";
import * as THREE from "three";
import { Line2 } from "three/addons/lines/Line2.js";
import { GroundedSkybox } from "three/addons/objects/GroundedSkybox.js";
import { Sky } from "three/addons/objects/Sky.js";
import { Water } from "three/addons/objects/Water.js";
import { at, house, near, play } from "./scenes.js";

await init();

const { BoxGeometry, Group, Matrix4, Mesh, PlaneGeometry, SphereGeometry, Vector3 } = THREE;
const lit = (options) => new THREE.MeshStandardMaterial(options);
const unlit = (options) => new THREE.MeshBasicMaterial(options);
const shift = (x, y, z) => new Matrix4().makeTranslation(x, y, z);
const named = (name, object) => Object.assign(object, { name });
const hidden = (object) => Object.assign(object, { visible: false });
const marked = (userData, object) => Object.assign(object, { userData });
/** A pillar 1 wide, from the ground up to `height`. */
const pillar = (height, x = 0) => new BoxGeometry(1, height, 1).translate(x, height / 2, 0);

function worldOf(object, options) {
  const world = new World();
  addObject(world, object, options);
  return world;
}

/** The height of the ground at each `x`, to a millimetre, or null. */
function heights(object, places = [0], options = {}) {
  const world = worldOf(object, options);
  const hits = places.map((x) => world.castRay(at(x, 30, 0.1), at(0, -1, 0), 99)?.point.y);
  return hits.map((y) => (y === undefined ? null : Math.round(1000 * y) / 1000 + 0));
}

function settled(world, position, seconds = 2) {
  const hero = new Character({ position });
  play(hero, world, seconds, 0);
  return hero;
}

test("a batch has each instance that shows, with its own geometry", () => {
  for (const shaped of [(geometry) => geometry, (geometry) => geometry.toNonIndexed()]) {
    const batch = new THREE.BatchedMesh(20, 500, 500, lit());
    const [dropped, low, tall] = [9, 1, 3].map((height) => batch.addGeometry(shaped(pillar(height)), 100, 100));
    [low, tall, tall, low, low, dropped].forEach((shape, x) =>
      batch.setMatrixAt(batch.addInstance(shape), shift(2 * x, 0, 0)),
    );
    batch.deleteInstance(0).setVisibleAt(2, false).setGeometryIdAt(4, tall).deleteGeometry(dropped).optimize();
    batch.position.y = 1;
    assert.deepEqual(heights(batch, [0, 2, 4, 6, 8, 10]), [null, 4, null, 2, 4, null]);
    assert.deepEqual(
      addObject(new World(), batch).map(({ instance }) => instance),
      [1, 3, 4],
    );
  }
  assert.deepEqual(heights(new THREE.BatchedMesh(1, 9, 9)), [null]);
});

test("a LOD is its finest level, wherever the camera was", () => {
  const lod = new THREE.LOD().addLevel(new Mesh(pillar(5)), 50).addLevel(new Group().add(new Mesh(pillar(2))), 0);
  lod.add(new Mesh(pillar(1, 3)));
  assert.deepEqual(heights(lod, [0, 3]), [2, 1]);
  const camera = new THREE.PerspectiveCamera().translateZ(99);
  camera.updateMatrixWorld();
  lod.update(camera);
  assert.deepEqual(heights(lod, [0, 3]), [2, 1]);
});

test("a draw range and groups leave out what they do not draw", () => {
  // Four quads in a row, each of six indices.
  const strip = () => new PlaneGeometry(4, 1, 4, 1).rotateX(-Math.PI / 2).translate(1.5, 1, 0);
  for (const geometry of [strip(), strip().toNonIndexed()]) {
    geometry.setDrawRange(6, 13);
    assert.deepEqual(heights(new Mesh(geometry), [0, 1, 2, 3]), [null, 1, 1, null]);
    geometry.setDrawRange(6, Infinity);
    [0, 1, 2].forEach((material) => geometry.addGroup(material && 6 + 6 * material, material ? 6 : 12, material));
    assert.deepEqual(heights(new Mesh(geometry, [lit(), lit({ visible: false })]), [0, 1, 2, 3]), [
      null,
      1,
      null,
      null,
    ]);
    assert.deepEqual(heights(new Mesh(geometry, lit()), [0, 1, 2, 3]), [null, 1, 1, 1]);
  }
  const spare = strip().toNonIndexed();
  spare.attributes.position.array.fill(NaN, 18);
  assert.throws(() => heights(named("deck", new Mesh(spare))), { field: "vertices", message: /"deck"/ });
  spare.setDrawRange(0, 6);
  assert.deepEqual(heights(new Mesh(spare), [0, 1]), [1, null]);
});

test("a hidden part is left out, unless it is meant as a collider", () => {
  const part = () => new Mesh(pillar(2));
  const level = (...parts) => new Group().add(...parts);
  const leftOut = [
    level(hidden(part())),
    level(hidden(level(named("wall-blank", part())))),
    level(marked({ clamber_collides: false }, level(part()))),
  ];
  const colliders = [
    hidden(part()),
    hidden(level(hidden(part()))),
    level(new Mesh(pillar(2), lit({ visible: false }))),
    ...["Collider.001", "UCX_rock_01", "rock-colonly", "fence-blank"].map((name) => level(hidden(named(name, part())))),
    level(named("collision", level(hidden(part())))),
    level(hidden(level(marked({ clamber_collides: true }, part())))),
  ];
  assert.deepEqual(
    leftOut.flatMap((object) => heights(object)),
    leftOut.map(() => null),
  );
  assert.deepEqual(
    colliders.flatMap((object) => heights(object)),
    colliders.map(() => 2),
  );
  assert.deepEqual(heights(leftOut[0], [0], { collides: true }), [2]);
});

test("morph targets count, for a mesh and for each instance", () => {
  for (const [isRelative, height] of [
    [false, 3],
    [true, 2],
  ]) {
    const geometry = Object.assign(pillar(1), { morphTargetsRelative: isRelative });
    geometry.morphAttributes.position = [pillar(height).attributes.position];
    if (isRelative) geometry.morphAttributes.position[0].applyMatrix4(new Matrix4().makeScale(0, 1, 0));
    const [mesh, row] = [new Mesh(geometry), new THREE.InstancedMesh(geometry, lit(), 2)];
    [1, 0.5].forEach((weight, instance) => {
      mesh.morphTargetInfluences[0] = weight;
      row.setMorphAt(instance, mesh);
      row.setMatrixAt(instance, shift(2 * instance, 0, 0));
    });
    assert.deepEqual([heights(mesh), heights(row, [0, 2])], [[2], [3, 2]]);
  }
});

test("interleaved, normalized and half-float positions are read as the renderer reads them", () => {
  const corners = [-1, 0.5, -1, 0, 0.5, 1, 1, 0.5, -1];
  const padded = Int16Array.from(corners.flatMap((value, at) => [...(at % 3 ? [] : [7]), 32767 * value]));
  const attributes = [
    new THREE.InterleavedBufferAttribute(new THREE.InterleavedBuffer(padded, 4), 3, 1, true),
    new THREE.Float16BufferAttribute(corners, 3),
  ];
  for (const position of attributes) {
    const mesh = new Mesh(new THREE.BufferGeometry().setAttribute("position", position));
    mesh.scale.set(-4, 4, 4);
    assert.deepEqual(heights(mesh, [0, 5]), [2, null]);
  }
});

const CONVEX = () => [
  new BoxGeometry(4, 4, 4),
  new BoxGeometry(4, 4, 4, 3, 2, 1).toNonIndexed().translate(0.3, 0, 0),
  new BoxGeometry(4, 4, 4).rotateY(0.5),
  new THREE.CylinderGeometry(2, 2, 4),
  new THREE.ConeGeometry(3, 8),
  new THREE.CapsuleGeometry(2, 1),
  new THREE.IcosahedronGeometry(2, 2),
  new SphereGeometry(2),
];

test("a closed convex mesh is solid, so a body that starts in it comes out", () => {
  for (const geometry of CONVEX()) {
    for (const mirror of [1, -1]) {
      const mesh = new Mesh(geometry).translateY(1);
      mesh.scale.x = mirror;
      const world = new World();
      world.addBox(at(40, 0.5, 40), { position: at(0, -0.5, 0) });
      addObject(world, mesh);
      const { x, y, z } = settled(world, at(0.4, 0.5, 0)).position;
      assert.ok(Math.hypot(x, z) > 1.7 || y > 2.5, `it is at ${[x, y, z]} in a ${geometry.type}`);
    }
  }
});

test("each kind of geometry is hit where three.js's raycaster hits it", () => {
  const concave = [new THREE.TorusGeometry(2), new THREE.CylinderGeometry(2, 2, 4, 8, 1, true)];
  for (const geometry of [...CONVEX(), ...concave]) {
    const mesh = new Mesh(geometry).rotateX(0.4);
    const shear = new Group().add(mesh).rotateZ(0.3);
    shear.scale.set(-1.5, 1, 0.7);
    const world = worldOf(shear);
    mesh.material.side = THREE.DoubleSide;
    for (let ray = 0; ray < 200; ray++) {
      const origin = new Vector3().setFromSphericalCoords(12, 0.37 * ray, 2.4 * ray);
      const direction = new Vector3()
        .setFromSphericalCoords(1.3, ray, 0.7 * ray + 1)
        .sub(origin)
        .normalize();
      const [drawn] = new THREE.Raycaster(origin, direction).intersectObject(mesh);
      near(world.castRay(origin, direction, 99)?.distance ?? 99, drawn?.distance ?? 99, 1e-3);
    }
  }
});

test("a box that is drawn from inside is a room", () => {
  const room = () => new BoxGeometry(12, 4, 12).translate(0, 2, 0);
  const rooms = [
    new Mesh(room(), lit({ side: THREE.BackSide })),
    new Mesh(room(), unlit({ side: THREE.BackSide })),
    new Mesh(room(), lit({ side: THREE.DoubleSide })),
    new Mesh(room().scale(-1, 1, 1), lit()),
  ];
  for (const mesh of rooms) {
    const hero = settled(worldOf(mesh), at(0, 1, 0));
    near(new Vector3().copy(hero.position).length(), 0, 0.01);
  }
});

test("a sky is not solid, but a planet, a valley and a skyscraper are", () => {
  const inside = { side: THREE.BackSide };
  const half = (radius, from) => new SphereGeometry(radius, 16, 8, 0, 2 * Math.PI, from, Math.PI / 2);
  const skies = [
    new Sky(),
    new GroundedSkybox(new THREE.Texture(), 2, 20, 8),
    new Mesh(new SphereGeometry(500), lit(inside)),
    new Mesh(new SphereGeometry(50).scale(-1, 1, 1), unlit()),
    new Mesh(half(100, 0), new THREE.ShaderMaterial(inside)),
    new Mesh(
      new BoxGeometry(100, 100, 100),
      Array.from({ length: 6 }, () => unlit(inside)),
    ),
    named("SkyDome", new Mesh(half(30, 0), lit({ side: THREE.DoubleSide }))),
  ];
  const solids = [
    new Mesh(new SphereGeometry(500), unlit()),
    new Mesh(new SphereGeometry(500), lit({ side: THREE.DoubleSide })),
    new Mesh(half(100, Math.PI / 2), unlit(inside)),
    named("skyscraper", new Mesh(new BoxGeometry(50, 300, 50), lit({ side: THREE.DoubleSide }))),
    marked({ clamber_collides: true }, new Mesh(new SphereGeometry(500), lit(inside))),
  ];
  const count = (mesh, options) => addObject(new World(), mesh, options).length;
  assert.deepEqual(
    skies.map((mesh) => count(mesh)),
    skies.map(() => 0),
  );
  assert.deepEqual(
    solids.map((mesh) => count(mesh)),
    solids.map(() => 1),
  );
  assert.equal(count(new Mesh(new BoxGeometry(900, 300, 900), lit(inside)), { unitsPerMetre: 100 }), 1);
});

test("a character's body, a helper and a wide line are no part of the level", () => {
  const helpers = [new THREE.PointLightHelper(new THREE.PointLight()), new THREE.ArrowHelper()];
  const scene = new THREE.Scene().add(new Mannequin(new Character()), new Line2(), ...helpers);
  assert.deepEqual(addObject(new World(), scene), []);
});

test("water keeps its mesh's origin, so moveTo takes the mesh's own pose", () => {
  const pools = [
    named("pond-water", new Mesh(new PlaneGeometry(20, 20).translate(30, 0, 0)))
      .translateY(6)
      .rotateX(-Math.PI / 2),
    named("pond-water", new Mesh(new BoxGeometry(20, 6, 20).translate(30, 3, 0))),
    new Water(new PlaneGeometry(20, 20).translate(30, 0, 0)).translateY(6).rotateX(-Math.PI / 2),
  ];
  for (const pool of pools) {
    const world = house();
    const [{ surface }] = addObject(world, pool);
    world.moveTo(surface, pool.position.setY(pool.position.y - 1), pool.quaternion, 0);
    const hero = settled(world, at(30, 3, 0), 7);
    assert.equal(hero.mode, "swim");
    near(hero.position.y + hero.waterDepth, 5, 0.01);
  }
});

test("a plane of water that reaches into its bank does not flood what is under that", () => {
  const slab = (width, top, bottom, x) =>
    new Mesh(new BoxGeometry(width, top - bottom, 20).translate(x, (top + bottom) / 2, 0));
  const pond = named("pond-water", new Mesh(new PlaneGeometry(12, 10).rotateX(-Math.PI / 2).translate(0, 7, 0)));
  const world = worldOf(
    new Group().add(pond, slab(10, 4, 3, 0), slab(4, 8, 3, 7), slab(4, 8, 3, -7), slab(40, 0, -1, 0)),
  );
  assert.deepEqual([settled(world, at(0, 0, 0)).waterDepth, settled(world, at(0, 4, 0)).mode], [0, "swim"]);
});

test("a prop that is named after water is solid, but tiles of a pool and a puddle are not", () => {
  const pail = new THREE.CylinderGeometry(0.3, 0.2, 0.5).translate(0, 0.25, 0);
  assert.deepEqual(heights(named("bucket-water", new Mesh(pail))), [0.5]);
  assert.deepEqual(heights(named("barrel-water.001", new Group().add(new Mesh(pillar(1))))), [1]);
  assert.deepEqual(heights(marked({ clamber_water: true }, named("bucket-water", new Mesh(pail)))), [null]);
  const tiles = [0, 1, 2].map((x) => named(`tile-water_${x}`, new Mesh(pillar(1, x))));
  assert.deepEqual(heights(new Group().add(...tiles), [0, 1, 2]), [null, null, null]);
  assert.deepEqual(heights(named("rain-water", new Mesh(pillar(0.05)))), [null]);
});

test("moveTo takes a mesh's world pose under a parent that shears it", () => {
  const mesh = new Mesh(new BoxGeometry(4, 1, 4)).rotateY(0.7);
  const [world, parent] = [new World(), new Group().add(mesh)];
  parent.scale.set(3, 1, 1);
  const [{ surface }] = addObject(world, parent);
  parent.position.y = 2;
  world.moveTo(surface, mesh.getWorldPosition(new Vector3()), mesh.getWorldQuaternion(new THREE.Quaternion()), 0);
  near(world.castRay(at(6, 9, 0), at(0, -1, 0), 9).point.y, 2.5, 1e-4);
});

test("a bad argument of addObject is named", () => {
  assert.throws(() => worldOf(new Group(), { unclimbable: true }), { field: "unclimbable" });
  assert.throws(() => worldOf(new Group(), { unitsPerMetre: 0 }), { field: "unitsPerMetre" });
  assert.throws(() => worldOf({ scene: new Group() }), { field: "object" });
});

test("a wide, flat hull keeps every corner", () => {
  for (let turn = 0; turn < 3; turn += 0.25) {
    const { position } = new THREE.CapsuleGeometry(1, 1, 4, 24).rotateX(turn).rotateY(1).scale(8, 0.04, 60).attributes;
    const world = new World();
    world.addHull(position.array);
    for (let corner = 0; corner < position.count; corner++) {
      const point = new Vector3().fromBufferAttribute(position, corner);
      near(world.castRay(point.clone().multiplyScalar(2), point.clone().negate(), 999).distance, point.length(), 1e-2);
    }
  }
});
