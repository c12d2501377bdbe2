// Starts `turnwright serve` in a temporary folder, and opens its page in Chromium.
// TURNWRIGHT_RELEASE is the binary to run, and TURNWRIGHT_CHROMIUM the browser.

const { execFileSync, execSync, spawn } = require("node:child_process");
const { once } = require("node:events");
const fs = require("node:fs");
const os = require("node:os");
const path = require("node:path");
const readline = require("node:readline");
const { chromium } = require("playwright-core");

const BINARY = path.resolve(process.env.TURNWRIGHT_RELEASE ?? "target/release/turnwright");
/** Only bounds a test that has already failed. */
const PATIENCE_MS = 30_000;

function launch() {
  const name = process.env.TURNWRIGHT_CHROMIUM ?? "chromium";
  const executablePath = execFileSync("sh", ["-c", 'command -v "$0"', name], { encoding: "utf8" }).trim();
  return chromium.launch({ executablePath, args: ["--disable-gpu", "--disable-quic"] });
}

class Workbench {
  folder = fs.mkdtempSync(path.join(os.tmpdir(), "workbench-"));
  /** Script errors, what the page's policy refused, and requests to anywhere else. */
  complaints = [];

  read(file) {
    return fs.readFileSync(path.join(this.folder, file), "utf8");
  }

  write(file, contents) {
    fs.mkdirSync(path.dirname(path.join(this.folder, file)), { recursive: true });
    fs.writeFileSync(path.join(this.folder, file), contents);
  }

  replace(file, before, after) {
    if (!this.read(file).includes(before)) throw new Error(`${file} has no ${before}`);
    this.write(file, this.read(file).replace(before, after));
  }

  /** Runs a command as a designer would paste it. */
  run(command) {
    const env = { ...process.env, PATH: `${path.dirname(BINARY)}:${process.env.PATH}` };
    return execSync(command, { cwd: this.folder, env, encoding: "utf8", stdio: "pipe", maxBuffer: 1 << 28 });
  }

  async serve(...args) {
    this.server = spawn(BINARY, ["serve", ...args, "--port", "0"], {
      cwd: this.folder,
      stdio: ["ignore", "pipe", "ignore"],
    });
    [this.address] = await once(readline.createInterface(this.server.stdout), "line", {
      signal: AbortSignal.timeout(PATIENCE_MS),
    });
  }

  async open(browser, options = {}) {
    this.context = await browser.newContext({
      viewport: { width: 1024, height: 768 },
      reducedMotion: "reduce",
      ...options,
    });
    this.context.setDefaultTimeout(PATIENCE_MS);
    this.page = await this.context.newPage();
    this.page.on("pageerror", (error) => this.complaints.push(error.stack));
    this.page.on(
      "console",
      (message) => /Content Security Policy/.test(message.text()) && this.complaints.push(message.text()),
    );
    this.page.on("request", (request) => request.url().startsWith(this.address) || this.complaints.push(request.url()));
    await this.page.goto(this.address);
    return this.page;
  }

  /** Waits until every answer on the page is final. */
  settled() {
    return this.page.waitForFunction(
      () => document.querySelector(".card") && !document.querySelector("[aria-busy=true]"),
    );
  }

  async stopServer() {
    if (this.server?.kill()) await once(this.server, "exit");
  }

  async close() {
    await this.context?.close();
    await this.stopServer();
    fs.rmSync(this.folder, { recursive: true });
  }
}

module.exports = { Workbench, launch };
