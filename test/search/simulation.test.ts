import { expect, test, vi } from "vitest";
import { goalsBelow, statusOf } from "../../src/graph/status.ts";
import { StoredGraph } from "../../src/graph/stored-graph.ts";
import type { Database } from "../../src/store/database.ts";
import type { GraphEvent } from "../../src/store/graph/events.ts";
import { searchStore } from "../../src/store/search-store.ts";
import { Night, type Setting } from "./simulation/night.ts";
import { erratic } from "./simulation/players.ts";
import { claimOf, isTrue } from "./simulation/world.ts";

const seeds = Array.from({ length: Number(process.env.PROVE_SIMULATION_SEEDS ?? 4) }, (_, index) => index + 1);
const SETTING: Setting = {
  claims: [1, 2, 3, 5, 8, 13],
  player: erratic,
  table: { turns: 2, contextTokens: 1500, critic: true },
  slowAssemblies: 0.1,
};
const column = (db: Database, sql: string) => db.prepare(sql).pluck().all() as string[];

function keyOf(event: GraphEvent, graph: StoredGraph): string {
  if (event.kind === "sketch-changed") return graph.sketch(event.id).key;
  return event.kind === "goal" ? event.goal.key : event.kind === "sketch" ? event.sketch.key : event.key;
}

/** Calls that were answered although their conversation had gone on from the same point before. */
const FORKS = `SELECT parent_id FROM transcripts JOIN calls ON id = call_id
               WHERE state = 'answered' AND parent_id IS NOT NULL
               GROUP BY run_id, substr(prompt, 1, 60) HAVING count(*) > 1`;

async function simulate(seed: number) {
  let lemmas: string[] = [];
  const onEvent: Setting["onEvent"] = (event, graph) => {
    const key = keyOf(event, graph);
    const replayed = new StoredGraph(searchStore(night.db));
    expect([replayed.goal(key), replayed.sketchesOf(key)]).toEqual([graph.goal(key), graph.sketchesOf(key)]);

    const now = column(night.db, "SELECT goal_key FROM lemmas");
    expect(lemmas.filter((lemma) => !now.includes(lemma))).toEqual([]);
    lemmas = now;
    expect([night.paidWhenProved, column(night.db, FORKS)]).toEqual([[], []]);

    const truth = isTrue(claimOf(graph.goal(key).goal.name));
    expect(["open", truth ? "proved" : "refuted"]).toContain(statusOf(graph, key));
    for (const { state, holes } of graph.sketchesOf(key)) {
      if (state === "solved") expect(holes.filter((hole) => statusOf(graph, hole.key) !== "proved")).toEqual([]);
      if (state !== "dead")
        expect(
          goalsBelow(
            graph,
            holes.map((hole) => hole.key),
          ),
        ).not.toContain(key);
    }
  };
  const night: Night = new Night(seed, { ...SETTING, onEvent });

  for (let run = 0; run < 6; run++) {
    const moment = 5 + Math.floor(night.random() * 150);
    const fate = night.random();
    await night.run({ budget: 25, ...(fate < 0.5 ? { killAt: moment } : fate < 0.75 ? { deadlineAt: moment } : {}) });
    if (night.random() < 0.25) night.world.edition++;
    expect(column(night.db, "SELECT goal_key FROM lemmas")).toEqual(expect.arrayContaining([...night.accepted]));
  }
  await night.run({ budget: 25 });
  return night;
}

test.each(seeds)(
  "a night of kills, deadlines, edits and budget stops keeps the graph whole (seed %d)",
  async (seed) => {
    const { db, settled } = await simulate(seed);
    for (const [name, kind] of settled) expect(kind).toBe(isTrue(claimOf(name)) ? "proof" : "disproof");
    expect(column(db, "SELECT count(*) > 10 FROM calls")).toEqual([1]);
    expect(column(db, "SELECT step FROM targets WHERE step IS NOT NULL")).toEqual([]);
    // Every target whose proof is in the graph has reached the judge.
    const proved = column(db, "SELECT name FROM targets JOIN lemmas USING (goal_key)");
    expect([...settled.keys()]).toEqual(expect.arrayContaining(proved));
  },
);

test("a seed repeats a night", async () => {
  const logOf = async () => (await simulate(1)).db.prepare("SELECT goal, verdict, text FROM attempt_log").all();
  expect(await logOf()).toEqual(await logOf());
});

test("no query of the search scans a table that grows", async () => {
  const night = new Night(2, SETTING);
  const prepare = vi.spyOn(night.db, "prepare");
  await night.run({ budget: 150 });
  const scan =
    /^SCAN (attempts|calls|goals|sketches|holes|lemmas|lessons|targets|rankings|proofs|conversations|lemma_names|transcripts)\b/;
  const planOf = (sql: string) =>
    night.db.prepare<[], { detail: string }>(`EXPLAIN QUERY PLAN ${sql.replaceAll(/[@:]\w+|\?/g, "1")}`).all();
  // The plan of an insert lists checks of foreign keys that run only after a violation.
  const queries = [...new Set(prepare.mock.calls.map(([sql]) => sql))].filter((sql) => !/^(INSERT|REPLACE)/.test(sql));
  expect(queries.length).toBeGreaterThan(20);
  expect(queries.filter((sql) => planOf(sql).some(({ detail }) => scan.test(detail)))).toEqual([]);
});
