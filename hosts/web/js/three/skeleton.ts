// Forward kinematics over a model's nodes.
import { Matrix4, type Object3D, Quaternion, Vector3 } from "three";
import type { Joint } from "../generated.js";
import type { JointPoses, PosedBone } from "../messages.js";
import type { Pose, Vector } from "../types.js";

const [position, scale, rotation, local] = [new Vector3(), new Vector3(), new Quaternion(), new Matrix4()];
const above = new Quaternion();

/** A humanoid bone or an ancestor of one. It uses its rest scale, so a game may shrink a head or squash the model. */
class Link {
  readonly world = new Matrix4();
  private readonly scale: Vector3;

  constructor(
    readonly node: Object3D,
    readonly parentWorld: Matrix4,
    readonly joints: Joint[],
    /** -1 if it is only an ancestor. */
    readonly humanoidIndex: number,
  ) {
    this.scale = node.scale.clone();
  }

  update(): void {
    const { node } = this;
    const own = node.matrixAutoUpdate ? local.compose(node.position, node.quaternion, this.scale) : node.matrix;
    this.world.multiplyMatrices(this.parentWorld, own);
  }
}

/** @internal A model's joints in world space, as if it stood at `root`, wherever it is in the scene graph. */
export class Skeleton {
  readonly root = new Matrix4();
  /** Parents come first. */
  private readonly links: Link[] = [];

  constructor(top: Object3D, joints: [Joint, Object3D][], humanoid: (Object3D | undefined)[]) {
    const needed = new Set<Object3D>();
    for (const bone of humanoid.filter((bone) => bone !== undefined)) {
      needed.add(bone);
      bone.traverseAncestors((ancestor) => needed.add(ancestor));
    }
    const link = (node: Object3D, parentWorld: Matrix4): void => {
      if (!needed.has(node)) return;
      const own = joints.filter(([, bone]) => bone === node).map(([joint]) => joint);
      const added = new Link(node, parentWorld, own, humanoid.indexOf(node));
      this.links.push(added);
      node.children.forEach((child) => link(child, added.world));
    };
    link(top, this.root);
  }

  read(into: JointPoses): void {
    for (let at = 0; at < this.links.length; at++) {
      const link = this.links[at];
      link.update();
      for (let joint = 0; joint < link.joints.length; joint++) decompose(link.world, into[link.joints[joint]]);
    }
  }

  /** Blends each humanoid bone toward its world-space rotation, and moves the pelvis. */
  write(humanoid: PosedBone[], pelvis: Vector): void {
    for (let at = 0; at < this.links.length; at++) {
      const link = this.links[at];
      const { node, parentWorld, humanoidIndex } = link;
      if (humanoidIndex === 0) node.position.copy(pelvis).applyMatrix4(local.copy(parentWorld).invert());
      if (humanoidIndex >= 0 && humanoid[humanoidIndex].weight > 0) {
        parentWorld.decompose(position, above, scale);
        above.invert().multiply(rotation.copy(humanoid[humanoidIndex].rotation)).normalize();
        if (humanoid[humanoidIndex].weight === 1) node.quaternion.copy(above);
        else node.quaternion.slerp(above, humanoid[humanoidIndex].weight);
      }
      link.update();
    }
  }
}

function decompose(matrix: Matrix4, into: Pose): void {
  matrix.decompose(position, rotation, scale);
  rotation.normalize();
  into.position.x = position.x;
  into.position.y = position.y;
  into.position.z = position.z;
  into.rotation.x = rotation.x;
  into.rotation.y = rotation.y;
  into.rotation.z = rotation.z;
  into.rotation.w = rotation.w;
}
