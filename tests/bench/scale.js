// Every command, route and page, on a small store and on a large one. All data is synthetic.
// Usage: node tests/bench/scale.js [EXERCISES]; $DAVIT_KEEP names a folder in which to keep the stores.

import { execFileSync, spawnSync } from "node:child_process";
import { existsSync, mkdirSync, rmSync } from "node:fs";
import { join } from "node:path";
import { Centre, launch, pickup, root } from "../web/support.js";

const program = join(process.env.DAVIT_BIN ?? join(root, "build/bin"), "davit");
const median = (times) => times.toSorted((a, b) => a - b)[times.length >> 1];

let seed = 2027;
const random = () => (seed = (seed * 48271) % 2147483647) / 2147483647;

function activityLog() {
  const lines = ["Time (s),Active Function,Downstream Function,Aspect of Function"];
  for (let t = 0, end = 1500 + 300 * random(); t < end; t += 20 + 20 * random()) {
    const couplings = ["f1,f4", "f2,f4", "f4,f5", ...(random() < 0.4 ? ["f5,f3", "f3,f4"] : [])];
    couplings.forEach((coupling, i) => lines.push(`${(t + i).toFixed(1)},${coupling},I`));
  }
  return lines.join("\n");
}

/** Of twenty exercises a trainee, two are recorded, two are ice logs and the rest are results. */
function fill(centre, exercises) {
  const trainees = Array.from({ length: exercises / 20 }, (_, i) => `T-${i}`);
  const list = trainees.map((id, i) => `${id},Cadet ${i},Class ${Math.floor(i / 25)}`);
  centre.davit([
    "import",
    "class",
    centre.write("class.csv", ["trainee,name,class", ...list].join("\n")),
  ]);
  const rows = ["trainee,date,LR,PIW1,PIW2,FRC"];
  const runs = ["exercise,trainee,started,lttc_s"];
  const logs = [];
  for (const [i, id] of trainees.entries()) {
    const month = `${2020 + (i % 7)}-0${1 + (i % 9)}`;
    for (let day = 10; day < 26; day++)
      rows.push(`${id},${month}-${day},${[0, 0, 0, 0].map(() => +(random() < day / 30))}`);
    for (const n of [1, 2]) {
      runs.push(`ice-${i}-${n},${id},${month}-0${n},${Math.round(900 * random())}`);
      logs.push(centre.write(`ice-${i}-${n}.csv`, activityLog()));
    }
  }
  centre.davit(["import", "outcomes", centre.write("results.csv", rows.join("\n"))]);
  const facts = centre.write("runs.txt", runs.join("\n"));
  centre.davit(["import", "activities", "--scenario", "ice", "--runs", facts, ...logs]);
  for (let first = 0; first < trainees.length; first += 500) {
    const some = trainees.slice(first, first + 500);
    centre.importRuns(
      ...some.flatMap((trainee) =>
        [1, 2].map((day) => ({
          exercise: `run-${trainee}-${day}`,
          trainee,
          day,
          stopS: 4 + Math.round(16 * random()),
        })),
      ),
    );
  }
}

function command(centre, words, times) {
  const took = Array.from({ length: times }, (_, i) => {
    const given = typeof words === "function" ? words(i) : words.split(" ");
    const start = performance.now();
    const { status, stderr } = spawnSync(program, ["--data", centre.data, ...given], {
      stdio: ["ignore", "ignore", "pipe"],
    });
    if (status !== 0) throw new Error(`davit ${given.join(" ")}: ${stderr}`);
    return performance.now() - start;
  });
  return median(took);
}

async function timed(act) {
  const took = [];
  for (let i = 0; i < 5; i++) {
    const start = performance.now();
    await act(i);
    took.push(performance.now() - start);
  }
  return median(took);
}

const by = ["--by", "An instructor", "--reason", "A benchmark"];
const run = (i) => `run-T-${i}-2`;

function everyday(centre) {
  const fresh = (i) => `new-${Date.now()}-${i}`;
  return {
    ...Object.fromEntries(
      [
        "--version",
        "status",
        "exercises",
        "exercises --trainee T-3",
        "exercises --only flagged",
        "exercises --only unassigned",
        "exercises --search 3-1",
        "class",
        "class --search 31",
        "audit",
        "trainee T-3",
        "debrief run-T-3-2",
        "debrief ice-3-1",
        "check run-T-3-2",
        "scenario list",
        "user list",
        "keys list",
        "model list",
        "export telemetry run-T-3-2",
        "export xapi --trainee T-3",
        "export chart run-T-3-2",
        "fram export ice-3-1",
        "export csv outcomes --trainee T-3",
        "export csv evidence --trainee T-3",
        "consent list",
        "consent give T-3 --by Staff",
        "export trainee T-3",
      ].map((words) => [words, words]),
    ),
    "debrief --html": (i) => ["debrief", run(i), "--html", join(centre.folder, "page.html")],
    note: (i) => ["note", run(i), "A remark", ...by],
    "debrief, with a note": (i) => ["debrief", run(i)],
    override: (i) => ["override", run(i), "PIW1", "fail", ...by],
    sign: (i) => ["sign", run(i), ...by],
    void: (i) => ["void", run(i), ...by],
    unvoid: (i) => ["unvoid", run(i), ...by],
    reassign: (i) => ["reassign", run(i), fresh(i), "--new", ...by],
    "station assign": (i) => ["station", "assign", "bridge", "--trainee", `T-${i}`],
    "import class, one row": (i) => [
      "import",
      "class",
      centre.write("one.csv", `trainee\n${fresh(i)}`),
    ],
    "import outcomes, one row": (i) => [
      "import",
      "outcomes",
      centre.write("one.csv", `trainee,date,LR\nT-${i},2027-01-04,pass`),
    ],
    "import telemetry, one run": (i) => [
      "import",
      "telemetry",
      centre.write("one.jsonl", pickup({ exercise: fresh(i) })),
    ],
    "import activities, one run": (i) => [
      "import",
      "activities",
      "--scenario",
      "ice",
      centre.write(`${fresh(i)}.csv`, activityLog()),
    ],
    "debrief, after its cohort changed": (i) => ["debrief", `ice-${i}-2`],
  };
}

