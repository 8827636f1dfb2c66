// The built programs and a real Chromium, for the browser tests, the screenshots and the benchmark.

import assert from "node:assert/strict";
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { delimiter, join } from "node:path";
import { createInterface } from "node:readline";
import { fileURLToPath } from "node:url";
import { chromium } from "playwright-core";

export const root = fileURLToPath(new URL("../..", import.meta.url));
const bin = process.env.DAVIT_BIN ?? join(root, "build/bin");

// Simulators are killed here, and must leave nothing in the user's own spool.
process.env.DAVIT_SPOOL = "";

export function launch() {
  const onPath = process.env.PATH.split(delimiter).map((folder) => join(folder, "chromium"));
  return chromium.launch({
    executablePath: process.env.CHROMIUM ?? onPath.find(existsSync),
    args: ["--disable-gpu", "--disable-quic"],
  });
}

/** A new data folder, and the programs that work on it. */
export class Centre {
  folder = mkdtempSync(join(tmpdir(), "davit-"));
  data = join(this.folder, "data");
  children = [];

  write(name, content) {
    writeFileSync(join(this.folder, name), content);
    return join(this.folder, name);
  }

  /** Runs a command to its end, and returns its JSON. */
  davit(words, input = "") {
    const options = { input, maxBuffer: 1 << 30, stdio: "pipe" };
    return JSON.parse(
      execFileSync(join(bin, "davit"), ["--json", "--data", this.data, ...words], options),
    );
  }

  importRuns(...runs) {
    this.davit(["import", "telemetry", this.write("runs.jsonl", runs.map(pickup).join(""))]);
  }

  start(program, words) {
    const child = spawn(join(bin, program), words, { stdio: ["ignore", "pipe", "ignore"] });
    child.ended = once(child, "exit");
    this.children.push(child);
    return child;
  }

  async firstLine(words, pattern) {
    const { stdout } = this.start("davit", ["--data", this.data, ...words]);
    for await (const line of createInterface(stdout)) if (pattern.test(line)) return line;
    throw new Error(`davit ${words.join(" ")} ended early`);
  }

  async serve(address = "127.0.0.1:0", ...words) {
    const given = ["serve", "--json", "--listen", "tcp://127.0.0.1:0", "--http", address, ...words];
    Object.assign(this, JSON.parse(await this.firstLine(given, /^{/)));
    return this;
  }

  async demo() {
    this.url = (await this.firstLine(["demo", "--http", "127.0.0.1:0"], /^Open /)).slice(5);
    return this;
  }

  /** Starts a sample simulator against the hub. */
  simulate(kind, options) {
    const words = Object.entries({ to: this.listen, ...options }).map(
      ([name, value]) => `--${name}=${value}`,
    );
    return this.start(`davit-${kind}-sim`, words);
  }

  async stop() {
    for (const child of this.children.reverse()) {
      child.kill("SIGCONT");
      child.kill();
      await child.ended;
    }
    this.children = [];
  }

  async close() {
    await this.stop();
    rmSync(this.folder, { recursive: true, force: true });
  }
}

export const debriefOf = (centre, exercise) =>
  `${centre.url}#/debrief?${new URLSearchParams({ exercise })}`;

/**
 * A boat comes up to a person at 2.5 m/s, lies 1.5 m off from 30 s for `stopS` seconds, and goes on.
 * The rubric averages speed over 5 s, which takes 3 s off the hold.
 */
export function pickup({
  exercise,
  trainee = "T-1",
  day = 4,
  stopS = 20,
  target = "person",
  scenario = "drill",
  more = [],
}) {
  const messages = [
    {
      type: "begin",
      exercise,
      trainee,
      scenario,
      kind: "lifeboat",
      started: `2027-01-0${day}T09:00:00Z`,
    },
    { type: "entity", id: "boat", role: "own_ship", length_m: 9, beam_m: 3 },
    { type: "entity", id: target, role: "person" },
    { type: "state", t: 0, id: target, north_m: 0, east_m: 3 },
    { type: "environment", t: 0, wind_from_deg: 0, wind_mps: 8 },
    { type: "task", t: 0, task: "PIW1", target },
    ...more,
  ];
  for (let t = 0; t <= 80; t += 0.5) {
    const north_m = 2.5 * (Math.min(t - 30, 0) + Math.max(t - 30 - stopS, 0));
    messages.push({ type: "state", t, id: "boat", north_m, east_m: 0, heading_deg: 0 });
  }
  return [...messages, { type: "end", t: 80 }]
    .map((message) => `${JSON.stringify(message)}\n`)
    .join("");
}

/** Runs a test with a hub and a page of its own, and fails it on any error in the page. */
export async function withPage(browser, body, options = {}) {
  const centre = await new Centre().serve();
  const context = await browser.newContext({
    viewport: { width: 1400, height: 900 },
    timezoneId: "UTC",
    ...options,
  });
  const errors = [];
  context.on("weberror", (error) => errors.push(error.error().message));
  context.on(
    "console",
    (message) => /Content Security Policy/.test(message.text()) && errors.push(message.text()),
  );
  context.setDefaultTimeout(60_000);
  try {
    await body(await context.newPage(), centre);
    assert.deepEqual(errors, []);
  } finally {
    await context.close();
    await centre.close();
  }
}

export const click = (scope, name) => scope.getByRole("button", { name, exact: true }).click();
export const sees = (scope, text) => scope.getByText(text).first().waitFor();

/** Fills the open dialog's fields by their labels, sends it, and waits for it to be accepted. */
export async function submit(page, action, fields = {}) {
  const dialog = page.getByRole("dialog");
  for (const [label, value] of Object.entries(fields))
    await dialog.getByLabel(label).first().fill(value);
  await click(dialog, action);
  await dialog.waitFor({ state: "detached" });
}
