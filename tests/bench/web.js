// How quickly the page and its lists answer, and how large a saved debrief is. All data is synthetic.

import { statSync } from "node:fs";
import { join } from "node:path";
import { performance } from "node:perf_hooks";
import { Centre, debriefOf, launch, root } from "../web/support.js";

const stored = Number(process.argv[2] ?? 10_000);

const report = (name, value) => console.log(name.padEnd(72), value);

async function time(name, tries, act) {
  const times = [];
  while (times.length < tries) times.push(await act());
  times.sort((a, b) => a - b);
  report(name, `median ${times[tries >> 1].toFixed(1)} ms, worst ${times.at(-1).toFixed(1)} ms`);
}

/** Five entities that weave at 60 Hz, with a centimetre of noise, and a restless helm. */
function lifeboatRun(exercise, minutes) {
  const roles = ["own_ship", "life_raft", "person", "person", "rescue_craft"];
  const lines = [];
  const add = (type, fields) => lines.push(JSON.stringify({ type, ...fields }));
  let seed = 1;
  const noise = () => ((seed = (seed * 48271) % 2147483647) / 2147483647 - 0.5) / 50;
  const started = "2027-06-01T09:00:00Z";
  add("begin", { exercise, trainee: "T-0", scenario: "weave", kind: "lifeboat", started });
  for (const [i, role] of roles.entries())
    add("entity", { id: `e${i}`, role, ...(role !== "person" && { length_m: 9, beam_m: 3 }) });
  add("environment", { t: 0, wind_from_deg: 20, wind_mps: 8 });
  const tasks = ["LR", "PIW1", "PIW2", "FRC"];
  for (let tick = 0; tick < minutes * 3600; ++tick) {
    const [t, quarter] = [tick / 60, tick / (minutes * 900)];
    if (quarter in tasks) add("task", { t, task: tasks[quarter], target: `e${quarter + 1}` });
    for (const i of roles.keys()) {
      const angle = (t * (i + 1)) / 60;
      add("state", {
        t,
        id: `e${i}`,
        north_m: 60 * Math.cos(angle) + Math.sin(t) + noise(),
        east_m: 60 * Math.sin(angle) + Math.cos(t) + noise(),
        heading_deg: ((angle * 180) / Math.PI + 90 + 5 * Math.sin(t)) % 360,
      });
    }
    add("controls", { t, throttle: 0.9 * Math.sin(t / 3) + noise(), rudder_deg: 30 * Math.sin(t) });
  }
  add("end", { t: minutes * 60 });
  return `${lines.join("\n")}\n`;
}

/** Ten exercises for each trainee, classes of twenty, and a decision on every exercise. */
function fill(centre) {
  const table = (name, header, rows, row) =>
    centre.write(name, [header, ...Array.from({ length: rows }, (_, i) => row(i))].join("\n"));
  const trainee = (i) => `T-${i},Trainee ${i},Class ${Math.floor(i / 20)}`;
  centre.davit(["import", "class", table("class.csv", "trainee,name,class", stored / 10, trainee)]);
  const results = (i) => [2, 3, 5, 7].map((n) => Number((i * 31) % (n * 11) > 9));
  const outcome = (i) => `T-${Math.floor(i / 10)},2027-01-${10 + (i % 10)},${results(i)}`;
  const outcomes = table("outcomes.csv", "trainee,date,LR,PIW1,PIW2,FRC", stored, outcome);
  centre.davit(["import", "outcomes", outcomes]);
  const rubric = join(root, "adapters/lifeboat/lifeboat.toml");
  centre.davit(["rescore", "--rubric", rubric, "--by", "Bench", "--reason", "To fill the audit"]);
}

/** From asking for the page, in a browser with nothing cached, to the frame after `shown` is there. */
async function draw(browser, url, shown) {
  const page = await browser.newPage({ viewport: { width: 1920, height: 1080 } });
  await page.addInitScript(`window.drawnMs = new Promise((resolve) => new MutationObserver(() => {
    if (!document.querySelector(${JSON.stringify(shown)})) return;
    requestAnimationFrame(() => setTimeout(() => resolve(performance.now())));
  }).observe(document, { childList: true, subtree: true }))`);
  await page.goto(url);
  const ms = await page.evaluate(() => globalThis.drawnMs);
  await page.close();
  return ms;
}

async function answer(url) {
  const start = performance.now();
  const response = await fetch(url);
  const body = await response.text();
  if (!response.ok) throw new Error(`${url}: ${body}`);
  return performance.now() - start;
}

const lists = [
  "exercises?newest=true&limit=51",
  `exercises?newest=true&limit=51&offset=${stored - 51}`,
  "exercises?newest=true&limit=51&search=trainee+77",
  "exercises?newest=true&limit=51&search=nobody",
  "exercises?newest=true&limit=51&only=unsigned",
  "exercises?newest=true&limit=51&only=unassigned",
  "exercises?newest=true&limit=51&only=flagged",
  "exercises",
  "class?limit=50",
  "class?limit=50&class=Class+7",
  "class?limit=50&search=77",
  "class",
  "trainee?trainee=T-77",
  "audit?newest=true&limit=51",
  "audit?newest=true&limit=51&search=nobody",
  "audit",
  "status",
];

const centre = new Centre();
const browser = await launch();
try {
  fill(centre);
  for (const minutes of [10, 30]) {
    const file = centre.write("run.jsonl", lifeboatRun(`lifeboat-${minutes}`, minutes));
    centre.davit(["import", "telemetry", file]);
  }
  await centre.serve();
  await centre.simulate("ice", { exercise: "ice-30", duration: 1800, rate: 60 }).ended;

  for (const exercise of ["lifeboat-10", "lifeboat-30", "ice-30"]) {
    const file = join(centre.folder, "saved.html");
    centre.davit(["debrief", exercise, "--html", file]);
    const { messages } = centre.davit(["debrief", exercise]);
    report(`saved ${exercise}, ${messages} messages`, `${statSync(file).size} bytes`);
  }
  for (const exercise of ["lifeboat-30", "ice-30"]) {
    await time(`drawn ${exercise}`, 7, () =>
      draw(browser, debriefOf(centre, exercise), ".plot .hull.own_ship"),
    );
  }
  for (const page of ["exercises", "class", "audit"])
    await time(`drawn ${page}`, 7, () => draw(browser, `${centre.url}#/${page}`, "tbody tr"));
  for (const list of lists) await time(`GET ${list}`, 15, () => answer(`${centre.url}api/${list}`));
} finally {
  await browser.close();
  await centre.close();
}
