import { Vector3 } from "three";
import type { FollowCamera } from "../camera.js";
import type { Vector } from "../types.js";

/** Radians of orbit for each pixel that the mouse moves: about a full turn across a wide screen. */
const SENSITIVITY = 0.003;
/** How far ahead of the camera the aim's target is, in metres: far enough that the arm and the view are nearly parallel. */
const AIM_DISTANCE = 30;

/**
 * Keyboard and mouse for a character and its camera. A click on `element` captures the mouse, which then looks, and its
 * right button aims. WASD moves, Space jumps, Shift sprints, Z crouches, E grabs, X jumps away and C lets go.
 */
export class Controls {
  sensitivity = SENSITIVITY;
  /** Called as any key goes down, with its `KeyboardEvent.code`. */
  onKey?: (code: string) => void;

  private readonly held = new Set<string>();
  /** Keys that went down since the last update, so that a tap between two frames still counts. */
  private readonly pressed = new Set<string>();
  private readonly target = new Vector3();
  private readonly listening = new AbortController();

  constructor(
    private readonly follower: FollowCamera,
    element: HTMLElement,
  ) {
    const [options, page] = [{ signal: this.listening.signal }, element.ownerDocument];
    const press = ({ code, repeat }: KeyboardEvent): void => {
      if (repeat) return;
      this.held.add(code);
      this.pressed.add(code);
      this.onKey?.(code);
    };
    const look = ({ movementX, movementY, buttons }: MouseEvent): void => {
      const isCaptured = page.pointerLockElement === element;
      follower.isAiming = isCaptured && (buttons & 2) !== 0;
      if (!isCaptured) return;
      follower.orbit.x += movementX * this.sensitivity;
      follower.orbit.y -= movementY * this.sensitivity;
    };
    page.addEventListener("keydown", press, options);
    page.addEventListener("keyup", ({ code }) => this.held.delete(code), options);
    page.defaultView?.addEventListener("blur", () => this.held.clear(), options);
    for (const name of ["mousemove", "mousedown", "mouseup"] as const) element.addEventListener(name, look, options);
    element.addEventListener("click", () => void element.requestPointerLock(), options);
  }

  /** While the player aims, the point in the middle of the view, for a figure's `aimAt`. It is reused. */
  get aim(): Vector | null {
    const { isAiming, forward, position, character } = this.follower;
    return isAiming
      ? this.target
          .copy(forward)
          .multiplyScalar(AIM_DISTANCE * character.unitsPerMetre)
          .add(position)
      : null;
  }

  /** Sets the character's input. Call it before that one's update. While the player aims, the character strafes. */
  update(): void {
    const { character, forward, isAiming } = this.follower;
    const { input } = character;
    character.steer(+this.isDown("KeyD") - +this.isDown("KeyA"), +this.isDown("KeyW") - +this.isDown("KeyS"), forward);
    input.jump = this.isDown("Space");
    input.sprint = this.isDown("ShiftLeft") || this.isDown("ShiftRight");
    input.crouch = this.isDown("KeyZ");
    input.grab = this.isDown("KeyE");
    input.jumpAway = this.isDown("KeyX");
    input.letGo = this.isDown("KeyC");
    if (isAiming) character.setHeading(forward);
    this.pressed.clear();
  }

  /** Stops listening. */
  dispose(): void {
    this.listening.abort();
  }

  private isDown(code: string): boolean {
    return this.held.has(code) || this.pressed.has(code);
  }
}
