// The roster, a saved study and a word game.

const assert = require("node:assert/strict");
const { shows, workbenchTest } = require("./suite.js");

/** Holds the fight on the page to its command's log. */
async function endsAsItsCommand(bench) {
  const log = bench.run(await bench.page.textContent(".arena .command code"));
  await bench.page.keyboard.press("End");
  assert.ok(log.includes(await bench.page.textContent(".line.is-end")), log);
}

workbenchTest("among 500 templates, one is added to the grid, tuned, and watched", async (bench, start) => {
  const rows = Array.from({ length: 500 }, (_, n) => `Beast ${n},${20 + (n % 7)},${10 + (n % 5)},${n % 4},${n}\n`);
  bench.write("rules/zoo/pack.ron", 'Pack(version: "1.0.0", requires: {"monsters": "*"})');
  bench.write("rules/zoo/units.csv", `name,hp,atk,def,spd\n${rows.join("")}`);
  bench.write("scenarios/zoo.ron", 'Battle(rules: ["zoo"], units: [(from: "Beast 1"), (from: "Beast 2")])');
  const page = await start();
  await page.getByRole("link", { name: "Roster" }).click();
  await page.getByLabel("Add a template").fill("beast 499");
  await page.keyboard.press("Enter");
  await page.getByRole("searchbox").fill("499 hp");
  await page.getByRole("slider", { name: "templates.Beast 499.hp" }).fill("1");
  await shows(page, ".matchups .command", "Beast 499.hp=1");

  await page.getByRole("button", { name: "Beast 499 against Beast 1: 0.0%" }).focus();
  await page.keyboard.press("ArrowRight");
  await page.keyboard.press("Enter");
  await shows(page, ".unit", /Beast 499.*1\/1/);
  await shows(page, ".unit", "Beast 2");
  await endsAsItsCommand(bench);
});

workbenchTest("the ranking has its command's win rates and pick rates", async (bench, start) => {
  const page = await start("poison");
  await page.getByRole("link", { name: "Roster" }).click();
  await shows(page, ".matchups[aria-busy=false]", "Pick rate");
  const { ranking, equilibrium } = JSON.parse(bench.run(`${await page.textContent(".matchups .command code")} --json`));
  for (const [place, { name, win_rate }] of ranking.entries()) {
    const { share, never_picked } = equilibrium.find((pick) => pick.name === name);
    const [shown, , won, picked] = await page
      .locator(".standings tbody tr")
      .nth(place)
      .locator("th, td")
      .allTextContents();
    assert.deepEqual([shown, parseFloat(won)], [name, Number((win_rate.value * 100).toFixed(1))]);
    assert.ok(picked.startsWith(never_picked ? "never" : (share * 100).toFixed(1)), picked);
  }
});

workbenchTest("a cell of a saved study opens its fight", async (bench, start) => {
  const page = await start("arena");
  await page.getByRole("link", { name: "Roster" }).click();
  await page.locator(".report .chart").first().waitFor();
  await page.getByRole("button", { name: "level=7, units.Ogre.from=Sniper" }).click();
  await shows(page, ".arena .command", "--set units.Hero.level,units.Ogre.level=7 --set units.Ogre.from=Sniper");
  await endsAsItsCommand(bench);
});

workbenchTest("a word scenario shows its log and its sim", async (bench, start) => {
  const page = await start("banana");
  await shows(page, ".outcomes", "Word revealed100.0%");
  await shows(page, ".word-log pre", "banana");
  assert.equal(await page.textContent(".word-log pre"), bench.run(await page.textContent(".word-log .command code")));
});
