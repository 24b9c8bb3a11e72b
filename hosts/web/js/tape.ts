// The tape: a buffer of doubles in WebAssembly memory, through which JavaScript and Rust pass arguments and results
// without allocating. Both sides read and write it in the same order. `src/tape.rs` is the other end.
import { type Allows, type DynamicBody, type Hit, type Pose, type Rotation, type Vector, ZERO } from "./types.js";

class Tape {
  private memory: WebAssembly.Memory | undefined;
  private span: ArrayLike<number> = [];
  /** V8 may heap-allocate a float that is passed to or from a function, so per-frame code indexes this directly. */
  numbers: Float64Array = new Float64Array();
  at = 0;

  open(memory: WebAssembly.Memory, span: ArrayLike<number>): void {
    [this.memory, this.span] = [memory, span];
  }

  /** Goes back to the start, for a new message. */
  rewind(): this {
    // When the memory grows, the view is detached and its length becomes 0.
    if (this.numbers.length === 0) {
      if (!this.memory) throw new Error("clamber is not loaded yet: call `await init()` first");
      this.numbers = new Float64Array(this.memory.buffer, this.span[0], this.span[1]);
    }
    this.at = 0;
    return this;
  }

  put(number: number): this {
    this.numbers[this.at++] = number;
    return this;
  }

  putFlag(flag: boolean | undefined): this {
    return this.put(flag ? 1 : 0);
  }

  putVector(vector: Readonly<Vector>): this {
    const numbers = this.numbers;
    numbers[this.at++] = vector.x;
    numbers[this.at++] = vector.y;
    numbers[this.at++] = vector.z;
    return this;
  }

  putPose(position: Readonly<Vector>, rotation: Readonly<Rotation>): this {
    this.putVector(position);
    const numbers = this.numbers;
    numbers[this.at++] = rotation.x;
    numbers[this.at++] = rotation.y;
    numbers[this.at++] = rotation.z;
    numbers[this.at++] = rotation.w;
    return this;
  }

  putAllows(allows: Allows | undefined): this {
    this.putFlag(allows?.climb ?? true).putFlag(allows?.hang ?? true);
    return this.putFlag(allows?.mantle ?? true).putFlag(allows?.stand ?? true);
  }

  putHit(hit: Hit): this {
    this.put(hit.distance).putVector(hit.point).putVector(hit.normal).put(hit.surface);
    return this.put(hit.tag ?? 0).putAllows(hit.allows);
  }

  putBody(body: DynamicBody): this {
    this.put(body.mass).putVector(body.center).put(body.gravity);
    for (let column = 0; column < 3; column++) this.putVector(body.inverseInertia?.[column] ?? ZERO);
    return this;
  }

  number(): number {
    return this.numbers[this.at++];
  }

  flag(): boolean {
    return this.numbers[this.at++] !== 0;
  }

  /** Reads an index into `names`. A negative one gives null. */
  name<T>(names: readonly T[]): T | null {
    const index = this.numbers[this.at++] | 0;
    return index < 0 ? null : names[index];
  }

  vector(into: Vector): Vector {
    const numbers = this.numbers;
    into.x = numbers[this.at++];
    into.y = numbers[this.at++];
    into.z = numbers[this.at++];
    return into;
  }

  pose(into: Pose): Pose {
    this.vector(into.position);
    this.rotation(into.rotation);
    return into;
  }

  rotation(into: Rotation): void {
    const numbers = this.numbers;
    into.x = numbers[this.at++];
    into.y = numbers[this.at++];
    into.z = numbers[this.at++];
    into.w = numbers[this.at++];
  }

  hit(into: Hit): Hit {
    into.distance = this.number();
    this.vector(into.point);
    this.vector(into.normal);
    into.surface = this.number();
    into.tag = this.number();
    const allows = (into.allows ??= {});
    allows.climb = !!this.number();
    allows.hang = !!this.number();
    allows.mantle = !!this.number();
    allows.stand = !!this.number();
    return into;
  }
}

export const tape = new Tape();
