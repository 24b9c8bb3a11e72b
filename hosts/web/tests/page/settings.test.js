import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { parse } from "smol-toml";
import { drop, reaches, read, shoot, visit } from "./visit.js";

const USUAL = { wall_run: { run: true, slide: true } };

async function exported(page) {
  const [download] = await Promise.all([page.waitForEvent("download"), page.click("#export")]);
  return readFileSync(await download.path(), "utf8");
}

const plain = (toml) => JSON.parse(JSON.stringify(parse(toml)));
const typed = (page, path) => page.locator(`[name='${path} typed']`);

visit("settings change the game at once, are exported, reset, and taken back", {}, async (page) => {
  await page.click("#menu summary");
  for (const table of ["mover", "body", "climb.entry"]) await page.click(`summary:text-is('${table}')`);
  await page.fill("[name='mover.jump_height']", "4");
  await page.selectOption("[name='climb.entry.vault']", "off");
  for (const [path, text] of [
    ["mover.run_speed", "4.125"],
    ["body.skin", "0.5"],
  ]) {
    await typed(page, path).fill(text);
    await typed(page, path).press("Enter");
  }
  await page.waitForSelector("#message:has-text('`body.skin` is 0.5')");
  await shoot(page, "settings");
  const toml = await exported(page);
  assert.deepEqual(plain(toml), {
    mover: { jump_height: 4, run_speed: 4.125 },
    climb: { entry: { vault: "off" }, ...USUAL },
  });
  await page.click("#defaults");
  assert.deepEqual(plain(await exported(page)), { climb: USUAL });
  assert.equal(await typed(page, "mover.run_speed").inputValue(), "4");
  assert.match(await drop(page, { "clamber.toml": `\uFEFF${toml.replaceAll("\n", "\r\n")}` }), /has your settings/);
  assert.match(await drop(page, { "bad.toml": "mover.run_sped = 1" }), /`mover.run_sped` is not a setting/);
  assert.equal(await exported(page), toml);
  await page.keyboard.press("Space");
  await reaches(page, "air", 3.5);
});

visit("no slider ends at a value that is refused", { isStepped: true }, async (page) => {
  const refused = await page.evaluate(() =>
    [...document.querySelectorAll("#settings [type=range]")].flatMap((slider) =>
      [slider.min, slider.max, slider.value].flatMap((value) => {
        slider.value = value;
        slider.dispatchEvent(new Event("input"));
        const told = document.getElementById("message").textContent;
        document.getElementById("message").textContent = "";
        return told ? [told] : [];
      }),
    ),
  );
  assert.deepEqual(refused, []);
});

visit("a drop-down gives the keyboard back to the game", {}, async (page) => {
  await page.click("#menu summary");
  await page.click("summary:text-is('climb.entry')");
  await page.selectOption("[name='climb.entry.vault']", "off");
  await page.focus("[name='climb.entry.vault']");
  await page.keyboard.press("a");
  await page.keyboard.press("Space");
  await reaches(page, "air");
  assert.equal(await page.inputValue("[name='climb.entry.vault']"), "off");
});

visit("each character is fitted afresh, and no fit is exported", { needsData: true }, async (page) => {
  await page.click("#menu summary");
  const fitOf = async (files) => {
    await drop(page, files);
    return page.evaluate(() => [...document.querySelectorAll("#settings [type=number]")].map((it) => it.value));
  };
  const [robot, knight] = [read("rigs/robot", "player.glb"), read("rigs/knight", "Knight.glb")];
  const [first, other, again] = [await fitOf(robot), await fitOf(knight), await fitOf(robot)];
  assert.notDeepEqual(other, first);
  assert.deepEqual(again, first);
  assert.deepEqual(plain(await exported(page)), { climb: USUAL });
});
