/** The first question of the morning, asked in a browser: what is proved, and what is left? */
import { renameSync, rmSync } from "node:fs";
import { execa } from "execa";
import type { Browser, Page } from "playwright-core";
import { afterAll, beforeAll, describe, expect, onTestFinished, test } from "vitest";
import { type Dashboard, serveDashboard } from "../../src/dashboard/server.ts";
import { prove } from "../../src/index.ts";
import { gate, scripted } from "../e2e/scene.ts";
import { Workspace } from "../support/cli.ts";
import { plainLean } from "../support/lean.ts";
import { lean, startScriptedModel } from "../support/scripted-model.ts";
import { PATIENTLY, workspace } from "../support/system.ts";
import { launchBrowser, noBrowser } from "./browser.ts";
import { ANSWER, KEYS, script } from "./mornings.ts";

describe.skipIf(noBrowser)("in Chromium", () => {
  let browser: Browser;
  let page: Page;

  beforeAll(async () => {
    browser = await launchBrowser();
    page = await browser.newPage();
    page.setDefaultTimeout(PATIENTLY.timeout);
  });

  afterAll(() => browser.close());

  const textOf = (title: string) => page.locator(`section[data-key="${title}"]`).innerText();
  const cardOf = (title: string) =>
    page.locator(".card", { has: page.getByRole("heading", { name: title }) }).innerText();
  const visit = ({ url, token }: Dashboard, path = "") =>
    page.goto(`${url}${path}${path.includes("?") ? "&" : "?"}token=${token}`);

  async function follow(name: string) {
    const from = page.url();
    await page.getByRole("link", { name, exact: true }).first().click();
    await page.waitForURL((url) => url.href !== from);
  }

  async function dashboardOf(space: Workspace) {
    const dashboard = await serveDashboard(space.path("runs/prove.db"), 0);
    onTestFinished(() => dashboard.close());
    return dashboard;
  }

  test("in a Lake project, an edit of an imported definition leaves proved only what the judge confirms", async () => {
    const space = workspace({
      "lakefile.toml": 'name = "p"\n[[lean_lib]]\nname = "Lib"\n',
      "Lib/Defs.lean": "def gap : Nat := 1\n",
      "Lib/Main.lean": `import Lib.Defs
theorem first (n : Nat) : n < n + gap := sorry
theorem second (n : Nat) : n ≤ n + gap := sorry
theorem third (n : Nat) : gap ≤ n + gap := sorry
`,
    });
    const reply = gate();
    const model = await scripted(async ({ index }) => {
      if (index === 0) await reply.pass();
      return lean(`theorem positive : 0 < gap := by decide
theorem first (n : Nat) : n < n + gap := Nat.lt_add_of_pos_right positive
theorem second (n : Nat) : n ≤ n + gap := by omega
theorem third (n : Nat) : gap ≤ n + gap := by omega`);
    });
    // The readers also see all of a run whose store was deleted under it.
    const running = space.prove(["Lib/Main.lean", "--no-tidy", ...model.flags]);
    await reply.reached;
    rmSync(space.path("runs"), { recursive: true });
    reply.open();
    expect((await running).stderr).toMatch(/database .* was deleted during the run/);
    const dashboard = await dashboardOf(space);
    await visit(dashboard);
    expect(await cardOf("Settled")).toMatch(/3 of 3 targets/);

    space.write("Lib/Defs.lean", "def gap : Nat := 0\n");
    await page.getByRole("link", { name: "3 stale" }).waitFor();
    await follow("second");
    const [command] = await page.locator(".command pre").allInnerTexts();
    expect(await execa("sh", ["-c", command!])).toMatchObject({ stdout: expect.stringMatching(/proved +second/) });
    await visit(dashboard);
    expect(await textOf("Targets")).toMatch(/stale\s+first[^]*proved\s+second[^]*proved\s+third/);
    expect((await space.run(["status"])).stdout).toMatch(/^stale +first[^]*^proved +second[^]*^2 proved, 1 stale$/m);
    await follow("first");
    expect(await page.locator("main").innerText()).not.toMatch(/The judge’s record/);
    await follow("positive");
    expect(await page.locator("h1").innerText()).toContain("stale");
  });

  test("a run on 80 files that is stopped early counts what it has not tried", async () => {
    const text = (index: number) => `-- No sorry here.\ntheorem t${index} : ${index} < 99 := sorry\n`;
    const space = workspace(
      Object.fromEntries(Array.from({ length: 80 }, (_, index) => [`p/${index}.lean`, text(index)])),
    );
    const stop = new AbortController();
    const onProgress = ({ kind }: { kind: string }) => kind === "target" && stop.abort();
    const settings = { db: space.path("runs/prove.db"), out: space.path("out"), auto: false, jobs: 1 };
    const { targets } = await prove(space.path("p"), { ...settings, signal: stop.signal, onProgress });
    expect(targets.length).toBeLessThan(80);
    const dashboard = await dashboardOf(space);
    for (const path of ["", "run"]) {
      await visit(dashboard, path);
      expect(await cardOf("Left")).toMatch(/80 unsettled[^]*files not loaded/);
    }
  });

  describe("over several days", () => {
    const space = new Workspace({ "keys.lean": KEYS, "answer.lean": ANSWER, "prove.toml": "[search]\nturns = 1\n" });
    let knows = false;
    let model: Awaited<ReturnType<typeof startScriptedModel>>;
    let dashboard: Dashboard;
    let flags: string[];
    let firstPageOfAlpha: string;

    beforeAll(async () => {
      model = await startScriptedModel(script(() => knows));
      flags = ["--model", "scripted", "--base-url", model.url, "--price", "30,30", "--no-auto", "--jobs", "1"];
      const chosen = ["alpha", "beta", "gamma", "half"].flatMap((name) => ["--theorem", name]);
      const { statuses } = await space.prove(["keys.lean", "answer.lean", ...chosen, ...flags, "--max-calls", "3"]);
      expect(statuses).toMatchObject({ alpha: "open", beta: "open", gamma: "proved", half_solution: "proved" });
      dashboard = await serveDashboard(space.path("runs/prove.db"), 0);
    });

    afterAll(async () => {
      await Promise.all([model.close(), dashboard.close()]);
      space.remove();
    });

    const offered = (purpose: string) => page.locator(`h3:has-text("${purpose}") + .command pre`).innerText();

    test("the targets that were not chosen are counted as left", async () => {
      for (const path of ["", "run"]) {
        await visit(dashboard, path);
        expect(await cardOf("Left")).toMatch(/6 unsettled\s+2 open · 4 not tried/);
      }
    });

    test("an answer has the judge's record", async () => {
      await visit(dashboard);
      await follow("half_solution");
      expect(await textOf("The judge’s record")).toMatch(/proved[^]*Axioms/);
    });

    test("a lemma is found by its name in the solved copy", async () => {
      const name = /theorem (\S+) \(n : Nat\) : n ≤ total n :=/.exec(space.read("runs/solved/keys.lean"))![1]!;
      expect(name).not.toBe("helper1");
      await visit(dashboard, `lemmas?q=${name}`);
      expect(await page.locator("tbody").innerText()).toContain(`helper1 also ${name}`);
      expect((await space.run(["show", name])).stdout).toMatch(/^verified/);
    });

    test("a target leads to its group's theory, and its episodes say what they gained", async () => {
      await visit(dashboard);
      expect(await textOf("Where the next dollars would go")).toMatch(/alpha[^]*beta|beta[^]*alpha/);
      await follow("gamma");
      expect(await textOf("Latest episodes")).toMatch(/Run 1[^]*settled its goal · verified covers_zero, helper1/);
      expect(await offered("to hand in")).toContain("bundle keys.lean:gamma --out DIR");
      await follow("Its group");
      expect(await textOf("Targets")).toMatch(/alpha[^]*beta[^]*gamma/);
      expect(await textOf("Definitions that were added")).toContain("def Covers");
      expect(await textOf("Lemmas")).toMatch(/covers_zero[^]*helper1/);
    });

    test("of two lemmas with one name, the money goes to the one whose target's page was open", async () => {
      expect((await space.run(["show", "key_step"])).stderr).toContain(
        "keys.lean:alpha/key_step, keys.lean:beta/key_step",
      );
      await visit(dashboard);
      await follow("alpha");
      firstPageOfAlpha = page.url();
      space.write("keys.lean", `-- The second day.\n${KEYS}`);
      knows = true;
      await execa("sh", ["-c", await offered("Work on one lemma only")]);
      const paid = "SELECT DISTINCT statement FROM calls JOIN goals ON key = goal_key WHERE run_id = 2";
      expect(space.sql(paid)).toEqual([{ statement: expect.stringContaining("n ≤") }]);
    });

    test("the page of an earlier run's target says that a later run has proved it", async () => {
      await page.goto(firstPageOfAlpha);
      expect(await page.locator("h1").innerText()).toMatch(/alpha\s+✓ proved/);
      expect(await page.locator(".controls").count()).toBe(0);
    });

    test("lemmas that two runs found in two versions of a file with notation compile together", async () => {
      await visit(dashboard, "lemmas?q=n");
      for (const name of ["key_step", "gamma"]) await page.getByLabel(`Select ${name}`).check();
      const [download] = await Promise.all([
        page.waitForEvent("download"),
        page.getByText("Download the selection").click(),
      ]);
      await download.saveAs(space.path("Lemmas.lean"));
      expect(space.read("Lemmas.lean")).toMatch(/theorem gamma[^]*theorem key_step/);
      expect(await plainLean(space.path("Lemmas.lean"))).toEqual({
        ok: true,
        output: expect.not.stringContaining("sorry"),
      });
    });

    test("after a run with no model, costs are those of all runs, and its limits for free work are not offered", async () => {
      renameSync(space.path("answer.lean"), space.path("moved.lean"));
      await space.prove([
        "keys.lean",
        "moved.lean",
        "--no-auto",
        "--jobs",
        "1",
        "--timeout",
        "7s",
        "--budget",
        "0.001",
      ]);
      const bill = (where: string) =>
        space.sql<{ usd: number }>(`SELECT sum(cost_usd) AS usd FROM target_results ${where}`)[0]!.usd;
      const shownUsd = (text: string) => Number(/\$([\d.]+)/.exec(text)![1]);
      await visit(dashboard);
      expect(shownUsd(await page.locator("tr", { hasText: /open\s*beta/ }).innerText())).toBeCloseTo(
        bill("WHERE name = 'beta'"),
        2,
      );
      await follow("beta");
      expect(shownUsd(await textOf("In all runs"))).toBeCloseTo(bill("WHERE name = 'beta'"), 2);
      expect(bill("WHERE name = 'beta'")).toBeGreaterThan(0.01);
      expect(await offered("too little for a call")).toMatch(/--model MODEL --jobs 1 --no-auto --budget 5 /);
      await follow("Costs");
      expect(shownUsd(await page.locator(".heading").innerText())).toBeCloseTo(bill(""), 2);
      expect(await textOf("By model")).toContain("scripted");
    });

    test("a renamed file is counted once, and a deleted one is gone", async () => {
      await visit(dashboard);
      expect(await textOf("Files")).not.toContain("answer.lean");
      expect(await cardOf("Settled")).toMatch(/4 of 9 targets/);
      rmSync(space.path("keys.lean"));
      await visit(dashboard);
      expect(await cardOf("Settled")).toMatch(/2 of 2 targets/);
      expect((await space.run(["status"])).stdout).not.toMatch(/answer\.lean|keys\.lean/);
    });
  });
});
