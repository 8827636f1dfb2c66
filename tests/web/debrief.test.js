import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { after, test } from "node:test";
import { pathToFileURL } from "node:url";
import { click, debriefOf, launch, root, sees, submit, withPage } from "./support.js";

const browser = await launch();
after(() => browser.close());

const clock = (page) => page.getByRole("timer");
const readsTime = (page, time) => clock(page).getByText(time, { exact: true }).waitFor();
const slider = (page) => page.getByRole("slider", { name: "Time" });
const reasoned = { Reason: "Seen from the bridge", "Your name": "I-1" };

test("the replay follows the slider, the keyboard and a click on a measure", () =>
  withPage(browser, async (page, centre) => {
    centre.importRuns({
      exercise: "run",
      stopS: 9,
      more: [{ type: "bookmark", t: 55, text: "Look" }],
    });
    await page.goto(debriefOf(centre, "run"));
    const boat = page.locator(".plot .hull.own_ship").first();

    await slider(page).fill("10");
    await sees(page.getByRole("group", { name: "Speed to target now" }), "4.9 kn");
    // 25 m north of where it started.
    assert.equal(await boat.getAttribute("transform"), "translate(0 -25) rotate(0)");

    await page.getByRole("button", { name: /Held 6 s of 10/ }).click();
    await readsTime(page, "0:32");
    await sees(page.getByRole("group", { name: "Gap to target now" }), "1.5 m");
    const sides = await Promise.all(
      [boat, page.locator(".plot .marker.person circle").last()].map((shape) =>
        shape.evaluate((element) => [element.getScreenCTM().e, element.getScreenCTM().a]),
      ),
    );
    // The person is 3 m from the boat's centre line, on the same scale as the hull.
    assert.ok(Math.abs((sides[1][0] - sides[0][0]) / sides[0][1] - 3) < 0.01);

    for (const [key, time] of [
      ["Home", "0:00"],
      ["ArrowRight", "0:01"],
      ["Shift+ArrowRight", "0:11"],
      ["End", "1:20"],
      ["p", "0:55"],
    ]) {
      await page.keyboard.press(key);
      await readsTime(page, time);
    }
    await page.getByLabel("Speed", { exact: true }).selectOption("32");
    await page.keyboard.press("Space");
    await readsTime(page, "1:20");
    await page.getByRole("button", { name: "Play" }).waitFor();
  }));

test("a short time that the simulator measured keeps its fraction and its sign", () =>
  withPage(browser, async (page, centre) => {
    const more = Object.entries({ reaction_s: 0.35, margin_s: -75, search_s: 95 }).map(
      ([name, value]) => ({ type: "metric", t: 55, name, value }),
    );
    centre.importRuns({ exercise: "run", more });
    await page.goto(debriefOf(centre, "run"));
    const card = page.getByRole("region", { name: "Measurements" });
    await card.waitFor();
    assert.deepEqual(await card.locator("dd").allTextContents(), ["-75 s", "0.35 s", "1:35"]);
  }));

test("an override changes a later exercise's competence, and its signed debrief shows both", () =>
  withPage(browser, async (page, centre) => {
    centre.importRuns({ exercise: "first", stopS: 9 }, { exercise: "second", day: 5 });
    await page.goto(debriefOf(centre, "second"));
    // After a failure 0.24 / 0.56, or after a pass 0.36 / 0.44; then kept with 0.7, gained with 0.3.
    await sees(page, "47% before");
    await click(page, "Sign off");
    await submit(page, "Sign", { "Your name": "I-1" });
    await sees(page, "Signed by I-1");

    await page.goto(debriefOf(centre, "first"));
    const task = page.getByRole("region", { name: "PIW1" });
    await click(task, "Override");
    await submit(page, "Set the verdict", reasoned);
    await sees(task, /The machine’s verdict was ✗ Fail.*Seen from the bridge/);

    await page.goto(debriefOf(centre, "second"));
    await sees(page, "63% before");
    await page.getByRole("row", { name: "Competence before 47% 63%" }).waitFor();

    await page.getByRole("link", { name: "Audit trail" }).click();
    await page
      .getByRole("row", { name: /I-1 Set PIW1 to “Pass”, from “Fail”/ })
      .getByRole("link")
      .click();
    await click(page, "Take back");
    await submit(page, "Take it back", reasoned);
    await sees(page, "Taken back by no. 3");
    await page.goto(debriefOf(centre, "second"));
    await sees(page, "Signed by I-1");
  }));

