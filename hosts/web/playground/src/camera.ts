import type { Character, World } from "clamber";
import { MathUtils, PerspectiveCamera, type Vector2, Vector3 } from "three";

const DISTANCE = 4.5;
/** The gap that it keeps from a wall behind it. */
const CLEARANCE = 0.25;
const MAX_PITCH = 1.35;
/** How fast it closes on its target, and backs off again after a wall, per second. */
const FOLLOW_RATE = 12;
const RETREAT_RATE = 3;

/** Looks over the character's shoulder, and keeps in front of walls. */
export class OrbitCamera extends PerspectiveCamera {
  readonly forward = new Vector3();
  private readonly target = new Vector3();
  private readonly wanted = new Vector3();
  private readonly back = new Vector3();
  private distance = DISTANCE;

  constructor() {
    super(60, 1, 0.1, 2000);
    this.rotation.order = "YXZ";
  }

  restart(target: Vector3, yaw: number): void {
    this.rotation.set(-0.1, yaw, 0);
    this.target.copy(target).y += 1;
    this.getWorldDirection(this.forward);
  }

  follow(world: World, { capsule }: Character, look: Vector2, dt: number): void {
    this.rotation.y -= look.x;
    this.rotation.x = MathUtils.clamp(this.rotation.x - look.y, -MAX_PITCH, MAX_PITCH);
    this.back.copy(this.getWorldDirection(this.forward)).negate();
    const chest = this.wanted.set(0, 0.25 * capsule.height, 0).applyQuaternion(capsule.rotation);
    this.target.lerp(chest.add(capsule.position), 1 - Math.exp(-FOLLOW_RATE * dt));
    const room = (world.castRay(this.target, this.back, DISTANCE)?.distance ?? DISTANCE) - CLEARANCE;
    this.distance = Math.min(room, MathUtils.damp(this.distance, room, RETREAT_RATE, dt));
    this.position.copy(this.target).addScaledVector(this.back, this.distance);
  }
}