function bulk(centre) {
  const file = (name) => join(centre.folder, name);
  return {
    ...Object.fromEntries(
      [
        "exercises --json",
        "class --json",
        "cohort ice",
        "calibrate",
        "export csv outcomes",
        "export csv evidence",
        "export csv scores",
        "export xapi",
        "rescore",
        "verify",
        "prune --older-than 1",
        "consent withdraw T-3 --by Staff",
      ].map((words) => [words, words]),
    ),
    backup: () => ["backup", file("backup"), "--replace"],
    "export bundle": () => ["export", "bundle", "-o", file("bundle")],
    erase: () => [
      "erase",
      centre.davit(["exercises", "--limit", "1", "--offset", "9"])[0].trainee,
      "--yes",
    ],
  };
}

const routes = [
  "status",
  "exercises?newest=true&limit=50",
  "exercises?search=3-1&newest=true&limit=50",
  "exercises?only=unsigned&limit=50",
  "class?limit=50",
  "class?class=Class%200&limit=50",
  "audit?newest=true&limit=50",
  "trainee?trainee=T-3",
  "debrief?exercise=run-T-3-1",
  "debrief?exercise=ice-3-1",
  "chart?exercise=run-T-3-1",
  "debrief.html?exercise=run-T-3-1",
  "scenarios",
  "consent",
  "cohorts",
  "nearest?exercise=ice-3-1",
];
const pages = {
  live: "h1",
  exercises: "tbody tr",
  class: "tbody tr",
  audit: "tbody tr",
  "trainee?trainee=T-3": ".history svg",
  "debrief?exercise=run-T-3-1": ".replay svg",
  "cohort?scenario=ice": "tbody tr",
};

async function measure(exercises, browser, note) {
  const centre = new Centre();
  const kept = process.env.DAVIT_KEEP && join(process.env.DAVIT_KEEP, String(exercises));
  try {
    if (kept && existsSync(kept)) {
      execFileSync("cp", ["-r", kept, centre.data]);
    } else {
      const start = performance.now();
      fill(centre, exercises);
      note("importing it all", performance.now() - start);
      if (kept) mkdirSync(process.env.DAVIT_KEEP, { recursive: true });
      if (kept) execFileSync("cp", ["-r", centre.data, kept]);
    }
    for (const [name, words] of Object.entries(everyday(centre)))
      note(name, command(centre, words, 5));
    await centre.serve();
    for (const route of routes) {
      note(
        `GET ${route}`,
        await timed(async () => {
          const response = await fetch(`${centre.url}api/${route}`);
          if (!response.ok) throw new Error(`${route}: ${response.status}`);
          await response.arrayBuffer();
        }),
      );
    }
    const page = await browser.newPage();
    for (const [address, sign] of Object.entries(pages)) {
      note(
        `page ${address}`,
        await timed(async () => {
          await page.goto("about:blank");
          await page.goto(`${centre.url}#/${address}`);
          await page.locator(sign).first().waitFor({ timeout: 120_000 });
        }),
      );
    }
    await page.close();
    await centre.stop();
    if (process.env.DAVIT_EVERYDAY) return;
    for (const [name, words] of Object.entries(bulk(centre))) note(name, command(centre, words, 1));
    for (const [name, file] of [
      ["restore", "backup"],
      ["import bundle", "bundle"],
    ]) {
      rmSync(centre.data, { recursive: true });
      note(
        name,
        command(centre, () => [...name.split(" "), join(centre.folder, file)], 1),
      );
    }
  } finally {
    await centre.close();
  }
}

const browser = await launch();
for (const exercises of process.argv.length > 2
  ? process.argv.slice(2).map(Number)
  : [200, 10_000, 100_000]) {
  console.log(`\n${exercises} exercises`);
  await measure(exercises, browser, (name, ms) =>
    console.log(`${ms.toFixed(0).padStart(8)} ms  ${name}`),
  );
}
await browser.close();
