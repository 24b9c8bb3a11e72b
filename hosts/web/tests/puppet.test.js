import assert from "node:assert/strict";
import { test } from "node:test";
import { Character, Figure, init } from "clamber";
import { Mannequin, Puppet } from "clamber/three";
import { Group, PropertyBinding, Vector3 } from "three";
import { rig } from "./rig.js";
import { AHEAD, at, house, near, play } from "./scenes.js";

await init();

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

test("bones of an unknown naming are found by shape, or given by name", () => {
  const rename = (name) => `os${[...name].reverse().join("")}`;
  const named = new Puppet(new Character(), rig()[0]).figure.found;
  assert.deepEqual(
    new Puppet(new Character(), rig(rename)[0]).figure.found.humanoid.slice(-8),
    named.humanoid.slice(-8),
  );
  assert.throws(() => new Puppet(new Character(), new Group()), { name: "ClamberError" });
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

test("bones in a namespace are found, as written and as three.js's loaders sanitise them", () => {
  const plain = new Puppet(new Character(), rig()[0]).figure.found;
  for (const namespace of ["Character1:", "Character1_", "rig:Hero Mk.2:", "Armature|"]) {
    for (const load of [(name) => name, PropertyBinding.sanitizeNodeName]) {
      assert.deepEqual(new Puppet(new Character(), rig((name) => load(namespace + name))[0]).figure.found, plain);
    }
  }
});

test("a bad option, or a model in the wrong units or axes, is named and changes nothing", () => {
  const hero = new Character();
  const settings = hero.settings();
  const refusals = [
    [{ fitCharater: false }, () => {}, /`fitCharater` must be one of/],
    [{ bones: [] }, () => {}, /`bones` must be one of/],
    [{ config: { nonsense: 1 } }, () => {}, /`foot_ik.nonsense`/],
    [{ names: { leftThigh: "mixamorigLeftUpLeg" } }, () => {}, /`names.leftThigh` must be a VRM bone/],
    [{ names: { leftUpperLeg: "cuisse" } }, () => {}, /`names.leftUpperLeg` is "cuisse"/],
    ...[100, 1 / 0.0254, 1 / 0.3048, 0.1, 0.01].map((by) => [{}, (model) => model.scale.multiplyScalar(by), /units/]),
    [{}, (model) => (model.scale.x *= -1), /`model.scale`/],
    [{}, (model) => model.rotateX(Math.PI / 2), /upright/],
    [{}, (model) => model.translateY(-0.95), /`leg.ankle` must be .* of the floor/],
  ];
  for (const [options, spoil, message] of refusals) {
    const [model] = rig();
    const shelf = new Group().add(model);
    spoil(model);
    assert.throws(() => new Puppet(hero, model, options), { name: "ClamberError", message });
    assert.equal(model.parent, shelf);
  }
  assert.throws(() => new Figure(hero, { bone: [] }), { field: "bone" });
  assert.throws(() => new Puppet(hero, { scene: rig()[0] }), { field: "model" });
  assert.throws(() => new Puppet(new Character({ unitsPerMetre: 100 }), rig()[0]), /units/);
  assert.deepEqual(hero.settings(), settings);
});

test("a child's model fits a grown capsule, and one in centimetres a character in centimetres", () => {
  for (const [unitsPerMetre, scale] of [
    [1, 0.4],
    [100, 100],
  ]) {
    const [model] = rig();
    model.scale.multiplyScalar(scale);
    const hero = new Character({ unitsPerMetre });
    new Puppet(hero, model);
    near(hero.settings().find(({ path }) => path === "climb.limbs.hip_height").value, 0.92 * scale, 1e-4 * scale);
  }
});

test("a body is drawn at its character under any parent, and a bone may be shrunk away", () => {
  const [world, hero, [model, placeOf]] = [house(), new Character(), rig()];
  const [puppet, mannequin] = [new Puppet(hero, model), new Mannequin(hero)];
  const ship = new Group().add(puppet, mannequin).translateX(7).rotateY(1).rotateX(0.2);
  model.getObjectByName("mixamorigRightArm").scale.setScalar(0);
  play(hero, world, 1.5, 1, () => {
    ship.position.y += 0.1;
    [puppet, mannequin].forEach((body) => body.update(world, 1 / 60));
  });
  near(placeOf("LeftHand").distanceTo(puppet.figure.joints.leftWrist.position), 0, 1e-3);
  const { leftHip, rightHip } = mannequin.figure.joints;
  const hips = new Vector3().lerpVectors(leftHip.position, rightHip.position, 0.5);
  near(mannequin.children[0].getWorldPosition(new Vector3()).distanceTo(hips), 0, 1e-6);
});

test("after a teleport or a load, a figure poses as a new one does", () => {
  const elsewhere = new Character({ position: at(9, 0, 9) }).save();
  for (const leave of [(hero, world) => hero.teleport(world, at(9, 0, 9), AHEAD), (hero) => hero.load(elsewhere)]) {
    const [world, hero] = [house(), new Character()];
    const used = new Figure(hero);
    play(hero, world, 1.5, 1, () => used.update(world, 1 / 60));
    leave(hero, world);
    const fresh = new Figure(hero);
    play(hero, world, 0.1, 1, () => [used, fresh].forEach((figure) => figure.update(world, 1 / 60)));
    assert.deepEqual(used.joints, fresh.joints);
  }
});

test("a rollback in every frame does not restart a stride", () => {
  const [plain, rolled] = [false, true].map((rollsBack) => {
    const [world, hero] = [house(), new Character()];
    const figure = new Figure(hero);
    play(hero, world, 2, -1, () => {
      if (rollsBack) hero.load(hero.save());
      figure.update(world, 1 / 60);
    });
    return new Vector3().copy(figure.joints.leftAnkle.position);
  });
  near(plain.distanceTo(rolled), 0, 1e-3);
});
