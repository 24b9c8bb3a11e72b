// Bundles a project's `example.js`, a whole game from the manual, and holds W in Chromium until its `hero` is on the roof.
import assert from "node:assert/strict";
import { execSync } from "node:child_process";
import { appendFileSync, writeFileSync } from "node:fs";
import { chromium } from "playwright-core";
import { build, preview } from "vite";

const root = process.argv[2];
writeFileSync(
  `${root}/index.html`,
  '<link rel="icon" href="data:,"><body><script type="module" src="example.js"></script>',
);
appendFileSync(`${root}/example.js`, "\nglobalThis.hero = hero;\n");
await build({ root, logLevel: "error" });
const server = await preview({ root, preview: { port: 0, host: "127.0.0.1" } });
const browser = await chromium.launch({
  executablePath: process.env.CHROMIUM ?? execSync("command -v chromium").toString().trim(),
  args: ["--enable-unsafe-swiftshader", "--disable-background-networking"],
});
try {
  const page = await browser.newPage({ viewport: { width: 160, height: 100 } });
  page.setDefaultTimeout(120_000);
  const thrown = new Promise((_, reject) => page.on("pageerror", reject));
  const play = async () => {
    await page.goto(server.resolvedUrls.local[0]);
    await page.waitForFunction("globalThis.hero");
    await page.keyboard.down("KeyW");
    const height = await page.waitForFunction("hero.mode === 'ground' && hero.position.y > 1 && hero.position.y");
    assert.ok(Math.abs((await height.jsonValue()) - 4) < 0.01, "the house is 4 high");
  };
  await Promise.race([play(), thrown]);
} finally {
  await Promise.all([browser.close(), server.close()]);
}