test("an exercise is rescored, reassigned and voided from its page", () =>
  withPage(browser, async (page, centre) => {
    centre.importRuns({ exercise: "run", stopS: 9 });
    const rubric = readFileSync(join(root, "adapters/lifeboat/lifeboat.toml"), "utf8");
    await page.goto(debriefOf(centre, "run"));
    await click(page, "Rescore under another rubric");
    await page.getByLabel("Rubric file").setInputFiles(centre.write("bad.toml", "holds = 5"));
    await page.getByLabel("Reason").fill("A slip");
    await page.getByLabel("Your name").fill("I-1");
    await click(page, "Rescore");
    await sees(page.getByRole("alert"), /bad.toml:1: `holds` is not known/i);
    await page
      .getByLabel("Rubric file")
      .setInputFiles(centre.write("ours.toml", rubric.replaceAll("at_least = 10", "at_least = 5")));
    await submit(page, "Rescore");
    await page.getByRole("button", { name: /Pass Held 6 s at least 5 s the centre’s/ }).waitFor();

    await click(page, "Reassign");
    await submit(page, "Reassign", { Trainee: "T-2", ...reasoned });
    await page.getByRole("heading", { name: "T-2" }).waitFor();
    await click(page, "Void");
    await submit(page, "Void", reasoned);
    await sees(page, "This exercise is void");
    assert.deepEqual(centre.davit(["trainee", "T-2"]).history, []);
  }));

test("a classmate's run is laid over this one without their name", () =>
  withPage(browser, async (page, centre) => {
    centre.importRuns({ exercise: "run", stopS: 9 }, { exercise: "by-T-2", trainee: "T-2" });
    await page.goto(debriefOf(centre, "run"));
    await click(page, "Compare");
    await page.getByRole("dialog").getByRole("option").waitFor({ state: "attached" });
    assert.doesNotMatch(await page.content(), /T-2/);
    await submit(page, "Show it");
    await slider(page).fill("45");
    // This boat moved on at 39 s, and the other still lies at the person, 75 m from the start.
    assert.equal(
      await page.locator(".other-run .hull").getAttribute("transform"),
      "translate(0 -75) rotate(0)",
    );
    assert.doesNotMatch(await page.content(), /T-2/);
  }));

test("an ice run shows its floes, lights its couplings, and says why and from when it is unusual", () =>
  withPage(browser, async (page, centre) => {
    for (let seed = 1; seed <= 9; ++seed) {
      await centre.simulate("ice", {
        exercise: `ice-${seed}`,
        seed,
        strategy: seed === 9 ? "gives-up" : "leeway",
        rate: 0.5,
      }).ended;
    }
    const { anomaly } = centre.davit(["debrief", "ice-9"]);
    await page.goto(debriefOf(centre, "ice-9"));
    const cohort = page.getByRole("region", { name: "Against the cohort" });
    await cohort.getByRole("button", { name: /Changed speed or heading/ }).click();
    assert.equal(Number(await slider(page).inputValue()), anomaly.onset_s);

    // In each cycle of 30 s, "assess the situation" alone feeds "decide and act" 2 s in.
    await slider(page).fill("62.5");
    await sees(page.locator(".function.lit text"), "situation");
    assert.equal(await page.locator(".coupling.lit").count(), 1);
    assert.equal(await page.locator(".count.lit").textContent(), "3");
    assert.ok((await page.locator(".hull.floe").count()) > 10);
    await sees(page.getByRole("img", { name: "Ice in the zone" }), "clear");
  }));

