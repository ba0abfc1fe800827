/** What today's providers and local servers do, in their own words. */
import { describe, expect, test } from "vitest";
import { TOOLS as REAL_TOOLS } from "../../src/agent/tools.ts";
import { planModels } from "../../src/model/config.ts";
import type { Message } from "../../src/model/model.ts";
import { probeModels } from "../../src/model/probe.ts";
import type { ModelSettings } from "../../src/model/settings.ts";
import { type Answer, inTurn, type ScriptedRequest } from "../support/scripted-model.ts";
import { events, PROVIDERS, refusal, Rig, serve, TEN_CENTS, user } from "./rig.ts";

function named(...chunks: { type: string; [field: string]: unknown }[]): Answer {
  const body = chunks.map((chunk) => `event: ${chunk.type}\ndata: ${JSON.stringify(chunk)}\n\n`).join("");
  return { status: 200, headers: { "content-type": "text/event-stream" }, body };
}

describe("a refusal for reasons of policy", () => {
  const usage = { input_tokens: 10, output_tokens: 5 };
  const begun = { type: "response.output_item.added" };
  const failed = (code: string, more = {}): Answer =>
    named(begun, { type: "response.failed", response: { status: "failed", error: { code, message: "No." }, ...more } });
  const filtered = { status: "incomplete", incomplete_details: { reason: "content_filter" }, output: [], usage };
  const stop = { stop_reason: "refusal", stop_details: { category: "cryptanalysis", explanation: "No." } };
  const chatUsage = { usage: { prompt_tokens: 10, completion_tokens: 5 } };

  test.each<[string, ModelSettings["provider"], Answer, number]>([
    ["bio_policy", "openai", failed("bio_policy", { usage }), 0.015],
    ["misalignment_policy_violation", "openai", failed("misalignment_policy_violation", { usage }), 0.015],
    ["content_filter", "openai", named({ type: "response.incomplete", response: filtered }), 0.015],
    ["cyber_policy", "openai", refusal(400, "No.", { code: "cyber_policy" }), 0],
    ["cryptanalysis", "anthropic", named({ type: "message_delta", delta: stop, usage }), 0.015],
    [
      "content_filter",
      "generic",
      events({ choices: [{ delta: {}, finish_reason: "content_filter" }] }, chatUsage),
      0.015,
    ],
  ])("%s at %s is shown, and ends the calls for that target alone", async (reason, provider, answer, usd) => {
    const rig = await Rig.start(({ goal }) => (goal === "a" ? answer : "ok"), { ...TEN_CENTS, provider });
    const replies = [await rig.say(), await rig.say(), await rig.say(), await rig.say()];
    expect(replies).toEqual(["<overflow>", "<overflow>", "<declined>", "<declined>"]);
    expect(rig.server.requests).toHaveLength(3);
    expect(rig.spentUsd()).toBeCloseTo(usd);
    expect(rig.notices).toEqual([expect.stringContaining(reason)]);
    expect(await rig.say({ targetId: 2, goal: { key: "b", name: "b" } })).toBe("ok");
    expect(await rig.resume().say()).toBe("<overflow>");
  });

  test("is not risked again where it is written off at a high price", async () => {
    const rig = await Rig.start(() => failed("bio_policy"), { ...TEN_CENTS, provider: "openai", budget: 1 });
    expect(await rig.say()).toBe("<declined>");
    expect(rig.ledger()).toEqual([["lost", 0.1]]);
  });
});

test.each<[string, Answer]>([
  [
    "Anthropic",
    refusal(429, "Wait.", { type: "rate_limit_error", details: { error_code: "enforced_spend_limit_reached" } }),
  ],
  ["Gemini", refusal(429, "Your project has exceeded its monthly spending cap.", { status: "RESOURCE_EXHAUSTED" })],
  ["Gemini", refusal(429, "Your prepayment credits are depleted.", { status: "RESOURCE_EXHAUSTED" })],
])("a spending cap at %s stops the calls (%#)", async (_, answer) => {
  const rig = await Rig.start(inTurn(answer, "ok"));
  expect(await rig.say()).toBe("<provider>");
  expect(rig.model.failure).toContain("out of credit or quota");
});

