import type { Character, Refusal, World } from "clamber";
import { Vector3 } from "three";
import { write } from "./page.js";

const UP = { x: 0, y: 1, z: 0 };
/** An overhang deeper than this, in metres, is a ceiling, which no jump can pass. */
const LONGEST_JUT = 1.5;

const REASONS: Record<Refusal, string> = {
  too_high: "The top is out of reach",
  too_low: "It is too low to climb",
  too_steep: "It is too steep",
  too_shallow: "The slope is too gentle to climb",
  too_thin: "The top is too thin to stand on",
  too_fast: "It is passing too fast",
  no_headroom: "There is no room on top",
  blocked: "Something is in the way",
  unclimbable: "This surface can't be climbed: jump to leap past it",
  nothing_to_hold: "There is nothing more to hold",
  not_permitted: "The settings don't allow it",
  exhausted: "Out of stamina",
  not_wanted: "",
  overhang: "It stands out too far: try a jump",
};

function isUnderCeiling(world: World, { capsule, output }: Character): boolean {
  const out = new Vector3().copy(output.turn.forward).setY(0).setLength(-LONGEST_JUT).add(capsule.position);
  return !!world.castRay(out, UP, 2 * capsule.height);
}

export function showStatus(world: World, character: Character): void {
  const { mode, action, refusal, position } = character;
  const isCeiling = refusal === "overhang" && isUnderCeiling(world, character);
  write("mode", mode);
  write("action", action && action !== mode ? `(${action.replace("_", " ")})` : "");
  write("height", (Math.round(10 * position.y) / 10).toFixed(1));
  write("refusal", isCeiling ? "There is a ceiling: go sideways or down" : refusal ? REASONS[refusal] : "");
}
