import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { drop, reaches, read, shoot, TOWER, visit } from "./visit.js";

const heightOf = async (page) => Number(await page.textContent("#height"));

/** A box's faces, wound outward or inward. */
function boxOf([x, y, z], isInward) {
  const corners = [-x, x].flatMap((a) => [0, y].flatMap((b) => [-z, z].map((c) => `v ${a} ${b} ${c}\n`)));
  const faces = ["1 2 4 3", "5 7 8 6", "1 5 6 2", "3 4 8 7", "1 3 7 5", "2 6 8 4"];
  return (
    corners.join("") + faces.map((face) => `f ${isInward ? face.split(" ").reverse().join(" ") : face}\n`).join("")
  );
}

/** A glTF of one triangle, `size` wide. `more` overrides its top-level fields. */
function triangle(size, more = {}, primitive = {}) {
  const bytes = Buffer.from(Float32Array.of(0, 0, 0, 0, 0, size, size, 0, 0).buffer);
  return JSON.stringify({
    asset: { version: "2.0" },
    scenes: [{ nodes: [0] }],
    nodes: [{ mesh: 0 }],
    meshes: [{ primitives: [{ attributes: { POSITION: 0 }, ...primitive }] }],
    accessors: [{ bufferView: 0, componentType: 5126, count: 3, type: "VEC3", min: [0, 0, 0], max: [size, 0, size] }],
    bufferViews: [{ buffer: 0, byteLength: 36 }],
    buffers: [{ uri: `data:application/octet-stream;base64,${bytes.toString("base64")}`, byteLength: 36 }],
    ...more,
  });
}

visit("a gamepad climbs a dropped level, and a refusal is explained", {}, async (page) => {
  assert.match(await drop(page, { "tower.obj": TOWER.replace("tower", "tower-blank") }), /6\.0 × 3\.0 × 6\.0 m/);
  await page.evaluate(
    () => (navigator.getGamepads = () => [null, { connected: true, axes: [0.05, -1, 0, 0], buttons: [] }]),
  );
  await page.waitForSelector("#refusal:has-text('be climbed')");
  await drop(page, { "tower.obj": TOWER });
  await reaches(page, "ground", 3);
});

visit("a doorway that is cut from one face of an OBJ is open", {}, async (page) => {
  // The gateway stands in front of the tower, and can't be climbed. Fan triangulation would close its doorway.
  const outline = [
    [-3, 0],
    [-0.6, 0],
    [-0.6, 2.2],
    [0.6, 2.2],
    [0.6, 0],
    [3, 0],
    [3, 3],
    [-3, 3],
  ];
  const corners = outline.map(([x, y]) => `v ${x} ${y} 6\n`).join("");
  await drop(page, { "gate.obj": `${TOWER}o gate-blank\n${corners}f -8 -7 -6 -5 -4 -3 -2 -1\n` });
  await page.keyboard.down("w");
  await reaches(page, "ground", 3);
});

visit("a file as users save it loads the same, and a bad one gets a message", {}, async (page) => {
  const town = readFileSync("playground/public/town.glb");
  const same = [
    `\uFEFF${TOWER.replaceAll("\n", "\r\n")}`,
    TOWER.replaceAll("\n", "\r"),
    TOWER.replaceAll(" ", "\t"),
    `mtllib absent.mtl\n${TOWER.replace("f 1 2 6 5", "f 1 2 \\\n6 5 # front")}l 1 7\n`,
    Buffer.from(`# café\n${TOWER}`, "latin1"),
  ];
  for (const text of same) assert.match(await drop(page, { "T.OBJ": text }), /is your level: 6\.0 × 3\.0 × 6\.0 m/);
  const gltf = (json) => JSON.stringify({ asset: { version: "2.0" }, ...json });
  const external = {
    scenes: [{ nodes: [0] }],
    nodes: [{ mesh: 0 }],
    meshes: [{ primitives: [{ attributes: { POSITION: 0 } }] }],
    accessors: [{ bufferView: 0, componentType: 5126, count: 3, type: "VEC3", min: [0, 0, 0], max: [1, 1, 1] }],
    bufferViews: [{ buffer: 0, byteLength: 36 }],
    buffers: [{ uri: "parts/my%20level.bin", byteLength: 36 }],
  };
  const bad = [
    [{ "<img src=x onerror=alert(1)>.txt": "hello" }, /^<img src=x onerror=alert\(1\)>\.txt: it must be an \.obj/],
    [{ "a.obj": "" }, /no faces/],
    [{ "a.obj": Buffer.from(TOWER, "utf16le") }, /not UTF-8/],
    [{ "a.obj": TOWER.replace("v 3 0 3", "v 3,5 0 3") }, /decimal points, not "v 3,5 0 3"/],
    [{ "a.obj": `${TOWER}f 1 2 99` }, /missing vertex/],
    [{ "a.obj": 51e6 }, /51 MB, and the most is 50/],
    [{ "a.glb": town.subarray(0, town.length - 5000) }, /cut short/],
    [{ "a.gltf": "<html>" }, /is not glTF/],
    [{ "a.gltf": gltf({ accessors: [{ count: 2e9 }] }) }, /over 1,000,000 triangles/],
    [{ "a.gltf": gltf(external) }, /it needs my level\.bin/],
  ];
  for (const [files, message] of bad) assert.match(await drop(page, files), message);
  assert.equal(await page.locator("img").count(), 0);
  await page.keyboard.down("w");
  await reaches(page, "ground", 3);
  const triangle = Buffer.from(Float32Array.of(0, 0, 0, 0, 0, 1, 1, 0, 0).buffer);
  assert.match(await drop(page, { "my level.bin": triangle, "a.gltf": gltf(external) }), /is your level/);
});

