import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import http from "node:http";
import https from "node:https";
import { join } from "node:path";
import { text } from "node:stream/consumers";
import { after, test } from "node:test";
import { Centre, click, debriefOf, launch, sees, submit, withPage } from "./support.js";

const browser = await launch();
after(() => browser.close());

const password = "correct horse";
const addUser = (centre, name, role) =>
  centre.davit(["user", "add", name, "--role", role], `${password}\n`);
const sql = (centre, statement) =>
  execFileSync("sqlite3", ["-cmd", ".timeout 30000", join(centre.data, "davit.db"), statement], {
    encoding: "utf8",
  });

/** One request to the centre's own server, with whatever headers the test gives. */
function ask(centre, path, { json, headers, ...options } = {}) {
  const url = new URL(path, centre.url);
  const method = json === undefined ? "GET" : "POST";
  return new Promise((resolve, reject) => {
    const given = {
      method,
      agent: false,
      ...options,
      headers: { "Content-Type": "application/json", ...headers },
    };
    const request = (url.protocol === "https:" ? https : http).request(
      url,
      given,
      async (response) =>
        resolve({
          status: response.statusCode,
          headers: response.headers,
          body: await text(response),
        }),
    );
    request.on("error", reject);
    request.end(json === undefined ? undefined : JSON.stringify(json));
  });
}

const statusOf = async (...given) => (await ask(...given)).status;

async function signIn(centre, user, options) {
  const { headers } = await ask(centre, "api/sign-in", { json: { user, password }, ...options });
  return { Cookie: headers["set-cookie"][0].split(";")[0] };
}

const withCentre = (body) => async () => {
  const centre = new Centre();
  try {
    centre.importRuns({ exercise: "mine" }, { exercise: "theirs", trainee: "T-2" });
    await body(centre);
  } finally {
    await centre.close();
  }
};

test("a trainee signs in, sees their own results, and is refused another's page", () =>
  withPage(browser, async (page, centre) => {
    centre.importRuns({ exercise: "mine" }, { exercise: "theirs", trainee: "T-2" });
    addUser(centre, "T-1", "trainee");
    addUser(centre, "I-1", "instructor");
    const enter = async (name, typed) => {
      await page.getByLabel("Name", { exact: true }).fill(name);
      await page.getByLabel("Password").fill(typed);
      await click(page, "Sign in");
    };
    await page.goto(centre.url);
    await enter("T-1", "wrong horse");
    await sees(page.getByRole("alert"), "The name or the password is wrong");
    await enter("t-1", password);
    await page.getByRole("link", { name: "4 Jan 2027, 09:00", exact: true }).click();
    await sees(page, "Held 17 s");
    assert.equal(await page.getByRole("button", { name: /Override|Sign off|Void/ }).count(), 0);

    for (const url of [
      debriefOf(centre, "theirs"),
      `${centre.url}#/trainee?trainee=T-2`,
      `${centre.url}#/class`,
    ]) {
      await page.goto(url);
      await page.reload();
      await sees(page.getByRole("alert"), "A trainee can see only their own results");
      assert.doesNotMatch(await page.locator("main").textContent(), /T-2|Held/);
    }

    await click(page, "Sign out");
    await enter("I-1", password);
    await sees(page, "Free disk");
    await page.goto(debriefOf(centre, "theirs"));
    await click(page, "Sign off");
    await submit(page, "Sign");
    await sees(page, "Signed by I-1");
    sql(centre, "UPDATE session SET expires = unixepoch()");
    await page.getByRole("link", { name: "Live" }).click();
    await page.getByRole("heading", { name: "Sign in" }).waitFor();
  }));

test(
  "the API gives the JSON that the command line prints",
  withCentre(async (centre) => {
    centre.davit(["note", "mine", "Well done", "--by", "I-1"]);
    await centre.serve();
    const pairs = {
      exercises: ["exercises"],
      "exercises?search=t-2&newest=true&limit=1": [
        "exercises",
        "--search",
        "t-2",
        "--newest",
        "--limit",
        "1",
      ],
      "debrief?exercise=mine": ["debrief", "mine"],
      "chart?exercise=mine": ["export", "chart", "mine"],
      "trainee?trainee=T-1": ["trainee", "T-1"],
      class: ["class"],
      "cohort?scenario=drill": ["cohort", "drill"],
      audit: ["audit"],
      scenarios: ["scenario", "list"],
    };
    for (const [path, words] of Object.entries(pairs)) {
      assert.deepEqual(
        JSON.parse((await ask(centre, `api/${path}`)).body),
        centre.davit(words),
        path,
      );
    }
  }),
);

