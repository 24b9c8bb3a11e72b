// Drives the built playground in Chromium. Screenshots go to the folder in SCREENSHOTS.
import assert from "node:assert/strict";
import { execSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { after, test } from "node:test";
import { chromium } from "playwright-core";
import { parse } from "smol-toml";
import { preview } from "vite";

const { CHROMIUM, CLAMBER_DATA, SCREENSHOTS } = process.env;
// With no GPU, pixels are most of the time. Set SCALE=1 for sharp screenshots.
const deviceScaleFactor = Number(process.env.SCALE ?? 0.5);
const server = await preview({ root: "playground", base: "/any/folder/", preview: { port: 0, host: "127.0.0.1" } });
const browser = await chromium.launch({
  executablePath: CHROMIUM ?? execSync("command -v chromium").toString().trim(),
  args: ["--enable-unsafe-swiftshader", "--disable-background-networking"],
});
after(() => Promise.all([browser.close(), server.close()]));

const TOWER = `o tower\nv -3 0 -3\nv 3 0 -3\nv 3 0 3\nv -3 0 3\nv -3 3 -3\nv 3 3 -3\nv 3 3 3\nv -3 3 3
f 1 2 6 5\nf 2 3 7 6\nf 3 4 8 7\nf 4 1 5 8\nf 5 6 7 8\n`;

function visit(name, options, play) {
  test(name, { skip: options.needsData && !CLAMBER_DATA && "it needs the files in CLAMBER_DATA" }, async () => {
    const page = await browser.newPage({ viewport: { width: 640, height: 400 }, deviceScaleFactor, ...options });
    const [errors, [address]] = [[], server.resolvedUrls.local];
    page.setDefaultTimeout(120_000);
    page.on("pageerror", (error) => errors.push(error.message));
    page.on("console", (message) => message.type() === "error" && errors.push(message.text()));
    await page.route(
      (url) => !url.href.startsWith(address),
      (route) => errors.push(route.request().url()) && route.abort(),
    );
    await page.goto(address);
    await reaches(page, "ground");
    await play(page);
    await page.close();
    assert.deepEqual(errors, []);
  });
}

function reaches(page, mode, height = -1) {
  const text = ([mode, height]) => {
    const read = (id) => document.getElementById(id).textContent;
    return read("mode") === mode && Number(read("height")) >= height;
  };
  return page.waitForFunction(text, [mode, height]);
}

async function shoot(page, name) {
  if (SCREENSHOTS) await page.screenshot({ path: `${SCREENSHOTS}/${name}.png` });
}

/** Answers with the page's message. A number stands for a file of that many bytes. */
async function drop(page, files) {
  const encoded = Object.entries(files).map(([name, bytes]) => [
    name,
    bytes.length >= 0 ? Buffer.from(bytes).toString("base64") : bytes,
  ]);
  const dataTransfer = await page.evaluateHandle((files) => {
    document.getElementById("message").textContent = "";
    const transfer = new DataTransfer();
    for (const [name, data] of files) {
      const bytes =
        typeof data === "number" ? new Uint8Array(data) : Uint8Array.from(atob(data), (it) => it.charCodeAt(0));
      transfer.items.add(new File([bytes], name));
    }
    return transfer;
  }, encoded);
  await page.dispatchEvent("#view", "drop", { dataTransfer });
  return (await page.waitForFunction(() => document.getElementById("message").textContent)).jsonValue();
}

visit("real keys climb a house", {}, async (page) => {
  await shoot(page, "town");
  await page.click("#menu summary");
  await page.check("#probes");
  await page.click("#menu summary");
  await page.keyboard.press("Space");
  await reaches(page, "air");
  // The mouse turns the camera a quarter to the right, to face a house.
  await page.mouse.move(100, 150);
  await page.mouse.down();
  await page.mouse.move(414, 150);
  await page.mouse.up();
  await page.keyboard.down("w");
  await reaches(page, "climb", 1);
  await shoot(page, "climb");
  await reaches(page, "ground", 5.5);
  assert.equal(await page.locator("#menu[open]").count(), 0);
});

visit(
  "touch climbs a house on a phone",
  { viewport: { width: 360, height: 640 }, hasTouch: true, isMobile: true },
  async (page) => {
    const { x, y, width } = await page.locator("#stick").boundingBox();
    const session = await page.context().newCDPSession(page);
    await session.send("Input.dispatchTouchEvent", {
      type: "touchStart",
      touchPoints: [{ x: x + width - 5, y: y + width / 2 }],
    });
    await reaches(page, "climb", 1);
    await shoot(page, "phone");
    await session.send("Input.dispatchTouchEvent", { type: "touchEnd", touchPoints: [] });
    await page.tap("text=Let go >> visible=true");
    await reaches(page, "ground");
    await page.tap("#menu summary");
    await page.tap("summary:text-is('mover')");
    await shoot(page, "phone-settings");
    assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), 360);
  },
);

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
  // The gateway stands in front of the tower, and can't be climbed. A fan from its first corner would shut it.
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

visit("sliders change the game at once, and export as TOML", {}, async (page) => {
  await page.click("#menu summary");
  for (const table of ["mover", "body", "climb.entry"]) await page.click(`summary:text-is('${table}')`);
  await page.fill("[name='mover.jump_height']", "4");
  await page.selectOption("[name='climb.entry.vault']", "off");
  await page.fill("[name='body.skin']", "0.5");
  await page.waitForSelector("#message:has-text('`body.skin` is 0.5')");
  await shoot(page, "settings");
  const [download] = await Promise.all([page.waitForEvent("download"), page.click("#export")]);
  const exported = JSON.parse(JSON.stringify(parse(readFileSync(await download.path(), "utf8"))));
  assert.deepEqual(exported, { mover: { jump_height: 4 }, climb: { entry: { vault: "off" } } });
  await page.keyboard.press("Space");
  await reaches(page, "air", 3.5);
});

visit("real characters climb a real building", { needsData: true }, async (page) => {
  const read = (folder, ...names) =>
    Object.fromEntries(names.map((name) => [name, readFileSync(`${CLAMBER_DATA}/${folder}/${name}`)]));
  assert.match(await drop(page, read("levels", "dungeon.obj")), /is your level/);
  await reaches(page, "ground", 5);
  assert.match(await drop(page, read("rigs/fox", "Fox.glb")), /^Fox\.glb: .*two legs/);
  const library = ["gltf", "bin"].map((ending) => `AnimationLibrary_Godot_Standard.${ending}`);
  for (const files of [read("rigs/humanoid", ...library), read("rigs/knight", "Knight.glb")]) {
    assert.match(await drop(page, files), /is your character/);
    await drop(page, read("buildings", "city_a.obj"));
    await page.keyboard.down("w");
    await reaches(page, "climb", 1);
    await page.keyboard.up("w");
    await shoot(page, Object.keys(files)[0]);
  }
});
