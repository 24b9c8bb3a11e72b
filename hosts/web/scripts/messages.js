// Generates a class for each struct that crosses the tape, and the code that reads or writes it. Both ends follow the
// order in which Rust declares the fields: `src/message.rs` is the other end.

/**
 * @typedef {{ name: string, doc: string, shape: Shape }} Field
 * @typedef {{ kind: "struct", name: string, fields: Field[] }} Struct
 * @typedef {Struct
 *   | { kind: "enum", name: string, variants: string[], initial: string }
 *   | { kind: "option", value: Shape }
 *   | { kind: "array", items: Shape[] }
 *   | { kind: "flag" | "number" | "integer", initial: boolean | number }
 *   | { kind: "vec2" | "vec3" | "quat" | "pose" | "surface" | "list" | "opaque" }} Shape
 * @typedef {{ inputs: Struct[], outputs: Struct[] }} Schema
 */

/**
 * Fields hidden from the game, each with the reason. They are sent with their default values, or not at all.
 * @type {Record<string, string>}
 */
const HIDDEN = {
  "CharacterInput.jump_held": "`jump` is the held state",
  "CharacterInput.drive": "`clipProgress` sets it",
  "CharacterOutput.contacts": "`contacts` gives them",
  "ClimbOutput.holding": "a figure takes it inside the module",
  "CharacterOutput.events": "`onEvent` gives them",
  "ClimbOutput.events": "`onEvent` gives them",
  "TurnOutput.events": "`onEvent` gives them",
  "BehaviorOutput.events": "`onEvent` gives them",
};

/** @type {Record<string, string>} */
const RENAMED = { Move: "Action", Event: "CharacterEvent" };

const SLOT = "tape.numbers[tape.at++]";

/** @param {string} name */
const camelCase = (name) => name.replace(/_(.)/g, (_, letter) => letter.toUpperCase());

/** @param {string} name */
export const listOf = (name) => `${name.replace(/\B[A-Z]/g, "_$&").toUpperCase()}S`;

/** @param {string} doc Markdown, whose links are reduced to their text. */
export const unlinked = (doc) => doc.trim().replace(/\[([^\]]*)\](\([^)]*\))?/g, "$1");

/** @param {Shape & { name: string }} shape */
function nameOf(shape) {
  if (shape.kind !== "struct" || shape.name !== "Joints") return RENAMED[shape.name] ?? shape.name;
  return shape.fields[0].shape.kind === "pose" ? "JointPoses" : "JointRotations";
}

/** @param {Shape} shape V8 heap-allocates a float in a nullable field, so for these NaN stands for none. */
const isFloat = (shape) => shape.kind === "number" || shape.kind === "surface";

/** @param {Shape} shape */
const isObject = (shape) => ["struct", "array", "vec2", "vec3", "quat", "pose"].includes(shape.kind);

/**
 * Its TypeScript type, and an expression for its initial value.
 * @param {Shape} shape
 * @returns {[string, string]}
 */
function declare(shape) {
  switch (shape.kind) {
    case "flag":
      return ["boolean", String(shape.initial)];
    case "number":
    case "integer":
      return ["number", String(shape.initial)];
    case "surface":
      return ["number", "NaN"];
    case "vec2":
      return ["Pair", "new Pair()"];
    case "vec3":
      return ["Vector", "vector()"];
    case "quat":
      return ["Rotation", "pose().rotation"];
    case "pose":
      return ["Pose", "pose()"];
    case "enum":
      return [`enums.${nameOf(shape)}`, `"${shape.initial}"`];
    case "struct":
      return [nameOf(shape), `new ${nameOf(shape)}()`];
    case "option":
      return isFloat(shape.value) ? ["number", "NaN"] : [`${declare(shape.value)[0]} | null`, "null"];
    case "array": {
      const items = shape.items.map(declare);
      return [`[${items.map(([type]) => type).join(", ")}]`, `[${items.map(([, initial]) => initial).join(", ")}]`];
    }
    default:
      throw new Error(`the web cannot carry a value of kind ${shape.kind}`);
  }
}

/**
 * Statements that fill in `place` from the tape. An option's object is kept in `spare` while it is null.
 * @param {Shape} shape
 * @param {string} place
 * @param {string} [spare]
 * @returns {string}
 */
function reader(shape, place, spare) {
  switch (shape.kind) {
    case "flag":
      return `${place} = tape.flag();`;
    case "vec2":
      return `${place}.x = ${SLOT}; ${place}.y = ${SLOT};`;
    case "vec3":
      return `tape.vector(${place});`;
    case "quat":
      return `tape.rotation(${place});`;
    case "pose":
      return `tape.pose(${place});`;
    case "enum":
      return `${place} = enums.${listOf(nameOf(shape))}[${SLOT} | 0];`;
    case "struct":
      return `${nameOf(shape)}.read(${place});`;
    case "array":
      return shape.items.map((item, index) => reader(item, `${place}[${index}]`)).join(" ");
    case "option": {
      if (isObject(shape.value) && !spare) throw new Error(`the web cannot carry ${place}: an optional object`);
      const some = `${isObject(shape.value) ? `${place} = ${spare}; ` : ""}${reader(shape.value, place)}`;
      return `if (tape.flag()) { ${some} } else ${place} = ${declare(shape)[1]};`;
    }
    default:
      return `${place} = ${SLOT};`;
  }
}

/**
 * Statements that put `place` on the tape.
 * @param {Shape} shape
 * @param {string} place
 * @returns {string}
 */
