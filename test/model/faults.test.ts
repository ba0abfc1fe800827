import { describe, expect, test, vi } from "vitest";
import type { ModelSettings } from "../../src/model/settings.ts";
import { type Answer, inTurn, type Script, type ScriptedRequest } from "../support/scripted-model.ts";
import { events, PROVIDERS, refusal, Rig, serve, TEN_CENTS, user } from "./rig.ts";

describe.each(PROVIDERS)("through the %s adapter", (provider) => {
  const settings = { ...TEN_CENTS, provider, budget: 100 };

  test.each<[string, Answer, string, number]>([
    ["a 500", { status: 500 }, "refused", 0],
    ["a gateway's timeout", { status: 504, body: "<html>Gateway Timeout</html>" }, "dropped", 0.1],
    ["a reset", { text: "lost", fault: "reset" }, "dropped", 0.1],
    ["an error in place of the body", refusal(200, "Overloaded"), "refused", 0],
    ["a body of blank lines", { status: 200, body: "\n\n\n" }, "dropped", 0.1],
    ["a body that is no JSON", { status: 200, body: '{"choi' }, "dropped", 0.1],
    ["an error amid the stream", { text: "lost", fault: "stream-error" }, "lost", 0.1],
    ["a stream cut short", { text: "lost", fault: "cut" }, "lost", 0.1],
  ])("%s is tried again", async (_, fault, state, usd) => {
    const rig = await Rig.start(inTurn(fault, "good"), settings);
    expect(await rig.say()).toBe("good");
    expect(rig.ledger()).toEqual([
      [state, usd],
      ["answered", 0.001],
    ]);
  });

  test("a stalled stream is given up, and a slow one with keep-alives is not", async () => {
    const rig = await Rig.start(inTurn({ text: "lost", fault: "stall" }, { text: "slow", delayMs: 1500 }), {
      ...settings,
      stall: 1,
    });
    expect(await rig.say()).toBe("slow");
    expect(rig.spentUsd()).toBeGreaterThan(0.1);
  });

  test("a server that ignores `stream` is understood", async () => {
    const rig = await Rig.start(() => ({ text: "∀ x", fault: "plain-json", delayMs: 1 }), settings);
    expect(await rig.ask()).toMatchObject({ message: { content: "∀ x" }, costUsd: 0.001 });
  });

  test("a reply with no usage is charged at its reservation", async () => {
    const rig = await Rig.start(() => ({ text: "good", fault: "no-usage" }), settings);
    expect(await rig.ask()).toMatchObject({ message: { content: "good" }, costUsd: 0.1 });
  });

  test("a reply cut by the token limit is marked and billed", async () => {
    const rig = await Rig.start(() => "word".repeat(500), settings);
    expect(await rig.ask()).toMatchObject({ message: { content: "word".repeat(100) }, truncated: true, costUsd: 0.1 });
  });

  test("an empty reply is returned, and its conversation can go on", async () => {
    const rig = await Rig.start(inTurn("", "good"), settings);
    expect(await rig.say()).toBe("");
    await rig.ask({ messages: [user("Prove it."), { role: "assistant", content: "" }, user("Go on.")] });
    expect(rig.server.requests[1]!.messages[1]!.content).not.toBe("");
  });
});

