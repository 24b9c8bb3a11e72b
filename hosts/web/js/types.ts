/** three.js's, Babylon's and rapier's vectors are all compatible. */
export interface Vector {
  x: number;
  y: number;
  z: number;
}

/** A unit quaternion. */
export interface Rotation extends Vector {
  w: number;
}

export interface Pose {
  position: Vector;
  rotation: Rotation;
}

/** Which way an unrotated character's up, forward and right are. */
export interface Axes {
  up: readonly number[];
  forward: readonly number[];
  right: readonly number[];
}

/** For `config.body.axes`. */
export const AXES = {
  /** The default: three.js's. */
  yUp: { up: [0, 1, 0], forward: [0, 0, -1], right: [1, 0, 0] },
  /** Babylon's. */
  yUpLeftHanded: { up: [0, 1, 0], forward: [0, 0, 1], right: [1, 0, 0] },
  zUp: { up: [0, 0, 1], forward: [0, 1, 0], right: [1, 0, 0] },
} satisfies Record<string, Axes>;

/** What a character may do on a surface. What is left out is allowed, and every surface blocks. */
export interface Allows {
  /** Climb its faces. */
  climb?: boolean;
  /** Hang from its ledges. */
  hang?: boolean;
  /** Mantle onto it and vault over it. */
  mantle?: boolean;
  stand?: boolean;
}

/** @internal */
export const PERMISSIONS = ["climb", "hang", "mantle", "stand"];

/** A surface that can only be stood on. */
export const UNCLIMBABLE: Allows = Object.freeze({ climb: false, hang: false, mantle: false });

/** Where a cast met a surface. */
export interface Hit {
  /** How far the cast travelled: a length, not a fraction. */
  distance: number;
  /** On the surface. */
  point: Vector;
  /** A unit vector that points back at the caster. */
  normal: Vector;
  /** The id of one rigid piece: any number but NaN, never reused for another. */
  surface: number;
  allows?: Allows;
  /** Any whole number that the game likes, such as a material. It comes back with footsteps. */
  tag?: number;
}

// V8 updates a float field in place only while every object of that hidden class holds a number there. A literal would
// share its hidden class with the game's own `{ x, y, z }` literals, so these are classes.
class OwnVector implements Vector {
  x = 0;
  y = 0;
  z = 0;
}

class OwnRotation implements Rotation {
  x = 0;
  y = 0;
  z = 0;
  w = 1;
}

export class Pair {
  x = 0;
  y = 0;
}

export const ZERO: Readonly<Vector> = { x: 0, y: 0, z: 0 };
export const IDENTITY: Readonly<Rotation> = { x: 0, y: 0, z: 0, w: 1 };

export function vector(): Vector {
  return new OwnVector();
}

export function pose(): Pose {
  return { position: vector(), rotation: new OwnRotation() };
}

/** A simulated rigid body's mass properties. */
export interface DynamicBody {
  mass: number;
  /** Its centre of mass. */
  center: Vector;
  /** The columns of its world-space inverse inertia tensor. Without them it can't rotate. */
  inverseInertia?: [Vector, Vector, Vector];
  /** The magnitude of the engine's gravity, which sets a character's weight on the body. */
  gravity: number;
}
