import { readFileSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import type { Browser, Page } from "playwright-core";
import { afterAll, afterEach, beforeAll, beforeEach, describe, expect, test, vi } from "vitest";
import { fill } from "../../bench/dashboard/fill.ts";
import { type Dashboard, serveDashboard } from "../../src/dashboard/server.ts";
import { openDatabase } from "../../src/store/database.ts";
import type { Workspace } from "../support/cli.ts";
import { plainLean } from "../support/lean.ts";
import { startScriptedModel } from "../support/scripted-model.ts";
import { PATIENTLY } from "../support/system.ts";
import { launchBrowser, noBrowser } from "./browser.ts";
import { CRITIQUE, HINT, HOSTILE, LESSON, night, REPLY_PROSE, script } from "./night.ts";

const entrance = ({ url, token }: Dashboard, path = "") => `${url}${path}?token=${token}`;

describe.skipIf(noBrowser)("in Chromium, after a real run", () => {
  let workspace: Workspace;
  let dashboard: Dashboard;
  let browser: Browser;
  let page: Page;
  const complaints: string[] = [];

  beforeAll(async () => {
    [workspace, browser] = await Promise.all([night(), launchBrowser()]);
    dashboard = await serveDashboard(workspace.path("runs/prove.db"), 0);
    page = await browser.newPage({ permissions: ["clipboard-read", "clipboard-write"] });
    page.setDefaultTimeout(PATIENTLY.timeout);
    page.on("pageerror", (error) => complaints.push(error.message));
    page.on("console", (message) => /Security Policy/.test(message.text()) && complaints.push(message.text()));
    page.on("request", (request) => {
      if (!/^(file:|data:|http:\/\/127\.0\.0\.1:)/.test(request.url())) complaints.push(`fetched ${request.url()}`);
    });
  });

  afterAll(async () => {
    await Promise.all([browser.close(), dashboard.close()]);
    workspace.remove();
  });

  beforeEach(async () => {
    await page.setViewportSize({ width: 1280, height: 800 });
    await page.goto(entrance(dashboard));
  });

  afterEach(() => expect(complaints.splice(0)).toEqual([]));

  const section = (title: string) => page.locator(`section[data-key="${title}"]:visible`);
  const textOf = (title: string) => section(title).innerText();
  const firstColumn = () => page.locator("tbody tr:visible td.wide > div > a").allInnerTexts();

  async function follow(name: string | RegExp) {
    const from = page.url();
    await page.getByRole("link", { name, exact: true }).first().click();
    await page.waitForURL((url) => url.href !== from);
  }

  async function save(click: Promise<void>, folder: string) {
    const [download] = await Promise.all([page.waitForEvent("download"), click]);
    const path = workspace.path(join(folder, download.suggestedFilename()));
    await download.saveAs(path);
    return path;
  }

  async function openReport(...flags: string[]) {
    expect(await workspace.run(["report", "--out", "report.html", ...flags])).toMatchObject({ exitCode: 0 });
    await page.goto(pathToFileURL(workspace.path("report.html")).href);
    return workspace.read("report.html");
  }

  test("the first page has every target of the project, its files, and the lemmas that block", async () => {
    expect(await textOf("Targets")).toMatch(/○ open\s+Sums\.stubborn[^]*disproved\s+Sums\.too_small[^]*Sums\.gauss/);
    expect(await textOf("Files")).toMatch(/hard\.lean\s+1 open · 1 proved\s+sums\.lean\s+1 disproved · 2 proved/);
    expect(await textOf("Open lemmas that block the most")).toMatch(/lower_\d+[^]*Needed by Sums\.stubborn/);
    expect(await textOf("Open lemmas that block the most")).not.toMatch(/square_le|optimist/);
    await follow("hard.lean");
    expect(await textOf("Targets")).not.toContain("gauss");
  });

  test("what changed is counted from the last look", async () => {
    const tab = await browser.newPage();
    const changed = tab.locator('section[data-key="What changed"]');
    await tab.goto(entrance(dashboard));
    expect(await changed.innerText()).toContain("Sums.gauss");
    await tab.evaluate("sessionStorage.clear()");
    await tab.reload();
    await changed.getByText("No target has a new result").waitFor();
    await tab.close();
  });

  test("a run's first screen says what was solved, whether to trust it, what it cost and what is left", async () => {
    await follow("Run");
    const [bill] = workspace.sql<{ usd: number }>("SELECT sum(cost_usd) AS usd FROM run_costs WHERE run_id = 2");
    const [settled, trust, spent, left] = await page.locator(".card").allInnerTexts();
    expect(settled).toMatch(/4 of 5 targets[^]*3 proved · 1 disproved/);
    expect(trust).toMatch(/standard axioms only[^]*2 with doubts/);
    expect(Number(/\$([\d.]+) of \$5\.00/.exec(spent!)?.[1])).toBeCloseTo(bill!.usd, 2);
    expect(left).toContain("1 open");
    expect(await textOf("New since run 1")).toMatch(/Sums\.bystander[^]*⚠ .*contradict[^]*Sums\.gauss/);
    expect(await textOf("New since run 1")).not.toContain("too_small");
    expect(await textOf("Targets")).toMatch(/○ open\s+Sums\.stubborn[^]*1\/2/);
    expect(await textOf("Files that could not be loaded")).toMatch(/broken\.lean[^]*NoSuchModule/);
    expect(await section("Lemmas solved").getByRole("img").count()).toBe(2);
  });

  test("earlier runs can be picked and compared", async () => {
    await follow("All runs");
    await page.getByRole("button", { name: "Compare A with B" }).click();
    expect(await textOf("Targets that differ")).toMatch(/Sums\.gauss[^]*absent\s+✓ proved/);
    expect(await textOf("Targets that differ")).not.toContain("too_small");
    await page.setViewportSize({ width: 320, height: 700 });
    const hidden =
      "[...document.querySelectorAll('.table')].filter(table => table.scrollWidth > table.clientWidth).length";
    expect(await page.evaluate(hidden)).toBe(0);
    await follow("Run 1");
    expect(await textOf("New in this run")).toMatch(/disproved\s+Sums\.too_small/);
  });

  test("a proved target has its blueprint, its proof to copy and the judge's record", async () => {
    await follow("Sums.gauss");
    expect(await section("Statement").locator("math mfrac").count()).toBe(1);
    expect(await textOf("The judge’s record")).toMatch(/propext[^]*Lean\s+4\.\d+/);
    expect(await section("Proof").locator(".keyword").first().innerText()).toBe("theorem");
    await section("Proof").getByRole("button", { name: "Copy" }).click();
    await page.getByText("Copied").waitFor();
    const [stored] = workspace.sql<{ text: string }>(
      "SELECT finding ->> 'text' AS text FROM targets WHERE name = 'Sums.gauss'",
    );
    expect(await page.evaluate("navigator.clipboard.readText()")).toBe(stored!.text.trimEnd());

    const node = page.locator(".node", { hasText: "twice_sum" });
    expect(await node.textContent()).toContain("✓ verified");
    expect(await page.evaluate("getComputedStyle(document.querySelector('.node rect')).fill")).toBe(
      "rgb(28, 172, 120)",
    );
    await node.focus();
    await page.keyboard.press("Enter");
    await page.waitForURL(/goals/);
    expect(await textOf("Statement")).toMatch(/The formula without division[^]*2 \* sumTo n = n \* \(n \+ 1\)/);
  });

  test("a false target has its counterexample, also in a run that only judged it again", async () => {
    await follow("Sums.too_small");
    expect(await textOf("Counterexample")).toMatch(/n :?= \d+/);
    expect(await textOf("Disproof")).toContain("too_small.disproof");
    // Its lemma came within the one reply, in no sketch.
    expect(await page.locator(".node").last().textContent()).toContain("sum_four");
  });

  test("an open target says where it is stuck and what to do, and leads to its evolution", async () => {
    await follow("Sums.stubborn");
    expect(await textOf("Lemmas left")).toContain("The lower half of the closed form.");
    expect(await textOf("Lemmas left")).not.toContain("square_le");
    // Of its rival sketches, all speak of the same one.
    const stuck = async (title: string) => [...new Set((await textOf(title)).match(/lower_\d+/g))];
    const left = await stuck("Lemmas left");
    expect([left.length, await stuck("Statement")]).toEqual([1, left]);
    expect(await stuck("Other blueprints")).not.toEqual([]);
    expect((await workspace.run(["plan", "stubborn"])).stdout).toContain(`theorem ${left[0]} `);
    await follow("Project");
    expect(await stuck("Open lemmas that block the most")).toEqual(left);
    await follow("Sums.stubborn");
    expect(await textOf("Commonest errors")).toContain("no_such_lemma");
    expect(await textOf("Lessons")).toContain(LESSON);
    expect(await textOf("Other blueprints")).toMatch(/✗ dead\s+optimist[^]*Counterexample: n = 2/);
    expect(await textOf("What you can do")).toMatch(
      /prove hard\.lean --theorem Sums\.stubborn --model scripted[^]*prove plan/,
    );
    expect(await textOf("Failed attempts")).toMatch(/exact no_such_lemma n\s+✗.*unknown identifier/i);
    expect(await textOf("Tokens by role")).toMatch(/proposer\s+\d+\s+[\d,]+/);

    await follow("Family tree");
    expect(await textOf("Family tree")).toMatch(/Elo \d+/);
    expect(await page.locator(".edge").count()).toBeGreaterThan(0);
    expect(await section("The best sketches").textContent()).toContain(CRITIQUE);
    expect(await page.locator("del").first().textContent()).toMatch(/theorem \w+_\d+/);
    expect(await page.locator("ins").first().textContent()).toMatch(/theorem \w+_\d+/);
  });

  test("an attempt has the prompt, the reply, and the error under its line", async () => {
    await follow("Sums.stubborn");
    await follow(/no_such_lemma/);
    expect(await page.locator(".line.faulty").innerText()).toContain("exact no_such_lemma n");
    expect(await page.locator(".line.faulty + .diagnostic").innerText()).toMatch(/unknown identifier/i);
    expect(await section("Prompt").textContent()).toContain("def sumTo");
    expect(await textOf("Reply")).toContain(REPLY_PROSE);
  });

  test("the audit's findings have a page", async () => {
    await follow(/^doubts about \d+ statement/);
    expect(await page.locator("main").innerText()).toMatch(/Sums\.bystander[^]*⚠ .*contradict.*checked by Lean/);
  });

  test("costs are broken down", async () => {
    await follow("Costs");
    expect(await textOf("By role")).toMatch(/proposer[^]*rater/);
    expect(await textOf("By model")).toMatch(/scripted[^]*[1-9]\d*%/);
    expect(await textOf("By step")).toContain("evolution");
    expect(await textOf("Failure kinds")).toContain("unknown name");
    expect(await textOf("Depth of the search")).toMatch(/^2\s/m);
  });

  test("lemmas are searched and sorted, and a selection from two files compiles", async () => {
    await follow("Lemmas");
    await follow("Lemma");
    const names = await firstColumn();
    expect(names).toEqual(names.toSorted());
    await page.getByLabel("Select all").check();
    const file = await save(page.getByRole("button", { name: "Download the selection" }).click(), "download");
    expect(await plainLean(file)).toEqual({ ok: true, output: expect.not.stringContaining("sorry") });
    for (const name of names) expect(readFileSync(file, "utf8")).toContain(`theorem ${name.replace("Sums.", "")}`);

    await page.getByRole("searchbox").fill("WITHOUT division");
    await page.keyboard.press("Enter");
    await page.waitForURL(/WITHOUT/);
    expect(await firstColumn()).toEqual(["twice_sum"]);
  });

  test("on every kind of page text stays text, and a narrow screen needs no sideways scrolling", async () => {
    await page.setViewportSize({ width: 320, height: 700 });
    const paths = new Set(["/"]);
    const shapes = new Map<string, number>();
    let hostile = 0;
    for (const path of paths) {
      const shape = path.replace(/(?<=[/=])[^/&]*\d[^/&]*/g, "*");
      shapes.set(shape, (shapes.get(shape) ?? 0) + 1);
      if (shapes.get(shape)! > 2) continue;
      expect((await page.goto(new URL(path, dashboard.url).href))?.status(), path).toBe(200);
      expect(await page.locator("img, #hostile, main script").count(), path).toBe(0);
      expect(await page.evaluate("document.documentElement.scrollWidth"), path).toBe(320);
      expect(await page.content(), path).not.toContain("\u001b");
      if ((await page.locator("main").textContent())?.includes(HOSTILE)) hostile++;
      const links = await page.evaluate<string[]>(
        "[...document.querySelectorAll('[href^=\"/\"]')].map(a => a.getAttribute('href'))",
      );
      for (const link of links) if (!/\.(json|lean)|order=/.test(link)) paths.add(link);
    }
    expect(shapes.size).toBeGreaterThanOrEqual(15);
    expect(hostile).toBeGreaterThanOrEqual(2);
  });

  test("it follows the system into the dark", async () => {
    const background = async (colorScheme: "light" | "dark") => {
      await page.emulateMedia({ colorScheme });
      return Number(/\d+/.exec(await page.evaluate<string>("getComputedStyle(document.body).backgroundColor")));
    };
    expect(await background("light")).toBeGreaterThan(200);
    expect(await background("dark")).toBeLessThan(50);
  });

  test("a graph of 200 lemmas keeps its type size, and no node covers another", async () => {
    const db = openDatabase(workspace.path("large.db"));
    fill(db, 1);
    const large = await serveDashboard(db.close().name, 0);
    await page.goto(entrance(large, "targets/2"));
    const boxes = await page.evaluate<{ left: number; right: number; top: number; bottom: number }[]>(
      "[...document.querySelectorAll('.node')].map(node => node.getBoundingClientRect().toJSON())",
    );
    await large.close();
    expect(boxes).toHaveLength(201);
    for (const box of boxes) {
      expect(box.bottom - box.top).toBeGreaterThan(24);
      expect(
        boxes.filter(
          (other) =>
            other.left < box.right && box.left < other.right && other.top < box.bottom && box.top < other.bottom,
        ),
      ).toHaveLength(1);
    }
  });

  test("the report works as a lone file, and has replies only on request", async () => {
    expect(await openReport()).not.toMatch(new RegExp(`${REPLY_PROSE}|${workspace.dir}`));
    expect(await textOf("What changed")).toContain("Sums.gauss");
    expect(await page.locator("img, #hostile, .controls").count()).toBe(0);
    const broken =
      "[...document.querySelectorAll('a[href]')].map(a => a.getAttribute('href')).filter(href => !document.getElementById(href.slice(1)))";
    expect(await page.evaluate(broken)).toEqual([]);

    await follow("Lemmas");
    await page.getByRole("searchbox").fill("one step");
    expect(await firstColumn()).toContain("sum_step");
    expect(await firstColumn()).not.toContain("square_le");
    // A row also shows its file, its model and its cost, which the server does not search.
    for (const words of ["sums.lean", "scripted", "PROPOSER SUMTO", "$2", "s_n"]) {
      await page.getByRole("searchbox").fill(words);
      const served = (await (
        await fetch(`${entrance(dashboard, "lemmas.json")}&q=${encodeURIComponent(words)}`)
      ).json()) as any;
      expect(await firstColumn(), words).toEqual(served.items.map(({ name }: { name: string }) => name));
    }
    await page.getByRole("searchbox").fill("nothing like it");
    expect(await page.getByText("No lemma has all of these words").isVisible()).toBe(true);
    await page.getByRole("searchbox").fill("");
    expect(await page.getByText("No lemma has all of these words").isVisible()).toBe(false);
    await page.getByRole("button", { name: "Lemma" }).click();
    const names = await firstColumn();
    expect(names).toEqual(names.toSorted((a, b) => a.localeCompare(b)));
    await follow("sum_step");
    expect(await textOf("Statement")).toContain(HOSTILE);

    expect(await openReport("--transcripts")).toContain(REPLY_PROSE);
  });

  test("a narrowed report holds nothing of other targets, and its files pass its command", async () => {
    expect(await openReport("--theorem", "gauss")).not.toMatch(
      /bystander|neighbour|too_small|stubborn|square_le|hard\.lean|broken\.lean/,
    );
    expect(await page.locator("main").innerText()).toMatch(/Lean\s+4\.\d+[^]*scripted/);
    expect(await textOf("Hints given")).toContain(HINT.slice(0, 20));
    for (const link of await page.getByRole("link", { name: /^Save / }).all()) await save(link.click(), "colleague");
    const [, ...args] = (await section("Judge it again").locator("pre").innerText()).split(" ");
    const verified = await workspace.run(args, { cwd: workspace.path("colleague") });
    expect(verified).toMatchObject({ exitCode: 0, stdout: expect.stringMatching(/proved\s+Sums\.gauss/) });
  });

  test("open pages follow a run as it goes, and keep what the user was doing", async () => {
    let answer = () => {};
    const gate = new Promise<void>((resolve) => (answer = resolve));
    const model = await startScriptedModel((request) => gate.then(() => script(request)));
    const lemmas = await browser.newPage();
    await lemmas.goto(entrance(dashboard, "lemmas"));
    await lemmas.getByLabel("Select twice_sum").check();
    await lemmas.getByRole("searchbox").fill("half a thought");
    await follow("Run");
    await page.evaluate("window.neverReloaded = true");

    workspace.write("late.lean", "theorem latecomer : 2 + 3 = 5 := by sorry\n");
    const run = workspace.prove([
      "late.lean",
      "--no-auto",
      "--jobs",
      "1",
      "--model",
      "scripted",
      "--base-url",
      model.url,
    ]);
    await page.getByRole("heading", { name: /Run 3.*running/ }).waitFor();
    await section("Targets").getByText("Now at: direct").waitFor();
    answer();
    expect((await run).statuses).toEqual({ latecomer: "proved" });
    await model.close();
    await section("New since run 2").getByText("latecomer").waitFor();
    expect(await page.evaluate("window.neverReloaded")).toBe(true);

    await lemmas.getByLabel("Select latecomer").waitFor({ timeout: PATIENTLY.timeout });
    expect(await lemmas.locator("input:checked").getAttribute("aria-label")).toBe("Select twice_sum");
    expect(await lemmas.locator(":focus").inputValue()).toBe("half a thought");
    await lemmas.close();
  });

  test("a live run is steered from the page, but only with the token", async () => {
    let answer = () => {};
    const gate = new Promise<void>((resolve) => (answer = resolve));
    const prompts: string[] = [];
    const model = await startScriptedModel(async (request) => {
      prompts.push(request.prompt);
      await gate;
      // The second call stays in flight while the run is stopped.
      return prompts.length === 1 ? script(request) : new Promise(() => {});
    });
    const dropped = "theorem given_up : 1 + 1 = 2 := by sorry\n";
    workspace.write("steered.lean", `${dropped}theorem steered (n : Nat) : n < n + 1 := by sorry\n`);
    workspace.sql(
      "INSERT INTO commands (kind, location, target, created_at) VALUES ('drop', ?, 'given_up', '2000-01-01')",
      workspace.path("steered.lean"),
    );
    const flags = ["--no-auto", "--jobs", "1", "--strategy", "direct", "--price", "1,1"];
    const run = workspace.prove(["steered.lean", ...flags, "--model", "scripted", "--base-url", model.url]);
    await vi.waitUntil(() => prompts.length === 1, PATIENTLY);
    const click = (name: string) => page.getByRole("button", { name, exact: true }).click();

    await page.goto(dashboard.url);
    await page.evaluate("localStorage.removeItem('token')");
    await click("Stop the run");
    await page.getByText("with its token").waitFor();
    expect(workspace.sql("SELECT * FROM commands WHERE kind = 'stop'")).toEqual([]);

    await page.goto(entrance(dashboard));
    await page.getByLabel("Budget in dollars").fill("1.5");
    await click("Set the budget");
    await page.getByText("It was dropped").waitFor();
    await follow("given_up");
    await page.getByLabel("Hint").fill("Count.");
    await click("Send the hint");
    await page.getByText("kept for the next run").waitFor();

    await follow("Project");
    await follow("steered");
    await page.getByLabel("Hint").fill("Think of the successor.");
    await page.getByRole("button", { name: "Send the hint" }).dblclick();
    await page.getByText("sent to run").waitFor();
    await click("Pause");
    await page.getByRole("heading", { name: /steered.*paused/ }).waitFor();
    expect(workspace.sql("SELECT 1 FROM commands WHERE kind = 'hint' AND target = 'steered'")).toHaveLength(1);
    await follow("Run");
    await page.getByText("of $1.50").waitFor();
    answer();
    await page.getByRole("heading", { name: /Run \d+.*paused/ }).waitFor();
    await follow("steered");
    await click("Resume");
    await vi.waitUntil(() => prompts.length === 2, PATIENTLY);
    expect(prompts[1]).toContain("Think of the successor.");

    await follow("Run");
    await click("Stop the run");
    expect(await run).toMatchObject({ run: { stopped: "interrupted" } });
    await model.close();
  });

  test("an empty store shows how to start, and a stopped server is noticed", async () => {
    const fresh = await serveDashboard(workspace.path("none/prove.db"), 0);
    await page.goto(entrance(fresh));
    expect(await page.locator("main").innerText()).toMatch(/No runs yet[^]*prove .problems\//);
    await fresh.close();
    await page.getByText("Not connected").waitFor();
  });
});
