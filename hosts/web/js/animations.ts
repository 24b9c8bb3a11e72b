// `src/animations.rs` is the other end.
import { accepted, ClamberError, requireKnown } from "./error.js";
import { Handle } from "./handle.js";
import { RawAnimations, RawBaker } from "./wasm/raw.js";

/** What a clip is used for. */
export type Role =
  | ("ground" | "crouch" | "jump" | "fall" | "land" | "swim" | "tread" | "other")
  | ("vault" | "low_mantle" | "high_mantle" | "top_out" | "climb_down" | "catch" | "attach" | "reach" | "aimed_leap")
  | ("cross" | "tuck" | "climb" | "ladder" | "hang" | "leap" | "wall_run" | "wall_slide");

/** A skeleton and its clips. A transform is ten numbers in its parent's space: a position, a rotation and a scale. */
export interface SampledSkeleton {
  names: string[];
  /** Each bone's parent's place in the list, or -1. */
  parents: number[];
  /** A transform for each bone. */
  rest: Float32Array;
  /** Each has a transform for each bone in each frame. Frames are evenly spaced, from the start to the end. */
  clips: Iterable<{ name: string; duration: number; frames: Float32Array }>;
}

export interface BakeOptions {
  /** From a clip's name to what it is for, whatever it would be taken for. Details may follow: `"vault span=1:2"`. */
  roles?: Record<string, Role | `${Role} ${string}`>;
}

/** Clips that a figure walks, runs, jumps and swims with. They may be of any humanoid, and any number of figures may share them. */
export class Animations {
  /** The clips' names. */
  readonly names: string[];
  /** After a bake: what each clip was taken for, and why. */
  readonly report: string[];
  /** @internal */
  readonly handle: Handle<RawAnimations>;

  private constructor(raw: RawAnimations) {
    this.handle = new Handle("animations", raw);
    [this.names, this.report] = [raw.names(), raw.report()];
  }

  /** From a file that `clamber animations` baked, or from what `save` gave. */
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

  /** Gives its memory back, once no figure uses it. */
  free(): void {
    this.handle.free();
  }
}
