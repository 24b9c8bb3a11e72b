// `clamber/rapier`: a world for a game on rapier.js.
import type RAPIER from "@dimforge/rapier3d-compat";
import { CallbackWorld, type Overlap } from "../callbacks.js";
import { ClamberError, requireKnown } from "../error.js";
import { type DynamicBody, type Hit, type Rotation, UNCLIMBABLE, IDENTITY, type Vector, ZERO } from "../types.js";
import type { RigidBody } from "../world.js";

/** rapier's friction maps to min(friction / this, 1). So its default of 0.5 is plain ground, and nothing is mud. */
const PLAIN_FRICTION = 0.2;
/** The length of the ray that measures water depth. It is long enough in any unit. */
const MAX_DEPTH = 1e6;

type Collider = RAPIER.Collider;
type Test = (collider: Collider) => boolean;
/** Any of rapier's packages, with or without `-compat`. */
export type Rapier = Pick<typeof RAPIER, "Ball" | "Capsule" | "QueryFilterFlags" | "Ray" | "ShapeType">;

export interface RapierOptions {
  /**
   * Return false for the character's own collider. Also call `setSolverGroups(0)` on that, or it pushes dynamic bodies
   * a second time.
   */
  blocks?: Test;
  isUnclimbable?: Test;
  /** True for another character, which is unclimbable, carries nothing, and does not block cameras. */
  isCharacter?: Test;
  /** True for a cuboid that is a ladder. */
  isLadder?: Test;
  /** The current of a convex sensor that is water, or else null. */
  water?: (sensor: Collider) => Vector | null;
}

/** Characters collide with all of `physics` but its sensors, and push its dynamic bodies. Step it before them. */
export function rapierWorld(rapier: Rapier, physics: RAPIER.World, options: RapierOptions = {}): CallbackWorld {
  if (!rapier?.Ray || !physics?.castShape)
    throw new ClamberError("`rapier` must be rapier's module, and `physics` a World of it");
  requireKnown(options, ["blocks", "isUnclimbable", "isCharacter", "isLadder", "water"]);
  const { blocks = () => true, isUnclimbable = () => false, isCharacter = () => false, isLadder, water } = options;
  const queryFilter = (test: Test, flags = rapier.QueryFilterFlags.EXCLUDE_SENSORS) =>
    [flags, undefined, undefined, undefined, test] as const;
  const hitFields = (collider: Collider): Pick<Hit, "surface" | "allows"> => ({
    surface: collider.handle,
    allows: isUnclimbable(collider) || isCharacter(collider) ? UNCLIMBABLE : undefined,
  });
  const enabledCollider = (handle: number): Collider | null => {
    const collider = physics.getCollider(handle);
    // rapier.js finds a collider by its slot alone, and a newer one may have that slot.
    return collider?.handle === handle && collider.isEnabled() && (collider.parent()?.isEnabled() ?? true)
      ? collider
      : null;
  };
  const solidCollider = (handle: number): Collider | null => {
    const collider = enabledCollider(handle);
    return collider && !collider.isSensor() && blocks(collider) ? collider : null;
  };
  const dynamicBodyOf = (collider: Collider | null): RAPIER.RigidBody | null =>
    collider?.parent()?.isDynamic() ? collider.parent() : null;
  const overlapping = (center: Vector, radius: number, isWanted: (body: RAPIER.RigidBody) => boolean): number[] => {
    const handles: number[] = [];
    const note = (collider: Collider): boolean => {
      const body = collider.parent();
      if (body && isWanted(body)) handles.push(collider.handle);
      return true;
    };
    physics.intersectionsWithShape(center, IDENTITY, new rapier.Ball(radius), note, ...queryFilter(blocks));
    return handles;
  };

  return new CallbackWorld({
    castRay({ origin, direction, maxDistance, isCamera }) {
      const ray = new rapier.Ray(origin, direction);
      const hit = physics.castRayAndGetNormal(
        ray,
        maxDistance,
        true,
        ...queryFilter((it) => blocks(it) && !(isCamera && isCharacter(it))),
      );
      // A ray that starts inside a solid has no normal.
      if (!hit || hit.timeOfImpact === 0) return null;
      const distance = hit.timeOfImpact;
      return { distance, point: ray.pointAt(distance), normal: hit.normal, ...hitFields(hit.collider) };
    },

    sweepCapsule({ a, b, radius, direction, maxDistance, ignoredMass, onlySurface, isCamera }) {
      const filter = queryFilter(
        (collider) =>
          blocks(collider) &&
          !(isCamera && isCharacter(collider)) &&
          (Number.isNaN(onlySurface) || collider.handle === onlySurface) &&
          (ignoredMass === 0 || (dynamicBodyOf(collider)?.mass() ?? Infinity) > ignoredMass),
      );
      const center = { x: (a.x + b.x) / 2, y: (a.y + b.y) / 2, z: (a.z + b.z) / 2 };
      const half = Math.hypot(b.x - a.x, b.y - a.y, b.z - a.z) / 2;
      const shape = half > 0 ? new rapier.Capsule(half, radius) : new rapier.Ball(radius);
      const rotation = capsuleRotation({ x: b.x - center.x, y: b.y - center.y, z: b.z - center.z }, half);

      let deepest: Overlap | null = null;
      const measure = (collider: Collider): boolean => {
        const contact = collider.contactShape(shape, center, rotation, 0);
        if (contact && -contact.distance > (deepest?.depth ?? 0)) {
          deepest = { normal: contact.normal1, depth: -contact.distance, surface: collider.handle };
        }
        return true;
      };
      physics.intersectionsWithShape(center, rotation, shape, measure, ...filter);
      if (deepest || maxDistance === 0) return deepest;

      const hit = physics.castShape(center, rotation, direction, shape, 0, maxDistance, false, ...filter);
      return (
        hit && { distance: hit.time_of_impact, point: hit.witness1, normal: hit.normal1, ...hitFields(hit.collider) }
      );
    },

    surface(handle) {
      const found = enabledCollider(handle);
      const collider = found?.isSensor() && water?.(found) ? found : solidCollider(handle);
      return collider && motionOf(collider);
    },

    friction: (handle) => Math.min(Math.max((solidCollider(handle)?.friction() ?? 1) / PLAIN_FRICTION, 0), 1),

    carries(handle) {
      const collider = solidCollider(handle);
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
      const collider = isLadder && solidCollider(handle);
      if (!collider || !isLadder(collider)) return null;
      const halfExtents = collider.shapeType() === rapier.ShapeType.Cuboid && collider.halfExtents();
      if (!halfExtents) throw new ClamberError("`isLadder` must be true only for a cuboid");
      return { position: collider.translation(), rotation: collider.rotation(), halfExtents };
    },

    movingSurfaces: (center, radius) => overlapping(center, radius, (body) => body.isMoving()),
    dynamicSurfaces: (center, radius) => overlapping(center, radius, (body) => body.isDynamic()),

    dynamicBody(handle) {
      const body = dynamicBodyOf(solidCollider(handle));
      return body && massOf(physics, body);
    },

    applyImpulse: (handle, impulse, point) =>
      dynamicBodyOf(solidCollider(handle))?.applyImpulseAtPoint(impulse, point, true),
  });
}

/** The current state of a dynamic body's collider, for `World.setBody`. */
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
function capsuleRotation({ x, y, z }: Vector, length: number): Rotation {
  const [sign, w] = [y < 0 ? -1 : 1, length + Math.abs(y) || 1];
  const size = Math.hypot(x, z, w);
  return { x: (sign * z) / size, y: 0, z: (-sign * x) / size, w: w / size };
}