visit("real characters climb a real building", { needsData: true }, async (page) => {
  assert.match(await drop(page, read("levels", "dungeon.obj")), /is your level/);
  await shoot(page, "dungeon");
  // Its floors are under 17, and its roof is over 20.
  assert.ok((await heightOf(page)) < 17);
  assert.match(await drop(page, read("rigs/fox", "Fox.glb")), /^Fox\.glb: it needs a humanoid skeleton[^.]*$/);
  const library = ["gltf", "bin"].map((ending) => `AnimationLibrary_Godot_Standard.${ending}`);
  for (const files of [read("rigs/humanoid", ...library), read("rigs/knight", "Knight.glb")]) {
    assert.match(await drop(page, files), /is your character, with \d+ clips/);
    await drop(page, read("buildings", "city_a.obj"));
    await page.keyboard.down("w");
    await reaches(page, "climb", 1);
    await page.keyboard.up("w");
    await shoot(page, Object.keys(files)[0]);
  }
});

visit("a closed room starts on its floor, has no jump to suggest, and offers other starts", {}, async (page) => {
  for (const isInward of [true, false]) {
    await drop(page, { "room.obj": boxOf([5, 4, 5], isInward) });
    await page.keyboard.down("w");
    await page.waitForSelector("#refusal:has-text('ceiling')");
    await page.keyboard.up("w");
  }
  await page.keyboard.press("n");
  await page.waitForSelector("#ticks:has-text('Start 2 of')");
  await page.dblclick("#view", { position: { x: 700, y: 440 } });
  const [, at, of] = /(\d+) of (\d+)/.exec(await page.locator("#ticks:not(:has-text('Start 2 '))").textContent());
  assert.equal(at, of);
});

visit("KTX2 textures and optional Draco leave the geometry", {}, async (page) => {
  const [ktx2, draco] = ["KHR_texture_basisu", "KHR_draco_mesh_compression"];
  const textured = {
    extensionsUsed: [ktx2],
    extensionsRequired: [ktx2],
    images: [{ uri: "wall.ktx2" }],
    textures: [{ extensions: { [ktx2]: { source: 0 } } }],
    materials: [{ pbrMetallicRoughness: { baseColorTexture: { index: 0 } } }],
  };
  const packed = { extensions: { [draco]: { bufferView: 0, attributes: { POSITION: 0 } } } };
  for (const text of [triangle(3, textured, { material: 0 }), triangle(3, { extensionsUsed: [draco] }, packed)]) {
    assert.match(await drop(page, { "a.gltf": text }), /is your level: 3\.0/);
  }
  assert.match(await drop(page, { "a.gltf": triangle(3, { extensionsRequired: [draco] }, packed) }), /without Draco/);
});

/** The knight, with a floor this wide under it. */
function knightOn(size) {
  const [glb] = Object.values(read("rigs/knight", "Knight.glb"));
  const length = glb.readUInt32LE(12);
  const [json, floor] = [JSON.parse(glb.subarray(20, 20 + length)), JSON.parse(triangle(size))];
  json.buffers[0].uri = "knight.bin";
  const bufferView =
    json.bufferViews.push({ ...floor.bufferViews[0], buffer: json.buffers.push(floor.buffers[0]) - 1 }) - 1;
  const POSITION = json.accessors.push({ ...floor.accessors[0], bufferView }) - 1;
  json.scenes[0].nodes.push(
    json.nodes.push({ mesh: json.meshes.push({ primitives: [{ attributes: { POSITION } }] }) - 1 }) - 1,
  );
  return { "scene.gltf": JSON.stringify(json), "knight.bin": glb.subarray(28 + length) };
}

visit(
  "a level with a figure in it is a level, and the page asks when it is unsure",
  { needsData: true },
  async (page) => {
    assert.match(await drop(page, knightOn(40)), /is your level/);
    assert.match(await drop(page, knightOn(5)), /What is scene\.gltf\?/);
    await page.click("text=A level");
    await page.waitForSelector("#message:has-text('is your level')");
  },
);

visit(
  "files that are dropped together are all taken, and clips play on whoever is there",
  { needsData: true },
  async (page) => {
    assert.match(await drop(page, read("takes/cmu_fast", "127_06.bvh")), /has a clip/);
    await page.waitForTimeout(300);
    await shoot(page, "bvh");
    const all = { "tower.obj": TOWER, ...read("rigs/knight", "Knight.glb"), ...read("takes/fbx", "OutofRange1.fbx") };
    assert.match(await drop(page, all, 3), /your level.*your character.*OutofRange1/);
    assert.match(await drop(page, read("rigs/kaykit_clips", "Med_General.glb")), /15 clips for your character/);
    await drop(page, read("rigs/knight", "Knight.glb"));
    await page.click("text=Only its clips");
    await page.waitForSelector("#message:has-text('clips for your character')");
    const names = await page.locator("#clip option").allTextContents();
    assert.ok(names.includes("127_06") && names.includes("Throw"), names.join());
    await shoot(page, "clips");
    assert.match(
      await drop(page, { "cut.bvh": read("takes/cmu_fast", "127_06.bvh")["127_06.bvh"].subarray(0, 9000) }),
      /cut short/,
    );
  },
);
