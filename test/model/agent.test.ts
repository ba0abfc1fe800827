import { RequestError, type ToolCall } from "@agentclientprotocol/sdk";
import { expect, onTestFinished, test, vi } from "vitest";
import { isOurs } from "../../src/model/acp/permissions.ts";
import { failureIn, failureOf } from "../../src/model/acp/trouble.ts";
import { planModels } from "../../src/model/config.ts";
import { probeModels } from "../../src/model/probe.ts";
import type { ModelSettings } from "../../src/model/settings.ts";
import { scriptedAgent, type Step } from "../support/agent-rig.ts";
import { running } from "../support/processes.ts";
import { PATIENTLY } from "../support/system.ts";
import { Rig, serve, TOOLS, user } from "./rig.ts";

const CHECK: Step = { tool: "check", args: { code: "rfl" } };

/** The API is there so that a call to it would show. */
async function start(sessions: Step[][], settings: ModelSettings = {}) {
  const agent = scriptedAgent({ sessions: { "": sessions } });
  return { agent, rig: await Rig.start(() => "From the API.", { agent: agent.command, ...settings }) };
}

test("an agent works in one session, with our tools and nothing else, for no money", async () => {
  vi.stubEnv("GEMINI_API_KEY", "key").stubEnv("GPU_SECRET", "key").stubEnv("AGENT_SETTING", "on");
  onTestFinished(() => void vi.unstubAllEnvs());
  const asks: Step[] = [{ ask: { title: "mcp__prove__check" } }, { ask: { title: "ls", kind: "execute" } }];
  const { agent, rig } = await start([[...asks, { say: "So." }, CHECK, { next: "end" }, { say: "Done." }]], {
    roles: { rater: { model: "paid", keyVariable: "GPU_SECRET" } },
  });
  const messages = [user("Prove it.")];
  expect(await rig.turn(messages)).toMatchObject({ content: "So.", toolCalls: [{ arguments: '{"code":"rfl"}' }] });
  await rig.turn(messages);
  messages.push(user("Go on."));
  expect((await rig.turn(messages)).content).toBe("Done.");

  expect(agent.seen("prompt")).toEqual([expect.stringMatching(/make progress[^]*Prove it/), "Go on."]);
  expect(agent.seen("result")).toEqual(["result of check"]);
  expect(agent.seen("permission")).toEqual(["allow_once", "reject_once"]);
  expect(agent.seen("tools")).toMatchObject([
    TOOLS.map(({ name }) => ({ name, annotations: { destructiveHint: false } })),
  ]);
  const [seen] = agent.seen("start") as { variables: string[] }[];
  expect(seen).toMatchObject({ files: [], clientCapabilities: { fs: { readTextFile: false }, terminal: false } });
  expect(seen!.variables.filter((name) => /GEMINI|GPU_|AGENT_SETTING/.test(name))).toEqual(["AGENT_SETTING"]);
  expect([rig.spentUsd(), rig.server.requests.length]).toEqual([0, 0]);
  expect(await rig.say({ role: "rater" })).toBe("From the API.");

  rig.model.leave([...messages, user("Over.")]);
  await expect.poll(() => running(agent.seen("pid")), PATIENTLY).toEqual([]);
});

test("after a crash, a new session is told the conversation so far", async () => {
  const { agent, rig } = await start([[CHECK, { next: "crash" }], [{ say: "Back." }]]);
  const messages = [user("Prove it.")];
  await rig.turn(messages);
  expect((await rig.turn(messages)).content).toBe("Back.");
  expect(agent.seen("prompt")[1]).toMatch(/Prove it[^]*rfl[^]*result of check/);
  expect(rig.notices).toEqual([expect.stringContaining("status 3")]);
});

