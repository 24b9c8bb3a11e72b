import { type Character, World } from "clamber";
import { addObject } from "clamber/three";
import { Box3, BoxGeometry, DoubleSide, Group, Mesh, MeshStandardMaterial, Vector3 } from "three";
import type { Loaded } from "./files.js";
import { findStarts } from "./starts.js";

/** In metres: the margin of the ground added under a user's level, and the height of the fence round that. */
const [APRON, FENCE] = [10, 3];

export class Level extends Group {
  readonly world = new World();
  readonly bounds = new Box3();
  starts: Vector3[] = [];
  /** The index of the start that was last used. */
  current = 0;

  constructor({ scene, meshes }: Loaded) {
    super();
    for (const mesh of meshes) mesh.castShadow = mesh.receiveShadow = true;
    try {
      for (const { mesh } of addObject(this.world, scene)) this.bounds.expandByObject(mesh);
      if (this.bounds.isEmpty()) throw new Error("it has nothing solid to stand on");
    } catch (error) {
      this.world.free();
      throw error;
    }
    this.add(scene);
  }

  /** Called after the characters' updates. */
  advance?(characters: Character[], dt: number): void;

  free(): void {
    this.world.free();
  }
}

function drawBothSides(meshes: Mesh[]): void {
  for (const material of meshes.flatMap((mesh) => mesh.material)) material.side = DoubleSide;
}

export class DroppedLevel extends Level {
  constructor(loaded: Loaded) {
    // A level that is one closed mesh may be a room, and a double-sided mesh is added as hollow.
    if (loaded.meshes.length === 1) drawBothSides(loaded.meshes);
    super(loaded);
    // Walls block from both sides, so they are seen from both.
    drawBothSides(loaded.meshes);
    this.starts = findStarts(this.world, loaded.meshes, this.bounds);
    this.addYard();
  }

  private addYard(): void {
    const [size, center] = [this.bounds.getSize(new Vector3()), this.bounds.getCenter(new Vector3())];
    const [width, depth, yard] = [size.x + 2 * APRON, size.z + 2 * APRON, new Group()];
    const block = (size: number[], [x, y, z]: number[], color: number): Mesh => {
      const mesh = new Mesh(new BoxGeometry(...size), new MeshStandardMaterial({ color }));
      mesh.position.set(x, y, z);
      mesh.receiveShadow = true;
      yard.add(mesh);
      return mesh;
    };
    block([width, 1, depth], [0, -0.5, 0], 0x7b8b6e);
    for (const side of [-0.5, 0.5]) {
      block([width + 1, FENCE, 1], [0, FENCE / 2, side * depth], 0x68748c).userData.clamber_unclimbable = true;
      block([1, FENCE, depth + 1], [side * width, FENCE / 2, 0], 0x68748c).userData.clamber_unclimbable = true;
    }
    // Just under the level's own floor, to avoid z-fighting.
    yard.position.copy(center).setY(this.bounds.min.y - 0.02);
    addObject(this.world, yard);
    this.add(yard);
  }
}
