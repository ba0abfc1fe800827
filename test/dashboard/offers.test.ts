/** All that pages and messages offer is tried as a user would: commands in a shell, and downloads in plain Lean. */
import { existsSync, readdirSync } from "node:fs";
import { execa } from "execa";
import { afterAll, beforeAll, expect, test } from "vitest";
import { ROOT, Workspace } from "../support/cli.ts";
import { plainLean } from "../support/lean.ts";
import { lean, startScriptedModel } from "../support/scripted-model.ts";

const ODD = "-a --db $(touch${IFS}RAN) 'b'\u001b\n*.LEAN";
const STORE = "my store/it's.db";

const workspace = new Workspace({
  "hint.md": "Try induction.",
  [ODD]: `def total : Nat → Nat
  | 0 => 0
  | n + 1 => total n + (n + 1)

theorem hard (n : Nat) : n ≤ total n ∧ 2 * total n = n * (n + 1) := sorry

theorem waits : 3 ≤ total 3 := sorry
`,
  "forms.lean": `def broken : Nat := "seven"

namespace Forms

instance : Nonempty (Fin 3) := sorry

-- About the neighbour.
theorem neighbour (a b : Nat) : a + b = b + a := sorry

theorem corollary (a : Nat) : a + 1 = 1 + a := neighbour a 1
#print axioms neighbour

theorem twin (a b : Nat) : a + b = b + a := sorry

example : 2 * 3 = 6 := sorry

  theorem indented (n : Nat) : n < 1 := sorry

end Forms
`,
});

const REPLIES: Record<string, string> = {
  hard: `theorem step (n : Nat) : 2 * total n = n * (n + 1) := sorry
theorem hard (n : Nat) : n ≤ total n ∧ 2 * total n = n * (n + 1) := ⟨by cases n <;> simp [total], step n⟩`,
  waits: "(hard 3).1",
  "Forms.neighbour": "by omega",
  "Forms.twin": "by omega",
  "Forms.indented": "theorem indented.disproof : ¬ ∀ n : Nat, n < 1 := by\n  intro h\n  exact absurd (h 1) (by decide)",
};

const model = await startScriptedModel(({ goal, role }) => {
  if (role === "reviewer") return "VERDICT: accept";
  return lean(REPLIES[goal] ?? (goal === "step" ? "by exact no_such_lemma" : "by first | rfl | exact ⟨0⟩"));
});
const flags = [
  "--model",
  "scripted",
  "--base-url",
  model.url,
  "--price",
  "1,1",
  "--budget",
  "0.25",
  "--max-calls",
  "3",
];

let summary: string;
let server: ReturnType<Workspace["run"]>;
let url: string;

beforeAll(async () => {
  const run = await workspace.prove([`./${ODD}`, "forms.lean", ...flags, "--no-auto", "--jobs", "1", "--db", STORE]);
  expect(run.statuses).toMatchObject({
    hard: "open",
    waits: "conditional",
    "Forms.twin": "proved",
    "Forms.indented": "disproved",
  });
  summary = run.stderr;
  server = workspace.run(["dashboard", "--port", "0", "--db", STORE]);
  url = String(await new Promise((resolve) => server.stdout.once("data", resolve))).trim();
});

afterAll(async () => {
  server.kill();
  await Promise.all([server, model.close()]);
  workspace.remove();
});

const get = (path: string) =>
  fetch(new URL(path, url), { headers: { "X-Prove-Token": new URL(url).searchParams.get("token")! } });
const json = async (path: string) => (await (await get(path)).json()) as any;

