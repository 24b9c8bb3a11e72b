import { Character } from "./character.js";
import { ClamberError } from "./error.js";
import type { AnyWorld } from "./world.js";

/** A `Character`, or a view of one: a `Figure`, a `Puppet`, a `Mannequin` or a `FollowCamera`. */
export interface Updatable {
  update(world: AnyWorld, dt: number): unknown;
}

/**
 * Advances a whole crowd by `dt` seconds: every character first, and then their views, so that each is posed against
 * the others' new positions. If one throws, the rest are still updated, and the first error is thrown at the end.
 */
export function updateAll(world: AnyWorld, all: readonly Updatable[], dt: number): void {
  if (!(all instanceof Array)) throw new ClamberError("`all` must be an array");
  let failure: { error: unknown } | undefined;
  for (let pass = 0; pass < 2; pass++) {
    for (let at = 0; at < all.length; at++) {
      try {
        if (all[at] instanceof Character === (pass === 0)) all[at].update(world, dt);
      } catch (error) {
        failure ??= { error };
      }
    }
  }
  if (failure) throw failure.error;
}
