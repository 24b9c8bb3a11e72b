import assert from "node:assert/strict";
import { test } from "node:test";
import { Character, init, World } from "clamber";
import { addObject } from "clamber/three";
import { BoxGeometry, Group, InstancedMesh, Matrix4, Mesh, PlaneGeometry } from "three";
import { at, house, near, play } from "./scenes.js";

await init();

const heightAt = (world, x, z) => world.castRay(at(x, 50, z), at(0, -1, 0), 99)?.point.y;

test("meshes are added where they are drawn: nested, scaled, mirrored or instanced", () => {
  const [world, scene, box] = [new World(), new Group(), new Mesh(new BoxGeometry())];
  scene.scale.set(-2, 4, 2);
  box.position.set(3, 1, 0);
  box.rotation.z = Math.PI / 2;
  const row = new InstancedMesh(box.geometry.toNonIndexed(), box.material, 3);
  [1, 2, 0].forEach((size, at) =>
    row.setMatrixAt(at, new Matrix4().makeScale(size, size, size).setPosition(0, 0, 5 * at)),
  );
  const added = addObject(world, scene.add(box, row, new Mesh()));
  assert.ok(
    added.length === 3 && added.every(({ mesh, surface }, at) => mesh === [box, row, row][at] && surface === at + 1),
  );
  near(heightAt(world, -6.9, 0), 6, 1e-4);
  near(heightAt(world, 0, 0), 2, 1e-4);
  near(heightAt(world, 0, 10), 4, 1e-4);
});

test("a plane of water goes down to its bed and no further", () => {
  const plane = (name, y) => {
    const mesh = new Mesh(new PlaneGeometry(20, 20));
    [mesh.name, mesh.position.y, mesh.rotation.x] = [name, y, -Math.PI / 2];
    return mesh;
  };
  const world = new World();
  addObject(world, new Group().add(plane("pond-water", 7), plane("bed", 3), plane("cellar", 0)));
  for (const [y, mode, restsAt] of [
    [3, "swim", 7 - 0.78 * 1.8],
    [0, "ground", 0],
  ]) {
    const hero = new Character();
    hero.teleport(world, at(0, y, 0), at(0, 0, -1));
    play(hero, world, 7, 0);
    assert.equal(hero.mode, mode);
    near(hero.position.y, restsAt, 0.01);
  }
});

test("userData and names are marks, and a bad one adds nothing", () => {
  const marks = [
    (wall) => (wall.parent.userData.clamber_unclimbable = true),
    (wall) => (wall.userData.clamber_allows = "stand, hang"),
    (wall) => (wall.name = "glass-blank001"),
  ];
  for (const mark of marks) {
    const [world, hero, wall] = [house(), new Character(), new Mesh(new BoxGeometry(6, 20, 1))];
    wall.position.z = -1.5;
    const scene = new Group().add(wall);
    mark(wall);
    addObject(world, scene);
    play(hero, world, 1);
    assert.deepEqual([hero.mode, hero.refusal], ["ground", "unclimbable"]);
  }
  const [world, good, bad] = [new World(), new Mesh(new BoxGeometry()), new Mesh(new BoxGeometry())];
  bad.userData.clamber_ladders = true;
  assert.throws(() => addObject(world, new Group().add(good, bad)), /`clamber_ladders` must be one of/);
  assert.equal(heightAt(world, 0, 0), undefined);
});