function textOf(markup: string) {
  const entities: Record<string, string> = { "&lt;": "<", "&gt;": ">", "&quot;": '"', "&#39;": "'", "&amp;": "&" };
  return markup.replace(/<[^>]*>/g, "").replace(/&[#\w]+;/g, (entity) => entities[entity]!);
}

function commandsIn(markup: string) {
  return Array.from(markup.matchAll(/class="copyable command">[^]*?<code>([^]*?)<\/code>/g), (match) =>
    textOf(match[1]!),
  );
}

/** Every page that the first one leads to. */
async function crawl() {
  const pages = new Map([["/", ""]]);
  for (const path of pages.keys()) {
    const response = await get(path);
    expect(response.status, path).toBe(200);
    pages.set(path, await response.text());
    for (const [, href] of pages.get(path)!.matchAll(/href="(\/[^"]*)"/g)) {
      if (!pages.has(textOf(href!)) && !/\.json|order=/.test(href!)) pages.set(textOf(href!), "");
    }
  }
  return pages;
}

function shell(command: string, folder = ".") {
  return execa("sh", ["-ec", command], { cwd: workspace.path(folder), reject: false });
}

/** Saves a page's files in a folder of their own, and runs its `verify` command there. */
function judgeAgain(markup: string, folder: string) {
  for (const [, name, data] of markup.matchAll(/download="([^"]*)"\s+href="data:[^,]*,([^"]*)"/g)) {
    workspace.write(`${folder}/${name}`, Buffer.from(data!, "base64"));
  }
  return shell(
    commandsIn(markup).find((command) => command.includes(" verify "))!,
    folder,
  );
}

test("the project's page has the dependencies, and counts the targets that wait for a lemma through them", async () => {
  const { project } = await json("/index.json");
  expect(project.dependencies).toMatchObject([{ from: { name: "waits" }, to: { name: "hard" } }]);
  expect(project.blockers).toMatchObject([{ name: "step", targets: [{ name: "hard" }, { name: "waits" }] }]);
});

test("every download compiles and holds its declaration, though the input has a broken one", async () => {
  const downloads = [...(await crawl())].filter(([path]) => path.startsWith("/lemmas.lean"));
  const all = downloads.map(([path]) => path.split("?")[1]).join("&");
  const texts = new Set([...downloads.map(([, text]) => text), await (await get(`/lemmas.lean?${all}`)).text()]);
  expect([...texts].filter((text) => text.includes("theorem indented.disproof"))).toHaveLength(2);
  for (const text of texts) {
    workspace.write("download/Lemmas.lean", text);
    expect(await plainLean(workspace.path("download/Lemmas.lean")), text).toMatchObject({ ok: true });
  }
});

test("every target's own check gives its status, beside others that are false or open", async () => {
  const pages = [...(await crawl())].filter(
    ([path, page]) => path.endsWith("/evidence") && page.includes("Judge it again"),
  );
  expect(pages).toHaveLength(6);
  for (const [path, page] of pages) {
    const { status, name } = (await json(`${path}.json`)).target;
    // The reports below have these checked.
    if (/neighbour|twin|example/.test(name)) continue;
    expect(await judgeAgain(page, `check${path}`), path).toMatchObject({
      exitCode: status === "proved" ? 0 : 1,
      stdout: expect.stringMatching(`^${status} `),
    });
  }
});

test.each([
  ["neighbour", /twin|indented|hard|waits/],
  ["twin", /neighbour|corollary|indented|hard|waits/],
  ["example@*", /neighbour|corollary|twin|indented|hard|waits/],
])("a report of %s names no other target, and its files pass its command", async (name, others) => {
  expect(await workspace.run(["report", "--out", "r.html", "--theorem", name, "--db", STORE])).toMatchObject({
    exitCode: 0,
  });
  const report = workspace.read("r.html");
  expect(textOf(/<main>[^]*<\/main>/.exec(report)![0]).match(others)).toBeNull();
  expect(await judgeAgain(report, `report-${name[0]}`)).toMatchObject({ exitCode: 0 });
});

test("every other command works as printed, on the same store and under the same cap", async () => {
  const messages = [
    summary,
    ...(await Promise.all(
      [["status"], ["show", "hard"]].map(async (args) => (await workspace.run([...args, "--db", STORE])).stdout),
    )),
  ];
  const printed = messages
    .flatMap((text) => text.split("\n"))
    .flatMap((line) => (line.includes(`${ROOT}prove `) ? line.slice(line.indexOf(ROOT)) : []));
  const shown = [...(await crawl()).values()].flatMap(commandsIn).flatMap((block) => block.split("\n"));
  const commands = new Set([...shown, ...printed].filter((line) => !/ (verify|bundle) /.test(line)));
  for (const part of [" show NAME", " dashboard", " plan ", "--plan", "--hint", "--theorem step", "forms.lean"]) {
    expect([...commands].join("\n")).toContain(part);
  }

  // Of those that differ only in the goal that they name, one is run.
  const shapes = new Map([...commands].toReversed().map((line) => [line.replace(/(--theorem |:)\S+/, ""), line]));
  for (const command of [...commands].filter((line) => [...shapes.values()].includes(line))) {
    if (command.includes(" dashboard")) {
      const other = shell(`exec ${command} --port 0`);
      const address = String(await new Promise((resolve) => other.stdout.once("data", resolve)));
      expect(await (await fetch(address)).text()).toContain("Forms.twin");
      other.kill();
      await other;
    } else expect(await shell(command.replace("show NAME", "show hard")), command).toMatchObject({ exitCode: 0 });
  }
  const runs = (await json("/runs.json")).items as { budgetUsd: number }[];
  expect(runs.length).toBeGreaterThan(3);
  expect(new Set(runs.map(({ budgetUsd }) => budgetUsd))).toEqual(new Set([0.25]));
  expect([existsSync(workspace.path("RAN")), readdirSync(workspace.path("runs"))]).toEqual([false, ["solved"]]);
});

test("a command that is offered in another folder goes to the run's own", async () => {
  const { stdout } = await workspace.run(["show", "hard", "--json", "--db", `../${STORE}`], {
    cwd: workspace.path("runs"),
  });
  const listed = await shell(`${JSON.parse(stdout).commands[0].command} --list`, "runs");
  expect(listed).toMatchObject({ exitCode: 0, stdout: expect.stringContaining("1 target. $0.25") });
});
