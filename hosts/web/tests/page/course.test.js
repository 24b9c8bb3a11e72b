import assert from "node:assert/strict";
import { reaches, shoot, visit } from "./visit.js";

/** The input at each station, as `seconds:key+key` steps. The station's hint must name every key except WASD. */
const SCRIPTS = {
  Vault: "1.8:w",
  Mantle: "2:w",
  Crouch: "1:w+z",
  Push: "1.5:w",
  "See-saw": "1.1:w 1.5:",
  Swim: "1.5:w",
  "Wall run": "0.6:w+Shift 0.6:w+Shift+Space",
  "Rope swing": "0.7:w 1:w+e+Space",
  Window: "1.5:w",
  Hang: "0.3:w+e 1:w+e+Space",
  "Start at once": "0.5:q",
  Ladder: "1.8:w",
  Leap: "1.6:w 0.5:w+Space",
  "Jump away": "1.8:w 0.3:x",
  Climb: "5.5:w",
  "Climb down": "1:c",
};

async function hold(page, script) {
  let before = [];
  for (const [seconds, names] of [...script.split(" "), "0:"].map((it) => it.split(":"))) {
    const keys = names.split("+").filter(Boolean);
    for (const key of before.filter((key) => !keys.includes(key))) await page.keyboard.up(key);
    for (const key of keys.filter((key) => !before.includes(key))) await page.keyboard.down(key);
    await page.evaluate((seconds) => window.advance(seconds), Number(seconds));
    before = keys;
  }
}

async function goTo(page, title) {
  for (let presses = 0; presses < 20; presses++) {
    const isThere =
      (await page.textContent("#title")).endsWith(`. ${title}`) && /Skip/.test(await page.textContent("#skip"));
    if (isThere && presses > 0) return;
    await hold(page, "0.03:n 0.1:");
  }
  assert.fail(`N never led to ${title}`);
}

visit("a visitor who follows the hints does every move", { isStepped: true }, async (page) => {
  await page.waitForLoadState("networkidle");
  await shoot(page, "town");
  for (const [index, [title, script]] of Object.entries(SCRIPTS).entries()) {
    await goTo(page, title);
    const hint = await page.textContent("#hint");
    for (const key of script.split(/[ :+]/).filter((key) => /^[a-z]+$/i.test(key) && !"wasd".includes(key))) {
      assert.match(hint, new RegExp(`\\b${key}\\b`, "i"));
    }
    await hold(page, script);
    if (["See-saw", "Rope swing", "Swim", "Climb"].includes(title)) await shoot(page, title);
    assert.match(await page.textContent("#ticks"), new RegExp(`^${index + 1} of`), title);
  }
  assert.equal(await page.textContent("#title"), "That was every move.");
});

visit("companions follow onto a roof", { isStepped: true, hasCompanions: true }, async (page) => {
  await page.waitForSelector("#companions:has-text('learning')");
  await shoot(page, "companions");
  await page.waitForFunction(() => !document.getElementById("companions").textContent, null, { timeout: 300_000 });
  await goTo(page, "Climb down");
  const hasClimbed = () => {
    for (let second = 0; second < 60; second++) {
      window.advance(1);
      if (document.getElementById("companions").textContent.includes("climbing")) return true;
    }
  };
  assert.ok(await page.evaluate(hasClimbed));
});

visit(
  "touch plays on a small phone, which has help and room",
  { viewport: { width: 320, height: 568 }, hasTouch: true, isMobile: true },
  async (page) => {
    assert.match(await page.textContent("#hint"), /the circle/);
    const [{ x, y, width }, buttons] = await Promise.all(
      ["#stick", "#buttons"].map((it) => page.locator(it).boundingBox()),
    );
    assert.ok(buttons.x - x - width >= 16 && buttons.x + buttons.width <= 320);
    await shoot(page, "phone");
    const session = await page.context().newCDPSession(page);
    await session.send("Input.dispatchTouchEvent", {
      type: "touchStart",
      touchPoints: [{ x: x + width / 2, y: y + 5 }],
    });
    await reaches(page, "ground", 1.8);
    await session.send("Input.dispatchTouchEvent", { type: "touchEnd", touchPoints: [] });
    await page.tap("text=Jump >> visible=true");
    await reaches(page, "air");
    await page.tap("#menu summary");
    assert.ok(await page.isVisible("#touch-help"));
    await page.tap("summary:text-is('mover')");
    await shoot(page, "phone-settings");
    assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), 320);
  },
);
