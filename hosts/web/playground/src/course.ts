// Leads a visitor through the town's stations, and ticks off each move.
import type { Character } from "clamber";
import { ConeGeometry, Mesh, MeshBasicMaterial } from "three";
import type { Controls } from "./controls.js";
import type { Level } from "./level.js";
import { write } from "./page.js";
import { Town } from "./town.js";

/** How long a completed station stays on screen (seconds), and the range at which one becomes current (metres). */
const [DONE_DELAY, NEAR] = [1.5, 1.2];

/** It is drawn as a marker over the station that is next. */
export class Course extends Mesh {
  private readonly done = new Set<number>();
  /** What the character has done in this frame. */
  private readonly seen = new Set<string>();
  private praised = 0;
  private time = 0;

  constructor(private readonly hero: Character) {
    super(
      new ConeGeometry(0.22, 0.45, 4).rotateX(Math.PI),
      new MeshBasicMaterial({ color: 0xffd23c, depthTest: false }),
    );
    this.renderOrder = 1;
    hero.onEvent = ({ type, reason }) => {
      this.seen.add(reason ?? "");
      if (type === "began" && hero.input.request) this.seen.add("requested");
    };
  }

  advance(level: Level, controls: Controls, dt: number): void {
    this.visible = level instanceof Town;
    if (level instanceof Town) this.lead(level, controls, dt);
    else {
      write("title", "Your level");
      write("hint", "Double-click a floor to start there.");
      write("skip", "Another start");
      write("ticks", `Start ${level.current + 1} of ${level.starts.length}`);
    }
    this.seen.clear();
  }

  /** The start that the button goes to: the marked one, unless the visitor is there already. */
  nextStart(level: Level): number {
    return this.visible ? level.current : (level.current + 1) % level.starts.length;
  }

  private lead(town: Town, controls: Controls, dt: number): void {
    const { hero, done, seen } = this;
    for (const name of [hero.mode, hero.action ?? "", hero.crouched && hero.mode === "ground" ? "crouched" : ""])
      seen.add(name);
    if (hero.contacts.some(({ surface }) => town.props?.kindOf(surface) === "crate")) seen.add("pushed");
    if (town.props?.kindOf(hero.surface) === "plank" && town.props.isTipped) seen.add("tipped");

    const here = town.starts.findIndex((start, index) => !done.has(index) && start.distanceTo(hero.position) < NEAR);
    if (here >= 0 && hero.speed < 0.5) town.current = here;
    if (seen.has(town.stations[town.current].goal)) done.add(town.current);
    this.praised = done.has(town.current) ? this.praised + dt : 0;
    const isOver = done.size === town.stations.length;
    // Skip the delay if the player is already at the next station.
    const next = town.stations
      .map((_, step) => (town.current + step + 1) % town.stations.length)
      .find((index) => !done.has(index));
    const isAhead = next !== undefined && town.starts[next].distanceTo(hero.position) < 2 * NEAR;
    if (next !== undefined && done.has(town.current) && (this.praised > DONE_DELAY || isAhead)) town.current = next;

    const [{ title, hint }, start] = [town.stations[town.current], town.starts[town.current]];
    const isFar = start.distanceTo(hero.position) > 2 * NEAR && !done.has(town.current);
    write(
      "title",
      isOver ? "That was every move." : `${town.current + 1}. ${title}${done.has(town.current) ? " ✓" : ""}`,
    );
    write("hint", isOver ? "Take to the roofs, and your companions will follow." : controls.spell(hint));
    write("ticks", `${done.size} of ${town.stations.length} done`);
    write("skip", isFar ? "Take me there" : "Skip to the next");
    this.position.copy(start).y += 2.3 + 0.12 * Math.sin(4 * (this.time += dt));
    this.visible = isFar;
  }
}
