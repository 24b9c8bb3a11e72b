// Plays the built playground in the Firefox that is installed. It needs a display, such as Xvfb, for WebGL.
import assert from "node:assert/strict";
import { execSync } from "node:child_process";
import { test } from "node:test";
import { launch } from "puppeteer-core";
import { preview } from "vite";

const { FIREFOX, SCREENSHOTS } = process.env;

test("in Firefox, real keys vault and mantle, and a worker bakes", async (context) => {
  const server = await preview({ root: "playground", preview: { port: 0, host: "127.0.0.1" } });
  context.after(() => server.close());
  const executablePath = FIREFOX ?? execSync("command -v firefox-esr || command -v firefox").toString().trim();
  const browser = await launch({
    browser: "firefox",
    executablePath,
    headless: false,
    extraPrefsFirefox: { "webgl.force-enabled": true },
  });
  context.after(() => browser.close());
  const [page, errors] = [await browser.newPage(), []];
  page.on("pageerror", (error) => errors.push(error.message));
  await page.setViewport({ width: 640, height: 400 });
  await page.goto(server.resolvedUrls.local[0]);
  const shows = (id, pattern) =>
    page.waitForFunction(
      (id, pattern) => new RegExp(pattern).test(document.getElementById(id).textContent),
      { timeout: 120_000 },
      id,
      pattern,
    );
  await shows("companions", "learning the way: [1-9]");
  if (SCREENSHOTS) await page.screenshot({ path: `${SCREENSHOTS}/firefox.png` });
  await page.evaluate(() => (document.getElementById("follow").checked = false));
  await page.keyboard.down("KeyW");
  await shows("ticks", "^2 of");
  assert.deepEqual([errors, await page.$eval("#message", (it) => it.textContent)], [[], ""]);
});
