import { World } from "clamber";
import { addObject } from "clamber/three";
import { Box3, BoxGeometry, DoubleSide, Group, Mesh, MeshStandardMaterial, Vector3 } from "three";
import type { Loaded } from "./files.js";

/** How far the ground that is put under a user's level reaches past it. */
const APRON = 10;
/** Anything smaller is a building or a prop, to be started in front of. */
const SMALLEST_LEVEL = 25;
/** A start is looked for on a grid of this many places a side. */
const GRID = 9;
/** At the end of the street, looking down it. */
const [TOWN_START, TOWN_YAW] = [new Vector3(10, 0, 0), Math.PI / 2];
const DOWN = new Vector3(0, -1, 0);

export class Level extends Group {
  readonly world = new World();
  readonly bounds: Box3;
  readonly start: Vector3;
  readonly yaw: number;

  constructor({ scene, meshes }: Loaded, isTown: boolean) {
    super();
    for (const mesh of meshes) {
      mesh.castShadow = mesh.receiveShadow = true;
      // Walls block from both sides, so they are seen from both.
      for (const material of isTown ? [] : [mesh.material].flat()) material.side = DoubleSide;
    }
    try {
      addObject(this.world, scene);
      this.bounds = new Box3().setFromObject(scene);
      this.start = isTown ? TOWN_START : this.findStart();
      if (!isTown) addObject(this.world, this.addGround());
    } catch (error) {
      this.world.free();
      throw error;
    }
    this.yaw = isTown ? TOWN_YAW : 0;
    this.add(scene);
  }

  private addGround(): Mesh {
    const [size, center] = [this.bounds.getSize(new Vector3()), this.bounds.getCenter(new Vector3())];
    const shape = new BoxGeometry(size.x + 2 * APRON, 1, size.z + 2 * APRON);
    const ground = new Mesh(shape, new MeshStandardMaterial({ color: 0x7b8b6e }));
    // Just under the level's own floor, so that the two don't flicker.
    ground.position.copy(center).setY(this.bounds.min.y - 0.52);
    ground.receiveShadow = true;
    this.add(ground);
    return ground;
  }

  /** Level ground that is open to the sky, and low and near the middle. */
  private findStart(): Vector3 {
    const { min, max } = this.bounds;
    const [size, center] = [this.bounds.getSize(new Vector3()), this.bounds.getCenter(new Vector3())];
    let [best, least] = [new Vector3(center.x, min.y, max.z + 2), Infinity];
    for (let cell = 0; cell < GRID * GRID && Math.max(size.x, size.z) >= SMALLEST_LEVEL; cell++) {
      const share = new Vector3((cell % GRID) + 0.5, GRID, Math.floor(cell / GRID) + 0.5).divideScalar(GRID);
      const above = share.multiply(size).add(min).sub(DOWN);
      const hit = this.world.castRay(above, DOWN, size.y + 2);
      if (!hit || hit.normal.y < 0.9) continue;
      const cost = hit.point.y + 0.1 * Math.hypot(above.x - center.x, above.z - center.z);
      if (cost < least) [best, least] = [new Vector3().copy(hit.point), cost];
    }
    return best;
  }
}
