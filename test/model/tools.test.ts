import { describe, expect, test } from "vitest";
import { digestOf } from "../../src/digest.ts";
import type { Message } from "../../src/model/model.ts";
import { promptDigest, transcriptOf } from "../../src/store/calls.ts";
import { type Answer, inTurn } from "../support/scripted-model.ts";
import { events, PROVIDERS, refusal, Rig, serve, TEN_CENTS, TOOLS, user } from "./rig.ts";

const CALLS = [
  { name: "check", arguments: { code: "∀ n, n = n" } },
  { name: "search", arguments: {} },
];
const opening = (): Message[] => [{ role: "system", content: "Be right." }, user("Prove it.")];
const deltas = (...pieces: object[]): Answer =>
  events(...pieces.map((delta) => ({ choices: [{ delta }] })), { choices: [{ delta: {}, finish_reason: "stop" }] });

describe.each(PROVIDERS)("through the %s adapter", (provider) => {
  test.each([undefined, "plain-json"] as const)("tools are called and answered (%s)", async (fault) => {
    const rig = await Rig.start(inTurn({ text: "First.", calls: CALLS, fault }, { text: "", calls: CALLS }), {
      provider,
    });
    const messages = opening();
    expect(await rig.turn(messages)).toMatchObject({
      content: "First.",
      toolCalls: [
        { name: "check", arguments: '{"code":"∀ n, n = n"}' },
        { name: "search", arguments: "{}" },
      ],
    });
    await rig.turn(messages);
    messages.push(user("Go on."));
    await rig.turn(messages);

    const [, second, third] = rig.server.requests;
    expect(third!.tools).toEqual(["check", "search"]);
    const results = ["tool: result of check", "tool: result of search"];
    expect(third!.messages.map(({ role, content }) => `${role}: ${content}`)).toEqual([
      "system: Be right.",
      "user: Prove it.",
      "assistant: First.",
      ...results,
      "assistant: ",
      ...results,
      "user: Go on.",
    ]);
    expect(third!.billed!.cached).toBe(second!.billed!.input);
    expect(transcriptOf(rig.db, 3)).toEqual({ prompt: messages.slice(0, -3), reply: messages.at(-3) });
  });

  test("malformed and cut-off arguments reach the caller, and the conversation goes on", async () => {
    const calls = ["[1", "", `{"code": "${"x".repeat(900)}"}`].map((text) => ({ name: "check", arguments: text }));
    const rig = await Rig.start(inTurn({ text: "", calls }, "ok"), { ...TEN_CENTS, provider });
    const messages = opening();
    const { toolCalls } = await rig.turn(messages);
    expect([toolCalls![0]!.arguments, toolCalls![2]!.arguments.length]).toEqual(["[1", 398]);
    expect((await rig.turn(messages)).content).toBe("ok");
  });

  test.each(PROVIDERS)("a conversation passes to a model at %s, with tools or without", async (other) => {
    const server = await serve(() => ({ text: "", calls: CALLS }));
    const rig = new Rig(server, { provider, roles: { expert: { model: "b", provider: other, baseUrl: server.url } } });
    const messages = opening();
    await rig.turn(messages);
    await rig.turn(messages, { role: "expert" });
    expect(JSON.stringify(server.requests[1]!.body)).not.toMatch(/sealed|signature/);
    await rig.turn(messages, { tools: [] });
    expect(server.requests[2]!.messages.slice(2, 4)).toEqual([
      { role: "assistant", content: 'check {"code":"∀ n, n = n"}\n\nsearch {}' },
      { role: "user", content: "result of check" },
    ]);
  });

  test("the scripted server refuses a call with no result, and a result with no call", async () => {
    const rig = await Rig.start(() => ({ text: "", calls: CALLS }), { provider });
    const messages = opening();
    await rig.turn(messages);
    await rig.ask({ tools: TOOLS, messages: messages.slice(0, -1) });
    await rig.ask({ tools: TOOLS, messages: messages.toSpliced(2, 1) });
    expect(rig.server.invalid).toEqual([expect.stringMatching(/no result/), expect.stringMatching(/answers no call/)]);
  });
});

