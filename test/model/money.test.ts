import fc from "fast-check";
import { describe, expect, test, vi } from "vitest";
import { type Answer, inTurn } from "../support/scripted-model.ts";
import { Budget } from "../../src/model/metering/budget.ts";
import type { Message } from "../../src/model/model.ts";
import { PROVIDERS, Rig, TEN_CENTS, user } from "./rig.ts";

const never = () => new Promise<Answer>(() => {});
const cents = (count: number): Answer => ({ text: "ok", delayMs: 10, usage: { output: 10 * count } });

describe("caps", () => {
  test("a call is reserved before it is sent, and settled from the usage", async () => {
    let whileSent: unknown;
    const rig: Rig = await Rig.start(() => {
      whileSent = [rig.ledger(), rig.model.remainingUsd(), rig.model.unspentUsd()];
      return cents(3);
    }, TEN_CENTS);
    expect(await rig.ask()).toMatchObject({ kind: "reply", costUsd: 0.03 });
    expect(whileSent).toEqual([[["sent", 0.1]], 4.9, 5]);
    expect(rig.ledger()).toEqual([["answered", 0.03]]);
    expect(rig.model.remainingUsd()).toBe(4.97);
  });

  test("the budget holds when every call of many at once costs its worst case", async () => {
    const rig = await Rig.start(() => cents(10), { ...TEN_CENTS, budget: 0.55, concurrency: 32 });
    const replies = await rig.sayAtOnce(40);
    expect(replies.filter((text) => text === "ok")).toHaveLength(5);
    expect(replies.filter((text) => text === "<budget>")).toHaveLength(35);
    expect(rig.server.requests).toHaveLength(5);
  });

  test("a call that lacks only the room of those in flight waits for them", async () => {
    const rig = await Rig.start(() => cents(1), { ...TEN_CENTS, budget: 0.19 });
    expect(await rig.sayAtOnce(8)).toEqual(Array(8).fill("ok"));
    expect(rig.server.peak()).toBe(1);
  });

  test.each([
    [1, "ok"],
    [0.05, "<budget>"],
  ])("a cap that is changed to %d ends the wait for a call in flight", async (budget, expected) => {
    const rig = await Rig.start(({ index }) => (index === 0 ? never() : "ok"), { ...TEN_CENTS, budget: 0.15 });
    void rig.ask();
    const waits = vi.spyOn(Budget.prototype, "change");
    const second = rig.say();
    await vi.waitUntil(() => waits.mock.calls.length > 0, 20_000);
    waits.mockRestore();
    rig.plan.budget = budget;
    expect(await second).toBe(expected);
  });

  test("one target's cap leaves the others alone", async () => {
    const rig = await Rig.start(() => cents(10), { ...TEN_CENTS, targetBudget: 0.2 });
    const [first, second] = await Promise.all([rig.sayAtOnce(3), rig.sayAtOnce(2, { targetId: 2 })]);
    expect(first).toEqual(["ok", "ok", "<target-budget>"]);
    expect(second).toEqual(["ok", "ok"]);
  });

  test("max-calls counts all roles, and no call that met an outage", async () => {
    const rig = await Rig.start(inTurn({ status: 503 }, { text: "", fault: "reset" }, "ok"), { maxCalls: 2 });
    expect([await rig.say(), ...(await rig.sayAtOnce(2, { role: "rater" }))]).toEqual(["ok", "ok", "<max-calls>"]);
  });

  test("no more calls are in flight than the concurrency allows", async () => {
    const rig = await Rig.start(() => cents(1), { concurrency: 3 });
    await rig.sayAtOnce(12);
    expect(rig.server.peak()).toBeLessThanOrEqual(3);
  });

  test("a hard goal gets a smaller effort when only that can be paid for", async () => {
    const rig = await Rig.start(() => "ok", { price: [0, 100], budget: 0.5 });
    expect(await rig.say({ difficulty: 1 })).toBe("ok");
    expect(rig.server.requests[0]!.body).toMatchObject({ max_tokens: 5000, reasoning_effort: "low" });
  });

  test("the output limit falls to what is left, down to a useful minimum", async () => {
    const rig = await Rig.start(() => ({ text: "ok", usage: { output: 2000 } }), { price: [0, 100], budget: 0.55 });
    expect(await rig.sayAtOnce(3)).toEqual(["ok", "ok", "<budget>"]);
    expect(rig.server.requests.map(({ body }) => body.max_tokens)).toEqual([5500, 3500]);
  });

  test("a long prompt that is denied leaves room for a short one", async () => {
    const rig = await Rig.start(() => "ok", { price: [30, 15], budget: 1 });
    const long = { messages: [user("word".repeat(14_000))] };
    expect([await rig.say(long), await rig.say()]).toEqual(["<budget>", "ok"]);
  });

  test.each(PROVIDERS)(
    "a conversation reserves by its reported usage, and spends most of its cap (%s)",
    async (provider) => {
      const calls = [{ name: "check", arguments: { code: "x".repeat(400) } }];
      const usage = { cached: 0 };
      const rig = await Rig.start(() => ({ text: "", calls, usage }), {
        provider,
        price: [10, 10],
        maxTokens: 200,
        budget: 1,
      });
      const messages: Message[] = [user("word".repeat(10_000))];
      await expect(async () => {
        for (;;) await rig.turn(messages);
      }).rejects.toThrow("<budget>");
      // By its bytes alone, the prompt would reserve more than $0.40.
      expect(rig.spentUsd()).toBeGreaterThan(0.8);
      expect(rig.spentUsd()).toBeCloseTo(rig.server.billedUsd({ input: 10, output: 10 }), 9);
      expect(rig.spentUsd()).toBeLessThanOrEqual(1);
    },
  );

  test("usage that leaves out most of the prompt bounds nothing", async () => {
    const script = inTurn({ text: "ok", usage: { input: 5 } }, { text: "ok", usage: { cached: 0 } });
    const rig = await Rig.start(script, { price: [10, 0] });
    const messages = [user("word".repeat(10_000))];
    await rig.turn(messages);
    await rig.turn([...messages, user("Go on.")]);
    expect(rig.model.failure).toBeNull();
  });

  test("a write to the cache is within the reservation", async () => {
    // Every byte of this prompt is a token.
    const usage = { input: 10_000, output: 0 };
    const rig = await Rig.start(() => ({ text: "ok", usage }), { provider: "anthropic", price: [10, 0] });
    expect(await rig.ask({ messages: [user("x".repeat(10_000))] })).toMatchObject({ costUsd: 0.125 });
    expect(rig.model.failure).toBeNull();
  });

  test("the server never bills more than the ledger, nor the ledger more than the cap", async () => {
    const answers: Answer[] = [
      "short",
      "long ".repeat(200),
      { status: 400, error: { code: "context_length_exceeded" } },
      { text: "ok", fault: "no-usage" },
      { text: "late", delayMs: 5 },
    ];
    const scenario = fc.record({
      order: fc.array(fc.constantFrom(...answers), { minLength: 1 }),
      prompt: fc.string({ unit: "grapheme", maxLength: 300 }),
      budget: fc.integer({ min: 1, max: 20 }).map((tenths) => tenths / 10),
      concurrency: fc.integer({ min: 1, max: 16 }),
    });
    const property = fc.asyncProperty(scenario, async ({ order, prompt, budget, concurrency }) => {
      const rig = await Rig.start(({ index }) => order[index % order.length]!, {
        price: [100, 1000],
        maxTokens: 100,
        budget,
        concurrency,
      });
      await rig.sayAtOnce(20, { messages: [user(prompt)] });
      expect(rig.server.billedUsd({ input: 100, output: 1000 })).toBeLessThanOrEqual(rig.spentUsd() + 1e-9);
      expect(rig.spentUsd()).toBeLessThanOrEqual(budget);
    });
    await fc.assert(property, { seed: 5, numRuns: 12 });
  });

  test("a server that bills past the output limit is recorded truly and not called again", async () => {
    const rig = await Rig.start(() => cents(25), TEN_CENTS);
    expect([await rig.say(), await rig.say()]).toEqual(["ok", "<provider>"]);
    expect(rig.ledger()).toEqual([["answered", 0.25]]);
    expect(rig.model.failure).toMatch(/billed \$0.25 .* \$0.1 at most/);
  });
});

