// The town, with its props, its rope and its signposts.
import type { Character } from "clamber";
import {
  CanvasTexture,
  CylinderGeometry,
  Group,
  Line3,
  Mesh,
  MeshBasicMaterial,
  MeshStandardMaterial,
  PlaneGeometry,
  SRGBColorSpace,
  Vector3,
} from "three";
import { RopeSwing } from "../../examples/rope-swing.js";
import type { Loaded } from "./files.js";
import { Level } from "./level.js";
import { make, messageOf, say } from "./page.js";
import { Props } from "./props.js";

export interface Station {
  title: string;
  hint: string;
  goal: string;
}

/** From a station's start to the foot of its signpost. */
const BESIDE = new Vector3(1.05, 0, -0.9);
const DOWN = new Vector3(0, -1, 0);
/** The exponential decay rate at which a released rope returns to vertical, per second. */
const SETTLING = 2.5;

export class Town extends Level {
  readonly stations: Station[];
  readonly swing: RopeSwing;
  props: Props | undefined;
  private readonly rope: Mesh;
  private readonly hang = DOWN.clone();
  private isFreed = false;

  constructor(loaded: Loaded) {
    super(loaded);
    const nodes = loaded.scene.children.filter((node) => node.userData.goal);
    [this.starts, this.stations] = [nodes.map((node) => node.position), nodes.map((node) => node.userData as Station)];
    this.add(...nodes.map((node, index) => signpost(`${index + 1}  ${this.stations[index].title}`, node.position)));
    for (const mesh of loaded.meshes)
      mesh.castShadow &&= !mesh.userData.clamber_water && mesh.geometry.boundingSphere!.radius < 50;

    const { position: hook, userData } = loaded.scene.getObjectByName("rope")!;
    const length = userData.length as number;
    this.swing = new RopeSwing(new Line3(hook, hook.clone().addScaledVector(DOWN, length)));
    const cord = new CylinderGeometry(0.03, 0.03, length, 6).translate(0, -length / 2, 0);
    this.add((this.rope = new Mesh(cord, new MeshStandardMaterial({ color: 0x6b4a26 }))));
    this.rope.position.copy(hook);
    this.loadProps(loaded).catch((error) => say(`The crates could not be loaded: ${messageOf(error)}`));
  }

  override advance(characters: Character[], dt: number): void {
    this.props?.advance(characters, dt);
    const [{ mode, capsule }] = characters;
    if (mode === "custom") this.hang.copy(capsule.position).sub(DOWN).sub(this.rope.position);
    else this.hang.lerp(DOWN, 1 - Math.exp(-SETTLING * dt));
    this.rope.quaternion.setFromUnitVectors(DOWN, this.hang.normalize());
  }

  override free(): void {
    super.free();
    this.props?.free();
    this.isFreed = true;
  }

  /** rapier.js is larger than all the rest, so the page does not wait for it. */
  private async loadProps({ meshes }: Loaded): Promise<void> {
    const { default: rapier } = await import("@dimforge/rapier3d-compat");
    await rapier.init();
    if (!this.isFreed) this.props = new Props(rapier, this.world, meshes);
  }
}

function signpost(text: string, start: Vector3): Group {
  const canvas = make("canvas", { width: 384, height: 112 });
  const pen = canvas.getContext("2d")!;
  pen.fillStyle = "#34281c";
  pen.fillRect(0, 0, canvas.width, canvas.height);
  Object.assign(pen, {
    fillStyle: "#ffe9b0",
    font: "bold 54px sans-serif",
    textAlign: "center",
    textBaseline: "middle",
  });
  pen.fillText(text, canvas.width / 2, canvas.height / 2, 0.92 * canvas.width);
  const map = Object.assign(new CanvasTexture(canvas), { colorSpace: SRGBColorSpace, anisotropy: 4 });
  const faces = [0, Math.PI].map(
    (turn) => new Mesh(new PlaneGeometry(0.96, 0.28).rotateY(turn), new MeshBasicMaterial({ map })),
  );
  const post = new Mesh(new CylinderGeometry(0.025, 0.025, 0.9, 5), new MeshStandardMaterial({ color: 0x34281c }));
  const sign = new Group().add(...faces.map((face) => face.translateY(1.04)), post.translateY(0.45));
  sign.position.copy(start).add(BESIDE);
  return sign;
}