describe("Claude's cache", () => {
  const CLAUDE: ModelSettings = { provider: "anthropic", model: "claude-sonnet-5-6" };
  const calling: Answer = { text: "", calls: [{ name: "check", arguments: {} }] };
  const lives = ({ body }: ScriptedRequest): string[] => [
    ...new Set(
      JSON.stringify(body)
        .match(/(?<="cache_control":)\{.*?\}/g)!
        .map((text) => JSON.parse(text).ttl ?? "5m"),
    ),
  ];

  test("is kept for an hour once a turn has been slow", async () => {
    const rig = await Rig.start(() => calling, CLAUDE);
    const messages = [user("Prove it.")];
    await rig.turn(messages);
    await rig.turn(messages);
    rig.db.prepare("UPDATE calls SET created_at = ?").run(new Date(Date.now() - 6 * 60_000).toISOString());
    await rig.turn(messages);
    await rig.turn(messages);
    expect(rig.server.requests.map(lives)).toEqual([["5m"], ["5m"], ["1h"], ["1h"]]);
  });

  test.each<ModelSettings>([{ effort: "high" }, { parameters: { cache_control: { type: "ephemeral", ttl: "1h" } } }])(
    "is kept for an hour with %j, at twice the input price",
    async (settings) => {
      const rig = await Rig.start(() => ({ text: "ok", usage: { input: 1000, output: 0 } }), {
        ...CLAUDE,
        ...settings,
      });
      await rig.turn([user("Prove it.")]);
      expect(rig.server.requests.map(lives)).toEqual([["1h"]]);
      expect(rig.server.requests[0]!.body).not.toHaveProperty("cache_control");
      expect(rig.spentUsd()).toBeCloseTo((1000 * 4) / 1e6, 9);
    },
  );

  test("is kept for five minutes at a gateway that knows no other", async () => {
    const refused = refusal(400, "messages.0.content.0.text.cache_control.ttl: Extra inputs are not permitted");
    const rig = await Rig.start((request) => (lives(request).includes("1h") ? refused : "ok"), CLAUDE);
    expect((await rig.turn([user("Prove it.")], { difficulty: 1 })).content).toBe("ok");
  });
});

describe("llama.cpp's grammar", () => {
  const refused = refusal(400, "Failed to initialize samplers: failed to parse grammar");

  test("can be made of our schemas", async () => {
    const rig = await Rig.start(({ body }) => (/"(max|min)Length"/.test(JSON.stringify(body.tools)) ? refused : "ok"));
    expect(await rig.say({ tools: REAL_TOOLS })).toBe("ok");
  });

  test("is tried by the probe", async () => {
    const { url } = await serve(({ tools }) => (tools.length > 0 ? refused : "ok"));
    const [probe] = await probeModels(planModels({ model: "m", baseUrl: url }, {})!, REAL_TOOLS);
    expect(probe!.message).toMatch(/plain text, but refuses tools.*grammar/);
  });
});

