import { accepted, ClamberError } from "./error.js";
import { tape } from "./tape.js";
import type { Axes } from "./types.js";
import { RawConfig } from "./wasm/raw.js";

/** One setting, for building an editor. */
export interface Setting {
  /** Such as `climb.wall.speed`. */
  path: string;
  /** Its unit, and what too much and too little look like. */
  doc: string;
  value: number | boolean | string | null;
  /** The least and the greatest number. */
  range: [number, number];
  /** The part of that range that is worth a slider. */
  slider: [number, number];
  /** Whether it may be null. */
  optional: boolean;
  choices: string[];
}

/** @internal Runs `work` on a config, and frees it. */
export function using<T>(config: RawConfig, work: (config: RawConfig) => T): T {
  try {
    return work(config);
  } finally {
    config.free();
  }
}

/** @internal */
export function defaults(unitsPerMetre = 1): RawConfig {
  if (!(unitsPerMetre >= 1e-3 && unitsPerMetre <= 1e4)) {
    throw new ClamberError(`\`unitsPerMetre\` is ${unitsPerMetre}, but must be from 0.001 to 10000`);
  }
  tape.rewind();
  return new RawConfig(unitsPerMetre);
}

/** @internal Applies `changes`, which may be nested objects or have dotted paths for keys. */
export function apply(config: RawConfig, changes: object | undefined, prefix = ""): RawConfig {
  for (const [key, value] of Object.entries(changes ?? {}) as [string, unknown][]) {
    const path = prefix + key;
    if (value === undefined) continue;
    if (path === "body.axes") setAxes(config, value);
    else if (typeof value === "object" && value !== null) apply(config, value, `${path}.`);
    else accepted(config.set(path, value));
  }
  return config;
}

function setAxes(config: RawConfig, axes: Partial<Axes> | null): void {
  tape.rewind();
  for (const [x, y, z] of [axes?.up ?? [], axes?.forward ?? [], axes?.right ?? []]) tape.putVector({ x, y, z });
  accepted(config.set_axes());
}
