// `clamber/rapier`: a world for a game on rapier.js.
import type RAPIER from "@dimforge/rapier3d-compat";
import { CallbackWorld, type Overlap } from "../callbacks.js";
import { ClamberError, requireKnown } from "../error.js";
import { type DynamicBody, type Hit, type Rotation, UNCLIMBABLE, UNTURNED, type Vector, ZERO } from "../types.js";
import type { RigidBody } from "../world.js";

/** The least friction that is plain ground. rapier's default is 0.5, and none is mud to it. */
const PLAIN_FRICTION = 0.2;
/** No water is deeper, in any unit. */
const MAX_DEPTH = 1e6;

type Collider = RAPIER.Collider;
type Test = (collider: Collider) => boolean;
/** Any of rapier's packages, with or without `-compat`. */
export type Rapier = Pick<typeof RAPIER, "Ball" | "Capsule" | "QueryFilterFlags" | "Ray" | "ShapeType">;

export interface RapierOptions {
  /** False for the character's own collider. Take that out of every solver group with `setSolverGroups(0)`, or it shoves things a second time. */
  blocks?: Test;
  isUnclimbable?: Test;
  /** Another character is no handhold and no platform, and a camera looks through it. */
  isCharacter?: Test;
  /** True for a cuboid that is a ladder. */
  isLadder?: Test;
  /** The current of a convex sensor that is water, or else null. */
  water?: (sensor: Collider) => Vector | null;
}

/** Characters meet every collider of `physics` that is no sensor, and push its dynamic bodies. Step it before them. */
export function rapierWorld(rapier: Rapier, physics: RAPIER.World, options: RapierOptions = {}): CallbackWorld {
  if (!rapier?.Ray || !physics?.castShape)
    throw new ClamberError("`rapier` must be rapier's module, and `physics` a World of it");
  requireKnown(options, ["blocks", "isUnclimbable", "isCharacter", "isLadder", "water"]);
  const { blocks = () => true, isUnclimbable = () => false, isCharacter = () => false, isLadder, water } = options;
  const only = (test: Test, flags = rapier.QueryFilterFlags.EXCLUDE_SENSORS) =>
    [flags, undefined, undefined, undefined, test] as const;
  const marks = (collider: Collider): Pick<Hit, "surface" | "allows"> => ({
    surface: collider.handle,
    allows: isUnclimbable(collider) || isCharacter(collider) ? UNCLIMBABLE : undefined,
  });
  const enabled = (handle: number): Collider | null => {
    const collider = physics.getCollider(handle);
    // rapier.js finds a collider by its slot alone, and a newer one may have that slot.
    return collider?.handle === handle && collider.isEnabled() && (collider.parent()?.isEnabled() ?? true)
      ? collider
      : null;
  };
  const solid = (handle: number): Collider | null => {
    const collider = enabled(handle);
    return collider && !collider.isSensor() && blocks(collider) ? collider : null;
  };
  const dynamic = (collider: Collider | null): RAPIER.RigidBody | null =>
    collider?.parent()?.isDynamic() ? collider.parent() : null;
  const list = (center: Vector, radius: number, isWanted: (body: RAPIER.RigidBody) => boolean): number[] => {
    const handles: number[] = [];
    const note = (collider: Collider): boolean => {
      const body = collider.parent();
      if (body && isWanted(body)) handles.push(collider.handle);
      return true;
    };
    physics.intersectionsWithShape(center, UNTURNED, new rapier.Ball(radius), note, ...only(blocks));
    return handles;
  };

  return new CallbackWorld({
    castRay({ origin, direction, maxDistance, isCamera }) {
      const ray = new rapier.Ray(origin, direction);
      const hit = physics.castRayAndGetNormal(
        ray,
        maxDistance,
        true,
        ...only((it) => blocks(it) && !(isCamera && isCharacter(it))),
      );
      // A ray that starts inside a solid has no normal.
      if (!hit || hit.timeOfImpact === 0) return null;
      const distance = hit.timeOfImpact;
      return { distance, point: ray.pointAt(distance), normal: hit.normal, ...marks(hit.collider) };
    },

    sweepCapsule({ a, b, radius, direction, maxDistance, ignoredMass, onlySurface, isCamera }) {
      const admitted = only(
        (collider) =>
          blocks(collider) &&
          !(isCamera && isCharacter(collider)) &&
          (Number.isNaN(onlySurface) || collider.handle === onlySurface) &&
          (ignoredMass === 0 || (dynamic(collider)?.mass() ?? Infinity) > ignoredMass),
      );
      const center = { x: (a.x + b.x) / 2, y: (a.y + b.y) / 2, z: (a.z + b.z) / 2 };
      const half = Math.hypot(b.x - a.x, b.y - a.y, b.z - a.z) / 2;
      const shape = half > 0 ? new rapier.Capsule(half, radius) : new rapier.Ball(radius);
      const rotation = upTo({ x: b.x - center.x, y: b.y - center.y, z: b.z - center.z }, half);

      let deepest: Overlap | null = null;
      const measure = (collider: Collider): boolean => {
        const contact = collider.contactShape(shape, center, rotation, 0);
        if (contact && -contact.distance > (deepest?.depth ?? 0)) {
          deepest = { normal: contact.normal1, depth: -contact.distance, surface: collider.handle };
        }
        return true;
      };
      physics.intersectionsWithShape(center, rotation, shape, measure, ...admitted);
      if (deepest || maxDistance === 0) return deepest;

      const hit = physics.castShape(center, rotation, direction, shape, 0, maxDistance, false, ...admitted);
      return hit && { distance: hit.time_of_impact, point: hit.witness1, normal: hit.normal1, ...marks(hit.collider) };
    },

    surface(handle) {
      const found = enabled(handle);
      const collider = found?.isSensor() && water?.(found) ? found : solid(handle);
      return collider && motionOf(collider);
    },

    friction: (handle) => Math.min(Math.max((solid(handle)?.friction() ?? 1) / PLAIN_FRICTION, 0), 1),

    carries(handle) {
      const collider = solid(handle);
      return !collider || !isCharacter(collider);
    },

    water(point, up) {
      let deepest: { depth: number; surface: number; current: Vector } | null = null;
      const measure = (sensor: Collider): boolean => {
        const current = water?.(sensor);
        const depth = current ? sensor.castRay(new rapier.Ray(point, up), MAX_DEPTH, false) : -1;
        if (current && depth > (deepest?.depth ?? -1)) deepest = { depth, surface: sensor.handle, current };
        return true;
      };
      if (water) physics.intersectionsWithPoint(point, measure, rapier.QueryFilterFlags.EXCLUDE_SOLIDS);
      return deepest;
    },

    ladder(handle) {
      const collider = isLadder && solid(handle);
      if (!collider || !isLadder(collider)) return null;
      const halfExtents = collider.shapeType() === rapier.ShapeType.Cuboid && collider.halfExtents();
      if (!halfExtents) throw new ClamberError("`isLadder` must be true only for a cuboid");
      return { position: collider.translation(), rotation: collider.rotation(), halfExtents };
    },

    movingSurfaces: (center, radius) => list(center, radius, (body) => body.isMoving()),
    dynamicSurfaces: (center, radius) => list(center, radius, (body) => body.isDynamic()),

    dynamicBody(handle) {
      const body = dynamic(solid(handle));
      return body && massOf(physics, body);
    },

    applyImpulse: (handle, impulse, point) => dynamic(solid(handle))?.applyImpulseAtPoint(impulse, point, true),
  });
}