test("an agent that hangs is ended with its children, and its target is left after three tries", async () => {
  const { agent, rig } = await start([[{ next: "hang" }], [{ next: "crash" }]], { stall: 2 });
  expect(await rig.say()).toBe("<crashed>");
  expect(agent.seen("goal")).toHaveLength(3);
  await expect.poll(() => running(agent.seen("pid")), PATIENTLY).toEqual([]);
  expect([rig.model.failure, rig.server.requests]).toEqual([null, []]);
});

test("a usage limit is waited for, and is no call", async () => {
  const { rig } = await start([[{ say: "You've hit your limit · resets in 3h" }]], { maxCalls: 1 });
  const reply = rig.say();
  await vi.waitUntil(() => rig.notices.some((line) => line.includes("usage limit, waiting until")), PATIENTLY);
  expect(rig.wait().what).toContain("usage limit");
  rig.interrupt.abort();
  expect(await reply).toBe("<cancelled>");
  expect([rig.ledger(), rig.server.requests]).toEqual([[["refused", 0]], []]);
});

test("a missing login or program stops the run, and the probe says so", async () => {
  const { command } = scriptedAgent({ sessions: {}, loggedOut: true });
  for (const [agent, message] of [
    [command, /is not logged in/],
    ["./no-such-agent", /status 127.*no-such-agent/],
  ] as const) {
    const rig = new Rig(await serve(() => ""), { agent });
    expect(await rig.say()).toBe("<provider>");
    expect(rig.model.failure).toMatch(message);
    expect(await probeModels(planModels({ agent }, {})!, TOOLS)).toMatchObject([{ ok: false, message }]);
  }
});

test.each<[Partial<ToolCall>, boolean]>([
  [{ title: "mcp__prove__check", kind: "other" }, true],
  [{ title: "mcp.prove.check", kind: "execute", rawInput: { server: "prove", tool: "check" } }, true],
  [{ title: "check (prove MCP Server)" }, true],
  [{ title: "Checking", name: "prove_check" }, true],
  [{ title: "check", rawInput: { code: "rfl" } }, true],
  [{ title: "mcp__other__check" }, false],
  [{ title: "mcp__prove__check; ls" }, false],
  [{ title: "mcp__prove__check", kind: "execute", rawInput: { command: "mcp__prove__check" } }, false],
  [{ title: "prove/check", kind: "execute" }, false],
  [{ title: "search", kind: "search", rawInput: {} }, false],
  [{ title: "search", rawInput: { path: "." } }, false],
])("%j is a call of ours: %s", (call, expected) => {
  expect(isOurs(call, TOOLS)).toBe(expected);
});

const NOW = new Date(2027, 0, 2, 19, 5).getTime();

test.each<[string, number | undefined]>([
  ["You've hit your limit · resets 11pm (Europe/Madrid)", 235],
  ["You've hit your limit · resets 7pm", undefined],
  ["You've hit your usage limit. Try again at Jan 3rd, 2027 7:35 PM.", 24 * 60 + 30],
  ["You've reached your 5-hour usage limit (resets in 3h 21min)", 201],
  ["You have exhausted your capacity. Your quota will reset after 1h2m0s.", 62],
  [`Usage limit reached|${NOW / 1000 + 600}`, 10],
  [`Rate limit exceeded until ${new Date(NOW + 120_000).toISOString()}`, 2],
  ['429 {"retry_after": 60}', 1],
  ["Quota exceeded", undefined],
])("%j is a limit for %s minutes", (message, minutes) => {
  const retryMs = minutes && minutes * 60_000;
  expect(failureOf(RequestError.internalError(undefined, message), NOW)).toMatchObject({ kind: "busy", retryMs });
});

test("a line of a stack trace is not taken for a limit", () => {
  expect(failureOf(new Error("at run (index.js:429:3)")).kind).toBe("crashed");
});

test("mathematics is not taken for a limit", () => {
  const text = "The limit exceeded 1, so the rate limit of `f` is reached.";
  expect(failureIn({ kind: "end", reason: "end_turn", text })).toBeNull();
});
