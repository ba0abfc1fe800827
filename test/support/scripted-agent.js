// A coding agent on the protocol's SDK, which does what the file in its argument says. See `Script` in agent-rig.ts.
import { spawn } from "node:child_process";
import { appendFileSync, existsSync, readdirSync, readFileSync } from "node:fs";
import { Readable, Writable } from "node:stream";
import * as acp from "@agentclientprotocol/sdk";
import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StdioClientTransport } from "@modelcontextprotocol/sdk/client/stdio.js";

const file = process.argv[2] ?? "";
/** @type {import("./agent-rig.ts").Script} */
const script = JSON.parse(readFileSync(file, "utf8"));
const tools = new Client({ name: "scripted", version: "0" });
/** @type {import("./agent-rig.ts").Step[] | undefined} */
let steps;

/** @param {import("./agent-rig.ts").Entry} entry */
function log(entry) {
  appendFileSync(`${file}.log`, `${JSON.stringify(entry)}\n`);
}

/** @param {string} prompt */
function stepsFor(prompt) {
  const goal = Object.keys(script.sessions).find((text) => prompt.split("The goal").at(-1)?.includes(text)) ?? "";
  const earlier = existsSync(`${file}.log`)
    ? readFileSync(`${file}.log`, "utf8").split(`"goal":${JSON.stringify(goal)}`)
    : [""];
  const sessions = script.sessions[goal] ?? [[]];
  log({ goal, pid: process.pid });
  return sessions[Math.min(earlier.length, sessions.length) - 1] ?? [];
}

/**
 * @param {import("./agent-rig.ts").Step} step
 * @param {acp.AgentContext} client
 */
async function take(step, client) {
  const sessionId = "session";
  if ("tool" in step) {
    const { content } = await tools.callTool({ name: step.tool, arguments: step.args }, undefined, {
      timeout: 600_000,
    });
    log({ result: /** @type {{ text: string }[]} */ (content)[0]?.text });
  } else if ("say" in step) {
    const content = /** @type {const} */ ({ type: "text", text: step.say });
    await client.notify("session/update", { sessionId, update: { sessionUpdate: "agent_message_chunk", content } });
  } else if ("ask" in step) {
    const kinds = /** @type {const} */ (["allow_always", "allow_once", "reject_once"]);
    const options = kinds.map((kind) => ({ kind, optionId: kind, name: kind }));
    const toolCall = { toolCallId: String(Math.random()) };
    const update = /** @type {const} */ ({ sessionUpdate: "tool_call", ...toolCall, ...step.ask });
    await client.notify("session/update", { sessionId, update });
    /** @type {acp.RequestPermissionResponse} */
    const { outcome } = await client.request("session/request_permission", { sessionId, toolCall, options });
    log({ permission: "optionId" in outcome ? outcome.optionId : outcome.outcome });
  } else if ("error" in step) throw acp.RequestError.internalError(undefined, step.error);
  else if (step.next === "crash") process.exit(3);
  else {
    log({ pid: spawn("sleep", ["600"], { stdio: "ignore" }).pid, hangs: true });
    await new Promise(() => setInterval(() => {}, 1000));
  }
}

acp
  .agent({ name: "scripted" })
  .onRequest("initialize", ({ params }) => {
    log({ start: { ...params, variables: Object.keys(process.env), files: readdirSync(".") } });
    return { protocolVersion: acp.PROTOCOL_VERSION };
  })
  .onRequest("session/new", async ({ params }) => {
    if (script.loggedOut) throw acp.RequestError.authRequired();
    const [server] = params.mcpServers;
    if (server && "command" in server) {
      await tools.connect(new StdioClientTransport({ command: server.command, args: server.args }));
      log({ tools: (await tools.listTools()).tools });
    }
    return { sessionId: "session" };
  })
  .onRequest("session/prompt", async ({ params, client }) => {
    const prompt = params.prompt.map((block) => ("text" in block ? block.text : "")).join("");
    log({ prompt });
    steps ??= stepsFor(prompt);
    for (let step = steps.shift(); step; step = steps.shift()) {
      if ("next" in step && step.next === "end") break;
      await take(step, client);
    }
    return { stopReason: "end_turn" };
  })
  .onNotification("session/cancel", () => {})
  .connect(
    acp.ndJsonStream(
      Writable.toWeb(process.stdout),
      /** @type {ReadableStream<Uint8Array>} */ (Readable.toWeb(process.stdin)),
    ),
  );
