import { Character, FollowCamera } from "clamber";
import { PerspectiveCamera, Raycaster, type Vector2, Vector3 } from "three";
import { Companions } from "./companions.js";
import { Controls } from "./controls.js";
import { Course } from "./course.js";
import type { Level } from "./level.js";
import { element, isTicked, say } from "./page.js";
import { ProbeLines } from "./probes.js";
import { Settings } from "./settings.js";
import { showStatus } from "./status.js";
import { Town } from "./town.js";
import { View } from "./view.js";
import { Wardrobe } from "./wardrobe.js";

/** The kill plane's depth under the level, in metres. */
const KILL_DEPTH = 20;
const AHEAD = new Vector3(0, 0, -1);

export class Playground {
  private readonly view = new View(element<HTMLCanvasElement>("view"));
  private readonly controls = new Controls(element("view"));
  private readonly camera = new PerspectiveCamera(60, 1, 0.1, 2000);
  private readonly probes = new ProbeLines();
  private readonly hero = new Character();
  private readonly follow = new FollowCamera(this.hero, {
    camera: this.camera,
    config: { pitch: 0.14, distance: 4.5 },
  });
  private readonly course = new Course(this.hero);
  private companions: Companions | undefined;
  readonly wardrobe = new Wardrobe(this.hero, this.view);
  readonly settings: Settings = new Settings(this.hero, () => {
    // The capsule takes its new size in an update.
    this.hero.update(this.level.world, 1e-3);
    this.wardrobe.refit(this.settings);
  });

  constructor(private level: Level) {
    this.view.add(level, this.probes, this.course);
    this.settings.keepChanges();
    this.enter();
  }

  setLevel(level: Level): void {
    this.dismiss();
    this.level.world.removeCharacter(this.hero);
    this.view.swap(this.level, level);
    this.level.free();
    this.level = level;
    this.enter();
  }

  restart(start = this.level.current): void {
    this.level.current = start;
    this.hero.teleport(this.level.world, this.level.starts[start], AHEAD);
    if (this.level instanceof Town) this.level.props?.restart();
  }

  skip(): void {
    this.restart(this.course.nextStart(this.level));
  }

  /** Starts on the floor under a screen point, in normalised device coordinates. */
  startAt(point: Vector2): void {
    const [caster, { level }] = [new Raycaster(), this];
    caster.setFromCamera(point, this.camera);
    const hit = level.world.castSphere(caster.ray.origin, 0.01, caster.ray.direction, this.camera.far);
    if (!hit || hit.normal.y < 0.5) return say("Double-click a floor to start there.");
    const place = new Vector3().copy(hit.point);
    if (!(level instanceof Town)) level.current = level.starts.push(place) - 1;
    this.hero.teleport(level.world, place, this.follow.forward);
  }

  frame(dt: number): void {
    const { hero, controls, follow, probes, level } = this;
    const [{ world, bounds }, { body }] = [level, this.wardrobe];
    if (controls.wasPressed("KeyR") || hero.position.y < bounds.min.y - KILL_DEPTH) this.restart();
    if (controls.wasPressed("KeyN")) this.skip();
    controls.poll(hero.input, dt);
    probes.restart();
    world.onProbe = isTicked("probes") ? probes.draw : null;
    body.figure.weights.feet = body.figure.weights.holds = Number(isTicked("ik"));
    hero.steer(controls.stick.x, controls.stick.y, follow.forward);
    hero.update(world, dt);
    body.update(world, dt);
    world.onProbe = null;

    if (!isTicked("follow")) this.dismiss();
    else if (!this.companions)
      this.view.add((this.companions = new Companions(world, new Vector3().copy(hero.position))));
    this.companions?.advance(hero, dt);
    Object.assign(follow.orbit, controls.look);
    follow.update(world, dt);
    body.visible = follow.fade < 0.5;
    this.course.advance(level, controls, dt);
    showStatus(world, hero);
    level.advance?.([hero, ...(this.companions?.characters ?? [])], dt);
  }

  draw(): void {
    this.view.draw(this.camera, this.hero.position);
  }

  private enter(): void {
    this.hero.moves = this.level instanceof Town ? [this.level.swing] : [];
    this.level.world.addCharacter(this.hero);
    this.restart(0);
  }

  private dismiss(): void {
    if (!this.companions) return;
    this.view.swap(this.companions);
    this.companions.free();
    this.companions = undefined;
  }
}