function writer(shape, place) {
  // A shared helper would meet every class of vector, and V8 boxes the result of a polymorphic load.
  /** @param {string} axes */
  const parts = (axes) => [...axes].map((axis) => `${SLOT} = ${place}.${axis};`).join(" ");
  switch (shape.kind) {
    case "flag":
      return `tape.putFlag(${place});`;
    case "vec2":
      return parts("xy");
    case "vec3":
      return parts("xyz");
    case "quat":
      return parts("xyzw");
    case "pose":
      return `${writer({ kind: "vec3" }, `${place}.position`)} ${writer({ kind: "quat" }, `${place}.rotation`)}`;
    case "enum":
      return `tape.put(enums.${listOf(nameOf(shape))}.indexOf(${place}));`;
    case "struct":
      return `${nameOf(shape)}.write(${place});`;
    case "array":
      return shape.items.map((item, index) => writer(item, `${place}[${index}]`)).join(" ");
    case "option": {
      const isNone = isFloat(shape.value) ? `Number.isNaN(${place})` : `${place} === null`;
      return `if (${isNone}) tape.put(0); else { tape.put(1); ${writer(shape.value, place)} }`;
    }
    default:
      return `${SLOT} = ${place};`;
  }
}

/**
 * A shape and all that is inside it, innermost first.
 * @param {Shape} shape
 * @returns {Shape[]}
 */
function flatten(shape) {
  if (shape.kind === "struct") return [...shape.fields.flatMap((field) => flatten(field.shape)), shape];
  if (shape.kind === "array") return shape.items.flatMap(flatten);
  return shape.kind === "option" ? [shape, ...flatten(shape.value)] : [shape];
}

/** @param {Shape} shape The most numbers that it takes on the tape. */
function lengthOf(shape) {
  /** @type {Record<string, number>} */
  const lengths = { vec2: 2, vec3: 3, quat: 4, pose: 7, struct: 0, list: 0, opaque: 0 };
  return flatten(shape).reduce((sum, part) => sum + (lengths[part.kind] ?? 1), 0);
}

/**
 * @param {Struct} struct
 * @param {{ isWritten: boolean, isRead: boolean, isInternal: boolean }} use
 */
function classOf(struct, { isWritten, isRead, isInternal }) {
  /** @type {Record<string, string[]>} */
  const { members, reads, writes } = { members: [], reads: [], writes: [] };
  for (const { name: rustName, doc, shape } of struct.fields) {
    const [path, name] = [`${struct.name}.${rustName}`, camelCase(rustName)];
    if (path in HIDDEN && shape.kind === "option" && shape.value.kind === "opaque") {
      reads.push("tape.flag();");
      continue;
    }
    if (shape.kind === "list" || shape.kind === "opaque") {
      if (path in HIDDEN) continue;
      throw new Error(`the web cannot carry \`${path}\`: convert it by hand, and list it in HIDDEN`);
    }
    const [type, initial] = declare(shape);
    const none = shape.kind === "option" && isFloat(shape.value) ? " NaN stands for none." : "";
    const comment = path in HIDDEN ? `@internal ${HIDDEN[path]}.` : unlinked(doc).replaceAll("`None`", "null") + none;
    if (comment) members.push(`/** ${comment} */`);
    members.push(`${!isWritten && isObject(shape) ? "readonly " : ""}${name}: ${type} = ${initial};`);
    if (isRead && shape.kind === "option" && isObject(shape.value)) {
      members.push(`readonly #${name} = ${declare(shape.value)[1]};`);
    }
    if (isRead) reads.push(reader(shape, `into.${name}`, `into.#${name}`));
    if (isWritten) writes.push(writer(shape, `from.${name}`));
  }
  const name = nameOf(struct);
  /** @type {(head: string, body: string[]) => string[]} */
  const method = (head, body) => ["/** @internal */", `static ${head}: void {`, ...body.map((it) => `  ${it}`), "}"];
  if (isRead) members.push(...method(`read(into: ${name})`, reads));
  if (isWritten) members.push(...method(`write(from: ${name})`, writes));
  return `${isInternal ? "/** @internal */\n" : ""}export class ${name} {\n  ${members.join("\n  ")}\n}`;
}

/**
 * The variants of each enum in a schema, by its name.
 * @param {Schema} schema
 */
export function enumsOf({ inputs, outputs }) {
  /** @type {Record<string, string[]>} */
  const enums = {};
  for (const shape of [...inputs, ...outputs].flatMap(flatten)) {
    if (shape.kind === "enum") enums[nameOf(shape)] = shape.variants;
    if (shape.kind === "struct" && shape.name === "Joints") enums.Joint = shape.fields.map((it) => camelCase(it.name));
  }
  return enums;
}

/**
 * The source of `js/messages.ts`.
 * @param {Schema} schema
 * @param {number} tapeLength
 */
export function messagesOf({ inputs, outputs }, tapeLength) {
  const long = [...inputs, ...outputs].find((message) => lengthOf(message) > tapeLength);
  if (long) throw new Error(`${long.name} takes ${lengthOf(long)} numbers: raise LENGTH in src/tape.rs`);
  /** @type {(messages: Struct[]) => Map<string, Struct>} */
  const structsOf = (messages) =>
    new Map(messages.flatMap(flatten).flatMap((shape) => (shape.kind === "struct" ? [[nameOf(shape), shape]] : [])));
  const [written, read] = [structsOf(inputs), structsOf(outputs)];
  const classes = [...new Map([...written, ...read])].map(([name, struct]) =>
    classOf(struct, { isWritten: written.has(name), isRead: read.has(name), isInternal: /(Call|Result)$/.test(name) }),
  );
  const imports = [
    'import * as enums from "./generated.js";',
    'import { tape } from "./tape.js";',
    'import { Pair, type Pose, pose, type Rotation, type Vector, vector } from "./types.js";',
  ];
  return [imports.join("\n"), ...classes].join("\n\n") + "\n";
}