test(
  "each role may do what is its own and no more",
  withCentre(async (centre) => {
    await centre.serve();
    assert.equal(await statusOf(centre, "api/status"), 200);
    const roles = { "T-1": "trainee", "O-1": "operator", "I-1": "instructor" };
    const cookies = [{}];
    for (const [name, role] of Object.entries(roles)) {
      addUser(centre, name, role);
      cookies.push(await signIn(centre, name));
    }
    const ruling = { exercise: "mine", by: "someone else", reason: "r" };
    const expected = [
      ["debrief?exercise=mine", undefined, [401, 200, 200, 200]],
      ...["debrief", "chart", "debrief.html"].map((view) => [
        `${view}?exercise=theirs`,
        undefined,
        [401, 403, 200, 200],
      ]),
      ["debrief?exercise=their", undefined, [401, 403, 404, 404]],
      ...[
        "trainee?trainee=T-2",
        "exercises?trainee=T-2",
        "class",
        "status",
        "scenarios",
        "audit?exercise=mine",
        "cohort?scenario=drill",
      ].map((path) => [path, undefined, [401, 403, 200, 200]]),
      ["override", { ...ruling, task: "PIW1", verdict: "fail" }, [401, 403, 403, 200]],
      ["undo", { ...ruling, decision: 1 }, [401, 403, 403, 200]],
      ["sign", ruling, [401, 403, 403, 200]],
      ["rubric", ruling, [401, 403, 403, 400]],
      ["note", { ...ruling, text: "t" }, [401, 403, 200, 200]],
      ["void", ruling, [401, 403, 200, 400]],
      ["station/assign", { station: "bridge" }, [401, 403, 200, 200]],
    ];
    for (const [path, json, statuses] of expected) {
      const found = [];
      for (const headers of cookies)
        found.push(await statusOf(centre, `api/${path}`, { json, headers }));
      assert.deepEqual(found, statuses, path);
    }
    assert.deepEqual(
      centre.davit(["audit"]).map(({ by }) => by),
      ["I-1", "I-1", "I-1", "O-1", "I-1", "O-1"],
    );
    assert.doesNotMatch(
      (await ask(centre, "api/exercises?search=T", { headers: cookies[1] })).body,
      /theirs/,
    );
  }),
);

test(
  "only hashes are stored, and a session ends with signing out or a new password",
  withCentre(async (centre) => {
    assert.throws(
      () => centre.davit(["user", "add", "I-1", "--role", "instructor"], "short\n"),
      /from 8 to/,
    );
    addUser(centre, "I-1", "instructor");
    await centre.serve();
    const { headers: given } = await ask(centre, "api/sign-in", {
      json: { user: "I-1", password },
    });
    assert.match(given["set-cookie"][0], /Max-Age=43200; Path=\/; HttpOnly; SameSite=Strict$/);
    const [first, second] = [await signIn(centre, "I-1"), await signIn(centre, "I-1")];
    const stored = sql(centre, "SELECT * FROM account, session");
    assert.match(stored, /\$argon2id\$/);
    assert.ok(!stored.includes(password) && !stored.includes(first.Cookie.split("=")[1]));

    await ask(centre, "api/sign-out", { json: {}, headers: first });
    assert.equal(await statusOf(centre, "api/status", { headers: first }), 401);
    assert.equal(await statusOf(centre, "api/status", { headers: second }), 200);
    centre.davit(["user", "password", "I-1"], "another horse\n");
    assert.equal(await statusOf(centre, "api/status", { headers: second }), 401);
  }),
);

