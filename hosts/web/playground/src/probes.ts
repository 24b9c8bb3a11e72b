import type { Probe } from "clamber";
import { BufferAttribute, BufferGeometry, LineBasicMaterial, LineSegments } from "three";

const MAX_LINES = 1024;

/** A frame's casts: red where one hit, and green where it did not. */
export class ProbeLines extends LineSegments {
  private readonly ends = new BufferAttribute(new Float32Array(6 * MAX_LINES), 3);
  private readonly colours = new BufferAttribute(new Float32Array(6 * MAX_LINES), 3);
  private drawn = 0;

  constructor() {
    super(new BufferGeometry(), new LineBasicMaterial({ vertexColors: true, depthTest: false }));
    this.geometry.setAttribute("position", this.ends).setAttribute("color", this.colours);
    [this.frustumCulled, this.renderOrder] = [false, 1];
  }

  restart(): void {
    this.geometry.setDrawRange(0, (this.drawn = 0));
  }

  readonly draw = ({ from, to, hit }: Probe): void => {
    for (const { x, y, z } of this.drawn < 2 * MAX_LINES ? [from, to] : []) {
      this.ends.setXYZ(this.drawn, x, y, z);
      this.colours.setXYZ(this.drawn++, hit ? 1 : 0, hit ? 0 : 1, 0);
    }
    this.geometry.setDrawRange(0, this.drawn);
    this.ends.needsUpdate = this.colours.needsUpdate = true;
  };
}
