import assert from "node:assert/strict";
import { test } from "node:test";
import { Character, FollowCamera, init } from "clamber";
import { Controls } from "clamber/three";
import { house, near } from "./scenes.js";

await init();

function game() {
  const page = Object.assign(new EventTarget(), { defaultView: new EventTarget() });
  const canvas = Object.assign(new EventTarget(), { ownerDocument: page });
  canvas.requestPointerLock = () => (page.pointerLockElement = canvas);
  const [world, hero] = [house(), new Character()];
  const follower = new FollowCamera(hero);
  const controls = new Controls(follower, canvas);
  const send = (target, type, fields) => target.dispatchEvent(Object.assign(new Event(type), fields));
  const play = (frames) => {
    for (let frame = 0; frame < frames; frame++) [controls, hero, follower].forEach((it) => it.update(world, 1 / 60));
  };
  return { page, canvas, hero, follower, controls, send, play };
}

test("W climbs the house, a tap between frames jumps, and leaving the window lets go of the keys", () => {
  const { page, hero, send, play } = game();
  send(page, "keydown", { code: "KeyW" });
  play(220);
  send(page.defaultView, "blur");
  play(60);
  assert.deepEqual([hero.mode, hero.speed], ["ground", 0]);
  near(hero.position.y, 4, 0.01);
  for (const type of ["keydown", "keyup"]) send(page, type, { code: "Space" });
  play(2);
  assert.equal(hero.mode, "air");
});

test("the mouse looks once it is captured, and its right button aims along the view", () => {
  const { canvas, hero, follower, controls, send, play } = game();
  const move = { movementX: Math.PI / 2 / controls.sensitivity, movementY: 0, buttons: 2 };
  send(canvas, "mousemove", move);
  play(1);
  assert.equal(controls.aim, null);
  near(follower.forward.x, 0, 0.01);
  send(canvas, "click");
  send(canvas, "mousemove", move);
  play(30);
  near(hero.output.turn.forward.x, 1, 0.01);
  assert.ok(controls.aim.x > 20);
});
