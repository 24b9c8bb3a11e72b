import { init } from "clamber";
import { Vector2, Vector3 } from "three";
import { receive, type Receiver } from "./drop.js";
import { load } from "./files.js";
import { DroppedLevel } from "./level.js";
import { element, make, messageOf, say } from "./page.js";
import { Playground } from "./playground.js";
import { Town } from "./town.js";

/** In seconds: the cap on a frame's `dt`, as after a hidden tab or a slow load, and the longest sub-step. */
const [LONGEST_FRAME, LONGEST_STEP] = [0.25, 1 / 30];

function receiverFor(playground: Playground): Receiver {
  const { wardrobe, settings } = playground;
  return {
    keepWorn: () => wardrobe.wear.bind(wardrobe, wardrobe.model, settings),
    level(file) {
      const level = new DroppedLevel(file);
      playground.setLevel(level);
      const size = level.bounds.getSize(new Vector3()).toArray();
      return `${file.name} is your level: ${size.map((length) => length.toFixed(1)).join(" × ")} m.`;
    },
    character(file) {
      wardrobe.wear(file, settings);
      return `${file.name} is your character${file.clips.length ? `, with ${file.clips.length} clips` : ""}.`;
    },
    clips(file) {
      const names = wardrobe.addClips(file);
      if (names.length === 1) wardrobe.body.figure.play(names[0]);
      return `${file.name} has ${names.length === 1 ? "a clip" : `${names.length} clips`} for your character. The menu plays each.`;
    },
    settings: (toml) => settings.load(toml),
  };
}

function listen(playground: Playground, town: File): void {
  const [picker, receiver] = [element<HTMLInputElement>("files"), receiverFor(playground)];
  const complain = (error: unknown): void => say(messageOf(error));
  const open = (files: FileList | null | undefined): void => {
    if (files?.length) receive([...files], receiver).catch(complain);
    picker.value = "";
  };
  addEventListener("dragover", (event) => event.preventDefault());
  addEventListener("drop", (event) => {
    event.preventDefault();
    open(event.dataTransfer?.files);
  });
  picker.addEventListener("change", () => open(picker.files));
  element("view").addEventListener("dblclick", ({ clientX, clientY }) => {
    playground.startAt(new Vector2((2 * clientX) / innerWidth - 1, 1 - (2 * clientY) / innerHeight));
  });
  const buttons: Record<string, () => unknown> = {
    open: () => picker.click(),
    restart: () => playground.restart(),
    next: () => playground.skip(),
    town: async () => playground.setLevel(new Town(await load(town))),
    play: () => playground.wardrobe.body.figure.play(element<HTMLSelectElement>("clip").value),
    defaults: () => playground.settings.reset(),
    export: () => {
      const href = `data:application/toml,${encodeURIComponent(playground.settings.toToml())}`;
      make("a", { href, download: "clamber.toml" }).click();
    },
  };
  for (const [id, act] of Object.entries(buttons)) {
    element(id).addEventListener("click", () => void (async () => await act())().catch(complain));
  }
  // Otherwise the next Space would press the control that was last used, and not jump.
  addEventListener("click", ({ detail, target }) => {
    const focused = document.activeElement;
    const isBeingEdited = target instanceof Element && target.matches("select, option, [type=number]");
    if (detail > 0 && !isBeingEdited && focused instanceof HTMLElement) focused.blur();
  });
  addEventListener("change", ({ target }) => {
    if (target instanceof HTMLElement && target.matches("select:not(:focus-visible), select:hover, [type=number]"))
      target.blur();
  });
}

async function main(): Promise<void> {
  const [bytes] = await Promise.all([fetch("./town.glb").then((response) => response.blob()), init()]);
  const town = new File([bytes], "town.glb");
  const playground = new Playground(new Town(await load(town)));
  listen(playground, town);
  let last: number | undefined;
  requestAnimationFrame(function frame(now: number): void {
    requestAnimationFrame(frame);
    const dt = Math.min((now - (last ?? now)) / 1000, LONGEST_FRAME);
    last = now;
    try {
      const steps = Math.max(Math.ceil(dt / LONGEST_STEP), 1);
      for (let step = 0; step < steps; step++) playground.frame(dt / steps);
      playground.draw();
    } catch (error) {
      say(messageOf(error));
    }
  });
}

main().catch((error) => say(`The playground could not start: ${messageOf(error)}`));
