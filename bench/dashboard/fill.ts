/** Made-up rows in the proportions of a long run. They are for timing and layout: no text here has been near Lean. */
import { createHash } from "node:crypto";
import { mkdirSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import type { Database } from "../../src/store/database.ts";
import { digestOfText } from "../../src/store/disk.ts";

type Row = Record<string, string | number | null>;

const ATTEMPTS_PER_TARGET = 1000;
const NOW = new Date().toISOString();
const STEPS = ["direct", "blueprint", "evolution"];
const ROLES = ["proposer", "expert", "decomposer"];
const FAILURES = ["failed_step", "failed_step", "unknown_name", "format", "resource_limit"];

export function keyOf(name: string): string {
  return createHash("sha256").update(name).digest("hex").slice(0, 32);
}

function inserter(db: Database): (table: string, row: Row) => number {
  const statements = new Map<string, ReturnType<Database["prepare"]>>();
  return (table, row) => {
    const columns = Object.keys(row);
    const sql = `INSERT INTO ${table} (${columns.join()}) VALUES (${columns.map((name) => `@${name}`).join()})`;
    if (!statements.has(sql)) statements.set(sql, db.prepare(sql));
    return Number(statements.get(sql)!.run(row).lastInsertRowid);
  };
}

/**
 * Two runs over the same targets. The first leaves all open. In the second each target gets 1,000 attempts, a model
 * call for every fifth, and a blueprint of 10 lemmas, of which the first target's has 200. Half are proved. Their
 * files are written beside the store.
 */
export function fill(db: Database, targets: number): void {
  const insert = inserter(db);
  const folder = dirname(db.name);
  mkdirSync(join(folder, "problems"), { recursive: true });
  db.transaction(() => {
    for (const run_id of [1, 2]) {
      const command = "prove problems --model made-up --budget 5000";
      insert("runs", {
        command,
        folder,
        signature: "",
        model: "made-up",
        budget_usd: 5000,
        stopped: "finished",
        seconds: 28_800,
        started_at: NOW,
        updated_at: NOW,
      });
      for (let index = 0; index < targets; index++) {
        const [name, path] = [`problem_${index}`, `problems/${index}.lean`];
        const proved = run_id === 2 && index % 2 === 1;
        const text = `theorem ${name} (n : Nat) : ${claim(index)} := by sorry`;
        const [location, digest] = [join(folder, path), digestOfText(text)];
        const spans = JSON.stringify([{ name, start: 0, end: Buffer.byteLength(text) }]);
        if (run_id === 1) {
          writeFileSync(location, text);
          insert("loads", { location, digest, origin: digest });
        }
        insert("inputs", { run_id, path, location });
        const file_id = insert("files", { run_id, path, location, text, spans, digest, lean_version: "4.33.0" });
        const target = insert("targets", {
          run_id,
          file_id,
          name,
          line: 1,
          digest,
          subjects: JSON.stringify([`Sums sumTo${Math.floor(index / 20)}`]),
          statement: `∀ (n : Nat), ${claim(index)}`,
          goal_key: keyOf(name),
          status: proved ? "proved" : "open",
          reason: proved ? null : "the time limit passed",
          finding: proved ? JSON.stringify({ text: proofOf(name).repeat(10) }) : null,
          axioms: proved ? '["propext"]' : "[]",
          lemmas_solved: proved ? 10 : 7,
          lemmas_total: 10,
          breadth: index % 40,
          depth: index % 4,
        });
        if (run_id === 2) search(insert, { target, name, proved, lemmas: index === 0 ? 200 : 10 });
      }
    }
  })();
}

function claim(index: number): string {
  return `sumTo (2 * n + ${index}) ≤ 4 ^ n + ${index}`;
}

function proofOf(name: string): string {
  return `theorem ${name} (n : Nat) : ${claim(1)} := by\n  induction n with\n  | zero => decide\n  | succ n ih =>\n    simp [sumTo] at *\n    omega\n\n`;
}

function search(
  insert: ReturnType<typeof inserter>,
  plan: { target: number; name: string; proved: boolean; lemmas: number },
): void {
  const names = [plan.name, ...Array.from({ length: plan.lemmas }, (_, index) => `${plan.name}_step_${index}`)];
  const owner = { run_id: 2, target_id: plan.target, created_at: NOW };
  for (const [index, name] of names.entries()) {
    const statement = `∀ (n : Nat), ${claim(index)}`;
    insert("goals", {
      key: keyOf(name),
      name,
      statement,
      header: "",
      preamble: "",
      informal: "A bound of $4^n$ on the sum.",
      created_at: NOW,
    });
  }

  let [attempt_id, call_id] = [0, 0];
  for (let index = 0; index < ATTEMPTS_PER_TARGET; index++) {
    const name = names[index % names.length]!;
    const about = { ...owner, goal_key: keyOf(name), role: ROLES[index % 3]!, step: STEPS[(index >> 2) % 3]! };
    const paid = index % 5 === 4;
    if (paid) {
      call_id = insert("calls", {
        ...about,
        model: "made-up",
        state: "answered",
        cost_nanos: 4e6,
        input_tokens: 3000,
        cached_tokens: 2000,
        output_tokens: 500,
      });
      const [prompt, reply] = [
        [{ role: "user", content: `Prove ${name}.` }],
        { role: "assistant", content: proofOf(name) },
      ];
      insert("transcripts", {
        call_id,
        digest: `${call_id}`,
        prompt: JSON.stringify(prompt),
        reply: JSON.stringify(reply),
      });
    }
    const message = `omega could not prove the goal (case ${index % 7})`;
    const errors = JSON.stringify([{ line: 6, column: 4, message, goal: `n : Nat\n⊢ ${claim(1)}` }]);
    attempt_id = insert("attempts", {
      ...about,
      call_id: paid ? call_id : null,
      verdict: "rejected",
      failure_kind: FAILURES[index % 5]!,
      text: proofOf(name),
      message,
      errors,
      seconds: 0.01,
    });
  }

  // Goal `n` rests on the six from `6n + 1`, and every seventh lemma serves two goals.
  const author = { attempt_id, role: "decomposer", step: "blueprint", created_at: NOW };
  for (let parent = 0; 6 * parent + 1 < names.length; parent++) {
    const sketch = { ...author, goal_key: keyOf(names[parent]!), text: proofOf(names[parent]!) };
    const first = insert("sketches", {
      ...sketch,
      state: plan.proved ? "solved" : "alive",
      elo: parent === 0 ? 1400 : null,
    });
    const episode = { run_id: 2, target_id: plan.target, group_key: keyOf(plan.name), goal_key: sketch.goal_key };
    insert("episodes", { ...episode, kind: "plan", allowance: 3, after_call: 0, sketch_id: first, outcome: "planned" });
    for (const [position, name] of names.slice(6 * parent + 1, 6 * parent + (parent % 7 === 3 ? 8 : 7)).entries()) {
      insert("holes", { sketch_id: first, position, goal_key: keyOf(name), name, needed: 1 });
    }
    for (let child = 1; parent === 0 && child < 10; child++) {
      const text = sketch.text.replace("omega", `grind [lemma_${child}]`);
      const sketch_id = insert("sketches", {
        ...sketch,
        text,
        parent_id: first + (child >> 1),
        elo: 1400 - 20 * child,
      });
      insert("rankings", { call_id, sketch_id, place: child, critique: "The last step hides the difficulty." });
    }
  }
  for (const [index, name] of names.entries()) {
    if (!plan.proved && (6 * index + 1 < names.length || index % 5 === 4)) continue;
    const goal_key = keyOf(name);
    insert("proofs", { goal_key, text: proofOf(name), role: "made-up" });
    insert("lemmas", {
      goal_key,
      target_id: plan.target,
      attempt_id,
      proof: proofOf(name),
      found_by: "made-up",
      cost_nanos: ((attempt_id * (index + 1)) % 97) * 1e6,
      solved_at: NOW,
    });
    if (index === 2) insert("reuses", { goal_key, target_id: plan.target - 1 });
  }
}
