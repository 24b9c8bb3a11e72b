// Embeds the WebAssembly in JavaScript modules, and generates the settings, enum and message types from its schema.
import { readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { enumsOf, listOf, messagesOf, unlinked } from "./messages.js";

const module = readFileSync("js/wasm/raw_bg.wasm");
// Embedded, it needs no support from a bundler or a server. Gzip removes base64's overhead of a third.
const modules = {
  "js/wasm/packed": { packed: "raw_bg.wasm.lzma", unpacker: "unpack_bg.wasm" },
  "js/routes/packed": { packed: "routes_bg.wasm.lzma" },
};
for (const [path, files] of Object.entries(modules)) {
  const packed = Object.entries(files).map(([name, file]) => [name, readFileSync(`js/wasm/${file}`, "base64")]);
  writeFileSync(`${path}.js`, packed.map(([name, text]) => `export const ${name} = "${text}";\n`).join(""));
  writeFileSync(`${path}.d.ts`, packed.map(([name]) => `export declare const ${name}: string;\n`).join(""));
}
for (const file of readdirSync("js/wasm").filter((name) => name.includes("_bg."))) rmSync(`js/wasm/${file}`);

// The glue imports this module, which is not compiled yet.
writeFileSync("js/questions.js", "export const ask = () => 0;\n");
const raw = await import(new URL("../js/wasm/raw.js", import.meta.url).href).finally(() => rmSync("js/questions.js"));
raw.initSync({ module });

/** @typedef {{ path: string, doc: string, value: unknown, optional: boolean, choices: string[] }} Setting */

/**
 * @param {Setting[]} settings
 * @param {number} depth How many leading segments of their paths the enclosing types cover.
 * @returns {string}
 */
function typeOf(settings, depth) {
  const names = [...new Set(settings.map((setting) => setting.path.split(".")[depth]))];
  const fields = names.map((name) => {
    const inner = settings.filter((setting) => setting.path.split(".")[depth] === name);
    const { path, doc, value, optional, choices } = inner[0];
    if (path.split(".").length > depth + 1) return `${name}?: ${typeOf(inner, depth + 1)};`;
    const type = optional ? "number | null" : choices.map((choice) => `"${choice}"`).join(" | ") || typeof value;
    return `/** ${unlinked(doc)} Default: ${String(value)}. */\n${name}?: ${type};`;
  });
  const axes = depth === 1 && settings[0].path.startsWith("body.") ? ["axes?: Axes;"] : [];
  return `{\n${[...axes, ...fields].join("\n")}\n}`;
}

const config = new raw.RawConfig(1);
/** @type {import("./messages.js").Schema[]} */
const schemas = [raw.character_schema(), raw.figure_schema(), raw.camera_schema(), raw.moves_schema()].map((json) => {
  if (!json) throw new Error(raw.last_refusal());
  return JSON.parse(json);
});
const schema = { inputs: schemas.flatMap((it) => it.inputs), outputs: schemas.flatMap((it) => it.outputs) };
writeFileSync("js/messages.ts", messagesOf(schema, raw.tape_span()[1]));

const lists = Object.entries(enumsOf(schema)).map(([name, names]) => {
  const list = listOf(name);
  return `export const ${list} = ${JSON.stringify(names)} as const;\nexport type ${name} = (typeof ${list})[number];`;
});
const source = [
  'import type { Axes } from "./types.js";',
  ...lists,
  "/** A character's settings, as a TOML or JSON file has them. Lengths are in metres and angles in radians. */",
  `export interface CharacterConfig ${typeOf(JSON.parse(config.describe(raw.Table.Character)), 0)}`,
  "/** How a figure's feet meet the ground. */",
  `export interface FootConfig ${typeOf(JSON.parse(config.describe(raw.Table.Feet)), 1)}`,
  "/** How a `FollowCamera` frames a character. */",
  `export interface CameraConfig ${typeOf(JSON.parse(config.describe(raw.Table.Camera)), 1)}`,
];
writeFileSync("js/generated.ts", source.join("\n\n") + "\n");