test(
  "five wrong passwords make that name wait, and no other",
  withCentre(async (centre) => {
    for (const name of ["I-1", "I-2"]) addUser(centre, name, "instructor");
    await centre.serve();
    const attempt = (user, typed) =>
      statusOf(centre, "api/sign-in", { json: { user, password: typed } });
    for (let tries = 0; tries < 5; ++tries) assert.equal(await attempt("i-1", "wrong"), 401);
    assert.equal(await attempt("I-1", password), 429);
    assert.equal(await attempt("I-2", password), 200);
  }),
);

test(
  "requests that another site could have caused, or that are too large, change nothing",
  withCentre(async (centre) => {
    await centre.serve();
    const json = { exercise: "mine", by: "I-1", reason: "r" };
    const refused = [
      [{ Host: "rebound.invalid" }, 403],
      [{ Host: "127.0.0.1.invalid" }, 403],
      [{ Origin: "http://127.0.0.1:1" }, 403],
      [{ Origin: "null" }, 403],
      [{ "Sec-Fetch-Site": "same-site" }, 403],
      [{ "Content-Type": "text/plain" }, 415],
      [{ "Transfer-Encoding": "chunked" }, 411],
      [{ "Content-Length": 5 << 20 }, 413],
    ];
    for (const [headers, status] of refused)
      assert.equal(
        await statusOf(centre, "api/void", { json, headers }),
        status,
        JSON.stringify(headers),
      );
    assert.equal(await statusOf(centre, "api/void?exercise=mine&by=I-1&reason=r"), 405);
    assert.equal(await statusOf(centre, "api/void", { json: { ...json, reason: [["r"]] } }), 400);
    assert.equal(await statusOf(centre, "api/exercises?limit=-1"), 400);
    assert.equal(
      await statusOf(centre, "api/exercises", { headers: { Host: "rebound.invalid" } }),
      403,
    );
    assert.deepEqual(centre.davit(["audit"]), []);

    const page = await ask(centre, "/");
    assert.match(
      page.headers["content-security-policy"],
      /^default-src 'none'; script-src 'self'; style-src 'self'/,
    );
    const upload = await ask(centre, "api/scenarios", {
      json: { file: "s.toml", text: `kind = "ice"\nrubric = "${centre.write("own.toml", "")}"` },
    });
    assert.match(upload.body, /choose that file too/);
  }),
);

test(
  "beyond loopback the hub starts only with accounts and TLS, and stays closed without them",
  withCentre(async (centre) => {
    const [certificate, key] = ["cert.pem", "key.pem"].map((name) => join(centre.folder, name));
    execFileSync(
      "openssl",
      [
        "req",
        "-x509",
        "-newkey",
        "ec",
        "-pkeyopt",
        "ec_paramgen_curve:P-256",
        "-nodes",
        "-subj",
        "/CN=davit.test",
        "-addext",
        "subjectAltName=DNS:davit.test,IP:127.0.0.1",
        "-keyout",
        key,
        "-out",
        certificate,
      ],
      { stdio: "ignore" },
    );
    const tls = ["--tls-cert", certificate, "--tls-key", key];
    const serve =
      (...words) =>
      () =>
        centre.davit(["serve", "--listen", "tcp://127.0.0.1:0", "--http", "0.0.0.0:0", ...words]);
    assert.throws(serve(...tls), /davit user add/);
    addUser(centre, "I-1", "instructor");
    assert.throws(serve(), /--tls-cert FILE --tls-key FILE/);
    assert.throws(
      serve("--tls-cert", key, "--tls-key", key),
      /are the certificate and the key a pair/,
    );

    await centre.serve("0.0.0.0:0", ...tls);
    centre.url = centre.url.replace("0.0.0.0", "127.0.0.1");
    const trust = { ca: readFileSync(certificate), servername: "davit.test" };
    const { headers } = await ask(centre, "api/sign-in", {
      json: { user: "I-1", password },
      ...trust,
    });
    assert.match(headers["set-cookie"][0], /; Secure$/);
    const cookie = await signIn(centre, "I-1", trust);
    const named = (Host) =>
      statusOf(centre, "api/status", { headers: { ...cookie, Host }, ...trust });
    assert.equal(await named("davit.test"), 200);
    assert.equal(await named("other.test"), 403);
    centre.davit(["user", "remove", "I-1"]);
    assert.equal(await named("davit.test"), 401);
  }),
);
