import { Color, DirectionalLight, Fog, HemisphereLight, type Mesh, type Object3D, type PerspectiveCamera } from "three";
import { Scene, type Vector3Like, WebGLRenderer } from "three";

const SKY = 0xb4d8f4;
const SUN = { x: 12, y: 24, z: 16 };
/** The shadow camera's half extent round the character, in metres. */
const SHADOWED = 16;

export class View extends Scene {
  private readonly renderer: WebGLRenderer;
  private readonly sun = new DirectionalLight(0xfff4e0, 2.2);
  /** It casts no shadow, so that walls differ indoors, where the sun does not shine. */
  private readonly fill = new DirectionalLight(0xffffff, 0.6);

  constructor(private readonly canvas: HTMLCanvasElement) {
    super();
    this.renderer = new WebGLRenderer({ canvas, antialias: true });
    this.renderer.setPixelRatio(Math.min(devicePixelRatio, 2));
    this.renderer.shadowMap.enabled = this.sun.castShadow = true;
    const { shadow } = this.sun;
    Object.assign(shadow.camera, { left: -SHADOWED, right: SHADOWED, top: SHADOWED, bottom: -SHADOWED, far: 80 });
    shadow.mapSize.setScalar(1024);
    shadow.normalBias = 0.06;
    this.background = new Color(SKY);
    this.fog = new Fog(SKY, 45, 280);
    this.add(this.sun, this.sun.target, new HemisphereLight(0xdceaff, 0x8a8070, 1.5), this.fill);
    this.fill.position.set(-2, 0, 1);
  }

  /** Shows `added` in place of `removed`, whose memory on the GPU is given back. */
  swap(removed: Object3D, added?: Object3D): void {
    this.remove(removed);
    if (added) this.add(added);
    removed.traverse((part) => {
      const { geometry, material } = part as Partial<Mesh>;
      for (const resource of [geometry, material].flat()) resource?.dispose();
    });
  }

  draw(camera: PerspectiveCamera, focus: Vector3Like): void {
    const { clientWidth: width, clientHeight: height } = this.canvas;
    if (this.canvas.dataset.size !== `${width}x${height}`) {
      this.canvas.dataset.size = `${width}x${height}`;
      this.renderer.setSize(width, height, false);
      camera.aspect = width / height;
      // An upright phone would otherwise see only a sliver.
      camera.fov = width < height ? 75 : 60;
      camera.updateProjectionMatrix();
    }
    this.sun.position.copy(this.sun.target.position.copy(focus)).add(SUN);
    this.renderer.render(this, camera);
  }
}
