import { describe, expect, test, vi } from "vitest";
import type { Message } from "../../src/model/model.ts";
import { planModels } from "../../src/model/config.ts";
import { probeModels } from "../../src/model/probe.ts";
import type { ModelSettings } from "../../src/model/settings.ts";
import { inTurn } from "../support/scripted-model.ts";
import { events, PROVIDERS, Rig, serve, user } from "./rig.ts";

const KEY = "sk-secret-0123456789";

async function secondTurn(rig: Rig, role: "proposer" | "expert" = "proposer"): Promise<Record<string, any>> {
  const first = (await rig.ask()) as { message: Message };
  await rig.ask({ role, messages: [user("Prove it."), first.message, user("Again.")] });
  return rig.server.requests.at(-1)!.body;
}

describe("requests", () => {
  test.each<[ModelSettings, string, object]>([
    [{}, "chat/completions", { max_tokens: 16_000, reasoning_effort: "low", stream_options: { include_usage: true } }],
    [
      { provider: "openai" },
      "responses",
      {
        max_output_tokens: 16_000,
        reasoning: { effort: "low" },
        store: false,
        service_tier: "default",
        prompt_cache_key: expect.any(String),
      },
    ],
    [
      { provider: "anthropic", model: "claude-sonnet-4-5-20250929", effort: "medium", maxTokens: 8000 },
      "messages",
      { thinking: { type: "enabled", budget_tokens: 4000 } },
    ],
    [
      { provider: "openrouter", model: "anthropic/claude", price: [3, 15] },
      "chat/completions",
      { cache_control: { type: "ephemeral" }, provider: { max_price: { prompt: 3, completion: 15 } } },
    ],
    [{ provider: "anthropic", model: "claude-opus-4-20250514" }, "messages", { thinking: { type: "enabled" } }],
    [{ provider: "anthropic", model: "claude-opus-4-6" }, "messages", { thinking: { type: "adaptive" } }],
    [{ provider: "anthropic", model: "claude-opus-5" }, "messages", { output_config: { effort: "low" } }],
    [{ provider: "llama.cpp", parameters: { top_p: 0.9 } }, "chat/completions", { cache_prompt: true, top_p: 0.9 }],
  ])("are worded for %j", async (settings, path, fields) => {
    const rig = await Rig.start(() => "ok", settings);
    await rig.ask();
    expect(rig.server.requests).toMatchObject([{ path: `/v1/${path}`, body: { stream: true, ...fields } }]);
    expect(rig.server.requests[0]!.body).not.toHaveProperty("temperature");
  });

  test("name their role and goal", async () => {
    const rig = await Rig.start(() => "ok");
    await rig.ask({ role: "rater", goal: { key: "k", name: "Erdős.«a b»" } });
    expect(rig.server.requests[0]!.headers).toMatchObject({
      "x-prove-role": "rater",
      "x-prove-goal": "Erd%C5%91s.%C2%ABa%20b%C2%BB",
    });
  });

  test("share a cache key where the caller says that they begin alike", async () => {
    const rig = await Rig.start(() => "ok", { provider: "openai" });
    for (const [key, cacheKey] of ["aF", "bF", "aG"]) await rig.ask({ goal: { key: key!, name: "a" }, cacheKey });
    const [first, second, third] = rig.server.requests.map(({ body }) => body.prompt_cache_key);
    expect([second === first, third === first]).toEqual([true, false]);
  });

  test("ask for more as the difficulty rises, unless the user chose", async () => {
    const server = await serve(() => "ok");
    const rig = new Rig(server, { roles: { rater: { effort: "minimal", maxTokens: 500 } } });
    for (const difficulty of [0, 0.5, 1]) await rig.ask({ difficulty });
    await rig.ask({ role: "rater", difficulty: 1 });
    const asked = server.requests.map(({ body }) => `${body.reasoning_effort} ${body.max_tokens}`);
    expect(asked).toEqual(["low 16000", "medium 32000", "high 64000", "minimal 500"]);
  });

  test("give encrypted reasoning back to the model that wrote it, and to no other", async () => {
    const rig = await Rig.start(() => "ok", { provider: "openai", roles: { expert: { model: "another" } } });
    expect((await secondTurn(rig)).input.slice(1, 3)).toMatchObject([
      { encrypted_content: "sealed thoughts" },
      { phase: "final_answer" },
    ]);
    expect((await secondTurn(rig, "expert")).input[1]).toEqual({ role: "assistant", content: "ok" });
  });

  test("give OpenRouter's streamed reasoning back whole", async () => {
    const pieces = [{ text: "First " }, { text: "think.", signature: "s" }].map((piece) => ({
      delta: { reasoning_details: [{ type: "reasoning.text", index: 0, ...piece }] },
    }));
    const choices = [...pieces, { delta: { content: "ok" }, finish_reason: "stop" }];
    const stream = events(...choices.map((choice) => ({ choices: [choice] })));
    const rig = await Rig.start(() => stream, { provider: "openrouter" });
    expect((await secondTurn(rig)).messages[1]).toEqual({
      role: "assistant",
      content: "ok",
      reasoning_details: [{ type: "reasoning.text", index: 0, text: "First think.", signature: "s" }],
    });
  });
});

