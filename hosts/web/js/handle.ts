import { ClamberError } from "./error.js";

/**
 * @internal Owns an object in the WebAssembly. Use after `free`, or a change from inside a callback, is refused here,
 * since wasm-bindgen would throw half way through a call and leave its other arguments borrowed for ever.
 */
export class Handle<Raw extends { free(): void }> {
  private readers = 0;
  private hasWriter = false;

  constructor(
    private readonly name: string,
    private raw: Raw | null,
  ) {}

  get isFreed(): boolean {
    return this.raw === null;
  }

  /** For a call that takes `&self`. */
  get shared(): Raw {
    if (!this.raw) throw new ClamberError(`\`${this.name}\` must not be used after free()`);
    if (this.hasWriter) throw new ClamberError(`\`${this.name}\` must not be used by a callback of its own update`);
    return this.raw;
  }

  /** Throws as `shared` does, for a frame that may skip the real call. */
  check(): void {
    void this.shared;
  }

  /** For a call that takes `&mut self`. */
  get exclusive(): Raw {
    const raw = this.shared;
    if (this.readers > 0) throw new ClamberError(`\`${this.name}\` must not be changed by a callback during an update`);
    return raw;
  }

  /** Records a borrow that lasts while callbacks run, until `release`. */
  borrow(isExclusive: boolean): void {
    if (isExclusive) this.hasWriter = true;
    else this.readers++;
  }

  release(): void {
    if (this.hasWriter) this.hasWriter = false;
    else this.readers--;
  }

  free(): void {
    if (this.raw) this.exclusive.free();
    this.raw = null;
  }
}
