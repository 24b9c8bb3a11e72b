import type { Character, Refusal } from "clamber";
import { element } from "./page.js";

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

export function showStatus({ mode, action, refusal, position }: Character): void {
  write("mode", mode);
  write("action", action && action !== mode ? `(${action.replace("_", " ")})` : "");
  write("height", (Math.round(10 * position.y) / 10).toFixed(1));
  write("refusal", refusal ? REASONS[refusal] : "");
}

function write(id: string, text: string): void {
  if (element(id).textContent !== text) element(id).textContent = text;
}
