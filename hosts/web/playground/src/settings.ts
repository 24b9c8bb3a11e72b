// The visitor's changes to the settings, and the controls for them.
import { Character, type Setting } from "clamber";
import { parse } from "smol-toml";
import { element, make, messageOf, say } from "./page.js";

type Values = Record<string, Setting["value"]>;

/** Where the playground differs from the library. */
const USUAL: Values = { "climb.wall_run.run": true, "climb.wall_run.slide": true };
const SLIDER_STEPS = 200;
const HALVINGS = 16;

const rounded = (number: number): number => Number(number.toPrecision(3));

export class Settings {
  /** Excludes the settings fitted to a figure, so that they are neither exported nor kept for the next figure. */
  private changes: Values = { ...USUAL };
  private readonly defaults: Setting[];
  /** A spare character, to test whether a value is valid. */
  private readonly scratch = new Character();
  private readonly refreshers: (() => void)[] = [];
  /** The character's settings, as the controls show them. */
  private now: Values = {};

  /** `resized` is called when the figure must be fitted again. */
  constructor(
    private readonly character: Character,
    private readonly resized: () => void,
  ) {
    this.defaults = this.scratch.settings();
    this.unfit();
  }

  /** Reverts the settings that were fitted to a figure. */
  unfit(): void {
    this.character.configure({ ...valuesOf(this.defaults), ...this.changes });
  }

  /** Puts the visitor's changes over a new fit, and shows the result. */
  keepChanges(): void {
    this.character.configure(this.changes);
    this.show();
  }

  reset(): void {
    this.replace(USUAL);
  }

  load(toml: string): void {
    this.replace(flattened(parse(toml)));
  }

  /** The changes, as a file that every host can load. */
  toToml(): string {
    const plain = valuesOf(this.defaults);
    const changes = Object.entries(this.changes).filter(([path, value]) => value !== plain[path]);
    const lines = changes.map(([path, value]) => `${path} = ${JSON.stringify(value)}\n`).sort();
    return ["# clamber's settings. What is left out has its default.\n", ...lines].join("");
  }

  private replace(changes: Values): void {
    this.character.configure({ ...valuesOf(this.defaults), ...changes });
    this.changes = { ...changes };
    this.resized();
  }

  private change(path: string, value: Setting["value"]): void {
    try {
      this.character.configure({ [path]: value });
      this.changes[path] = value;
      if (path === "body.capsule.height") this.resized();
    } catch (error) {
      say(messageOf(error));
    }
  }

  /** Bisects from the valid value `good` to the nearest to `wanted` that the other settings allow. */
  private allowed(path: string, good: number, wanted: number): number {
    const accepts = (value: number): boolean => {
      try {
        this.scratch.configure({ [path]: value });
        this.scratch.configure({ [path]: this.now[path] });
        return true;
      } catch {
        return false;
      }
    };
    if (accepts(rounded(wanted))) return rounded(wanted);
    for (let halving = 0; halving < HALVINGS; halving++) {
      const middle = rounded((good + wanted) / 2);
      if (accepts(middle)) good = middle;
      else wanted = middle;
    }
    return good;
  }

  /** A control per setting, in a collapsible group per table. They are made once, so that a drag survives a refit. */
  private show(): void {
    if (this.refreshers.length) return this.refresh();
    const folds = new Map<string, HTMLElement>();
    for (const setting of this.defaults) {
      const dot = setting.path.lastIndexOf(".");
      const [table, name] = [setting.path.slice(0, Math.max(dot, 0)) || "character", setting.path.slice(dot + 1)];
      if (!folds.has(table))
        folds
          .set(table, make("details", {}))
          .get(table)!
          .append(make("summary", { textContent: table }));
      const row = make("label", { title: setting.doc, textContent: name.replaceAll("_", " ") });
      row.append(
        ...(setting.choices.length || typeof setting.value === "boolean" ? this.choice(setting) : this.number(setting)),
      );
      folds.get(table)!.append(row);
    }
    element("settings").replaceChildren(...folds.values());
    element("settings").addEventListener("change", () => this.refresh());
    this.refresh();
  }

  private refresh(): void {
    this.scratch.configure((this.now = valuesOf(this.character.settings())));
    for (const refresh of this.refreshers) refresh();
  }

  private choice({ path, choices }: Setting): HTMLElement[] {
    const field = choices.length ? make("select", { name: path }) : make("input", { name: path, type: "checkbox" });
    field.append(...choices.map((choice) => new Option(choice)));
    field.addEventListener("input", () =>
      this.change(path, field instanceof HTMLSelectElement ? field.value : field.checked),
    );
    this.refreshers.push(() => Object.assign(field, { [choices.length ? "value" : "checked"]: this.now[path] }));
    return [field];
  }

  private number({ path, slider: ends, optional, value: usual }: Setting): HTMLElement[] {
    const slider = make("input", { type: "range", name: path, step: "any" });
    const typed = make("input", { type: "number", name: `${path} typed`, step: "any", placeholder: "unset" });
    let [least, most] = ends;
    slider.addEventListener("input", () => {
      const value =
        optional && slider.valueAsNumber < least
          ? null
          : Math.min(Math.max(rounded(slider.valueAsNumber), least), most);
      typed.value = String(value ?? "");
      this.change(path, value);
    });
    typed.addEventListener("change", () =>
      this.change(path, typed.value === "" && optional ? null : typed.valueAsNumber),
    );
    this.refreshers.push(() => {
      const value = this.now[path] as number | null;
      const good = value ?? (usual as number | null) ?? ends[1];
      [least, most] = ends.map((end) => this.allowed(path, good, end));
      [least, most] = [Math.min(least, good), Math.max(most, good)];
      // An optional setting's slider has an extra step below its minimum, which means unset.
      const min = least - (optional ? (most - least) / SLIDER_STEPS : 0);
      Object.assign(slider, { min, max: most, value: value ?? min });
      typed.value = String(value === null ? "" : Number(value.toPrecision(6)));
    });
    return [slider, typed];
  }
}

function valuesOf(settings: Setting[]): Values {
  return Object.fromEntries(settings.map(({ path, value }) => [path, value]));
}

function flattened(table: object, prefix = ""): Values {
  const entries = Object.entries(table).flatMap(([key, value]: [string, unknown]): [string, unknown][] => {
    // Skip the figure's and the camera's settings, and the axes, which the page fixes.
    if (["foot_ik", "camera", "body.axes"].includes(prefix + key)) return [];
    return value && typeof value === "object"
      ? Object.entries(flattened(value, `${prefix}${key}.`))
      : [[prefix + key, value]];
  });
  return Object.fromEntries(entries) as Values;
}
