// Who the server lets in, what the page makes of users' text, and a server that has gone.

const assert = require("node:assert/strict");
const { once } = require("node:events");
const http = require("node:http");
const { shows, workbenchTest, writeRivals } = require("./suite.js");

workbenchTest("another page, another host name and a wrong secret are refused", async (bench, start) => {
  writeRivals(bench);
  await start();
  const [visitor, { origin }] = [await bench.context.newPage(), new URL(bench.address)];
  for (const address of [
    `${origin}/`,
    `${origin}/${"0".repeat(32)}/`,
    bench.address.replace("127.0.0.1", "localhost"),
  ]) {
    assert.equal((await visitor.goto(address)).status(), 403, address);
  }

  const elsewhere = http
    .createServer((_, response) => response.end("another site"))
    .listen(0, "127.0.0.1")
    .unref();
  await once(elsewhere, "listening");
  await visitor.goto(`http://127.0.0.1:${elsewhere.address().port}/`);
  const body = JSON.stringify({ ask: [["a", 1], { write: { file: "scenarios/new.ron", base: "", text: "x" } }] });
  const reply = visitor.waitForResponse(`${bench.address}api`);
  await visitor.evaluate(
    ([url, body]) => fetch(url, { method: "POST", mode: "no-cors", body }).then(() => {}),
    [`${bench.address}api`, body],
  );
  assert.equal((await reply).status(), 403);
  assert.throws(() => bench.read("scenarios/new.ron"), /ENOENT/);
});

workbenchTest("names and what scripts say stay text in every view", async (bench, start) => {
  const name = "<i>Bo</i> & 'co'";
  writeRivals(bench);
  bench.replace("rules/monsters/units.ron", '"Cindercub":', `"${name}":`);
  bench.replace("rules/monsters/damage.rhai", "let base", 'say("<i>ouch 1</i>");\n    let base');
  bench.write(
    "scenarios/rivals.ron",
    `// <i>About</i>\nBattle(rules: ["monsters"], units: [(from: "${name}"), (from: "Ashwing")], study: Matchups())`,
  );
  const page = await start();
  const staysText = async (selector, text) => {
    await shows(page, selector, text);
    assert.equal(await page.locator("i").count(), 0);
  };
  await staysText(".outcome", name);
  await page.getByRole("link", { name: "Fight" }).click();
  await shows(page, ".unit", name);
  await page.keyboard.press("End");
  await page.locator(".line", { hasText: "<i>ouch 1</i>" }).first().click();
  await staysText(".steps", name);
  await page.getByRole("link", { name: "Rules" }).click();
  await staysText(".editor .row", "<i>About</i>");
  await page.getByRole("link", { name: "Roster" }).click();
  await staysText(".study .verdicts", name);
  await staysText(".report .chart", name);
});

workbenchTest("a settled page has only its watch open, and says when the server has gone", async (bench, start) => {
  const page = await start("poison");
  await page.getByRole("slider", { name: "params.venom_chance" }).fill("0.5");
  await shows(page, ".outcomes .command", "0.5");
  await bench.settled();
  const calls = [];
  page.on("request", (request) => calls.push(Object.keys(request.postDataJSON())[0]));
  await page.waitForTimeout(600);
  assert.deepEqual(
    calls.filter((call) => call !== "watch"),
    [],
  );
  assert.equal(await page.evaluate(() => document.getAnimations().length), 0);

  await bench.stopServer();
  await shows(page, ".gone", "The server has gone");
  await shows(page, ".outcomes .badge", "Stale");
  await shows(page, ".draft li", "0.3 → 0.5");
});