describe("waiting", () => {
  test.each<[string, Answer]>([
    ["retry-after", { status: 429, headers: { "retry-after": "1" } }],
    ["retry-after-ms", { status: 429, headers: { "retry-after-ms": "1000", "retry-after": "600" } }],
    ["a delay in the body", { status: 429, body: '[{"error":{"message":"quota","details":[{"retryDelay":"1s"}]}}]' }],
    ["a 402 that asks for a retry", { status: 402, headers: { "retry-after": "1" } }],
  ])("%s holds back the whole queue, and is not working time", async (_, busy) => {
    const times: number[] = [];
    const rig = await Rig.start(() => (times.push(performance.now()) === 1 ? busy : "ok"), {
      ...TEN_CENTS,
      concurrency: 1,
    });
    expect(await rig.sayAtOnce(3)).toEqual(["ok", "ok", "ok"]);
    expect(times[1]! - times[0]!).toBeGreaterThan(990);
    expect(rig.db.prepare("SELECT sum(calls) FROM call_totals").pluck().get()).toBe(3);
  });

  test("an outage pauses the calls at no cost, and they go on when the server is back", async () => {
    const gone = await serve(() => "never");
    await gone.close();
    const rig = new Rig(gone, { ...TEN_CENTS, maxCalls: 4 });
    const replies = rig.sayAtOnce(4);
    await vi.waitUntil(() => rig.notices.length > 0, 20_000);
    expect(rig.spentUsd()).toBe(0);
    await serve(() => "back", gone.port);
    expect(await replies).toEqual(Array(4).fill("back"));
    expect(rig.notices).toEqual([
      expect.stringMatching(/ECONNREFUSED.*wait.*check --base-url/),
      expect.stringMatching(/answers again/),
    ]);
  });

  test("one server's outage leaves another's calls alone", async () => {
    const other = await serve(() => "other");
    const rig = await Rig.start(() => ({ status: 503, headers: { "retry-after": "600" } }), {
      concurrency: 1,
      roles: { rater: { baseUrl: other.url } },
    });
    void rig.ask();
    expect(await rig.say({ role: "rater" })).toBe("other");
  });

  test("a request that keeps failing while others are answered ends its conversation", async () => {
    const rig = await Rig.start(({ prompt }) => (prompt === "poison" ? { status: 500 } : "ok"), { maxCalls: 1e6 });
    let reply: string | undefined;
    void rig.say({ messages: [user("poison")] }).then((text) => (reply = text));
    await vi.waitUntil(async () => (await rig.ask()) && reply, 20_000);
    expect(reply).toBe("<overflow>");
  });

  test("a stream with no finish reason is whole only with its end marker", async () => {
    const chunk = (content: string) => ({ choices: [{ delta: { content } }] });
    const rig = await Rig.start(inTurn(events(chunk("half")), events(chunk("whole"), "[DONE]")));
    expect(await rig.say()).toBe("whole");
  });

  test("DeepSeek's failing finish reasons are no reply", async () => {
    const failed = events({ choices: [{ delta: { content: "half" }, finish_reason: "insufficient_system_resource" }] });
    expect(await (await Rig.start(inTurn(failed, "whole"))).say()).toBe("whole");
  });
});