describe("reasoning between tool calls", () => {
  async function secondRequest(rig: Rig): Promise<Record<string, any>> {
    const messages = opening();
    await rig.turn(messages);
    await rig.turn(messages);
    return rig.server.requests.at(-1)!.body;
  }
  const call = { index: 0, id: "a", function: { name: "check", arguments: "{}" } };

  test("goes back to Responses with the calls that it led to", async () => {
    const { input } = await secondRequest(await Rig.start(() => ({ text: "", calls: CALLS }), { provider: "openai" }));
    expect(input.slice(2, 4)).toMatchObject([{ encrypted_content: "sealed thoughts" }, { id: "fc_call_0_0" }]);
  });

  test("goes back to Messages signed, between cache breakpoints", async () => {
    const rig = await Rig.start(() => ({ text: "", calls: CALLS }), { provider: "anthropic" });
    const cached = { cache_control: { type: "ephemeral" } };
    expect(await secondRequest(rig)).toMatchObject({
      system: [cached],
      messages: [
        { content: [cached] },
        { content: [{ type: "thinking", signature: "signature_0" }, { type: "tool_use" }, { type: "tool_use" }] },
        { content: [{ type: "tool_result" }, { type: "tool_result", ...cached }] },
      ],
    });
  });

  test("goes back to DeepSeek in every turn, also in one that had none", async () => {
    const thought = deltas({ reasoning_content: "So " }, { reasoning_content: "check." }, { tool_calls: [call] });
    for (const [answer, expected] of [[thought, "So check."] as const, [deltas({ tool_calls: [call] }), ""] as const]) {
      const { messages } = await secondRequest(await Rig.start(() => answer, { provider: "deepseek", price: [0, 0] }));
      expect(messages[2].reasoning_content).toBe(expected);
    }
  });

  test("is left out for a server that refuses its own", async () => {
    const refused = refusal(400, "'messages.2' : property 'reasoning' is unsupported");
    const rig = await Rig.start(({ body }) =>
      body.messages[2]?.reasoning ? refused : deltas({ reasoning: "Hm." }, { tool_calls: [call] }),
    );
    expect((await secondRequest(rig)).messages[2]).not.toHaveProperty("reasoning");
  });

  test("goes back to Gemini on its call, though the calls have one index and no id", async () => {
    const extra_content = { google: { thought_signature: "s" } };
    const pieces = [{ function: call.function, extra_content }, { function: { name: "search", arguments: { a: 1 } } }];
    const rig = await Rig.start(() => deltas({ tool_calls: pieces }), { provider: "gemini" });
    const [first, second] = (await secondRequest(rig)).messages[2].tool_calls;
    expect([first.extra_content, second.extra_content]).toEqual([extra_content, undefined]);
    expect(second.function).toEqual({ name: "search", arguments: '{"a":1}' });
    expect(first.id).not.toBe(second.id);
  });
});

test.each<[string, Answer]>([
  ["OpenAI", refusal(400, "Unsupported parameter: 'tools' is not supported with this model.", { param: "tools" })],
  ["OpenAI", refusal(404, "tools is not supported in this model. For a list of supported models, see the guide.")],
  ["OpenAI", refusal(400, "Function tools with reasoning_effort are not supported", { param: "reasoning_effort" })],
  ["vLLM", refusal(400, '"auto" tool choice requires --enable-auto-tool-choice and --tool-call-parser to be set')],
  ["llama.cpp", refusal(500, "tools param requires --jinja flag")],
  ["llama.cpp", refusal(500, "Unsupported param: tools")],
  ["Ollama", refusal(400, "registry.ollama.ai/library/gemma:2b does not support tools")],
  ["OpenRouter", refusal(404, "No endpoints found that support tool use.")],
  ["OpenRouter", refusal(400, "Provider returned error", { metadata: { raw: "Function calling is not enabled" } })],
  ["a strict server", { status: 422, body: '{"detail":[{"loc":["body","tools"],"msg":"Extra inputs"}]}' }],
])("a refusal of tools by %s is free, said once and remembered (%#)", async (_, answer) => {
  const rig = await Rig.start(({ tools }) => (tools.length > 0 ? answer : "ok"), TEN_CENTS);
  expect(await rig.sayAtOnce(2, { tools: TOOLS })).toEqual(["<no-tools>", "<no-tools>"]);
  expect(rig.spentUsd()).toBe(0);
  const sent = rig.server.requests.length;
  expect([await rig.say({ tools: TOOLS }), await rig.say()]).toEqual(["<no-tools>", "ok"]);
  expect(rig.server.requests).toHaveLength(sent + 1);
  expect(rig.notices).toEqual([expect.stringContaining("refuses tools")]);
});

test("a digest covers tool calls, and is that of format 1 without them", () => {
  const calling = (text: string): Message[] => [
    { role: "assistant", content: "", toolCalls: [{ id: "a", name: "check", arguments: text }] },
  ];
  expect(promptDigest(calling("1"))).not.toBe(promptDigest(calling("2")));
  expect(promptDigest([user("a")])).toBe(digestOf([["user", "a"]]));
});
