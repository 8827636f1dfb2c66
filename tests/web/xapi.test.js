// xAPI statements, judged by Learning Locker's validator.

import assert from "node:assert/strict";
import { test } from "node:test";
import validation from "@learninglocker/xapi-validation";
import { Centre } from "./support.js";

const by = ["--by", "An instructor", "--reason", "Seen on the video"];
const isVoiding = (statement) => statement.verb.id.endsWith("/voided");

function withResults(t) {
  const centre = new Centre();
  t.after(() => centre.close());
  const table = "trainee,date,scenario,LR,FRC\nT é/1,2027-01-04,night & fog,pass,fail\n";
  centre.sheet = centre.davit(["import", "outcomes", centre.write("a.csv", table)]).imported[0];
  centre.xapi = () => {
    const statements = centre.davit(["export", "xapi"]);
    for (const statement of statements) assert.deepEqual(validation.default(statement), []);
    assert.equal(new Set(statements.map(({ id }) => id)).size, statements.length);
    return statements;
  };
  return centre;
}

/** What a learning record store would show after taking these exports in turn. */
function standing(...exports) {
  const held = new Map();
  for (const statement of exports.flat()) {
    if (held.has(statement.id)) assert.deepEqual(statement, held.get(statement.id));
    held.set(statement.id, statement);
  }
  const all = [...held.values()];
  const voided = all.filter(isVoiding).map(({ object }) => object.id);
  return all
    .filter((statement) => !isVoiding(statement) && !voided.includes(statement.id))
    .map((s) => `${s.actor.account.name} ${s.verb.display.en} ${s.object.definition.name.en}`)
    .sort();
}

test("statements are valid, and have the same ids at every export and after a rescore", (t) => {
  const centre = withResults(t);
  centre.importRuns({ exercise: "run", trainee: "T-2" });
  const first = centre.xapi();
  assert.notDeepEqual(validation.default({ ...first[0], id: "no uuid" }), []);
  assert.ok(first.some(({ result }) => /^PT\d+\.\d\dS$/.test(result.duration ?? "")));
  centre.davit(["rescore"]);
  assert.deepEqual(centre.xapi(), first);
});

test("an override voids and replaces, and so does taking it back", (t) => {
  const centre = withResults(t);
  const first = centre.xapi();
  const said = (verb) => ["T é/1 completed night & fog", `T é/1 ${verb} FRC`, "T é/1 passed LR"];
  assert.deepEqual(standing(first), said("failed"));
  centre.davit(["override", centre.sheet, "FRC", "pass", ...by]);
  const second = centre.xapi();
  assert.deepEqual(standing(first, second), said("passed"));
  assert.deepEqual(standing(second), said("passed"));
  centre.davit(["override", centre.sheet, "FRC", "clear", ...by]);
  assert.deepEqual(standing(first, second, centre.xapi()), said("failed"));
});

test("a reassigned exercise moves to its trainee, and a void one is taken back", (t) => {
  const centre = withResults(t);
  const first = centre.xapi();
  centre.davit(["reassign", centre.sheet, "T-2", ...by]);
  const second = centre.xapi();
  assert.deepEqual(standing(first, second), [
    "T-2 completed night & fog",
    "T-2 failed FRC",
    "T-2 passed LR",
  ]);
  centre.davit(["void", centre.sheet, ...by]);
  assert.deepEqual(standing(first, second, centre.xapi()), []);
});

test("one trainee's export takes back an exercise that is no longer theirs", (t) => {
  const centre = withResults(t);
  const own = () => centre.davit(["export", "xapi", "--trainee", "T é/1"]);
  const first = own();
  assert.equal(standing(first).length, 3);
  centre.davit(["reassign", centre.sheet, "T-2", ...by]);
  assert.deepEqual(standing(first, own()), []);
});

test("an aborted run is terminated, and not complete", (t) => {
  const centre = withResults(t);
  const begin = { type: "begin", exercise: "cut", trainee: "T-2", kind: "lifeboat" };
  const lines = JSON.stringify({ ...begin, scenario: "drill", started: "2027-01-04T09:00:00Z" });
  centre.davit(["import", "telemetry", centre.write("cut.jsonl", lines)]);
  const [statement] = centre.xapi().filter(({ actor }) => actor.account.name === "T-2");
  assert.deepEqual([statement.verb.display.en, statement.result.completion], ["terminated", false]);
  assert.equal(centre.davit(["debrief", "cut"]).aborted, true);
  assert.equal(centre.davit(["debrief", centre.sheet]).aborted, false);
});
