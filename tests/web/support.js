// The built programs and a real Chromium, for the browser tests, the screenshots and the benchmark.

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

  async serve(...words) {
    const given = [
      "serve",
      "--json",
      "--listen",
      "tcp://127.0.0.1:0",
      "--http",
      "127.0.0.1:0",
      ...words,
    ];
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

  async close() {
    for (const child of this.children.reverse()) {
      child.kill();
      await child.ended;
    }
    this.children = [];
    rmSync(this.folder, { recursive: true, force: true });
  }
}

export const debriefOf = (centre, exercise) =>
  `${centre.url}#/debrief?${new URLSearchParams({ exercise })}`;
