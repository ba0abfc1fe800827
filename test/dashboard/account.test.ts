/** Whatever is run, edited, renamed or deleted, the readers give one account, and it is true. */
import { renameSync, rmSync } from "node:fs";
import { expect, test } from "vitest";
import { readStatus } from "../../src/cli/status.ts";
import { loadPage } from "../../src/dashboard/routes.ts";
import { prove } from "../../src/index.ts";
import { readDatabase } from "../../src/store/database.ts";
import { scripted } from "../e2e/scene.ts";
import { seeded } from "../search/random.ts";
import { lean } from "../support/scripted-model.ts";
import { workspace } from "../support/system.ts";

const SEED = Number(process.env.PROVE_TEST_SEED ?? 1);
const MOVES = ["run", "edit", "choose", "rename", "edit", "in place", "retitle", "run", "delete", "revert", "choose"];

/** Each theorem says that `size` is below its bound, so what a fresh run would prove is known without Lean. */
interface File {
  size: number;
  bounds: Record<string, number>;
}

function textOf({ size, bounds }: File) {
  const theorems = Object.entries(bounds).map(([name, bound]) => `theorem ${name} : size < ${bound} := sorry\n`);
  return [`def size : Nat := ${size}\n`, ...theorems].join("\n");
}

test(`random runs, edits, renames and deletions (seed ${SEED})`, async () => {
  const random = seeded(SEED);
  const pick = <Item>(items: Item[]) => items[Math.floor(random() * items.length)]!;
  const shuffled = <Item>(items: Item[]) =>
    items
      .map((item) => ({ item, place: random() }))
      .toSorted((a, b) => a.place - b.place)
      .map(({ item }) => item);
  const space = workspace({});
  const store = space.path("runs/prove.db");
  const model = await scripted(() => lean("by decide"));
  const files = new Map<string, File>();
  /** By file: its text before the last edit, and the targets that a run has proved since that edit. */
  const earlier = new Map<string, File>();
  const confirmed = new Map<string, string[]>();
  let made = 0;

  function write(path: string, file: File) {
    if (files.has(path)) earlier.set(path, files.get(path)!);
    files.set(path, file);
    confirmed.delete(path);
    space.write(path, textOf(file));
  }

  async function run(paths: string[], flags: object = {}) {
    const settings = { model: "scripted", baseUrl: model.url, price: "1,1", auto: false, tidy: false, maxCalls: 1 };
    const { targets } = await prove(
      paths.map((path) => space.path(path)),
      { ...settings, db: store, out: space.path("out"), jobs: 1, ...flags },
    );
    for (const path of paths) {
      const proved = targets.filter(({ file, status }) => file === space.path(path) && status === "proved");
      confirmed.set(path, [...(confirmed.get(path) ?? []), ...proved.map(({ name }) => name)]);
    }
  }

  async function make(move: string) {
    const [path, file] = pick([...files]);
    const names = Object.keys(file.bounds);
    const open = names.filter((name) => space.read(path).includes(`${name} : size < ${file.bounds[name]} := sorry`));
    if (move === "run") await run([...files.keys()]);
    if (move === "choose" && open.length > 0) await run([path], { theorem: [pick(open)] });
    if (move === "in place") await run([path], { inPlace: true });
    if (move === "edit") write(path, { ...file, size: pick([1, 3, 5].filter((size) => size !== file.size)) });
    if (move === "revert") write(path, earlier.get(path) ?? file);
    if (move === "retitle") {
      const { [names[0]!]: bound, ...others } = file.bounds;
      write(path, { ...file, bounds: { ...others, [`t${++made}`]: bound! } });
    }
    if (move === "rename") renameSync(space.path(path), space.path(`f${++made}.lean`));
    if (move === "delete") rmSync(space.path(path));
    if (move === "rename" || move === "delete") {
      files.delete(path);
      confirmed.delete(path);
      if (move === "rename") files.set(`f${made}.lean`, file);
      else write(`f${++made}.lean`, { size: 1, bounds: { low: 2, high: 6 } });
    }
  }

  const seen = new Set<string>();
  function check(history: string) {
    readDatabase(store, (db) => {
      const data = (path: string) => loadPage(db, path, 50)!.data as any;
      const status = readStatus(db);
      const { project } = data("/");
      const brief = ({ file, name, status, costUsd }: (typeof project.targets.items)[number]) =>
        `${file} ${name} ${status} ${costUsd}`;
      const listed = status.targets.map(brief).toSorted();
      expect(project.targets.items.map(brief).toSorted(), history).toEqual(listed);
      expect(status.targets.map(({ id }) => brief(data(`/targets/${id}`))).toSorted(), history).toEqual(listed);
      expect(project, history).toMatchObject({
        statuses: status.statuses,
        untried: status.untried,
        costUsd: status.costUsd,
      });
      expect(new Set(status.targets.map(({ file, name }) => file + name)).size, history).toBe(listed.length);
      expect(db.prepare("SELECT total(cost_usd) FROM run_costs").pluck().get(), history).toBeCloseTo(status.costUsd, 9);

      for (const target of status.targets) {
        const path = target.file.slice(space.dir.length + 1);
        const file = files.get(path);
        const about = `${history}: ${brief(target)}`;
        expect(file, about).toBeDefined();
        if (target.status === "proved") expect(file!.size, about).toBeLessThan(file!.bounds[target.name]!);
        const view = db
          .prepare<[string, string], { run_id: number; status: string; cost_usd: number }>(
            "SELECT * FROM target_results WHERE file = ? AND name = ?",
          )
          .all(target.file, target.name);
        expect(view.find(({ run_id }) => run_id === target.runId)!.status, about).toBe(
          target.status.replace("stale", "proved"),
        );
        expect(
          view.reduce((sum, { cost_usd }) => sum + cost_usd, 0),
          about,
        ).toBeCloseTo(target.costUsd, 9);
        seen.add(target.status);
      }
      for (const [path, names] of confirmed) {
        const proved = status.targets.filter(({ file, status }) => file === space.path(path) && status === "proved");
        expect(
          proved.map(({ name }) => name),
          history,
        ).toEqual(expect.arrayContaining(names));
      }
    });
  }

  write("a.lean", { size: 1, bounds: { low: 2, middle: 4, high: 6 } });
  write("b.lean", { size: 3, bounds: { low: 2, middle: 4 } });
  const moves = ["run", ...shuffled(MOVES), ...shuffled(MOVES).slice(0, 5)];
  for (const [index, move] of moves.entries()) {
    await make(move);
    check(moves.slice(0, index + 1).join(", "));
  }
  expect([...seen].toSorted()).toEqual(["open", "proved", "stale"]);
});
