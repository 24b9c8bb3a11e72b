// Callbacks for a game on rapier.js. Copy this file, and change it to suit.
import RAPIER from "@dimforge/rapier3d-compat";
import { CallbackWorld, UNCLIMBABLE } from "clamber";

/** @typedef {import("clamber").Vector} Vector */

const STILL = { x: 0, y: 0, z: 0 };
const UNTURNED = { x: 0, y: 0, z: 0, w: 1 };
/** The least friction that is plain ground. rapier's default is 0.5, and none is mud to it. */
const PLAIN_FRICTION = 0.2;

/**
 * @param {RAPIER.World} physics
 * @param {object} [options]
 * @param {(collider: RAPIER.Collider) => boolean} [options.blocks] False for the character's own collider. Take that out of every
 *   solver group with `setSolverGroups(0)`, or it shoves things a second time.
 * @param {(collider: RAPIER.Collider) => boolean} [options.isUnclimbable]
 * @param {(collider: RAPIER.Collider) => boolean} [options.isCharacter] Another character is no handhold, and no platform.
 * @returns {CallbackWorld}
 */
export function rapierWorld(
  physics,
  { blocks = () => true, isUnclimbable = () => false, isCharacter = () => false } = {},
) {
  /** @type {[RAPIER.QueryFilterFlags, undefined, undefined, undefined, typeof blocks]} */
  const filter = [RAPIER.QueryFilterFlags.EXCLUDE_SENSORS, undefined, undefined, undefined, blocks];
  /** @param {RAPIER.Collider} collider */
  const marks = (collider) => ({
    surface: collider.handle,
    allows: isUnclimbable(collider) || isCharacter(collider) ? UNCLIMBABLE : undefined,
  });
  /** @param {number} handle */
  const solid = (handle) => {
    const collider = physics.getCollider(handle);
    // rapier.js finds a collider by its slot alone, and a newer one may have that slot.
    if (collider?.handle !== handle) return null;
    const isEnabled = collider.isEnabled() && (collider.parent()?.isEnabled() ?? true);
    return isEnabled && !collider.isSensor() && blocks(collider) ? collider : null;
  };

  /** @param {RAPIER.Collider | null} collider */
  const dynamic = (collider) => {
    const body = collider?.parent();
    return body?.isDynamic() ? body : null;
  };
  /** @type {(center: Vector, radius: number, isWanted: (body: RAPIER.RigidBody) => boolean) => number[]} */
  const list = (center, radius, isWanted) => {
    /** @type {number[]} */
    const handles = [];
    /** @param {RAPIER.Collider} collider */
    const note = (collider) => {
      const body = collider.parent();
      if (body && isWanted(body)) handles.push(collider.handle);
      return true;
    };
    physics.intersectionsWithShape(center, UNTURNED, new RAPIER.Ball(radius), note, ...filter);
    return handles;
  };

  return new CallbackWorld({
    castRay({ origin, direction, maxDistance }) {
      const ray = new RAPIER.Ray(origin, direction);
      const hit = physics.castRayAndGetNormal(ray, maxDistance, true, ...filter);
      // A ray that starts inside a solid has no normal.
      if (!hit || hit.timeOfImpact === 0) return null;
      const distance = hit.timeOfImpact;
      return { distance, point: ray.pointAt(distance), normal: hit.normal, ...marks(hit.collider) };
    },

    sweepCapsule({ a, b, radius, direction, maxDistance, ignoredMass, onlySurface }) {
      /** @param {RAPIER.Collider} collider */
      const admits = (collider) =>
        blocks(collider) &&
        (Number.isNaN(onlySurface) || collider.handle === onlySurface) &&
        (ignoredMass === 0 || (dynamic(collider)?.mass() ?? Infinity) > ignoredMass);
      /** @type {typeof filter} */
      const admitted = [RAPIER.QueryFilterFlags.EXCLUDE_SENSORS, undefined, undefined, undefined, admits];
      const center = { x: (a.x + b.x) / 2, y: (a.y + b.y) / 2, z: (a.z + b.z) / 2 };
      const half = Math.hypot(b.x - a.x, b.y - a.y, b.z - a.z) / 2;
      const shape = half > 0 ? new RAPIER.Capsule(half, radius) : new RAPIER.Ball(radius);
      const rotation = upTo({ x: b.x - center.x, y: b.y - center.y, z: b.z - center.z }, half);

      /** @type {import("clamber").Overlap | null} */
      let deepest = null;
      /** @param {RAPIER.Collider} collider */
      const measure = (collider) => {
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
      const collider = solid(handle);
      if (!collider) return null;
      const [position, body] = [collider.translation(), collider.parent()];
      const [linearVelocity, angularVelocity] = [body?.velocityAtPoint(position) ?? STILL, body?.angvel() ?? STILL];
      return { position, rotation: collider.rotation(), linearVelocity, angularVelocity };
    },

    friction: (handle) => Math.min(Math.max((solid(handle)?.friction() ?? 1) / PLAIN_FRICTION, 0), 1),

    carries(handle) {
      const collider = solid(handle);
      return !collider || !isCharacter(collider);
    },

    movingSurfaces: (center, radius) => list(center, radius, (body) => body.isMoving()),
    dynamicSurfaces: (center, radius) => list(center, radius, (body) => body.isDynamic()),

    dynamicBody(handle) {
      const body = dynamic(solid(handle));
      if (!body) return null;
      const [{ m11, m12, m13, m22, m23, m33 }, { x, y, z }] = [body.effectiveWorldInvInertia(), physics.gravity];
      return {
        mass: body.mass(),
        center: body.worldCom(),
        inverseInertia: [
          { x: m11, y: m12, z: m13 },
          { x: m12, y: m22, z: m23 },
          { x: m13, y: m23, z: m33 },
        ],
        gravity: Math.hypot(x, y, z),
      };
    },

    applyImpulse: (handle, impulse, point) => dynamic(solid(handle))?.applyImpulseAtPoint(impulse, point, true),
  });
}

/**
 * The shortest rotation that lays +Y along a capsule's axis. Either end may be its top.
 *
 * @param {Vector} axis
 * @param {number} length
 * @returns {import("clamber").Rotation}
 */
function upTo({ x, y, z }, length) {
  const [sign, w] = [y < 0 ? -1 : 1, length + Math.abs(y) || 1];
  const size = Math.hypot(x, z, w);
  return { x: (sign * z) / size, y: 0, z: (-sign * x) / size, w: w / size };
}