describe("stopping", () => {
  test.each<[string, Answer, RegExp]>([
    ["a wrong key", refusal(401, "Incorrect API key provided"), /refused the key.*OPENAI_API_KEY/],
    [
      "a wrong key at Gemini",
      { status: 400, body: '[{"error":{"message":"API key not valid."}}]' },
      /API key not valid/,
    ],
    [
      "an unknown model",
      refusal(404, "No such model", { code: "model_not_found" }),
      /does not know the model scripted/,
    ],
    ["an unknown model at DeepSeek", refusal(400, "Model Not Exist"), /does not know the model/],
    ["an empty account", refusal(429, "You exceeded your quota", { type: "insufficient_quota" }), /out of credit/],
    ["an empty account at DeepSeek", refusal(402, "Insufficient Balance"), /out of credit/],
    ["an empty account at Anthropic", refusal(400, "Your credit balance is too low"), /out of credit/],
    ["a daily quota", refusal(429, "Quota exceeded", { details: [{ quotaId: "RequestsPerDay" }] }), /out of credit/],
    ["an empty account inside a 200", events({ error: { code: 402, message: "Buy more" } }), /out of credit/],
    ["a web page", { status: 200, body: "<html>", headers: { "content-type": "text/html" } }, /web page/],
    [
      "an error behind OpenRouter",
      refusal(400, "Provider returned error", { metadata: { raw: '{"error":{"message":"Region is closed"}}' } }),
      /Provider returned error: Region is closed/,
    ],
    [
      "a price that OpenRouter cannot meet",
      refusal(404, "No endpoints found that satisfy the max price for this request"),
      /has no provider of scripted at up to \$0 in and \$1000 out.*--price/,
    ],
    ["credit for a few tokens", refusal(402, "Needs fewer max_tokens. You can only afford 12"), /out of credit/],
    ["an unexplained first refusal", refusal(400, "No."), /rejects requests.*400 No\./],
  ])("%s stops all calls at once", async (_, answer, message) => {
    const rig = await Rig.start(() => answer, { ...TEN_CENTS, concurrency: 1 }, { OPENAI_API_KEY: "sk-0123456789" });
    expect(await rig.sayAtOnce(5)).toEqual(Array(5).fill("<provider>"));
    expect(rig.model.failure).toMatch(message);
    expect(rig.providerError()).toBe(rig.model.failure);
    expect(rig.ledger()).toEqual([["refused", 0]]);
  });

  test("a prompt that a working endpoint rejects ends only its conversation", async () => {
    const rig = await Rig.start(inTurn("ok", refusal(400, "Flagged.", { code: "invalid_prompt" }), "ok"));
    expect([await rig.say(), await rig.say(), await rig.say()]).toEqual(["ok", "<overflow>", "ok"]);
  });

  test.each<Answer>([
    refusal(400, "Your input exceeds the context window of this model."),
    refusal(400, "prompt is too long: 210000 tokens > 200000 maximum"),
    refusal(400, "The input token count (1200000) exceeds the maximum number of tokens allowed"),
    refusal(400, "This model's maximum context length is 65536 tokens. You requested 70000 (69900 + 100)"),
    refusal(400, "Too long", { metadata: { error_type: "context_length_exceeded" } }),
    refusal(400, "Too long", { type: "exceed_context_size_error" }),
    refusal(400, "input length and `max_tokens` exceed context limit: 199950 + 100 > 200000"),
    refusal(429, "Request too large on tokens per min (TPM): Limit 30000, Requested 45000."),
    refusal(400, "messages.1.content.0: Invalid `signature` in `thinking` block"),
    { status: 413, body: "" },
  ])("an overflow is reported at no cost: %j", async (answer) => {
    const rig = await Rig.start(() => answer, TEN_CENTS);
    expect(await rig.say()).toBe("<overflow>");
    expect(rig.ledger()).toEqual([["refused", 0]]);
    expect(rig.notices).toEqual([expect.stringContaining("cannot take a conversation")]);
  });
});

