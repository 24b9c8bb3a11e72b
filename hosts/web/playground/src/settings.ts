import { Character, type Setting } from "clamber";
import { element, messageOf, say } from "./page.js";

const SLIDER_STEPS = 200;

/** A control for each setting, in a fold for each table. `changed` is told of each that the character takes. */
export function showSettings(character: Character, changed: (path: string) => void): void {
  const folds = new Map<string, HTMLElement>();
  const open = new Set([...element("settings").querySelectorAll("[open] summary")].map((fold) => fold.textContent));
  for (const setting of character.settings()) {
    const [table, name] = split(setting.path);
    if (!folds.has(table)) {
      const fold = make("details", { open: open.has(table || "character") });
      fold.append(make("summary", { textContent: table || "character" }));
      folds.set(table, fold);
    }
    const row = make("label", { title: setting.doc, textContent: name.replaceAll("_", " ") });
    const shown = make("output", {});
    row.append(control(character, setting, shown, changed), shown);
    folds.get(table)!.append(row);
  }
  element("settings").replaceChildren(...folds.values());
}

function control(character: Character, setting: Setting, shown: HTMLElement, changed: (path: string) => void): Node {
  const { path, slider, optional, choices } = setting;
  const step = (slider[1] - slider[0]) / SLIDER_STEPS;
  // An optional setting is unset one step short of its least.
  const range = { type: "range", min: String(slider[0] - (optional ? step : 0)), max: String(slider[1]), step: "any" };
  const isFlag = typeof setting.value === "boolean";
  const field = choices.length ? make("select", {}) : make("input", isFlag ? { type: "checkbox" } : range);
  field.name = path;
  field.append(...choices.map((choice) => new Option(choice)));
  const read = (): Setting["value"] => {
    if (field instanceof HTMLSelectElement) return field.value;
    if (isFlag) return field.checked;
    const number = Number(field.valueAsNumber.toPrecision(3));
    return optional && field.valueAsNumber < slider[0] ? null : Math.min(Math.max(number, slider[0]), slider[1]);
  };
  let value = setting.value;
  const show = (): void => {
    Object.assign(field, isFlag ? { checked: value } : { value: String(value ?? range.min) });
    shown.textContent =
      typeof value === "number" ? String(Number(value.toPrecision(3))) : value === null ? "unset" : "";
  };
  field.addEventListener("input", () => {
    try {
      character.configure({ [path]: read() });
      value = read();
      changed(path);
    } catch (error) {
      say(messageOf(error));
    }
    show();
  });
  show();
  return field;
}

/** The settings that differ from the defaults. Every host loads it. */
export function tomlOf(character: Character): string {
  const plain = new Character();
  const defaults = plain.settings();
  plain.free();
  const changes = character.settings().filter(({ value }, index) => value !== defaults[index].value);
  const lines = changes.map(({ path, value }) => `${path} = ${JSON.stringify(value)}\n`);
  return ["# clamber's settings. What is left out has its default.\n", ...lines].join("");
}

function split(path: string): [string, string] {
  const dot = path.lastIndexOf(".");
  return [path.slice(0, Math.max(dot, 0)), path.slice(dot + 1)];
}

function make<Tag extends keyof HTMLElementTagNameMap>(tag: Tag, properties: object): HTMLElementTagNameMap[Tag] {
  return Object.assign(document.createElement(tag), properties);
}
