import { CapsuleGeometry, Group, type Material, Matrix4, Mesh, MeshStandardMaterial, Vector3 } from "three";
import type { Character } from "../character.js";
import { Figure } from "../figure.js";
import type { Vector } from "../types.js";
import type { AnyWorld } from "../world.js";
import { placeInWorld } from "./placing.js";
import { Viewer } from "./viewer.js";

const shift = new Matrix4();
const UP = new Vector3(0, 1, 0);
/** The limb sizes below are for a body of this height, in metres. */
const REFERENCE_HEIGHT = 1.8;

/** A body of capsules, for a game that has no model yet. */
export class Mannequin extends Group {
  readonly figure: Figure;
  private readonly limbs: { mesh: Mesh; from: Vector; to: Vector }[];
  private readonly crown = new Vector3();
  private readonly neck = new Vector3();
  private readonly span = new Vector3();
  private readonly size: number;
  private readonly viewer: Viewer;
  /** Where the character was when its limbs were posed. */
  private readonly posedAt = new Vector3();

  constructor(character: Character, material: Material = new MeshStandardMaterial({ color: 0xf2731a })) {
    super();
    this.figure = new Figure(character);
    this.size = character.capsule.height / REFERENCE_HEIGHT;
    const { joints: at, left, right } = this.figure;
    const limb = (from: Vector, to: Vector, radius: number, length: number): (typeof this.limbs)[number] => {
      const mesh = new Mesh(new CapsuleGeometry(radius * this.size, length * this.size, 4, 12), material);
      mesh.castShadow = true;
      this.add(mesh);
      return { mesh, from, to };
    };
    this.limbs = [
      limb(at.leftHip.position, at.rightHip.position, 0.11, 0.1),
      limb(at.chest.position, at.head.position, 0.15, 0.22),
      limb(at.pelvis.position, at.chest.position, 0.12, 0.1),
      limb(this.neck, this.crown, 0.1, 0.06),
      ...(["left", "right"] as const).flatMap((side) => {
        const { palm, heel, toe } = side === "left" ? left : right;
        return [
          limb(at[`${side}Hip`].position, at[`${side}Knee`].position, 0.07, 0.4),
          limb(at[`${side}Knee`].position, at[`${side}Ankle`].position, 0.05, 0.42),
          limb(heel, toe, 0.04, 0.18),
          limb(at[`${side}Shoulder`].position, at[`${side}Elbow`].position, 0.05, 0.28),
          limb(at[`${side}Elbow`].position, at[`${side}Wrist`].position, 0.04, 0.26),
          limb(at[`${side}Wrist`].position, palm, 0.035, 0.07),
        ];
      }),
    ];
    this.add((this.viewer = new Viewer(this.figure)));
  }

  /** Call it after the character's update. */
  update(world: AnyWorld, dt: number): void {
    const { position } = this.figure.character;
    if (this.figure.update(world, dt)) this.posedAt.copy(position);
    this.viewer.isStale = true;
    // The limbs are in world space. On a frame that the level of detail skips, shift them along with the character.
    placeInWorld(this, shift.setPosition(this.span.copy(position).sub(this.posedAt)), this.scale);
    const { head } = this.figure.joints;
    this.neck.copy(head.position);
    this.crown
      .set(0, 0.25 * this.size, 0)
      .applyQuaternion(head.rotation)
      .add(this.neck);
    for (let at = 0; at < this.limbs.length; at++) {
      const { mesh, from, to } = this.limbs[at];
      mesh.position.lerpVectors(from, to, 0.5);
      mesh.quaternion.setFromUnitVectors(UP, this.span.subVectors(to, from).normalize());
    }
  }
}