describe("rejected parameters", () => {
  test.each([
    ["reasoning_effort", refusal(400, "Unrecognized request argument supplied: reasoning_effort")],
    ["reasoning_effort", refusal(400, '"llama3" does not support thinking')],
    [
      "temperature",
      refusal(400, "Provider returned error", { metadata: { raw: '{"error":{"param":"temperature"}}' } }),
    ],
    ["temperature", refusal(400, "Only the default value is supported.", { param: "temperature" })],
    ["stream_options", { status: 422, body: '{"detail":[{"loc":["body","stream_options"],"msg":"Extra inputs"}]}' }],
    ["stream", refusal(400, "Your organization must be verified.", { param: "stream" })],
  ])("%s is left out from then on", async (field, answer) => {
    const rig = await Rig.start(({ body }) => (field in body ? answer : "ok"), { parameters: { temperature: 0.6 } });
    expect(await rig.sayAtOnce(2)).toEqual(["ok", "ok"]);
    await rig.ask();
    expect(rig.server.requests.slice(-3).filter(({ body }) => field in body)).toEqual([]);
    expect(rig.notices).toEqual([`scripted rejects ${field}, so it is left out.`]);
  });

  test("the output limit is renamed, never left out", async () => {
    const answer = refusal(400, "Unsupported parameter: 'max_tokens'. Use 'max_completion_tokens' instead.");
    const rig = await Rig.start(({ body }) => (body.max_tokens ? answer : "ok"), TEN_CENTS);
    expect(await rig.say()).toBe("ok");
    expect(rig.server.requests[1]!.body.max_completion_tokens).toBe(100);
  });

  test.each<[number, string, number[]]>([
    [400, "max_tokens is too large: 16000. This model supports at most 4096 completion tokens.", [8000, 4000]],
    [400, "This model's maximum context length is 8000 tokens. You requested 16010 (10 + 16000).", [4000]],
    [422, "`inputs` tokens + `max_new_tokens` must be <= 4096", [8000, 4000]],
    [
      402,
      "This needs more credits, or fewer max_tokens. You requested 16000 tokens, but can only afford 3,500",
      [3500],
    ],
    [429, "Request too large on tokens per min (TPM): Limit 8000, Requested 16500.", [3750]],
    [429, "This would exceed your rate limit of 4,000 output tokens per minute.", [4000]],
    [429, "Please reduce max_tokens.", [8000, 4000]],
  ])("the output limit is lowered for a %i: %s", async (status, message, limits) => {
    const rig = await Rig.start(({ body }) => (body.max_tokens > 4096 ? refusal(status, message) : "ok"));
    expect(await rig.say()).toBe("ok");
    expect(rig.server.requests.map(({ body }) => body.max_tokens)).toEqual([16_000, ...limits]);
  });

  test("a rate limit that the output limit fits is only waited for", async () => {
    const busy = refusal(429, "Over 80,000 output tokens per minute. Reduce the maximum tokens requested, or wait.");
    const rig = await Rig.start(inTurn(busy, "ok"));
    await rig.ask();
    expect(rig.server.requests.map(({ body }) => body.max_tokens)).toEqual([16_000, 16_000]);
  });

  test.each<[ModelSettings, string, string[]]>([
    [{ provider: "openai", effort: "minimal" }, "'minimal' is not supported. Use 'none', 'low' or 'high'.", ["low"]],
    [{ provider: "anthropic", effort: "xhigh" }, "No effort level 'xhigh'. Levels: high, low, max, medium.", ["high"]],
    [{ effort: "max" }, "Invalid value for reasoning_effort", ["xhigh", "high"]],
    [{ provider: "openrouter", effort: "none" }, "reasoning.effort must be one of low, high", ["low"]],
  ])("a refused effort falls to the nearest: %j", async (settings, message, sent) => {
    const effortOf = ({ body }: ScriptedRequest) =>
      body.reasoning_effort ?? (body.reasoning ?? body.output_config).effort;
    const script: Script = (request) => (["low", "high"].includes(effortOf(request)) ? "ok" : refusal(400, message));
    const rig = await Rig.start(script, settings);
    expect(await rig.say()).toBe("ok");
    expect(rig.server.requests.map(effortOf)).toEqual([settings.effort, ...sent]);
  });

  test("a fault in one message changes no later request", async () => {
    const script = inTurn("ok", refusal(400, "messages.1.content.0.type: Expected `thinking`, but found `text`"), "ok");
    const rig = await Rig.start(script, { provider: "anthropic" });
    expect([await rig.say(), await rig.say(), await rig.say()]).toEqual(["ok", "<overflow>", "ok"]);
    expect(rig.server.requests.at(-1)!.body).toHaveProperty("thinking");
  });

  test("refused adaptive thinking falls to a number of tokens", async () => {
    const script = inTurn(refusal(400, "adaptive thinking is not supported on this model"), "ok");
    const rig = await Rig.start(script, { provider: "anthropic" });
    expect(await rig.say()).toBe("ok");
    expect(rig.server.requests.map(({ body }) => body.thinking.type)).toEqual(["adaptive", "enabled"]);
  });

  test("a listed price that no provider of OpenRouter meets is raised, and the reservation with it", async () => {
    const tooLow = refusal(404, "No endpoints found that satisfy the max price for this request");
    const script: Script = ({ body }) =>
      body.provider.max_price.completion < 1 ? tooLow : { text: "ok", fault: "no-usage" };
    const parameters = { provider: { sort: "throughput", max_price: { completion: 99 } } };
    const rig = await Rig.start(script, { provider: "openrouter", model: "gpt-4o-mini", parameters });
    expect(await rig.say()).toBe("ok");
    expect(rig.server.requests.map(({ body }) => body.provider)).toEqual([
      { sort: "throughput", max_price: { prompt: 0.15, completion: 0.6 } },
      { sort: "throughput", max_price: { prompt: 0.3, completion: 1.2 } },
    ]);
    expect(rig.spentUsd()).toBeGreaterThan((16_000 * 1.2) / 1e6);
  });
});
