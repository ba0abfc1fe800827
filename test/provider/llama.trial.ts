/** The model layer against llama.cpp's server, which we did not write. `PROVE_GGUF` names any small chat model. */
import { fileURLToPath } from "node:url";
import { execa } from "execa";
import { afterAll, beforeAll, expect, onTestFinished, test, vi } from "vitest";
import { readCall, TOOLS } from "../../src/agent/tools.ts";
import type { Message, Reply, Tool } from "../../src/model/model.ts";
import { planModels } from "../../src/model/config.ts";
import { probeModels } from "../../src/model/probe.ts";
import type { ModelSettings } from "../../src/model/settings.ts";
import { Rig, user } from "../model/rig.ts";
import { Workspace } from "../support/cli.ts";
import { freePort } from "../support/port.ts";

const KEY = "trial-key-0123456789";
const PATIENT = { timeout: 120_000, interval: 200 };
const port = await freePort();
const url = `http://127.0.0.1:${port}/v1`;
const SETTINGS: ModelSettings = {
  provider: "llama.cpp",
  price: [1, 2, 0.1],
  maxTokens: 24,
  parameters: { temperature: 0 },
};
const TEMPLATE = fileURLToPath(new URL("tools.jinja", import.meta.url));
const READ: Tool = {
  name: "read",
  description: "Shows a lemma.",
  parameters: { type: "object", properties: { name: { enum: ["add_comm", "mul_comm"] } }, required: ["name"] },
};
let stop: () => Promise<unknown>;

function startServer(template = ["--jinja", "--chat-template-file", TEMPLATE]): void {
  const model = process.env.PROVE_GGUF;
  if (!model) throw new Error("Set PROVE_GGUF to a model file, and put llama-server on PATH.");
  const sizes = ["--ctx-size", "4096", "--parallel", "1", "--threads", "1"];
  const address = ["--host", "127.0.0.1", "--port", String(port), "--api-key", KEY];
  const server = execa("llama-server", ["--model", model, ...sizes, ...address, ...template], {
    reject: false,
    stdio: "ignore",
  });
  stop = () => (server.kill("SIGKILL"), server);
}

function rig(key = KEY) {
  return new Rig({ url }, SETTINGS, { OPENAI_API_KEY: key });
}

beforeAll(async () => {
  startServer();
  const plan = planModels({ ...SETTINGS, model: "small", baseUrl: url }, { OPENAI_API_KEY: KEY })!;
  await vi.waitFor(async () => expect(await probeModels(plan, TOOLS)).toMatchObject([{ message: "answers" }]), PATIENT);
});
afterAll(() => stop());

test("a conversation is streamed, cut at the limit, billed, and served from the prefix cache", async () => {
  const trial = rig();
  const question = user("Write a long story about ∀ and ∃.");
  const first = (await trial.ask({ messages: [question] })) as Reply & { message: Message };
  expect(first).toMatchObject({ kind: "reply", truncated: true });
  await trial.ask({ messages: [question, first.message, user("Go on.")] });
  const [one, two] = trial.db.prepare<[], Record<string, number>>("SELECT * FROM calls ORDER BY id").all();
  expect(one!.output_tokens).toBe(24);
  expect(two!.cached_tokens).toBeGreaterThanOrEqual(one!.input_tokens!);
  expect(trial.model.failure).toBeNull();
});

// The server speaks all three APIs. A tiny model calls a tool only when the server's grammar makes it.
test.each([
  ["llama.cpp", "required"],
  ["openai", "required"],
  ["anthropic", { type: "any" }],
] as const)("tools are called and answered, as by %s, from the prefix cache", async (provider, tool_choice) => {
  const parameters = { temperature: 0, tool_choice, parallel_tool_calls: false };
  const trial = new Rig({ url }, { ...SETTINGS, provider, maxTokens: 80, parameters }, { OPENAI_API_KEY: KEY });
  const example = { id: "call_0", name: "read", arguments: '{"name":"mul_comm"}' };
  const messages: Message[] = [
    user("Read mul_comm."),
    { role: "assistant", content: "", toolCalls: [example] },
    { role: "tool", toolCallId: example.id, content: "a * b = b * a" },
  ];
  for (let turn = 0; turn < 2; turn++) {
    messages.push(user("Read add_comm."));
    const { toolCalls } = await trial.turn(messages, { tools: [READ] });
    expect(toolCalls).toMatchObject([{ name: "read" }]);
    expect(JSON.parse(toolCalls![0]!.arguments)).toEqual({ name: expect.stringMatching(/_comm$/) });
  }
  const [one, two] = trial.db.prepare<[], Record<string, number>>("SELECT * FROM calls ORDER BY id").all();
  expect(two!.cached_tokens).toBeGreaterThanOrEqual(one!.input_tokens!);
  expect(trial.model.failure).toBeNull();
});

test("a call is written by the grammar of our own tools", async () => {
  const parameters = { temperature: 0, tool_choice: "required", parallel_tool_calls: false };
  const trial = new Rig({ url }, { ...SETTINGS, maxTokens: 200, parameters }, { OPENAI_API_KEY: KEY });
  const examples = ["mul_comm", "add_zero"].flatMap((name): Message[] => [
    user(`Read ${name}.`),
    { role: "assistant", content: "", toolCalls: [{ id: name, name: "read", arguments: JSON.stringify({ name }) }] },
    { role: "tool", toolCallId: name, content: "A theorem." },
  ]);
  const { toolCalls } = await trial.turn([...examples, user("Read add_comm.")], { tools: TOOLS });
  expect(readCall(toolCalls![0]!)).toHaveProperty("args");
});

test("an overflow costs nothing", async () => {
  const trial = rig();
  expect(await trial.say({ messages: [user("one two three ".repeat(3000))] })).toBe("<overflow>");
  expect(trial.spentUsd()).toBe(0);
});

test("a wrong key stops the calls", async () => {
  const trial = rig("wrong");
  expect(await trial.say()).toBe("<provider>");
  expect(trial.model.failure).toContain("refused the key");
});

test("the model's garbage proves nothing and breaks nothing", async () => {
  const workspace = new Workspace({
    "a.lean": "theorem hard (n : Nat) : ∃ p > n, ∀ d, d ∣ p → d = 1 ∨ d = p := sorry\n",
  });
  onTestFinished(() => workspace.remove());
  const model = ["--model", "small", "--base-url", url, "--max-calls", "3", "--max-tokens", "100"];
  const result = await workspace.prove(["a.lean", "--no-auto", ...model], { env: { OPENAI_API_KEY: KEY } });
  expect(result).toMatchObject({ exitCode: 0, statuses: { hard: "open" }, run: { modelCalls: 3 } });
});

test("a call outlives a restart of the server, which then refuses tools", async () => {
  const trial = rig();
  await stop();
  const reply = trial.ask();
  await vi.waitUntil(() => trial.notices.length > 0, PATIENT);
  startServer(["--no-jinja"]);
  expect(await reply).toMatchObject({ kind: "reply" });
  expect(await trial.say({ tools: [READ] })).toBe("<no-tools>");
});
