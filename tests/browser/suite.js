// Gives each test a workbench of its own, in one browser.

const assert = require("node:assert/strict");
const { after, before, test } = require("node:test");
const { Workbench, launch } = require("./workbench.js");

let browser;
before(async () => (browser = await launch()));
after(() => browser.close());

/** `body` is given the workbench, and `start`, which serves it with these arguments and gives its page. */
function workbenchTest(name, body) {
  test(name, async () => {
    const bench = new Workbench();
    const start = async (...args) => {
      await bench.serve(...args);
      return bench.open(browser);
    };
    try {
      await body(bench, start);
      assert.deepEqual(bench.complaints, []);
    } finally {
      await bench.close();
    }
  });
}

/** Waits until an element has a text. */
const shows = (page, selector, text) => page.locator(selector, { hasText: text }).first().waitFor();

/** Waits for the final win rates, once their command has `text` in it, and holds them to that command's. */
async function ratesMatchCommand(bench, text) {
  await shows(bench.page, ".outcomes[aria-busy=false] .command", text);
  // They are read together, in case a save has them worked out again.
  const rates = await bench.page.locator(".outcomes :is(.rate, .command code)").allTextContents();
  const { teams } = JSON.parse(bench.run(`${rates.pop()} --json`));
  assert.deepEqual(
    rates.slice(0, teams.length),
    teams.map(({ win_rate }) => `${(win_rate * 100).toFixed(1)}%`),
  );
  return rates;
}

/** A project of its own, with one duel on a copy of `monsters`. */
function writeRivals(bench) {
  bench.run("turnwright new --copy monsters");
  bench.write(
    "scenarios/rivals.ron",
    'Battle(rules: ["monsters"], units: [(from: "Nettlefang", hp: 40), (from: "Cindercub")])\n',
  );
}

module.exports = { ratesMatchCommand, shows, workbenchTest, writeRivals };
