import { Vector3 } from "three";

/** Mulberry32, so that a seed gives the same run again. */
export class Random {
  constructor(seed) {
    this.state = seed;
  }

  between(low = 0, high = 1) {
    this.state = (this.state + 0x6d2b79f5) | 0;
    let bits = Math.imul(this.state ^ (this.state >>> 15), this.state | 1);
    bits ^= bits + Math.imul(bits ^ (bits >>> 7), bits | 61);
    return low + ((high - low) * ((bits ^ (bits >>> 14)) >>> 0)) / 2 ** 32;
  }

  below(count) {
    return Math.floor(this.between(0, count));
  }

  chance(probability) {
    return this.between() < probability;
  }

  pick(items) {
    return items[this.below(items.length)];
  }

  vector(halfExtent) {
    return new Vector3(
      this.between(-halfExtent, halfExtent),
      this.between(-halfExtent, halfExtent),
      this.between(-halfExtent, halfExtent),
    );
  }

  /** A scale along one axis: usually mild, but also zero, a mirror, tiny or vast. */
  scale() {
    return this.chance(0.7) ? this.between(0.3, 3) : this.pick([0, -1, -2.5, 1e-7, 1e-3, 40, 1e4]);
  }
}
