import assert from "node:assert/strict";
import { test } from "node:test";
import { Animations, Character, init } from "clamber";
import { bakeAnimations, Puppet } from "clamber/three";
import {
  AnimationClip,
  PerspectiveCamera,
  Quaternion,
  QuaternionKeyframeTrack,
  Vector3,
  VectorKeyframeTrack,
} from "three";
import { rig } from "./rig.js";
import { at, house, near, play } from "./scenes.js";

await init();

const LUNGE = 1.5;

/** The rig as a loader would give it. In "Idle" its arms hang, and "Lunge" carries it forward with them held out. */
function gltf() {
  const [scene, placeOf] = rig();
  scene.updateMatrixWorld(true);
  const lowered = Object.entries({ Left: -1, Right: 1 }).map(([side, sign]) => {
    const arm = scene.getObjectByName(`mixamorig${side}Arm`);
    const turn = new Quaternion().setFromAxisAngle(new Vector3(0, 0, 1), (sign * Math.PI) / 2);
    const rotation = arm.getWorldQuaternion(new Quaternion()).premultiply(turn);
    rotation.premultiply(arm.parent.getWorldQuaternion(new Quaternion()).invert());
    return new QuaternionKeyframeTrack(`${arm.name}.quaternion`, [0, 1], [...rotation, ...rotation]);
  });
  const forward = new VectorKeyframeTrack("mixamorigHips.position", [0, 1], [0, 95, 0, 0, 95, 100 * LUNGE]);
  return [
    { scene, animations: [new AnimationClip("Idle", 1, lowered), new AnimationClip("Lunge", 1, [forward])] },
    placeOf,
  ];
}

function stage(options = { roles: { Lunge: "other" } }) {
  const [world, hero, [file, placeOf]] = [house(), new Character({ position: at(0, 0, 10) }), gltf()];
  const puppet = new Puppet(hero, file, options);
  const run = (seconds, push = 0) => play(hero, world, seconds, push, () => puppet.update(world, 1 / 60));
  return { hero, figure: puppet.figure, placeOf, run };
}

test("a puppet stands as its glTF's own idle does", () => {
  const { placeOf, run } = stage({});
  run(1);
  near(placeOf("LeftHand").distanceTo(placeOf("LeftArm").add(at(0, -0.56, 0))), 0, 0.02);
});

test("a clip that is played once moves the character, says when it ends, and is in a save", () => {
  const { hero, figure, run } = stage();
  const finished = [];
  hero.onFinished = (clip) => finished.push(clip);
  run(0.2);
  assert.throws(() => figure.play("Dance"), { field: "name" });
  figure.play("Lunge");
  run(0.5);
  const halfway = hero.save();
  run(1);
  assert.deepEqual([finished, figure.playing], [["Lunge"], null]);
  near(hero.position.z, 10 - LUNGE, 0.1);

  hero.load(halfway);
  assert.equal(figure.playing, "Lunge");
  run(1);
  near(hero.position.z, 10 - LUNGE, 0.1);
});

test("a baked set is saved, loaded and shared, and a bad one is refused", () => {
  const baked = bakeAnimations([gltf()[0]]);
  assert.match(baked.report.join("\n"), /Idle.*ground/);
  const animations = Animations.load(baked.save());
  assert.deepEqual(animations.names, baked.names);
  const { placeOf, run } = stage({ animations });
  run(1);
  near(placeOf("LeftHand").y, 1.45 - 0.56, 0.03);

  assert.throws(() => Animations.load(baked.save().slice(0, 200)), { name: "ClamberError" });
  assert.throws(() => bakeAnimations([gltf()[0]], { roles: { Idle: "dance" } }), /dance/);
  assert.throws(() => bakeAnimations([{ scene: rig()[0] }]), /`models`/);
  assert.throws(() => stage({ animations: {} }), /`animations`/);
});

test("a hand goes to its target, the head turns to a point, and steps are heard", () => {
  const { figure, placeOf, run } = stage();
  run(0.2);
  const ahead = new Quaternion().copy(figure.joints.head.rotation);
  figure.handTargets[1] = at(0.2, 1.4, 9.6);
  figure.lookAt = at(-5, 1.6, 5);
  run(1);
  near(placeOf("RightHand").distanceTo(figure.handTargets[1]), 0, 0.1);
  near(ahead.angleTo(new Quaternion().copy(figure.joints.head.rotation)), Math.PI / 4, 0.1);

  const [world, hero, steps] = [house(), new Character(), []];
  const puppet = new Puppet(hero, rig()[0]);
  puppet.figure.onFootstep = (foot) => steps.push(foot);
  play(hero, world, 2, -1, () => puppet.update(world, 1 / 60));
  assert.ok(steps.length >= 4 && steps.slice(-3).every((foot, index) => foot !== steps.at(index - 4)), `${steps}`);
});

test("a rig with no hand bones climbs", () => {
  const [world, hero, [model, placeOf]] = [house(), new Character(), rig(undefined, { hasHands: false })];
  const puppet = new Puppet(hero, model);
  play(hero, world, 1.5, 1, () => puppet.update(world, 1 / 60));
  near(placeOf("LeftForeArm").distanceTo(puppet.figure.joints.leftElbow.position), 0, 1e-3);
});

test("a puppet is posed less often far from the camera and behind it, and still follows its character", () => {
  for (const [cameraZ, rate] of [
    [15, 60],
    [200, 15],
    [1, 30],
  ]) {
    const [world, hero, camera] = [house(), new Character({ position: at(0, 0, 10) }), new PerspectiveCamera(60, 1.5)];
    const puppet = new Puppet(hero, rig()[0]);
    const [knee, bends] = [puppet.getObjectByName("mixamorigLeftLeg"), new Set()];
    camera.position.set(0, 1, cameraZ);
    camera.updateMatrixWorld();
    hero.input.movement = at(0.3, 0, 0);
    for (let frame = 0; frame < 90; frame++) {
      hero.update(world, 1 / 60);
      puppet.update(world, 1 / 60);
      // As a renderer does.
      puppet.traverse((part) => part.isLOD && part.update(camera));
      near(puppet.position.x, hero.position.x, 1e-6);
      if (frame >= 29) bends.add(String([...knee.quaternion]));
    }
    near(bends.size - 1, rate, 1);
  }
});