test("a saved debrief replays with no server, names no classmate, and prints on two sheets", () =>
  withPage(browser, async (page, centre) => {
    centre.davit([
      "import",
      "class",
      centre.write("class.csv", "trainee,name\nT-1,Alpha\nT-2,Bravo\n"),
    ]);
    centre.importRuns({ exercise: "T-2_run", trainee: "T-2", stopS: 9 });
    centre.davit(["reassign", "T-2_run", "T-1", "--by", "I-1", "--reason", "Bravo was away"]);
    const file = join(centre.folder, "debrief.html");
    centre.davit(["debrief", "T-2_run", "--html", file]);
    await centre.stop();
    assert.doesNotMatch(readFileSync(file, "utf8"), /Bravo|\bT-2/);

    const requests = [];
    page.on("request", (request) => requests.push(request.url()));
    await page.goto(pathToFileURL(file).href);
    await page.getByRole("heading", { name: "Alpha" }).waitFor();
    // By Table 2, the fail takes 60% to 43%, and the next pass then has 0.3 + 0.4 × 0.47.
    await page.getByRole("row", { name: /First person.*−17 points 49%/ }).waitFor();
    await page.getByRole("button", { name: /Held 6 s of 10/ }).click();
    await readsTime(page, "0:32");
    assert.equal(await page.getByRole("button", { name: /Override|Sign off/ }).count(), 0);
    assert.deepEqual(requests, [pathToFileURL(file).href]);

    const printed = execFileSync("pdfinfo", ["-"], {
      input: await page.pdf({ preferCSSPageSize: true }),
      encoding: "utf8",
    });
    assert.match(printed, /Pages: +[12]\n/);
    assert.match(printed, /\(A4\)/);
  }));

test("a name that looks like markup stays text on every page and in a saved file", () =>
  withPage(browser, async (page, centre) => {
    const odd = (what) => `</script><b id="injected">${what}<!--&amp;"'/?#`;
    const [exercise, trainee, by] = [odd("exercise"), odd("trainee"), odd("by")];
    centre.davit([
      "import",
      "class",
      centre.write(
        "class.csv",
        `trainee|name|class\n${[trainee, odd("name"), odd("class")].map((cell) => `"${cell.replaceAll('"', '""')}"`).join("|")}\n`,
      ),
    ]);
    centre.importRuns({
      exercise,
      trainee,
      scenario: odd("scenario"),
      target: odd("target"),
      more: [{ type: "bookmark", t: 1, text: odd("bookmark") }],
    });
    centre.davit(["station", "assign", odd("station"), "--trainee", trainee]);
    centre.davit(["override", exercise, "PIW1", "fail", "--by", by, "--reason", odd("reason")]);
    centre.davit(["note", exercise, odd("note"), "--by", by]);
    const shows = async (...parts) => {
      for (const part of parts)
        await page.locator("main").getByText(odd(part)).locator("visible=true").first().waitFor();
      assert.equal(await page.locator("#injected").count(), 0);
    };
    const inDebrief = [
      "name",
      "trainee",
      "scenario",
      "exercise",
      "target",
      "bookmark",
      "reason",
      "by",
      "note",
    ];

    await page.goto(centre.url);
    await shows("station", "name");
    await page.getByRole("link", { name: "Exercises" }).click();
    await shows("exercise", "name", "scenario");
    await page.getByRole("link", { name: "Class" }).click();
    await shows("name", "trainee");
    await page.getByRole("link", { name: odd("name") }).click();
    await shows("name", "class", "exercise");
    await page.getByRole("link", { name: "Audit trail" }).click();
    await shows("by", "reason", "note");
    await page.getByRole("link", { name: exercise }).first().click();
    await shows(...inDebrief);

    const [download] = await Promise.all([
      page.waitForEvent("download"),
      page.getByRole("link", { name: "Save" }).click(),
    ]);
    const file = join(centre.folder, "saved.html");
    await download.saveAs(file);
    await page.goto(pathToFileURL(file).href);
    await shows(...inDebrief);
  }));
