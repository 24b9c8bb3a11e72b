// `src/animations.rs` is the other end.
import { accepted, ClamberError, requireKnown } from "./error.js";
import { Handle } from "./handle.js";
import { RawAnimations, RawBaker } from "./wasm/raw.js";

/** What a clip is used for. */
export type Role =
  | ("ground" | "crouch" | "jump" | "fall" | "land" | "swim" | "tread" | "other")
  | ("vault" | "low_mantle" | "high_mantle" | "top_out" | "climb_down" | "catch" | "attach" | "reach" | "aimed_leap")
  | ("cross" | "tuck" | "climb" | "ladder" | "hang" | "leap" | "wall_run" | "wall_slide");

/** A skeleton and its clips. A transform is ten numbers in the parent's space: position, rotation and scale. */
export interface SampledSkeleton {
  names: string[];
  /** Each bone's parent index, or -1. */
  parents: number[];
  /** A transform for each bone. */
  rest: Float32Array;
  /** `frames` has a transform per bone per frame. Frames are evenly spaced, from 0 to `duration` inclusive. */
  clips: Iterable<{ name: string; duration: number; frames: Float32Array }>;
}

export interface BakeOptions {
  /** Roles by clip name, which override the detected ones. Details may follow a role: `"vault span=1:2"`. */
  roles?: Record<string, Role | `${Role} ${string}`>;
}

/** A set of clips for figures to play. They are retargeted from any humanoid, and figures may share a set. */
export class Animations {
  /** The clips' names. */
  readonly names: string[];
  /** After a bake: the role that each clip was given, and why. */
  readonly report: string[];
  /** @internal */
  readonly handle: Handle<RawAnimations>;

  private constructor(raw: RawAnimations) {
    this.handle = new Handle("animations", raw);
    [this.names, this.report] = [raw.names(), raw.report()];
  }

  /** From a file that `clamber animations` baked, or from the result of `save`. */
  static load(bytes: Uint8Array | ArrayBuffer): Animations {
    return new Animations(accepted(RawAnimations.load(bytes instanceof Uint8Array ? bytes : new Uint8Array(bytes))));
  }

  /** For three.js, `bakeAnimations` does the sampling. */
  static bake(skeletons: Iterable<SampledSkeleton>, options: BakeOptions = {}): Animations {
    requireKnown(options, ["roles"]);
    const baker = RawBaker.create();
    try {
      for (const [clip, role] of Object.entries(options.roles ?? {})) accepted(baker.tag(clip, String(role)));
      for (const { names, parents, rest, clips } of skeletons) {
        if (parents.length !== names.length || rest.length !== 10 * names.length) {
          throw new ClamberError("`skeletons` must each have a parent and a transform for every name");
        }
        baker.begin_skeleton(names.map(String), Int32Array.from(parents), rest);
        for (const { name, duration, frames } of clips) baker.add_clip(String(name), duration, frames);
        accepted(baker.end_skeleton());
      }
      return new Animations(accepted(baker.bake()));
    } finally {
      baker.free();
    }
  }

  save(): Uint8Array {
    return this.handle.shared.bytes();
  }

  /** Frees its memory, once no figure uses it. */
  free(): void {
    this.handle.free();
  }
}
