import { existsSync, readFileSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { CRITIQUE, HINT, LESSON } from "../dashboard/night.ts";
import { storedNight } from "../store/fixture.ts";

const workspace = storedNight();

async function output(...args: string[]) {
  const { stdout, stderr, exitCode } = await workspace.run(args);
  expect(exitCode, stderr).toBe(0);
  return stdout;
}

async function refusal(...args: string[]) {
  const { stdout, stderr, exitCode } = await workspace.run(args);
  expect({ stdout, exitCode }).toEqual({ stdout: "", exitCode: 2 });
  expect(stderr).toMatch(/^prove: .*$/);
  return stderr;
}

describe("status", () => {
  test("lists the runs, each target once with its warnings, and the files that failed", async () => {
    const text = await output("status");
    expect(text).toMatch(/^2 +finished .* 4 of 5 +scripted .* of \$5\.00$/m);
    expect(text).toMatch(/^proved +Sums\.gauss .*\n +warning: division/m);
    expect(text).toMatch(/^disproved +Sums\.too_small .*\n +Counterexample: n = 4$/m);
    expect(text.match(/too_small/g)).toHaveLength(1);
    expect(text).toMatch(/^error +broken\.lean/m);
  });

  test("adds up the bill in JSON", async () => {
    const [bill] = workspace.sql<{ usd: number }>("SELECT sum(cost_usd) AS usd FROM run_costs");
    const status = JSON.parse(await output("status", "--json"));
    expect(status).toMatchObject({ costUsd: expect.closeTo(bill!.usd, 9), runs: [{ id: 2 }, { id: 1 }] });
    expect(status.targets).toContainEqual(expect.objectContaining({ name: "Sums.stubborn", status: "open" }));
  });

  test("says so when there is no store, and makes none", async () => {
    expect(await output("status", "--db", "none.db")).toMatch(/No runs in none\.db/);
    expect(existsSync(workspace.path("none.db"))).toBe(false);
  });
});

describe("show", () => {
  test("gives a proved target's blueprint, proof, attempts and cost", async () => {
    expect(await output("show", "gauss")).toMatch(
      /^proved[^]*Blueprint\n {2}verified +\w+ : [^]*Proof\n[^]*theorem gauss[^]*propext[^]*Latest attempts[^]*Cost\n {2}run 2 +proved +\$0\.0/,
    );
  });

  test("gives an open target's lessons and the way on", async () => {
    const text = await output("show", "hard.lean:Sums.stubborn");
    expect(text).toContain(LESSON);
    expect(text).toContain("prove plan hard.lean:Sums.stubborn > plan.lean");
  });

  test("finds a lemma", async () => {
    const lemma = JSON.parse(await output("show", "twice_sum", "--json"));
    expect(lemma).toMatchObject({
      kind: "lemma",
      state: "verified",
      file: "sums.lean",
      proof: expect.stringContaining("induction n"),
    });
  });

  test("lists the choices for an ambiguous name, and refuses an unknown one", async () => {
    expect(await refusal("show", "bystander")).toContain("hard.lean:Sums.bystander, sums.lean:Sums.bystander");
    expect(await refusal("show", "nobody")).toContain("nobody");
  });

  test("lets no stored text drive the terminal", async () => {
    workspace.sql("UPDATE goals SET informal = ? WHERE name = 'square_le'", "before\u001b]0;title\u0007\u009b2Jafter");
    expect(await output("show", "square_le")).toContain("beforeafter");
  });
});

describe("export", () => {
  test("writes every kind of record, one a line", async () => {
    const records = (await output("export")).split("\n").map((line) => JSON.parse(line));
    const wanted = [
      { kind: "proof", name: "Sums.gauss", judged: true },
      { kind: "proof", name: "Sums.too_small.disproof", judged: true },
      { kind: "proof", name: "square_le", judged: false },
      { kind: "attempt", verdict: "rejected", failureKind: "unknown_name", model: "scripted" },
      { kind: "repair", broken: expect.stringContaining("no_such_lemma"), verdict: "proof" },
      {
        kind: "blueprint",
        lemmas: expect.arrayContaining([expect.objectContaining({ name: "twice_sum", verified: true })]),
      },
      { kind: "hint", author: "user", hint: HINT, name: "Sums.gauss", wins: 1 },
      { kind: "pair", betterCritique: CRITIQUE },
    ];
    for (const record of wanted) expect(records).toContainEqual(expect.objectContaining(record));
    expect(JSON.parse(await output("export", "--json"))).toEqual(records);
  });

  test("ends quietly when its reader does", async () => {
    const child = workspace.run(["export"]);
    child.stdout.destroy();
    expect(await child).toMatchObject({ exitCode: 0, stderr: "" });
  });
});

test("report refuses a name that fits nothing, a missing store, and to replace the store", async () => {
  const store = readFileSync(workspace.path("runs/prove.db"));
  expect(await refusal("report", "--out", "a.html", "--theorem", "nobody")).toContain("nobody");
  expect(await refusal("report", "--out", "a.html", "--db", "none.db")).toContain("none.db");
  expect(await refusal("report", "--out", "runs/../runs/prove.db")).toContain("would replace");
  expect(existsSync(workspace.path("a.html"))).toBe(false);
  expect(readFileSync(workspace.path("runs/prove.db")).equals(store)).toBe(true);
});

test("dashboard prints its URL, refuses a port that is taken, and stops on a signal", async () => {
  const server = workspace.run(["dashboard", "--port", "0"]);
  const url = new URL(String(await new Promise((resolve) => server.stdout.once("data", resolve))));
  expect(await (await fetch(url)).text()).toContain("Sums.gauss");
  expect(await refusal("dashboard", "--port", url.port)).toContain("already in use");
  expect(await refusal("dashboard", "--port", "70000")).toContain("--port");
  server.kill("SIGINT");
  expect((await server).exitCode).toBe(0);
});