/** A dynamic body's collider as it is now, for the `setBody` of a `World` that has the level. */
export function rigidBodyOf(physics: RAPIER.World, collider: Collider): RigidBody {
  const body = collider.parent();
  if (!body?.isDynamic()) throw new ClamberError("`collider` must be on a dynamic body");
  return { ...motionOf(collider), ...massOf(physics, body) };
}

function motionOf(collider: Collider): Omit<RigidBody, keyof DynamicBody> {
  const [position, body] = [collider.translation(), collider.parent()];
  const [linearVelocity, angularVelocity] = [body?.velocityAtPoint(position) ?? ZERO, body?.angvel() ?? ZERO];
  return { position, rotation: collider.rotation(), linearVelocity, angularVelocity };
}

function massOf({ gravity }: RAPIER.World, body: RAPIER.RigidBody): DynamicBody {
  const { m11, m12, m13, m22, m23, m33 } = body.effectiveWorldInvInertia();
  return {
    mass: body.mass(),
    center: body.worldCom(),
    inverseInertia: [
      { x: m11, y: m12, z: m13 },
      { x: m12, y: m22, z: m23 },
      { x: m13, y: m23, z: m33 },
    ],
    gravity: Math.hypot(gravity.x, gravity.y, gravity.z),
  };
}

/** The shortest rotation that lays +Y along a capsule's axis. Either end may be its top. */
function upTo({ x, y, z }: Vector, length: number): Rotation {
  const [sign, w] = [y < 0 ? -1 : 1, length + Math.abs(y) || 1];
  const size = Math.hypot(x, z, w);
  return { x: (sign * z) / size, y: 0, z: (-sign * x) / size, w: w / size };
}