describe("a garbled call", () => {
  const code = 'by\n  simp [f, "}"]';
  const json = JSON.stringify({ code });
  const CHECK = [["check", { code }]];

  /** Also makes sure that the server takes the conversation back. */
  async function callsOf(answer: Answer, settings: ModelSettings = {}) {
    const rig = await Rig.start(inTurn(answer, "ok"), settings);
    const messages = [user("Prove it.")];
    const { toolCalls = [] } = await rig.turn(messages, { tools: REAL_TOOLS });
    if (toolCalls.length > 0) await rig.turn(messages, { tools: REAL_TOOLS });
    expect(new Set(toolCalls.map(({ id }) => id)).size).toBe(toolCalls.length);
    return { calls: toolCalls.map((call) => [call.name, JSON.parse(call.arguments)]), notices: rig.notices };
  }

  test.each<[string, string, unknown[]]>([
    ["check", JSON.stringify(json), CHECK],
    ["functions.check", json, CHECK],
    ["check<|channel|>commentary", json, CHECK],
    ["check", json.replace("\\n", "\n"), CHECK],
    ["check", `\`\`\`json\n${json}\n\`\`\``, CHECK],
    ["check", `{"arguments": ${json}}`, CHECK],
    ["check", json + json, [...CHECK, ...CHECK]],
    [
      "try_tactics",
      JSON.stringify({ tactics: '["simp", "omega"]' }),
      [["try_tactics", { tactics: ["simp", "omega"] }]],
    ],
    ["try_tactics", JSON.stringify({ tactics: "simp [a, b]" }), [["try_tactics", { tactics: ["simp [a, b]"] }]]],
  ])("to %s with %s is mended", async (name, text, expected) => {
    const usage = { output: 1 };
    const pieces = [{ index: 0, id: "a", function: { name, arguments: text } }];
    const answer = events({ choices: [{ delta: { tool_calls: pieces }, finish_reason: "tool_calls" }], usage });
    expect(await callsOf(answer)).toEqual({ calls: expected, notices: [] });
  });

  test.each([
    `So.\n<tool_call>\n{"name": "check", "arguments": ${json}}\n</tool_call>`,
    `\`\`\`json\n{"name": "check", "parameters": ${json}}\n\`\`\``,
    `<tool_call>\n<function=check>\n<parameter=code>\n${code}\n</parameter>\n</function>\n</tool_call>`,
    `<function=check>${json}</function>`,
    `<invoke name="check"><parameter name="code">${code}</parameter></invoke>`,
    `<tool_call>check\n<arg_key>code</arg_key>\n<arg_value>${code}</arg_value>\n</tool_call>`,
    `[TOOL_CALLS]check[ARGS]${json}`,
    `<|channel|>commentary to=functions.check <|constrain|>json<|message|>${json}<|call|>`,
    `<think>{"name": "read", "arguments": {}}</think>{"name": "check", "arguments": ${json}}`,
  ])("is read from the text %j", async (text) => {
    expect(await callsOf(text)).toEqual({ calls: CHECK, notices: [expect.stringContaining("tool parser")] });
  });

  test.each(PROVIDERS)("from the text goes back to %s as a call", async (provider) => {
    expect((await callsOf(`<function=check>${json}</function>`, { provider })).calls).toEqual(CHECK);
  });

  test("in the text may have a name among its arguments", async () => {
    const { calls } = await callsOf('{"type": "function", "name": "read", "parameters": {"name": "f"}}');
    expect(calls).toEqual([["read", { name: "f" }]]);
  });

  test("is not seen in other JSON", async () => {
    expect(await callsOf('{"name": "foo", "arguments": {}} {"name": "check"}')).toEqual({ calls: [], notices: [] });
  });

  test.each<[Answer, unknown[]]>([
    [
      refusal(400, "Failed.", { code: "tool_use_failed", failed_generation: `<function=check${json}</function>` }),
      CHECK,
    ],
    [refusal(400, "Failed to call a function.", { code: "tool_use_failed" }), []],
    [refusal(500, "error parsing tool call: raw='{', err=unexpected end of JSON input"), []],
  ])("that the server refuses is a reply, even at the first call (%#)", async (answer, expected) => {
    expect((await callsOf(answer)).calls).toEqual(expected);
  });

  const header = { name: "check", arguments: "" };
  const halves = [json.slice(0, 9), json.slice(9)];
  test.each<[string | undefined, object[]]>([
    [undefined, [{ ...header, arguments: json }]],
    ["same", [header, ...halves.map((half) => ({ arguments: half }))]],
    ["same", [...halves.map((half) => ({ ...header, arguments: half })), header]],
  ])("is kept apart from the next, with one index and the id %s (%#)", async (id, pieces) => {
    const chunks = [...pieces, ...pieces].map((piece) => ({
      choices: [{ delta: { tool_calls: [{ index: 0, id, function: piece }] } }],
    }));
    expect((await callsOf(events(...chunks, "[DONE]"))).calls).toEqual([...CHECK, ...CHECK]);
  });
});

describe("Ollama", () => {
  async function kinds(context: number, provider: ModelSettings["provider"]): Promise<string[]> {
    const rig = await Rig.start(
      ({ input }) => {
        const tokens = Math.ceil(input.length / 4);
        return { text: "ok", usage: { input: tokens > context ? tokens - 300 : tokens } };
      },
      { provider },
    );
    const messages: Message[] = [];
    const seen: string[] = [];
    for (let turn = 0; turn < 4 && !seen.includes("overflow"); turn++) {
      messages.push(user("word ".repeat(240)));
      const reply = await rig.ask({ messages });
      seen.push(reply.kind);
      if (reply.kind === "reply") messages.push(reply.message);
    }
    return seen;
  }

  test("overflows after a reply for which it dropped a message", async () => {
    expect(await kinds(700, "ollama")).toEqual(["reply", "reply", "reply", "overflow"]);
    expect(await kinds(7000, "ollama")).not.toContain("overflow");
    // Other servers leave cached tokens out of their count.
    expect(await kinds(700, "generic")).not.toContain("overflow");
  });
});
