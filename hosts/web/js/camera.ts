// `src/camera.rs` is the other end.
import type { Character } from "./character.js";
import { apply, defaults, using } from "./config.js";
import { accepted, requireKnown } from "./error.js";
import type { CameraConfig } from "./generated.js";
import { Handle } from "./handle.js";
import { FollowCall, FollowResult } from "./messages.js";
import { tape } from "./tape.js";
import { Pair, type Pose, type Rotation, type Vector } from "./types.js";
import { RawCamera } from "./wasm/raw.js";
import type { AnyWorld } from "./world.js";

/** An object to move, such as a three.js camera. It is given a world pose, so it must have no parent that moves. */
export interface Placeable {
  position: { set(x: number, y: number, z: number): unknown };
  quaternion: { set(x: number, y: number, z: number, w: number): unknown };
}

export interface CameraOptions {
  /** Each update sets its position and rotation. */
  camera?: Placeable;
  config?: CameraConfig;
}

/** A third-person camera. It swings or lifts to avoid walls ahead of time, and turns to behind a climber. */
export class FollowCamera implements Pose {
  /** The player's look input, in radians: x is right and y is up. Add to it; the next update consumes it. */
  readonly orbit = new Pair();
  /** A multiplier on the distance. */
  zoom = 1;
  /** Held while the player aims. The view then turns only by `orbit`, and has no lag. */
  isAiming = false;

  private readonly call = new FollowCall();
  private readonly result = new FollowResult();
  readonly position: Vector = this.result.pose.position;
  /** Unrotated, it looks along the character's forward axis. */
  readonly rotation: Rotation = this.result.pose.rotation;
  /** The view direction, for the character's `steer`. */
  readonly forward: Vector = this.result.forward;

  private readonly handle: Handle<RawCamera>;
  private readonly camera: Placeable | undefined;
  /** The character's teleport count at the last update. NaN forces a reset. */
  private teleports = NaN;

  constructor(
    readonly character: Character,
    options: CameraOptions = {},
  ) {
    requireKnown(options, ["camera", "config"]);
    this.camera = options.camera;
    const created = using(defaults(character.unitsPerMetre), (config) =>
      accepted(RawCamera.create(character.handle.shared, apply(config, options.config, "camera."))),
    );
    this.handle = new Handle("camera", created);
    Object.assign(this.forward, character.output.turn.forward);
  }

  /** How far to fade the body out, from 0 to 1, as the eye comes too near it. */
  get fade(): number {
    return this.result.fade;
  }

  /** Whether the eye jumped in the last update. */
  get isCut(): boolean {
    return this.result.isCut;
  }

  /** Advances by `dt` seconds. Call it after the character's update. */
  update(world: AnyWorld, dt: number): void {
    const { call, character, handle, orbit, position, rotation } = this;
    call.dt = dt;
    call.orbit.x = orbit.x;
    call.orbit.y = orbit.y;
    call.zoom = this.zoom;
    call.isAiming = this.isAiming;
    call.restarts = character.teleports !== this.teleports;
    orbit.x = orbit.y = 0;
    tape.rewind();
    FollowCall.write(call);
    let isAccepted: boolean;
    const raw = handle.exclusive;
    const rawCharacter = character.handle.shared;
    const rawWorld = world.beginAnswering();
    handle.borrow(true);
    character.handle.borrow(false);
    try {
      isAccepted = raw.update(rawWorld, rawCharacter);
    } finally {
      character.handle.release();
      handle.release();
      world.endAnswering();
    }
    accepted(isAccepted);
    tape.rewind();
    FollowResult.read(this.result);
    this.teleports = character.teleports;
    this.camera?.position.set(position.x, position.y, position.z);
    this.camera?.quaternion.set(rotation.x, rotation.y, rotation.z, rotation.w);
  }

  /** Makes the next update start behind the body again. That is automatic after a teleport. */
  reset(): void {
    this.teleports = NaN;
  }

  /** Changes the settings that are given, and keeps the rest. */
  configure(changes: CameraConfig): void {
    const raw = this.handle.exclusive;
    using(raw.config(), (config) => accepted(raw.set_config(apply(config, changes, "camera."))));
  }

  /** Frees its memory now, without waiting for garbage collection. */
  free(): void {
    this.handle.free();
  }
}
