// A game's own move: hold grab near a rope to swing from it, and press jump to fly off. Copy this file, and change it to suit.
import type { Move, MoveAnswer, MoveFrame } from "clamber";
import { Line3, Vector3 } from "three";

/** Above the body's centre, in metres. */
const HAND_HEIGHT = 0.85;
/** From the hands to the rope, in metres. */
const GRAB_RANGE = 1.1;
/** Along the rope, in metres. The hands are also this far in front of the body's axis. */
const HAND_SPACING = 0.12;
/** At full stick, in m/s². */
const PUMP_ACCELERATION = 3;
/** The upward speed that jumping off adds, in m/s. */
const JUMP_SPEED = 4;

export class RopeSwing implements Move {
  // All of its mutable state. It is saved and rolled back with the character.
  state = { hook: new Vector3(), length: 0 };

  constructor(readonly rope: Line3) {}

  propose(now: MoveFrame): boolean {
    if (!now.grab || now.isGrounded) return false;
    const hands = handsOf(now);
    this.state = { hook: this.rope.start, length: hands.distanceTo(this.rope.start) };
    return this.rope.closestPointToPoint(hands, true, new Vector3()).distanceTo(hands) < GRAB_RANGE;
  }

  step(now: MoveFrame, answer: MoveAnswer): void {
    const { hook, length } = this.state;
    const velocity = new Vector3().copy(now.velocity).addScaledVector(now.gravity, now.dt);
    velocity.addScaledVector(now.stick, PUMP_ACCELERATION * now.dt);
    // Integrate freely, and then clamp the hands to the rope's length from the hook.
    const hands = handsOf(now);
    const next = hands.clone().addScaledVector(velocity, now.dt).sub(hook).clampLength(0, length).add(hook);
    answer.velocity = next.sub(hands).divideScalar(now.dt);
    if (now.jump || !now.grab) {
      answer.velocity = next.addScaledVector(now.up, now.jump ? JUMP_SPEED : 0);
      answer.takesJump = true;
      answer.next = "release";
    }
  }

  hands(now: MoveFrame): [Vector3, Vector3] {
    const hands = handsOf(now).addScaledVector(now.forward, HAND_SPACING);
    return [hands, hands.clone().add(this.state.hook.clone().sub(hands).setLength(HAND_SPACING))];
  }
}

function handsOf({ center, up }: MoveFrame): Vector3 {
  return new Vector3().copy(up).multiplyScalar(HAND_HEIGHT).add(center);
}
