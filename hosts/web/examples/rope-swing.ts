// A game's own move: hold grab near a rope to swing from it, and press jump to fly off. Copy this file, and change it to suit.
import type { Move, MoveAnswer, MoveFrame } from "clamber";
import { Line3, Vector3 } from "three";

/** In metres: how far over the body's middle the hands are, how far they reach for the rope, and how far apart they hold it. */
const [ARMS, REACH, GRIP] = [0.85, 1.1, 0.12];
/** How hard the stick pumps the swing, in m/s², and the upward speed that a jump adds. */
const [PUMP, HOP] = [3, 4];

export class RopeSwing implements Move {
  // All that changes as it plays. It is saved and rolled back with the character.
  state = { hook: new Vector3(), length: 0 };

  constructor(readonly rope: Line3) {}

  propose(now: MoveFrame): boolean {
    if (!now.grab || now.isGrounded) return false;
    const hands = handsOf(now);
    this.state = { hook: this.rope.start, length: hands.distanceTo(this.rope.start) };
    return this.rope.closestPointToPoint(hands, true, new Vector3()).distanceTo(hands) < REACH;
  }

  step(now: MoveFrame, answer: MoveAnswer): void {
    const { hook, length } = this.state;
    const velocity = new Vector3().copy(now.velocity).addScaledVector(now.gravity, now.dt);
    velocity.addScaledVector(now.stick, PUMP * now.dt);
    // The hands go where they would, and the rope then pulls them back.
    const hands = handsOf(now);
    const next = hands.clone().addScaledVector(velocity, now.dt).sub(hook).clampLength(0, length).add(hook);
    answer.velocity = next.sub(hands).divideScalar(now.dt);
    if (now.jump || !now.grab) {
      answer.velocity = next.addScaledVector(now.up, now.jump ? HOP : 0);
      answer.takesJump = true;
      answer.next = "release";
    }
  }

  hands(now: MoveFrame): [Vector3, Vector3] {
    const hands = handsOf(now).addScaledVector(now.forward, GRIP);
    return [hands, hands.clone().add(this.state.hook.clone().sub(hands).setLength(GRIP))];
  }
}

function handsOf({ center, up }: MoveFrame): Vector3 {
  return new Vector3().copy(up).multiplyScalar(ARMS).add(center);
}
