import assert from "node:assert/strict";
import { test } from "node:test";
import { Character, Figure, init, World } from "clamber";
import { addObject, Mannequin, Puppet } from "clamber/three";
import { Bone, BoxGeometry, Group, InstancedMesh, Matrix4, Mesh, PlaneGeometry, Vector3 } from "three";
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

/** A Mixamo-like rig in centimetres under a scale of 0.01, facing +Z, with every bone turned at random. */
function rig(rename = (name) => `mixamorig${name}`) {
  const [model, bones] = [new Group(), {}];
  model.scale.setScalar(0.01);
  const add = (name, parent, x, y, z) => {
    const bone = (bones[name] = new Bone());
    bone.name = rename(name);
    bone.position.set(x, y, z);
    bone.rotation.set(x * 10, y * 10, 1);
    bone.scale.setScalar(0.01);
    (bones[parent] ?? model).attach(bone);
  };
  add("Hips", "", 0, 0.95, 0);
  add("Spine", "Hips", 0, 1.1, 0);
  add("Head", "Spine", 0, 1.55, 0);
  for (const [side, x] of Object.entries({ Left: 1, Right: -1 })) {
    add(`${side}UpLeg`, "Hips", 0.1 * x, 0.92, 0);
    add(`${side}Leg`, `${side}UpLeg`, 0.1 * x, 0.5, 0.03);
    add(`${side}Foot`, `${side}Leg`, 0.1 * x, 0.09, 0);
    add(`${side}Arm`, "Spine", 0.19 * x, 1.45, 0);
    add(`${side}ForeArm`, `${side}Arm`, 0.48 * x, 1.45, 0);
    add(`${side}Hand`, `${side}ForeArm`, 0.75 * x, 1.45, 0);
  }
  return [model, (name) => bones[name].getWorldPosition(new Vector3())];
}

test("a puppet's bones go where its figure says, frame after frame", () => {
  const [world, hero, [model, placeOf]] = [house(), new Character(), rig()];
  const puppet = new Puppet(hero, model);
  const { joints } = puppet.figure;
  const check = () => {
    puppet.update(world, 1 / 60);
    near(placeOf("LeftHand").distanceTo(joints.leftWrist.position), 0, 1e-3);
    near(placeOf("RightFoot").distanceTo(joints.rightAnkle.position), 0, 1e-3);
  };
  play(hero, world, 1.3, 1, check);
  play(hero, world, 1, 0, check);
  near(placeOf("LeftHand").z, -2, 0.1);
  assert.ok(placeOf("LeftHand").x < placeOf("RightHand").x);

  // With no posing at all, nothing of the climb is left on the bones.
  hero.teleport(world, at(0, 0, 5));
  Object.keys(puppet.figure.weights).forEach((weight) => (puppet.figure.weights[weight] = 0));
  play(hero, world, 2, 0, check);
  near(placeOf("LeftHand").distanceTo(at(-0.75, 1.45, 5)), 0, 0.01);
});

test("bones of an unknown naming are refused, or given by name", () => {
  const rename = (name) => `os${[...name].reverse().join("")}`;
  assert.throws(() => new Puppet(new Character(), rig(rename)[0]), /limbs were not found/);
  const limbs = {
    UpperLeg: "UpLeg",
    LowerLeg: "Leg",
    Foot: "Foot",
    UpperArm: "Arm",
    LowerArm: "ForeArm",
    Hand: "Hand",
  };
  const pairs = (side) => Object.entries(limbs).map(([vrm, own]) => [side.toLowerCase() + vrm, rename(side + own)]);
  const names = Object.fromEntries(["Left", "Right"].flatMap(pairs));
  assert.ok(new Puppet(new Character(), rig(rename)[0], { names }).figure.found.faceBackward);
});

test("a mannequin is drawn on its figure", () => {
  const [world, hero] = [house(), new Character({ position: at(5, 0, 5) })];
  const mannequin = new Mannequin(hero);
  play(hero, world, 1, 0, () => mannequin.update(world, 1 / 60));
  assert.ok(mannequin.figure instanceof Figure);
  const heights = mannequin.children.map((limb) => limb.position.y);
  near(Math.min(...heights), 0, 0.05);
  near(Math.max(...heights), 1.7, 0.06);
});
