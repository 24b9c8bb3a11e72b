import { Character, init } from "clamber";
import { Mannequin } from "clamber/three";
import { Vector3 } from "three";
import { OrbitCamera } from "./camera.js";
import { Controls } from "./controls.js";
import { load } from "./files.js";
import { Level } from "./level.js";
import { Model } from "./model.js";
import { element, messageOf, say } from "./page.js";
import { ProbeLines } from "./probes.js";
import { showSettings, tomlOf } from "./settings.js";
import { showStatus } from "./status.js";
import { View } from "./view.js";

/** A hidden tab or a slow load makes a long frame, which is played as one of this many seconds. */
const LONGEST_FRAME = 0.1;
/** How far under the level a fall ends. */
const ABYSS = 20;

class Playground {
  private readonly view = new View(element<HTMLCanvasElement>("view"));
  private readonly controls = new Controls(element("view"));
  private readonly camera = new OrbitCamera();
  private readonly probes = new ProbeLines();
  private readonly character = new Character();
  private body: Mannequin | Model = new Mannequin(this.character);

  constructor(private level: Level) {
    this.view.add(level, this.body, this.probes);
    this.showSettings();
    this.restart();
  }

  restart(): void {
    const { world, start, yaw } = this.level;
    this.camera.restart(start, yaw);
    this.character.teleport(world, start, this.camera.forward);
  }

  frame(dt: number): void {
    const { character, controls, camera, probes, body } = this;
    const { world, bounds } = this.level;
    if (controls.wasPressed("KeyR") || character.position.y < bounds.min.y - ABYSS) this.restart();
    controls.poll(character.input, dt);
    probes.restart();
    world.onProbe = element<HTMLInputElement>("probes").checked ? probes.draw : null;
    body.figure.weights.feet = body.figure.weights.holds = Number(element<HTMLInputElement>("ik").checked);
    character.steer(controls.stick.x, controls.stick.y, camera.forward);
    character.update(world, dt);
    body.update(world, dt);
    camera.follow(world, character, controls.look, dt);
    showStatus(character);
    this.view.draw(camera, character.position);
  }

  /** A file with a skin is a character, and any other is a level. */
  async open(files: File[]): Promise<void> {
    const loaded = await load(files);
    try {
      if (loaded.meshes.some((mesh) => "isSkinnedMesh" in mesh)) {
        this.wear(new Model(this.character, loaded));
        this.showSettings();
        return say(`${loaded.name} is your character.`);
      }
      const level = new Level(loaded, false);
      this.view.swap(this.level, level);
      this.level.world.free();
      this.level = level;
      this.restart();
      const size = level.bounds.getSize(new Vector3()).toArray();
      say(`${loaded.name} is your level: ${size.map((length) => length.toFixed(1)).join(" × ")} m.`);
    } catch (error) {
      say(`${loaded.name}: ${messageOf(error)}`);
    }
  }

  exportSettings(): void {
    const href = `data:application/toml,${encodeURIComponent(tomlOf(this.character))}`;
    Object.assign(document.createElement("a"), { href, download: "clamber.toml" }).click();
  }

  private showSettings(): void {
    showSettings(this.character, (path) => {
      if (path !== "body.capsule.height" || this.body instanceof Model) return;
      // The capsule takes its new size in an update.
      this.character.update(this.level.world, 1e-3);
      this.wear(new Mannequin(this.character));
    });
  }

  private wear(body: Mannequin | Model): void {
    this.view.swap(this.body, body);
    this.body.figure.free();
    this.body = body;
  }
}

function listen(playground: Playground): void {
  const picker = element<HTMLInputElement>("files");
  const open = (files: FileList | null | undefined): void => {
    if (files?.length) playground.open([...files]).catch((error) => say(messageOf(error)));
    picker.value = "";
  };
  addEventListener("dragover", (event) => event.preventDefault());
  addEventListener("drop", (event) => {
    event.preventDefault();
    open(event.dataTransfer?.files);
  });
  picker.addEventListener("change", () => open(picker.files));
  element("open").addEventListener("click", () => picker.click());
  element("restart").addEventListener("click", () => playground.restart());
  element("export").addEventListener("click", () => playground.exportSettings());
  // Otherwise the next Space would press the control that was last clicked, and not jump.
  element("menu").addEventListener("click", ({ detail, target }) => {
    const focused = document.activeElement;
    if (detail > 0 && !(target instanceof HTMLSelectElement) && focused instanceof HTMLElement) focused.blur();
  });
}

async function main(): Promise<void> {
  const [town] = await Promise.all([fetch("./town.glb").then((response) => response.blob()), init()]);
  const playground = new Playground(new Level(await load([new File([town], "town.glb")]), true));
  listen(playground);
  let last: number | undefined;
  requestAnimationFrame(function frame(now: number): void {
    requestAnimationFrame(frame);
    try {
      playground.frame(Math.min((now - (last ?? now)) / 1000, LONGEST_FRAME));
    } catch (error) {
      say(messageOf(error));
    }
    last = now;
  });
}

main().catch((error) => say(`The playground could not start: ${messageOf(error)}`));
