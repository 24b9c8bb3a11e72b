// Companions that follow the visitor over the roofs.
import { Character, type World } from "clamber";
import type { Navigator, Routes } from "clamber/routes";
import { Mannequin } from "clamber/three";
import { Group, MeshStandardMaterial, Vector3 } from "three";
import { messageOf, write } from "./page.js";

const COLOURS = [0x2f6fd0, 0x2f9e62];
/** In metres: the first one's following distance (later ones keep further back), and the bake's half extent. */
const [GAP, RANGE] = [2.5, 70];

interface Companion {
  character: Character;
  body: Mannequin;
  navigator?: Navigator;
}

export class Companions extends Group {
  readonly characters: Character[];
  private readonly party: Companion[];
  private readonly baking = new AbortController();
  private routes: Routes | undefined;
  /** Where the visitor last stood. */
  private readonly goal = new Vector3();

  constructor(
    private readonly world: World,
    start: Vector3,
  ) {
    super();
    this.party = COLOURS.map((color, index) => {
      const character = new Character();
      const aside = new Vector3(index ? 1.9 : -1.7, 0, -2.6 + index);
      const room = world.castSphere(start.clone().setY(start.y + 1), 0.35, aside, aside.length())?.distance;
      character.teleport(world, aside.setLength(room ?? aside.length()).add(start));
      world.addCharacter(character);
      return { character, body: new Mannequin(character, new MeshStandardMaterial({ color })) };
    });
    this.characters = this.party.map((it) => it.character);
    this.add(...this.party.map((it) => it.body));
    this.goal.copy(start);
    this.bake(start).catch(
      (error) => this.baking.signal.aborted || write("companions", `Companions can't follow: ${messageOf(error)}`),
    );
  }

  advance(hero: Character, dt: number): void {
    if (hero.mode === "ground") this.goal.copy(hero.position);
    this.party.forEach(({ character, body, navigator }, index) => {
      // Hysteresis: once idle, it sets off again only at a wider gap.
      const gap = GAP * (1 + 0.6 * index) * (navigator?.status === "idle" ? 1.6 : 1);
      const isFar =
        this.goal.distanceTo(character.position) > gap || Math.abs(this.goal.y - character.position.y) > GAP;
      if (isFar) navigator?.goTo(this.goal);
      else navigator?.stop();
      character.update(this.world, dt);
      body.figure.lookAt = hero.capsule.position;
      body.update(this.world, dt);
    });
    const climber = this.characters.find((it) => it.output.climb.isClimbing);
    if (this.routes) write("companions", climber ? "A companion is climbing after you" : "");
  }

  free(): void {
    this.baking.abort();
    write("companions", "");
    for (const { character, body, navigator } of this.party)
      for (const it of [navigator, body.figure, character]) it?.free();
    this.routes?.free();
  }

  private async bake(start: Vector3): Promise<void> {
    const { Navigator, Routes } = await import("clamber/routes");
    const { signal } = this.baking;
    signal.throwIfAborted();
    const onProgress = (fraction: number): void =>
      write("companions", `Companions are learning the way: ${Math.floor(100 * fraction)}%`);
    const bounds: [Vector3, Vector3] = [start.clone().subScalar(RANGE), start.clone().addScalar(RANGE)];
    this.routes = await Routes.bake(this.world, this.characters[0], { bounds, onProgress, signal });
    for (const it of this.party) it.navigator = new Navigator(this.routes, it.character);
  }
}
