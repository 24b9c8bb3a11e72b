// Marks, from an object's name and `userData`.
import { type Object3D, Vector3 } from "three";
import { ClamberError } from "../error.js";
import { PERMISSIONS, UNCLIMBABLE } from "../types.js";
import type { Marks } from "../world.js";

export interface ObjectMarks extends Marks {
  /** False leaves it out. True adds it although it is hidden, or looks like a sky. */
  collides?: boolean;
}

/** @internal */
export interface FoundMarks extends ObjectMarks {
  /** Its name without any number suffix, if only the name marks it as water. It may be a prop, like `bucket-water`. */
  waterName?: string;
}

/** Exporters and loaders number the names that repeat. */
const MARKED_NAME = /^(.*-(blank|holds|ladder|water))[._\d]*$/;

/** What each mark means, given its value. */
const MARKS: Record<string, (value: unknown) => FoundMarks> = {
  collides: (value) => ({ collides: !!value }),
  unclimbable: (value) => ({ allows: value ? UNCLIMBABLE : {} }),
  holds: (value) => ({ allows: { climb: !value } }),
  ladder: (value) => ({ ladder: !!value }),
  water: (value) => ({ water: !!value, waterName: undefined }),
  friction: (value) => ({ friction: Number(value) }),
  tag: (value) => ({ tag: Number(value) }),
  current: (value) => ({ current: Array.isArray(value) ? new Vector3().fromArray(value) : (value as Vector3) }),
  allows: (value) => {
    const words = String(value).split(/[ ,]/).filter(Boolean);
    if (words.some((word) => !PERMISSIONS.includes(word))) {
      throw new ClamberError(`\`clamber_allows\` must be a text of any of: ${PERMISSIONS.join(" ")}`);
    }
    return { allows: Object.fromEntries(PERMISSIONS.map((name) => [name, words.includes(name)])) };
  },
};

/** @internal The marks on `object` itself. */
export function ownMarks(object: Object3D): FoundMarks {
  const marks: FoundMarks = {};
  const [, stem, ending] = MARKED_NAME.exec(object.name) ?? [];
  if (ending) Object.assign(marks, MARKS[ending === "blank" ? "unclimbable" : ending](true));
  if (ending === "water") marks.waterName = stem;
  // The classes of water in three.js's addons.
  if ("isWater" in object || "isWaterMesh" in object) Object.assign(marks, MARKS.water(true));
  for (const [key, value] of Object.entries(object.userData)) {
    const name = /^clamber_(.*)/.exec(key)?.[1];
    if (name === undefined) continue;
    if (!Object.hasOwn(MARKS, name)) {
      throw new ClamberError(`\`${key}\` must be one of clamber_${Object.keys(MARKS).join(", _")}`);
    }
    Object.assign(marks, MARKS[name](value));
  }
  return marks;
}

/** @internal The marks on `object` and its ancestors. The nearest wins. */
export function inheritedMarks(object: Object3D | null): FoundMarks {
  return object ? { ...inheritedMarks(object.parent), ...ownMarks(object) } : {};
}
