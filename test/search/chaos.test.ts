import { expect, test, vi } from "vitest";
import { fenced } from "../../src/agents/markdown.ts";
import { goalsBelow } from "../../src/store/graph/sketches.ts";
import { sharedLean } from "../support/lean.ts";
import { lean } from "../support/scripted-model.ts";
import { blueprint, BY_INDUCTION, CLOSED, GROWS, PROBLEM, Study, WRONG } from "./harness.ts";
import { seeded } from "./random.ts";

const checker = sharedLean();
const STRICT = "theorem strict (n : Nat) : n < twice n";
const FILE = `${PROBLEM}\n${GROWS.replace("grows", "other")} := by\n  induction n\n  · sorry\n  · sorry\n\n${STRICT.replace("strict", "wrong")} := sorry`;

const REPLIES = [
  "",
  WRONG,
  BY_INDUCTION,
  lean("sorry"),
  lean("constructor\n· sorry\n· omega"),
  lean("cases n <;> sorry"),
  lean("rw [closed]; omega"),
  lean("exact Nat.le_of_lt (strict n)"),
  lean(blueprint([CLOSED, STRICT], "exact ⟨by simp only [closed]; omega, Nat.le_of_lt (strict n)⟩")),
  lean(blueprint([STRICT, CLOSED], "have := strict n\n  refine ⟨?_, by omega⟩\n  sorry")),
  lean("theorem strict.disproof : ¬ ∀ n, n < twice n := fun h => absurd (h 0) (by decide)"),
  fenced("show twice", "ask"),
  "VERDICT: reject\nRANKING: 2 > 1\nFLAW 1: no",
  `STRATEGY: Cases.\n${fenced("cases n")}`,
  { status: 400, error: { code: "context_length_exceeded", message: "maximum context length" } },
];

/** The plan of an insert lists checks of foreign keys that run only after a violation, so inserts are left out. */
function scansIn(study: Study, statements: string[]): string[] {
  const scan = /^SCAN (attempts|calls|goals|sketches|holes|lemmas|lessons|targets|rankings)\b/;
  const planOf = (sql: string) => study.all(`EXPLAIN QUERY PLAN ${sql.replaceAll(/[@:]\w+|\?/g, "1")}`);
  return [...new Set(statements)].filter(
    (sql) => !sql.startsWith("INSERT") && planOf(sql).some(({ detail }) => scan.test(detail)),
  );
}

const seeds = Array.from({ length: Number(process.env.PROVE_CHAOS_SEEDS ?? 1) }, (_, index) => index + 1);

test.each(seeds)("any replies to any role end in an orderly store (seed %d)", async (seed) => {
  const random = seeded(seed);
  const study = new Study(checker, FILE);
  const prepare = vi.spyOn(study.db, "prepare");
  const script = () => REPLIES[Math.floor(random() * REPLIES.length)]!;
  for (const concurrency of [1, 4]) {
    const setup = { script, concurrency, critic: true, turns: 2, lemmaCalls: 4, models: { maxCalls: 15 } };
    const { statuses } = await study.run(setup);
    expect(Object.keys(statuses).toSorted()).toEqual(["main", "other", "wrong"]);
    expect(statuses.wrong).not.toBe("proved");
  }
  expect(
    scansIn(
      study,
      prepare.mock.calls.map(([sql]) => sql),
    ),
  ).toEqual([]);

  const edges = study.all(`SELECT sketches.goal_key AS parent, holes.goal_key AS child
                           FROM sketches JOIN holes ON sketch_id = id WHERE state != 'dead' AND needed`);
  expect(study.all("SELECT id FROM sketches")).not.toEqual([]);
  for (const { parent, child } of edges) expect(goalsBelow(study.db, [child])).not.toContain(parent);
  expect(study.all("SELECT proof FROM lemmas WHERE proof LIKE '%sorry%'")).toEqual([]);
  expect(study.all("SELECT step FROM targets WHERE step IS NOT NULL")).toEqual([]);
});
