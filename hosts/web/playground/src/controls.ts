import type { Input } from "clamber";
import { Vector2 } from "three";
import { element } from "./page.js";

/**
 * Each action's keys, its standard gamepad button, and its labels for keyboard, gamepad and touch. Ctrl is not used, as
 * Ctrl+W closes the page.
 */
const BUTTONS = {
  jump: { keys: ["Space"], pad: 0, names: ["Space", "A", "Jump"] },
  letGo: { keys: ["KeyC"], pad: 1, names: ["C", "B", "Let go"] },
  jumpAway: { keys: ["KeyX"], pad: 2, names: ["X", "X", "Away"] },
  crouch: { keys: ["KeyZ"], pad: 3, names: ["Z", "Y", "Crouch"] },
  grab: { keys: ["KeyE"], pad: 6, names: ["E", "the left trigger", "Grab"] },
  sprint: { keys: ["ShiftLeft", "ShiftRight"], pad: 7, names: ["Shift", "the right trigger", "Sprint"] },
  request: { keys: ["KeyQ"], pad: 5, names: ["Q", "the right bumper", "Climb"] },
};
const MOVE_NAMES = ["WASD", "the left stick", "the circle"];
const ACTIONS = Object.keys(BUTTONS) as (keyof typeof BUTTONS)[];
const DEAD_ZONE = 0.2;
const RADIANS_PER_PIXEL = 0.005;
const PAD_RADIANS_PER_SECOND = 2.5;

/** Keys and mouse, a gamepad and touch, all at once. */
export class Controls {
  /** x is right, and y is away from the camera. */
  readonly stick = new Vector2();
  /** This frame's look input, in radians: x is right and y is up. */
  readonly look = new Vector2();
  /** The codes of held keys, and the action names of held touch buttons. */
  private readonly down = new Set<string>();
  /** Those pressed since the last frame, so that a quick tap is not lost. */
  private readonly tapped = new Set<string>();
  private readonly touchStick = new Vector2();
  private readonly dragged = new Vector2();
  private readonly axis = new Vector2();
  /** The device last used, as an index into `names`: keyboard, gamepad or touch. */
  private device = matchMedia("(pointer: coarse)").matches ? 2 : 0;

  constructor(view: HTMLElement) {
    addEventListener("keydown", (event) => {
      const { target, code } = event;
      if (event.ctrlKey || event.metaKey) return;
      if (target instanceof HTMLElement && target !== document.body) {
        // A letter would change a drop-down, so return the focus to the game. But E in a number is an exponent.
        const isExponent = code === "KeyE" && target.matches("[type=number]");
        if (!code.startsWith("Key") || isExponent) return;
        event.preventDefault();
        target.blur();
      }
      this.device = 0;
      this.press(code);
    });
    addEventListener("keyup", (event) => this.down.delete(event.code));
    addEventListener("blur", () => this.down.clear());
    const last = new Vector2();
    onDrag(view, ({ type, clientX, clientY }) => {
      if (type === "pointermove") this.dragged.add({ x: clientX - last.x, y: last.y - clientY });
      last.set(clientX, clientY);
    });
    this.listenToTouch();
  }

  /** Replaces each `{action}` in a hint with its label on the current device. */
  spell(hint: string): string {
    const names = (order: string): string[] => BUTTONS[order as keyof typeof BUTTONS]?.names ?? MOVE_NAMES;
    return hint.replace(/\{(\w+)\}/g, (_, order: string) => names(order)[this.device]);
  }

  wasPressed(code: string): boolean {
    return this.tapped.has(code);
  }

  /** Reads every device, and sets the input's buttons. */
  poll(input: Input, dt: number): void {
    // Pages that are not served securely have no gamepads.
    const pad = navigator.getGamepads?.().find((pad) => pad?.connected);
    const isDown = (name: string): boolean => this.down.has(name) || this.tapped.has(name);
    for (const order of ACTIONS) {
      input[order] = isDown(order) || BUTTONS[order].keys.some(isDown) || !!pad?.buttons[BUTTONS[order].pad]?.pressed;
    }
    const key = (...codes: string[]): number => Number(codes.some(isDown));
    this.stick.x = key("KeyD", "ArrowRight") - key("KeyA", "ArrowLeft");
    this.stick.y = key("KeyW", "ArrowUp") - key("KeyS", "ArrowDown");
    this.stick.add(this.touchStick).add(this.padStick(pad, 0));
    if (this.axis.length() > 0) this.device = 1;
    this.look.copy(this.dragged).multiplyScalar(RADIANS_PER_PIXEL);
    this.look.addScaledVector(this.padStick(pad, 2), PAD_RADIANS_PER_SECOND * dt);
    this.dragged.set(0, 0);
    this.tapped.clear();
  }

  private padStick(pad: Gamepad | null | undefined, first: number): Vector2 {
    const length = this.axis.set(pad?.axes[first] ?? 0, -(pad?.axes[first + 1] ?? 0)).length();
    return this.axis.setLength(Math.max(0, length - DEAD_ZONE) / (1 - DEAD_ZONE));
  }

  private press(name: string): void {
    this.down.add(name);
    this.tapped.add(name);
  }

  private listenToTouch(): void {
    const [stick, knob] = [element("stick"), element("knob")];
    onDrag(stick, ({ clientX, clientY }, isOver) => {
      const { left, top, width } = stick.getBoundingClientRect();
      const [radius, { touchStick }] = [width / 2, this];
      touchStick.set(clientX - left - radius, top + radius - clientY).divideScalar(0.7 * radius);
      touchStick.clampLength(0, isOver ? 0 : 1);
      knob.style.translate = `${0.6 * radius * touchStick.x}px ${-0.6 * radius * touchStick.y}px`;
    });
    for (const button of element("buttons").querySelectorAll("button")) {
      const order = button.dataset.order!;
      onDrag(button, (_, isOver) => (isOver ? this.down.delete(order) : this.press(order)));
    }
  }
}

/** Follows one finger or the mouse from its press on `target` to its release. */
function onDrag(target: HTMLElement, listen: (event: PointerEvent, isOver: boolean) => void): void {
  let pointer: number | undefined;
  target.addEventListener("contextmenu", (event) => event.preventDefault());
  target.addEventListener("pointerdown", (event) => {
    target.setPointerCapture((pointer = event.pointerId));
    listen(event, false);
  });
  target.addEventListener("pointermove", (event) => event.pointerId === pointer && listen(event, false));
  target.addEventListener("lostpointercapture", (event) => {
    if (event.pointerId !== pointer) return;
    pointer = undefined;
    listen(event, true);
  });
}
