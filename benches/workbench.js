// Times, in Chromium, a key press on a slider until the frame after its first estimate is on the page.
// It also measures the processor time of an idle page's server, where there is a /proc.

const fs = require("node:fs");
const { Workbench, launch } = require("../tests/browser/workbench.js");

const MOVES = 20;
const IDLE_SECONDS = 5;
const KNOBS = [
  ["poison", "params.venom_chance"],
  ["poison", "templates.Cindercub.atk"],
  ["party", "params.crit_damage"],
  ["party", "templates.Lich.hp"],
];

/** Runs in the page. An estimate comes with its command, which has the value that it is for. */
function timeNextMove(path) {
  globalThis.timed = new Promise((resolve) => {
    let began, flag;
    addEventListener("keydown", (event) => (began = event.timeStamp), { once: true, capture: true });
    addEventListener("input", ({ target }) => (flag = `${path}=${target.value} `), { once: true, capture: true });
    const observer = new MutationObserver(() => {
      if (!flag || !document.querySelector(".outcomes .command code").textContent.includes(flag)) return;
      observer.disconnect();
      const trials = parseInt(document.querySelector(".outcomes .trials").textContent.replaceAll(",", ""));
      requestAnimationFrame(() => setTimeout(() => resolve({ ms: performance.now() - began, trials })));
    });
    observer.observe(document.querySelector(".outcomes"), { subtree: true, characterData: true, childList: true });
  });
}

/** The first move comes as soon as the knob is taken up, and each other while the last is still sharpening. */
async function timeMoves(bench, path) {
  await bench.settled();
  await bench.page.getByRole("searchbox").fill(path);
  await bench.page.getByRole("slider", { name: path, exact: true }).focus();
  const moves = [];
  while (moves.length < MOVES) {
    await bench.page.evaluate(timeNextMove, path);
    await bench.page.keyboard.press(moves.length === 0 || moves.length % 2 ? "ArrowRight" : "ArrowLeft");
    moves.push(await bench.page.evaluate(() => globalThis.timed));
  }
  return moves;
}

/** In milliseconds, over the threads that are alive. */
function processorTime(pid) {
  const threads = fs.readdirSync(`/proc/${pid}/task`);
  return threads.reduce(
    (sum, id) => sum + parseInt(fs.readFileSync(`/proc/${pid}/task/${id}/schedstat`, "utf8")) / 1e6,
    0,
  );
}

async function idleShare(bench) {
  await bench.settled();
  if (!fs.existsSync(`/proc/${bench.server.pid}/schedstat`)) return "unknown";
  await bench.page.waitForTimeout(1000);
  const before = processorTime(bench.server.pid);
  await bench.page.waitForTimeout(IDLE_SECONDS * 1000);
  return `${((processorTime(bench.server.pid) - before) / IDLE_SECONDS / 10).toFixed(2)}% of a core`;
}

const median = (values) => values.toSorted((a, b) => a - b)[values.length >> 1];

async function main() {
  const browser = await launch();
  for (const [scenario, path] of KNOBS) {
    const bench = new Workbench();
    try {
      await bench.serve(scenario);
      await bench.open(browser, { reducedMotion: "no-preference" });
      await bench.page.getByRole("button", { name: "Copy out to edit" }).click();
      await bench.page.locator(".outcomes .command", { hasText: "scenarios/" }).waitFor();
      await bench.page.getByLabel("Dismiss").click();
      const moves = await timeMoves(bench, path);
      const times = moves.map(({ ms }) => Math.round(ms));
      const trials = median(moves.map((move) => move.trials));
      const figures = `first ${times[0]} ms, median ${median(times)} ms, worst ${Math.max(...times)} ms`;
      console.log(`${scenario} ${path}: ${figures}, from ${trials} trials; idle ${await idleShare(bench)}`);
    } finally {
      await bench.close();
    }
  }
  await browser.close();
}

main();
