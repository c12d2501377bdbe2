// From a number in a fight to its line of script, and editing that.

const assert = require("node:assert/strict");
const { ratesMatchCommand, shows, workbenchTest, writeRivals } = require("./suite.js");

const DAMAGE = "rules/monsters/damage.rhai";

const caretLine = (page) =>
  page.locator("textarea").evaluate((area) => area.value.slice(0, area.selectionStart).split("\n").length);
const hasText = (page, text) =>
  page.waitForFunction((wanted) => document.querySelector("textarea")?.value.includes(wanted), text);

async function editText(page, before, after) {
  await hasText(page, before);
  await page.locator("textarea").fill((await page.inputValue("textarea")).replace(before, after));
}

workbenchTest("a fight steps both ways, and a number leads to its line", async (bench, start) => {
  writeRivals(bench);
  const page = await start();
  await page.getByRole("link", { name: "Watch: Nettlefang wins" }).click();
  await shows(page, ".arena .command", "--trial 3");
  const hp = () => page.locator(".unit .figure").allTextContents();
  await page.keyboard.press("ArrowRight");
  await page.keyboard.press("ArrowRight");
  assert.deepEqual(await hp(), ["34/40", "27/30"]);
  await shows(page, ".unit .chip", "poison");
  await page.keyboard.press("ArrowLeft");
  assert.deepEqual(await hp(), ["40/40", "27/30"]);
  await page.keyboard.press("Space");
  await shows(page, ".line", "Cindercub takes 3.75 from poison");
  await page.keyboard.press("End");
  await shows(page, ".line.is-end", "Nettlefang wins");

  await page.locator(".line .figure", { hasText: "3.75" }).first().click();
  await shows(page, ".steps .leading", "params.poison_share = 0.125");
  await page.locator(".line", { hasText: "Cindercub hits" }).first().click();
  await shows(page, ".steps .quote", "let base = max(1.0");
  await page.locator(".steps li", { hasText: "let base = 4" }).getByRole("link").click();
  await hasText(page, "fn damage");
  assert.equal(await caretLine(page), 2);

  await page.goBack();
  await page.getByRole("button", { name: "Cindercub wins" }).click();
  await page.getByRole("button", { name: "Another like it" }).click();
  await page.waitForFunction(() => !/Trial [13]$/.test(document.querySelector(".arena h2").textContent));
  await page.keyboard.press("End");
  await shows(page, ".line.is-end", "Cindercub wins");
});

workbenchTest(
  "a broken script is marked at its line, and leaves the last results up as stale",
  async (bench, start) => {
    writeRivals(bench);
    const page = await start();
    await page.getByRole("link", { name: "Rules" }).click();
    await page.getByRole("link", { name: "damage.rhai" }).click();
    const before = await ratesMatchCommand(bench, "sim");

    await editText(page, "attacker.atk", "attacker.atak");
    await page.keyboard.press("Control+S");
    await shows(page, ".editor .row.error", /^2.*atak/);
    await shows(page, ".outcomes .badge", "Stale");
    assert.deepEqual(await page.locator(".rate").allTextContents(), before);

    bench.replace(DAMAGE, "attacker.atak - defender.def) * 0.5", "attacker.atk - defender.def) * 0.55");
    await hasText(page, "0.55");
    await shows(page, ".outcomes:not(.stale) .rate", /^8[234]\./);
    await shows(page, ".outcome .was", `before ${before[0]}`);
    await shows(page, ".findings", "No mistakes");

    await page.getByRole("button", { name: "Reference" }).click();
    await page.getByLabel("Find a hook").fill("effectiveness");
    await shows(page, ".reference .term", "effectiveness(");
  },
);

workbenchTest("a new file is named, typed with its indents, and saved", async (bench, start) => {
  writeRivals(bench);
  const page = await start();
  await page.getByRole("link", { name: "Rules" }).click();
  await page.getByRole("button", { name: "New file" }).click();
  await page.getByLabel("The new file's path").fill("rules/monsters/effects/mending.rhai");
  await page.keyboard.press("Enter");
  await page.locator("textarea").pressSequentially("fn on_round_end(unit) {\nunit.heal(1 / 2);\n}\n");
  await page.keyboard.press("Control+S");
  await shows(page, ".editor .row.warning", /^2.*integer division/);
  assert.equal(
    bench.read("rules/monsters/effects/mending.rhai"),
    "fn on_round_end(unit) {\n    unit.heal(1 / 2);\n}\n",
  );
});

workbenchTest("when another editor has changed a file too, neither edit is lost", async (bench, start) => {
  writeRivals(bench);
  const units = "rules/monsters/units.ron";
  bench.write(units, `\ufeff${bench.read(units).replaceAll("\n", "\r\n")}`);
  const [original, page] = [bench.read(units), await start()];
  await page.getByRole("link", { name: "Rules" }).click();
  await page.getByRole("link", { name: "units.ron" }).click();
  await editText(page, "hp: 30", "hp: 31");
  await page.reload();
  await hasText(page, "hp: 31");
  bench.replace(units, "hp: 26", "hp: 27");
  await shows(page, ".file .note", "Another program has changed this file");
  await page.keyboard.press("Control+S");
  await hasText(page, "hp: 27");
  assert.equal(bench.read(units), original.replace("hp: 30", "hp: 31").replace("hp: 26", "hp: 27"));

  await editText(page, "hp: 31", "hp: 35");
  bench.replace(units, "hp: 31", "hp: 36");
  await page.keyboard.press("Control+S");
  await shows(page, ".file .note", "changed the same lines");
  assert.match(await page.inputValue("textarea"), /<{7} ours\n.*hp: 35.*\n={7}\n.*hp: 36.*\n>{7} theirs/);
  assert.match(bench.read(units), /hp: 36/);
  await page.locator("textarea").fill((await page.inputValue("textarea")).replace(/<{7}.*\n(.*\n)[^>]*>{7}.*\n/, "$1"));
  await page.keyboard.press("Control+S");
  await shows(page, ".toast", `Saved ${units}.`);
  assert.match(bench.read(units), /hp: 35/);
});
