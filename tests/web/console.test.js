import assert from "node:assert/strict";
import { join } from "node:path";
import { after, test } from "node:test";
import { Centre, click, launch, root, sees, submit, withPage } from "./support.js";

const browser = await launch();
after(() => browser.close());

test("a run appears live, and then as a debrief", () =>
  withPage(browser, async (page, centre) => {
    await page.goto(centre.url);
    await sees(page, "No station has connected yet");
    const simulator = centre.simulate("lifeboat", {
      station: "bridge",
      exercise: "live",
      trainee: "T-7",
      skill: 1,
      speed: 25,
    });
    const card = page.getByRole("region", { name: "bridge" });
    await sees(card, "Recording");
    // Frozen, so that the run outlasts what follows on any machine.
    simulator.kill("SIGSTOP");
    await sees(card, "T-7");
    await card.locator(".hull.own_ship").first().waitFor({ state: "attached" });
    await card.getByLabel("What happened").fill("Good look-out");
    await click(card, "Bookmark");
    await sees(card, "Marked at");
    await sees(card, "Waiting, may be paused");
    simulator.kill("SIGCONT");

    await simulator.ended;
    await card.getByRole("link", { name: "Debrief the last run" }).click();
    await page.getByRole("heading", { name: "T-7" }).waitFor();
    await page.getByRole("region", { name: "FRC" }).waitFor();
    await sees(page.getByRole("region", { name: "Bookmarks" }), "Good look-out");
  }));

test("the operator sets up a class and a scenario, and marks a run for a simulator that sends only motion", () =>
  withPage(browser, async (page, centre) => {
    await page.goto(centre.url);
    await click(page, "Import a class list");
    await page
      .getByLabel("File")
      .setInputFiles(
        centre.write("class.csv", Buffer.from("Trainee;Name\r\nT-100;\xC5lpha\r\n", "latin1")),
      );
    await click(page, "Import");
    await sees(page.getByRole("alert"), "class.csv:2: the text is not UTF-8");
    await page.getByLabel("Encoding").selectOption("windows-1252");
    await click(page, "Import");
    await sees(page, "1 new");
    await click(page, "Done");
    await click(page, "Add a scenario");
    await page
      .getByLabel("Scenario file")
      .setInputFiles(join(root, "samples/lifeboat/sample-lifeboat.toml"));
    await click(page, "Add");
    await click(page, "Done");

    centre.simulate("lifeboat", { station: "bridge", send: "motion", speed: 1 });
    const card = page.getByRole("region", { name: "bridge" });
    await sees(card, "Sending, not recording");
    await click(card, "Start a run");
    await page.getByRole("option", { name: "sample-lifeboat" }).waitFor({ state: "attached" });
    await page.getByRole("dialog").getByLabel("Trainee").fill("T100");
    await click(page, "Start");
    await sees(page.getByRole("alert"), "did you mean T-100?");
    await submit(page, "Start", { Trainee: "T-100" });
    await sees(card, "Ålpha");
    await click(card, "Next: LR");
    await click(card, "Next: PIW1");
    await sees(card, "First person (PIW1)");
    await click(card, "Stop");
    await submit(page, "Stop and score");

    await card.getByRole("link", { name: "Debrief the last run" }).click();
    await sees(page.getByRole("region", { name: "PIW1" }), "before it was decided");
    await sees(page.getByRole("region", { name: "FRC" }), "It was never set");
  }));

test("long lists are paged and searched, and lead to a trainee's record", () =>
  withPage(
    browser,
    async (page, centre) => {
      const rows = Array.from(
        { length: 60 },
        (_, i) => `T-${100 + i},2027-01-04,${i === 59 ? "fail" : "pass"}\n`,
      );
      centre.davit([
        "import",
        "outcomes",
        centre.write("outcomes.csv", `trainee,date,PIW1\n${rows.join("")}`),
      ]);
      await page.goto(`${centre.url}#/exercises`);
      await click(page, "Next");
      await sees(page, "Rows 51 to 60");
      await page.getByRole("searchbox").fill("t-11");
      await page.getByRole("link", { name: "T-119" }).waitFor();
      await page.getByRole("link", { name: "T-100" }).waitFor({ state: "detached" });
      assert.equal(await page.locator("tbody tr").count(), 10);

      await page.getByRole("link", { name: "Class" }).click();
      await sees(page, "60 trainees; 1 needs attention");
      await page.locator("tbody tr").first().getByRole("link", { name: "T-159" }).click();
      // 0.24 / 0.56, from the paper's Table 2.
      await sees(page, "43%");
      await page.getByRole("link", { name: "4 Jan 2027", exact: true }).click();
      await sees(page, "This verdict came with the data");
      await sees(page, "T-159_2027-01-04_1");
    },
    { timezoneId: "America/St_Johns" },
  ));

test("a page that cannot be shown says what to do", () =>
  withPage(browser, async (page, centre) => {
    centre.importRuns({ exercise: "drill-1" });
    await page.goto(`${centre.url}#/debrief?exercise=dril-1`);
    await sees(page.getByRole("alert"), "did you mean drill-1?");
    await page.getByRole("link", { name: "Go to the start" }).click();
    await sees(page, "Free disk");
    await centre.stop();
    await sees(page.getByRole("alert"), "Davit does not answer");
  }));

test("the demo ends with an address, where its class and two live stations are", async () => {
  const centre = await new Centre().demo();
  try {
    const page = await browser.newPage();
    await page.goto(centre.url);
    await sees(page.getByRole("region", { name: "bridge-1" }), "Recording");
    await sees(page.getByRole("region", { name: "bridge-2" }), "Sending, not recording");
    await page.getByRole("link", { name: "Class" }).click();
    await sees(page, "24 trainees");
    await centre.stop();
    assert.deepEqual(
      [...new Set(centre.davit(["exercises"]).map(({ state }) => state))],
      ["scored"],
    );
  } finally {
    await centre.close();
  }
});
