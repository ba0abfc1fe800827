/** The project over several runs: the first release's store, and later rows in it. */
import { copyFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { html } from "../../src/dashboard/parts/html.ts";
import { loadPage } from "../../src/dashboard/routes.ts";
import { type Database, openDatabase } from "../../src/store/database.ts";
import { ROOT } from "../support/cli.ts";
import { folderWith, workspace } from "../support/system.ts";

function night(path = join(folderWith(), "prove.db")) {
  copyFileSync(join(ROOT, "test/store/fixtures/format-1.db"), path);
  return openDatabase(path);
}

/** Adds a run that has loaded sums.lean, with `edit` made in it, and has settled nothing. */
function runAgain(db: Database, stopped: string, [from, to] = ["", ""]) {
  db.exec(`INSERT INTO runs (id, command, signature, budget_usd, stopped, started_at, updated_at)
           VALUES (3, 'prove sums.lean', '', 0, '${stopped}', '2999-01-01T00:00:00Z', '2999-01-01T00:00:00Z')`);
  db.prepare(
    `INSERT INTO files (id, run_id, path, location, text, spans, lean_version, digest)
     SELECT 99, 3, path, location, replace(text, @from, @to), replace(spans, @from, @to), lean_version, digest || @to
     FROM files WHERE run_id = 2 AND path = 'sums.lean'`,
  ).run({ from, to });
  db.exec(`INSERT OR IGNORE INTO loads (location, digest, origin) SELECT location, digest, digest FROM files WHERE id = 99;
           INSERT INTO targets (run_id, file_id, name, line, statement, digest)
           SELECT 3, 99, name, line, statement, (SELECT digest FROM files WHERE id = 99) FROM targets
           WHERE run_id = 2 AND name IN ('Sums.gauss', 'Sums.too_small')`);
}

const data = (db: Database, path: string) => loadPage(db, path, 50)!.data as any;

function statuses(db: Database) {
  const { items } = data(db, "/?file=sums.lean").project.targets as { items: { name: string; status: string }[] };
  return Object.fromEntries(items.map(({ name, status }) => [name.replace("Sums.", ""), status]));
}

test.each<[string, string, [string, string] | undefined, object]>([
  ["was interrupted", "interrupted", undefined, { gauss: "proved", too_small: "disproved", bystander: "proved" }],
  ["did not confirm a disproof", "finished", undefined, { gauss: "proved", too_small: "open", bystander: "proved" }],
  [
    "has another definition",
    "interrupted",
    ["| 0 => 0", "| 0 => 1"],
    { gauss: "open", too_small: "open", bystander: "stale" },
  ],
])("a target has its best status after a run that %s", (_, stopped, edit, expected) => {
  const db = night();
  runAgain(db, stopped, edit);
  expect(statuses(db)).toMatchObject(expected);
});

test("a renamed target is listed under its new name, as not tried", () => {
  const db = night();
  runAgain(db, "finished", ["bystander", "renamed"]);
  expect(statuses(db)).not.toHaveProperty("bystander");
  expect(data(db, "/").project.files).toContainEqual(expect.objectContaining({ untried: ["Sums.renamed"] }));
});

test("an older run that was resumed is the latest, and a page and `status` say what it waits for", async () => {
  const folder = workspace({});
  const db = night(folder.path("prove.db"));
  db.exec(`UPDATE runs SET stopped = NULL, updated_at = '2999-01-01T00:00:00Z', waiting_for = 'm, which is failing',
           waiting_since = started_at WHERE id = 1; UPDATE runs SET provider_error = 'The key was refused.' WHERE id = 2`);
  const text = (path: string) => html`${loadPage(db, path, 50)!.view({ served: true, href: String })}`.toString();
  expect(["/", "/run", "/costs"].map((path) => data(db, path).run.id)).toEqual([1, 1, 1]);
  expect(text("/")).toMatch(/Waiting since .* for m, which is failing/);
  expect(text(`/targets/${data(db, "/?status=open").project.targets.items[0].id}`)).toContain("The key was refused.");
  expect((await folder.run(["status", "--db", "prove.db"])).stdout).toMatch(/Run 1: Waiting since .* for m, which/);
  expect((await folder.run(["show", "stubborn", "--db", "prove.db"])).stdout).toContain("The key was refused.");

  db.exec("UPDATE runs SET updated_at = started_at WHERE id = 1");
  expect(text("/runs/1")).not.toContain("Waiting");
});

test.each([
  ["paid for no call", "DELETE FROM run_spending; UPDATE runs SET stopped = 'budget', budget_usd = 0.2", "5"],
  [
    "was steered to nothing",
    "INSERT INTO commands (kind, run_id, created_at) VALUES ('budget', 2, ''); UPDATE runs SET budget_usd = 0",
    "5",
  ],
  ["was spent", "UPDATE runs SET stopped = 'budget', budget_usd = 0.05", "0.05"],
])("what is offered after a cap that %s", (_, change, cap) => {
  const db = night().exec(change);
  const [stubborn] = data(db, "/?status=open").project.targets.items;
  expect(data(db, `/targets/${stubborn.id}`).commands[0].command).toContain(`--budget ${cap} `);
});

test("an earlier release's lemmas are stale once their target has become another goal, and not after other edits", () => {
  const db = night();
  const stale = () => (data(db, "/lemmas").items as { name: string; stale: boolean }[]).filter((lemma) => lemma.stale);
  runAgain(db, "finished", ["Only a neighbour.", "Reworded."]);
  expect(stale()).toEqual([]);
  db.exec("UPDATE targets SET goal_key = 'another' WHERE run_id = 3 AND name = 'Sums.gauss'");
  expect(
    stale()
      .map(({ name }) => name)
      .toSorted(),
  ).toEqual(["Sums.gauss", "sum_step", "twice_sum"]);
});
