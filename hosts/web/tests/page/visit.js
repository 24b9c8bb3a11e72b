// Drives the built playground, or the copy in PLAYGROUND, in Chromium. Screenshots go to the folder in SCREENSHOTS.
import assert from "node:assert/strict";
import { execSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { after, test } from "node:test";
import { chromium } from "playwright-core";
import { preview } from "vite";

const { CHROMIUM, CLAMBER_DATA, PLAYGROUND, SCREENSHOTS } = process.env;
const server = await preview({
  root: "playground",
  base: "/any/folder/",
  build: { outDir: PLAYGROUND ?? "dist" },
  preview: { port: 0, host: "127.0.0.1" },
});
const browser = await chromium.launch({
  executablePath: CHROMIUM ?? execSync("command -v chromium").toString().trim(),
  args: ["--enable-unsafe-swiftshader", "--disable-background-networking"],
});
after(() => Promise.all([browser.close(), server.close()]));

export const TOWER = `o tower\nv -3 0 -3\nv 3 0 -3\nv 3 0 3\nv -3 0 3\nv -3 3 -3\nv 3 3 -3\nv 3 3 3\nv -3 3 3
f 1 2 6 5\nf 2 3 7 6\nf 3 4 8 7\nf 4 1 5 8\nf 5 6 7 8\n`;

/** Runs in the page. Skips WebGL draws except for screenshots. With `isStepped`, time passes only in `advance`. */
function takeControl(isStepped) {
  const request = window.requestAnimationFrame.bind(window);
  let [isDrawing, isHeld, time, waiting] = [false, false, 0, []];
  for (const name of ["drawArrays", "drawElements", "clear"]) {
    const draw = WebGL2RenderingContext.prototype[name];
    WebGL2RenderingContext.prototype[name] = function (...given) {
      if (isDrawing) draw.apply(this, given);
    };
  }
  const play = (seconds) => {
    time += 1000 * seconds;
    waiting.splice(0).forEach((frame) => frame(time));
  };
  window.requestAnimationFrame = (frame) => waiting.push(frame);
  let last = 0;
  request(function tick(now) {
    if (!isHeld) play(isStepped ? 0 : (now - last) / 1000);
    last = now;
    request(tick);
  });
  window.advance = (seconds) => {
    for (let frame = 0; frame < 30 * seconds; frame++) play(1 / 30);
  };
  window.drawOnce = () => {
    isDrawing = isHeld = true;
    return new Promise((resolve) => request(() => resolve(play(0))));
  };
  window.carryOn = () => (isDrawing = isHeld = false);
}

export function visit(name, options, play) {
  test(name, { skip: options.needsData && !CLAMBER_DATA && "it needs the files in CLAMBER_DATA" }, async () => {
    const page = await browser.newPage({ viewport: { width: 960, height: 540 }, ...options });
    const [errors, [address]] = [[], server.resolvedUrls.local];
    page.setDefaultTimeout(Number(process.env.TIMEOUT ?? 120_000));
    page.on("pageerror", (error) => errors.push(error.message));
    page.on("console", (message) => message.type() === "error" && errors.push(message.text()));
    await page.route(
      (url) => !url.href.startsWith(address),
      (route) => errors.push(route.request().url()) && route.abort(),
    );
    await page.addInitScript(takeControl, options.isStepped ?? false);
    await page.goto(address);
    await reaches(page, "ground");
    if (!options.hasCompanions) await page.evaluate(() => (document.getElementById("follow").checked = false));
    await play(page);
    await page.close();
    assert.deepEqual(errors, []);
  });
}

export function reaches(page, mode, height = -1) {
  const text = ([mode, height]) => {
    const read = (id) => document.getElementById(id).textContent;
    return read("mode") === mode && Number(read("height")) >= height;
  };
  return page.waitForFunction(text, [mode, height], { polling: 10 });
}

export async function shoot(page, name) {
  await page.evaluate(() => window.drawOnce());
  if (SCREENSHOTS) await page.screenshot({ path: `${SCREENSHOTS}/${name}.png` });
  await page.evaluate(() => window.carryOn());
}

/** Drops `files` on the page, and returns its messages once there are `count`. A number means that many zero bytes. */
export async function drop(page, files, count = 1) {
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
  const told = (count) =>
    document.getElementById("message").children.length >= count && document.getElementById("message").textContent;
  return (await page.waitForFunction(told, count, { polling: 10 })).jsonValue();
}

export function read(folder, ...names) {
  return Object.fromEntries(names.map((name) => [name, readFileSync(`${CLAMBER_DATA}/${folder}/${name}`)]));
}
