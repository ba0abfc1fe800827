import { describe, expect, test } from "vitest";
import { affordableCalls, assertUsable, describePlan, planModels } from "../../src/model/config.ts";
import { listedPrice, shippedTable } from "../../src/model/prices/table.ts";
import { type ModelSettings, modelSettings } from "../../src/model/settings.ts";

// Planning sends nothing, so these addresses are only text.
const LOCAL = "http://127.0.0.1:8080/v1";
const REMOTE = "https://models.example/v1";
const DEEPSEEK = "https://api.deepseek.com";

const plan = (settings: ModelSettings, env: NodeJS.ProcessEnv = { OPENAI_API_KEY: "k" }) => planModels(settings, env)!;

describe("prices", () => {
  test("a remote model with no known price is refused, with the flag to use", () => {
    expect(() => plan({ model: "mystery", baseUrl: REMOTE })).toThrow(/No price is known for mystery.*--price/);
    expect(() => plan({ model: "gpt-5", roles: { rater: { model: "mystery" } } })).toThrow(/mystery/);
  });

  test("one model's given price is not another's", () => {
    expect(() => plan({ model: "a", price: [1, 2], baseUrl: REMOTE, roles: { expert: { model: "b" } } })).toThrow(
      /for b/,
    );
  });

  test("an unlisted model on loopback is free, says so, and has a cap on calls", () => {
    const free = plan({ model: "mystery", baseUrl: LOCAL, budget: 0 }, {});
    expect(() => assertUsable(free)).not.toThrow();
    expect(describePlan(free).join("\n")).toMatch(/free[^]*200 calls a target/);
    expect(affordableCalls(free)).toBe(Infinity);
  });

  test("the ceiling allows for cache writes, long prompts and peak hours", () => {
    const claude = listedPrice(shippedTable(), "claude-sonnet-4-5")!;
    expect(claude.ceiling(1000)).toEqual({ input: 3, cacheWrite: 3.75, output: 15 });
    expect(claude.ceiling(300_000)).toEqual({ input: 6, cacheWrite: 7.5, output: 22.5 });
    expect(listedPrice(shippedTable(), "deepseek-reasoner", DEEPSEEK)!.ceiling(1000)).toMatchObject({
      input: 0.56,
      output: 2.19,
    });
  });

  test("a service tier is priced from the table, and refused where that has no price for it", () => {
    const outputPrice = (parameters: Record<string, unknown>, more: ModelSettings = {}) =>
      plan({ model: "gpt-5.5", parameters, ...more }).endpoints.proposer.price.ceiling(0).output;
    expect(["default", "priority", "flex"].map((service_tier) => outputPrice({ service_tier }))).toEqual([30, 75, 15]);
    expect(["priority", "flex"].map((service_tier) => outputPrice({ service_tier }, { baseUrl: REMOTE }))).toEqual([
      75, 30,
    ]);
    expect(() => outputPrice({ service_tier: "auto" })).toThrow(/service_tier = "auto".*--price/);
    expect(() => outputPrice({ cache_control: { ttl: "1h" } })).toThrow(/cache_control.*--price/);
    expect(outputPrice({ service_tier: "auto" }, { price: [1, 2] })).toBe(2);
  });

  test("the run says how old the installed table is", () => {
    expect(describePlan(plan({ model: "gpt-5" }))[1]).toMatch(/^Prices: .* of \d{4}-\d\d-\d\d, \d+ days old/);
  });
});

describe("the plan", () => {
  test("is null with no model", () => {
    expect(planModels({ baseUrl: LOCAL, roles: { rater: { effort: "low" } } }, {})).toBeNull();
  });

  test("shows the model, the token limit, the reservation and the caps", () => {
    const priced = plan({ model: "m", baseUrl: LOCAL, price: [10, 100], maxTokens: 1600, targetBudget: 1 });
    expect(describePlan(priced)).toEqual([
      expect.stringMatching(/m at http:\/\/127.0.0.1:8080\/v1, 1600 output tokens.*reserves about \$0.20/),
      "Budget: $5.00 for the run, $1.00 a target",
    ]);
    expect(affordableCalls(priced)).toBe(25);
  });

  test("warns about Ollama's context", () => {
    expect(describePlan(plan({ model: "m", baseUrl: "http://127.0.0.1:11434/v1" })).at(-1)).toMatch(/silently drops/);
  });

  test("accepts a budget that pays for less than the default output limit", () => {
    expect(() => assertUsable(plan({ model: "gpt-5", budget: 0.05 }))).not.toThrow();
  });

  test.each<[ModelSettings, NodeJS.ProcessEnv, RegExp]>([
    [{ budget: 0.01 }, {}, /--budget 0.01 cannot pay for one call.*--max-tokens/],
    [{ targetBudget: 0.01 }, {}, /--target-budget 0.01 cannot pay/],
    [{}, {}, /No key.*Set OPENAI_API_KEY/],
    [{}, { OPENAI_API_KEY: "sk-1\nsk-2" }, /OPENAI_API_KEY holds characters/],
  ])("is refused for %j with %j", (settings, env, message) => {
    expect(() => assertUsable(plan({ model: "gpt-5", ...settings }, env))).toThrow(message);
  });

  test("speaks a maker's own API only to its own address", () => {
    const apis = [undefined, "https://api.openai.com/v1/", "https://api.anthropic.com/v1", LOCAL, REMOTE].map(
      (baseUrl) => plan({ model: "m", baseUrl, price: [1, 1] }).endpoints.proposer.provider.api,
    );
    expect(apis).toEqual(["responses", "responses", "messages", "chat", "chat"]);
  });

  test("gives roles with no model the first one that is named", () => {
    const { endpoints } = plan({ roles: { proposer: { model: "a", baseUrl: LOCAL }, rater: { effort: "low" } } });
    expect(endpoints.decomposer).toBe(endpoints.proposer);
    expect(endpoints.rater).toMatchObject({ model: "a", address: LOCAL, effort: "low" });
  });

  test("finds each server's key in its own variable", () => {
    const keyOf = (settings: ModelSettings, env: NodeJS.ProcessEnv) => plan(settings, env).endpoints.rater.key;
    const deepseek = { model: "deepseek-chat", baseUrl: DEEPSEEK };
    const openai = { model: "gpt-5", provider: "openai" } as const;
    expect(keyOf(deepseek, { OPENAI_API_KEY: "o" })).toBe("o");
    expect(keyOf(deepseek, { OPENAI_API_KEY: "o", DEEPSEEK_API_KEY: "d" })).toBe("d");
    expect(keyOf({ ...openai, roles: { rater: deepseek } }, { OPENAI_API_KEY: "o" })).toBeNull();
    expect(keyOf({ ...deepseek, roles: { rater: openai } }, { OPENAI_API_KEY: "d" })).toBeNull();
    expect(keyOf({ ...deepseek, roles: { rater: openai } }, { OPENAI_API_KEY: "o", DEEPSEEK_API_KEY: "d" })).toBe("o");
  });
});

test.each([
  { price: "1" },
  { price: "1,,2" },
  { price: "1,-2" },
  { baseUrl: "localhost:8080" },
  { keyVariable: "sk-abc" },
  { parameters: { max_tokens: 1e6 } },
  { roles: { prover: {} } },
])("the settings refuse %j", (settings) => {
  expect(modelSettings.safeParse(settings).success).toBe(false);
});