describe("settling", () => {
  test.each(PROVIDERS)("counts cached and reasoning tokens once (%s)", async (provider) => {
    const usage = { input: 200, cached: 150, cacheWrites: 0, output: 80, reasoning: 60 };
    const rig = await Rig.start(() => ({ text: "ok", usage }), { provider, price: [10, 100, 1] });
    expect(await rig.ask()).toMatchObject({ costUsd: (50 * 10 + 150 * 1 + 80 * 100) / 1e6 });
    const columns = "calls, input_tokens, cached_tokens, output_tokens";
    expect(rig.db.prepare(`SELECT ${columns} FROM run_costs`).raw().all()).toEqual([[1, 200, 150, 80]]);
    expect(rig.db.prepare("SELECT reasoning_tokens FROM calls").pluck().get()).toBe(60);
  });

  test.each([
    ["thinking that is only in the total", { prompt_tokens: 10, completion_tokens: 5, total_tokens: 50 }, 0.041],
    ["DeepSeek's cache hits", { prompt_tokens: 100, prompt_cache_hit_tokens: 90, completion_tokens: 1 }, 0.002],
    ["OpenRouter's own bill", { prompt_tokens: 10, completion_tokens: 5, cost: 0.07 }, 0.07],
    ["counts of zero as no usage", { prompt_tokens: 0, completion_tokens: 0 }, 0.1303],
    ["counts that are no numbers as no usage", { prompt_tokens: -4, completion_tokens: "many" }, 0.1303],
  ])("reads %s", async (_, usage, costUsd) => {
    const body = JSON.stringify({ choices: [{ message: { content: "ok" } }], usage });
    const rig = await Rig.start(() => ({ status: 200, body }), { price: [100, 1000, 0], maxTokens: 100 });
    const reply = await rig.ask();
    expect(reply.kind === "reply" && reply.costUsd).toBeCloseTo(costUsd, 2);
  });

  test("a listed model is billed at its listed price, also behind a gateway", async () => {
    const usage = { input: 200, cached: 100, output: 1000 };
    const rig = await Rig.start(() => ({ text: "ok", usage }), { model: "gpt-4o-mini" });
    expect(await rig.ask()).toMatchObject({ costUsd: 0.0006225 });
  });

  test("a call that outruns the target's time is cut off and stays charged", async () => {
    const rig = await Rig.start(never, TEN_CENTS);
    expect([await rig.say({ seconds: 0.2 }), await rig.say({ seconds: 0 })]).toEqual(["<timeout>", "<timeout>"]);
    expect(rig.spentUsd()).toBe(0.1);
  });

  test("an interrupt cuts off the call in flight and withdraws the waiting one", async () => {
    const rig = await Rig.start(never, { ...TEN_CENTS, concurrency: 1 });
    const replies = rig.sayAtOnce(2);
    await vi.waitUntil(() => rig.server.requests.length === 1, 10_000);
    rig.interrupt.abort();
    expect(await replies).toEqual(["<cancelled>", "<cancelled>"]);
    expect(rig.ledger()).toEqual([["lost", 0.1]]);
  });

  test("a call that nothing needs any more is withdrawn if it waits, and stored if it was sent", async () => {
    const unneeded = new AbortController();
    const rig = await Rig.start(() => (unneeded.abort(), cents(1)), { ...TEN_CENTS, concurrency: 1 });
    expect(await rig.sayAtOnce(2, { signal: unneeded.signal })).toEqual(["ok", "<cancelled>"]);
    expect(rig.ledger()).toEqual([["answered", 0.01]]);
  });
});

describe("after a kill", () => {
  test("what was spent and what was in flight count against the cap", async () => {
    const killed = await Rig.start(({ index }) => (index === 1 ? never() : cents(10)), { ...TEN_CENTS, budget: 0.3 });
    await killed.ask();
    void killed.ask();
    await vi.waitUntil(() => killed.server.requests.length === 2, 10_000);
    const resumed = killed.resume();
    expect(await resumed.sayAtOnce(2, { messages: [user("Again.")] })).toEqual(["ok", "<budget>"]);
    expect(resumed.ledger()).toEqual([
      ["answered", 0.1],
      ["lost", 0.1],
      ["answered", 0.1],
    ]);
  });

  test("a reply that was paid for is handed out once, for its own prompt and role", async () => {
    const killed = await Rig.start(({ index }) => `reply ${index}`, TEN_CENTS);
    await killed.ask();
    const resumed = killed.resume();
    expect(await resumed.say({ messages: [user("Another.")] })).toBe("reply 1");
    expect(await resumed.say({ role: "critic" })).toBe("reply 2");
    expect(await resumed.ask()).toMatchObject({ callId: 1, message: { content: "reply 0" }, costUsd: 0 });
    expect(await resumed.say()).toBe("reply 3");
  });
});
