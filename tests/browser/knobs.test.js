// Turning the knobs, and the draft.

const assert = require("node:assert/strict");
const { ratesMatchCommand, shows, workbenchTest, writeRivals } = require("./suite.js");

const slider = (page, name) => page.getByRole("slider", { name, exact: true });
const button = (page, name) => page.getByRole("button", { name, exact: true });

workbenchTest("a newcomer opens a built-in game, drags a knob, and saves it to a copy", async (bench, start) => {
  const page = await start();
  await page.getByRole("link", { name: "poison", exact: true }).click();
  const [saved] = await ratesMatchCommand(bench, "sim poison --breakdown");

  const { x, y, width, height } = await slider(page, "params.venom_chance").boundingBox();
  await page.mouse.move(x + width * 0.3, y + height / 2);
  await page.mouse.down();
  await page.mouse.move(x + width / 2, y + height / 2, { steps: 5 });
  await page.mouse.up();
  const value = await slider(page, "params.venom_chance").inputValue();
  const [drafted] = await ratesMatchCommand(bench, `--set params.venom_chance=${value} `);
  assert.ok(parseFloat(drafted) > parseFloat(saved) + 10, drafted);
  await shows(page, ".outcome .was", `saved ${saved}`);
  await page.locator(".curve .reading").nth(25).waitFor();

  await button(page, "Undo").click();
  await shows(page, ".draft", "no changes");
  await button(page, "Redo").click();
  await page.reload();
  await shows(page, ".draft li", `0.3 → ${value}`);

  await button(page, "Copy out and save").click();
  await shows(page, ".toast", "Saved to rules/monsters/pack.ron");
  assert.ok(bench.read("rules/monsters/pack.ron").includes(`"venom_chance": ${value},`));
  await shows(page, ".draft", "no changes");
  await ratesMatchCommand(bench, "sim scenarios/poison.ron --breakdown");
  await button(page, "Undo").click();
  await shows(page, ".draft li", `${value} → 0.3`);
});

workbenchTest("by keyboard alone, a number is found, nudged, typed and saved", async (bench, start) => {
  writeRivals(bench);
  const page = await start();
  await bench.settled();
  await page.keyboard.press("/");
  await page.keyboard.type("cinder ATK");
  for (const key of ["Tab", "Tab", "ArrowRight"]) await page.keyboard.press(key);
  await ratesMatchCommand(bench, "--set templates.Cindercub.atk=14 ");
  await page.keyboard.press("Tab");
  await page.keyboard.type("-1\n");
  await shows(page, ".draft li", "13 → 14");
  await page.keyboard.press("Control+A");
  await page.keyboard.type("12.5");
  await page.keyboard.press("Control+S");
  await shows(page, ".toast", "Saved to rules/monsters/units.ron");
  assert.match(bench.read("rules/monsters/units.ron"), /"Cindercub": \(hp: 30, atk: 12.5,/);
});

workbenchTest("a target sets the knob in hand, or says why it cannot", async (bench, start) => {
  const page = await start("poison");
  await slider(page, "params.venom_chance").focus();
  await page.getByLabel("Target win rate").fill("60");
  await button(page, "Find the value").click();
  await shows(page, ".verdict", "Found");
  const { value } = JSON.parse(bench.run(`${await page.textContent(".verdict code")} --json`));
  const [rate] = await ratesMatchCommand(bench, `--set params.venom_chance=${value} `);
  assert.ok(Math.abs(parseFloat(rate) - 60) < 1.5, rate);

  await slider(page, "templates.Cindercub.spd").focus();
  await page.getByLabel("Target win rate").fill("99");
  await button(page, "Find the value").click();
  await shows(page, ".verdict", "No value in this range reaches the target");
});

workbenchTest("a draft and another program's change to the same number are both offered", async (bench, start) => {
  writeRivals(bench);
  const page = await start();
  await slider(page, "params.venom_chance").fill("0.5");
  bench.replace("rules/monsters/pack.ron", '"venom_chance": 0.3', '"venom_chance": 0.45');
  await shows(page, ".clash", "Its file now says 0.45");
  await button(page, "Save").click();
  await shows(page, ".toast", "First choose");
  await button(page, "Keep 0.5").click();
  await button(page, "Save").click();
  await shows(page, ".draft", "no changes");
  assert.match(bench.read("rules/monsters/pack.ron"), /"venom_chance": 0.5,/);
});

workbenchTest("a campaign shows each fight, and its player is a knob", async (bench, start) => {
  const page = await start("dungeon");
  await shows(page, ".fights", "5. Crypt");
  await page.getByRole("searchbox").fill("player");
  await page.getByLabel("Player of Party").selectOption("random");
  await shows(page, ".outcomes .command", "--player Party=random");
  await shows(page, ".outcome:first-of-type .shift:not(.noise)", "−");
});

workbenchTest("shares of a whole make room for each other", async (bench, start) => {
  const page = await start("arena");
  await slider(page, "templates.Tank.health_weight").fill("0.7");
  await ratesMatchCommand(bench, "damage_weight=0.2 --set templates.Tank.accuracy_weight=0.1 ");
});
