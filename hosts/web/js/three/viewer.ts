import { type Camera, LOD, Vector3 } from "three";
import type { Figure } from "../figure.js";

const center = new Vector3();

/**
 * @internal Sets a figure's `screenHeight` and `isOnScreen`. It extends `LOD` because the renderer calls `update` on
 * each of those with each camera, on screen or not.
 */
export class Viewer extends LOD {
  /** Whether no camera has rendered since the figure's last update. */
  isStale = true;

  constructor(private readonly figure?: Figure) {
    super();
  }

  override update(camera: Camera): void {
    const { figure } = this;
    if (!figure) return;
    const { capsule } = figure.character;
    const { elements: clip } = camera.projectionMatrix;
    center.copy(capsule.position).applyMatrix4(camera.matrixWorldInverse);
    const screenHeight = Math.abs((0.5 * capsule.height * clip[5]) / (Math.abs(clip[11]) * center.length() + clip[15]));
    let isOnScreen = true;
    // Tests a bounding sphere against the frustum's four side planes.
    for (let plane = 0; plane < 4; plane++) {
      const row = plane >> 1;
      const sign = plane & 1 ? -1 : 1;
      const x = clip[3] + sign * clip[row];
      const y = clip[7] + sign * clip[4 + row];
      const z = clip[11] + sign * clip[8 + row];
      const inside = x * center.x + y * center.y + z * center.z + clip[15] + sign * clip[12 + row];
      // Limbs and whatever they carry stay within one capsule height of the centre.
      isOnScreen &&= inside >= -capsule.height * Math.sqrt(x * x + y * y + z * z);
    }
    figure.screenHeight = Math.max(screenHeight < 1 ? screenHeight : 1, this.isStale ? 0 : figure.screenHeight);
    figure.isOnScreen = isOnScreen || (!this.isStale && figure.isOnScreen);
    this.isStale = false;
  }
}
