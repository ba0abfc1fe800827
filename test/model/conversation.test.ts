import { expect, test } from "vitest";
import { type Answer, inTurn, lean, type ScriptedRequest } from "../support/scripted-model.ts";
import { PATIENTLY, workspace } from "../support/system.ts";
import { PROVIDERS, serve } from "./rig.ts";

const CALLS = 150;
const KILLED_AFTER = 100;
const STEPS_PER_LEMMA = 20;
const THOUGHTS = "I will look at one more case before I go on. ".repeat(4);

/** The step after the last that the prompt shows, in a reply or in the notes of a summary. */
function stepOf({ prompt }: ScriptedRequest): number {
  return Math.max(0, ...[...prompt.matchAll(/Step (\d+)\./g)].map(([, step]) => Number(step))) + 1;
}

/** Proves a lemma now and then, and the theorem at the last step, from the first lemma. */
function replyAt(step: number): Answer {
  const call = (name: string, args: object): Answer => ({
    text: `Step ${step}. ${THOUGHTS}`,
    calls: [{ name, arguments: args }],
  });
  if (step === CALLS) return call("check", { code: `by\n  have := bound_${STEPS_PER_LEMMA} n\n  omega` });
  if (step === 2) return call("evaluate", { term: "2 * 1001" });
  // An edit that matches nothing is answered without Lean, which keeps the test cheap.
  if (step % STEPS_PER_LEMMA > 0) return call("edit", { old: `absent ${step}`, new: "" });
  return call("check", { code: `theorem bound_${step} (n : Nat) : n % ${step} < ${step} := by omega` });
}

test.each(PROVIDERS)("a conversation of 150 calls outlives a summary and kill -9 (%s)", async (provider) => {
  const server = await serve((request) => replyAt(stepOf(request)));
  const space = workspace({
    "a.lean": "theorem long (n : Nat) : n % 20 ≤ 25 := sorry\n",
    "prove.toml": `provider = "${provider}"\ntidy = false\n[search]\ncontext-tokens = 10000\n`,
  });
  const args = `a.lean --model scripted --base-url ${server.url} --price 1,1,0.1 --no-auto --jobs 1`.split(" ");

  const first = space.run(args);
  await Promise.race([first, expect.poll(() => server.requests.length, PATIENTLY).toBeGreaterThan(KILLED_AFTER)]);
  first.kill("SIGKILL");
  expect(await first).toMatchObject({ signal: "SIGKILL" });
  const { run, statuses } = await space.prove(args);
  expect([run.id, statuses, server.invalid]).toEqual([1, { long: "proved" }, []]);

  // Only a call that was in flight at the kill is sent again.
  const { requests } = server;
  const count = (state: string) => space.sql("SELECT id FROM calls WHERE state = ?", state).length;
  expect([count("answered"), new Set(requests.map(stepOf)).size]).toEqual([CALLS, CALLS]);
  expect(count("lost")).toBeLessThanOrEqual(1);
  expect(requests.length).toBeLessThanOrEqual(CALLS + count("lost"));
  expect(run.costUsd).toBeGreaterThanOrEqual(server.billedUsd({ input: 1, output: 1, cached: 0.1 }) - 1e-6);

  const pairs = requests.slice(1).map(({ input }, index) => ({ input, before: requests[index]!.input }));
  const total = (texts: string[]) => texts.reduce((sum, text) => sum + text.length, 0);
  const grown = pairs.filter(({ input, before }) => input.startsWith(before));
  const share = total(grown.map(({ before }) => before)) / total(requests.map(({ input }) => input));
  expect(pairs.length - grown.length, "summaries").toBeGreaterThan(0);
  expect(share).toBeGreaterThanOrEqual(0.95);
  expect(requests[2]!.messages.at(-1)).toMatchObject({ role: "tool", content: expect.stringContaining("2002") });

  const [stored] = space.sql<{ size: number }>("SELECT sum(length(prompt) + length(reply)) AS size FROM transcripts");
  expect(stored!.size).toBeLessThan(CALLS * 3000);
});

test("after a long wrong reply, what is left of a small budget buys a short start", async () => {
  const long = `${"Let me think. ".repeat(4000)}\n${lean("by exact guess")}`;
  const server = await serve(inTurn(long, lean("by omega")));
  const space = workspace({ "a.lean": "theorem short (n : Nat) : n < n + 1 := sorry\n" });
  const model = `--model scripted --base-url ${server.url} --price 15,15 --budget 1`;
  const { statuses } = await space.prove(`a.lean ${model} --no-auto --jobs 1`.split(" "));
  expect(statuses).toEqual({ short: "proved" });
  expect(server.requests.map(({ input }) => input.length < long.length / 4)).toEqual([true, true]);
});