describe("keys", () => {
  test.each(PROVIDERS)("each goes only to the server that it was set for (%s)", async (provider) => {
    vi.stubEnv("OPENAI_API_KEY", KEY).stubEnv("OPENAI_ORG_ID", KEY).stubEnv("OPENAI_CUSTOM_HEADERS", `X-Key: ${KEY}`);
    vi.stubEnv("ANTHROPIC_AUTH_TOKEN", KEY).stubEnv("ANTHROPIC_CUSTOM_HEADERS", `X-Key: ${KEY}`);
    const other = await serve(() => "ok");
    const elsewhere = { provider, baseUrl: other.url };
    const roles = { rater: elsewhere, critic: { ...elsewhere, keyVariable: "OTHER" } };
    const rig = await Rig.start(() => "ok", { roles }, { ...process.env, OTHER: "other-key" });
    for (const role of ["proposer", "rater", "critic"] as const) await rig.ask({ role });
    vi.unstubAllEnvs();
    expect(rig.server.requests[0]!.headers.authorization).toBe(`Bearer ${KEY}`);
    expect(other.requests.map(({ headers }) => headers.authorization)).toEqual([undefined, "Bearer other-key"]);
    expect(JSON.stringify(other.requests)).not.toContain(KEY);
  });

  test("a redirect is not followed", async () => {
    const other = await serve(() => "ok");
    const rig = await Rig.start(() => ({ status: 307, headers: { location: `${other.url}/chat/completions` } }));
    expect(await rig.say()).toBe("<provider>");
    expect(rig.model.failure).toContain(`moved to ${other.url}`);
    expect(other.requests).toEqual([]);
  });

  test("one that the server echoes is kept out of the store and the messages", async () => {
    const script = inTurn(
      { text: `Your key is ${KEY}.`, calls: [{ name: "check", arguments: { code: KEY } }] },
      { status: 401, error: { message: `Wrong key: ${KEY}` } },
    );
    const rig = await Rig.start(script, { provider: "openai" }, { OPENAI_API_KEY: KEY });
    expect(await rig.say()).toBe("Your key is [key].");
    await rig.ask();
    expect(rig.model.failure).toContain("Wrong key: [key]");
    expect(rig.db.serialize().includes(KEY)).toBe(false);
  });
});

test("the probe tries each model with a tiny call, and says what is wrong", async () => {
  const server = await serve(({ body }) => {
    if (body.reasoning_effort) return { status: 400, error: { param: "reasoning_effort" } };
    return body.model === "good" ? "OK" : { status: 404 };
  });
  const plan = planModels({ model: "good", baseUrl: server.url, roles: { rater: { model: "typo" } } }, {})!;
  expect(await probeModels(plan, [])).toMatchObject([
    { model: "good", ok: true },
    { model: "typo", ok: false, message: expect.stringContaining("does not know the model typo") },
  ]);
  expect(server.requests.map(({ body }) => body.max_tokens)).toEqual([16, 16, 16, 16]);
});
