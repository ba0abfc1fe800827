/** One process of the agent with one session, seen as a series of moves: each a tool call, or the end of a turn. */
import { setMaxListeners } from "node:events";
import { mkdirSync, mkdtempSync, realpathSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import * as acp from "@agentclientprotocol/sdk";
import { VERSION } from "../../release.ts";
import { latch, unlessAborted } from "../../signals.ts";
import { newCallId } from "../api/api.ts";
import type { AgentCommand } from "../endpoint.ts";
import type { Message, Tool, ToolCall } from "../model.ts";
import { decide, isOurs } from "./permissions.ts";
import { type AgentProcess, startAgent } from "./process.ts";
import { textOf } from "./prompt.ts";
import { serveTools } from "./tool-server.ts";

export type Move =
  | { kind: "call"; text: string; call: ToolCall }
  | { kind: "end"; text: string; reason: acp.StopReason }
  | { kind: "fault"; text: string; error: unknown };

/** The path of a socket may have about 100 bytes. */
const LONGEST_TEMPORARY_PATH = 70;
/** An agent that keeps asking for what it cannot have would use up its plan, and no call would count. */
const MOST_REFUSALS = 25;
const GOODBYE_MS = 1500;

export class Session {
  /** Called at every sign of life. */
  onHeard = (): void => {};
  private readonly folder = makeFolder();
  private readonly process: AgentProcess;
  private readonly connection: acp.ClientConnection;
  private readonly ended = new AbortController();
  private readonly moves: Move[] = [];
  /** By id, the tool calls that wait for their results. */
  private readonly waiting = new Map<string, (result: string) => void>();
  /** By id, what the agent has said about its calls. A request for permission need not repeat it. */
  private readonly announced = new Map<string, Partial<acp.ToolCallUpdate>>();
  private sessionId: string | null = null;
  private turn: Promise<void> | null = null;
  private news = latch();
  private text = "";
  private refusals = 0;

  constructor(
    command: AgentCommand,
    private readonly tools: Tool[],
  ) {
    setMaxListeners(0, this.ended.signal);
    this.process = startAgent(command, join(this.folder, "work"));
    this.connection = acp
      .client({ name: "prove" })
      .onRequest("session/request_permission", ({ params }) => this.permit(params))
      .onNotification("session/update", ({ params }) => this.hear(params.update))
      .connect(this.process.stream);
    void this.process.exit.then((how) => this.fail(new Error(how)));
  }

  get hasStarted(): boolean {
    return this.sessionId !== null;
  }

  start(prompt: string): void {
    this.open().then(
      () => this.prompt(prompt),
      (error: unknown) => this.rejected(error),
    );
  }

  /** Results go to the calls that wait for them, and anything else starts a turn. */
  tell(messages: Message[]): void {
    const rest = this.answer(messages);
    if (rest.length > 0) this.prompt(textOf(rest));
  }

  async nextMove(signal: AbortSignal): Promise<Move> {
    while (this.moves.length === 0) await unlessAborted(this.news.opened, signal);
    return this.moves.shift()!;
  }

  /** Hands over the last results, and gives a turn a moment to end, so that the agent can tidy up. */
  async close(last: Message[] = []): Promise<void> {
    this.answer(last);
    for (const resolve of this.waiting.values()) resolve("The work has ended. Stop here.");
    if (this.turn) {
      this.connection.agent.notify("session/cancel", { sessionId: this.sessionId! }).catch(() => {});
      await Promise.race([this.turn, sleep(GOODBYE_MS, null, { ref: false })]);
    }
    this.process.kill();
    this.ended.abort();
    this.connection.close();
    await this.process.exit;
    rmSync(this.folder, { recursive: true, force: true });
  }

  private async open(): Promise<void> {
    const { agent } = this.connection;
    const { protocolVersion } = await agent.request("initialize", {
      protocolVersion: acp.PROTOCOL_VERSION,
      clientCapabilities: { fs: { readTextFile: false, writeTextFile: false }, terminal: false },
      clientInfo: { name: "prove", version: VERSION },
    });
    if (protocolVersion !== acp.PROTOCOL_VERSION)
      throw new Error(`it speaks version ${protocolVersion} of the protocol`);
    const serve = (): Promise<acp.McpServer> =>
      serveTools(join(this.folder, "tools"), this.tools, (name, args) => this.called(name, args), this.ended.signal);
    const mcpServers = this.tools.length > 0 ? [await serve()] : [];
    const { sessionId } = await agent.request("session/new", { cwd: join(this.folder, "work"), mcpServers });
    this.sessionId = sessionId;
    this.onHeard();
  }

  private prompt(text: string): void {
    this.turn = this.connection.agent
      .request("session/prompt", { sessionId: this.sessionId!, prompt: [{ type: "text", text }] })
      .then(
        ({ stopReason }) => this.add({ kind: "end", text: this.text, reason: stopReason }),
        (error: unknown) => this.rejected(error),
      )
      .finally(() => (this.turn = null));
  }

  /** Returns the messages that no call was waiting for. */
  private answer(messages: Message[]): Message[] {
    return messages.filter(({ toolCallId = "", content }) => {
      this.waiting.get(toolCallId)?.(content);
      return !this.waiting.delete(toolCallId);
    });
  }

  private called(name: string, args: object): Promise<string> {
    const call = { id: newCallId(), name, arguments: JSON.stringify(args) };
    this.add({ kind: "call", text: this.text, call });
    return new Promise((resolve) => this.waiting.set(call.id, resolve));
  }

  private hear(update: acp.SessionUpdate): void {
    this.onHeard();
    if (update.sessionUpdate === "agent_message_chunk" && update.content.type === "text") {
      this.text += update.content.text;
    } else if (update.sessionUpdate === "tool_call" || update.sessionUpdate === "tool_call_update") this.note(update);
  }

  private note({ toolCallId, name, title, kind, rawInput }: acp.ToolCallUpdate): Partial<acp.ToolCallUpdate> {
    const given = Object.entries({ name, title, kind, rawInput }).filter(([, value]) => (value ?? null) !== null);
    const known = { ...this.announced.get(toolCallId), ...Object.fromEntries(given) };
    this.announced.set(toolCallId, known);
    return known;
  }

  private permit({ toolCall, options }: acp.RequestPermissionRequest): acp.RequestPermissionResponse {
    const isAllowed = isOurs(this.note(toolCall), this.tools);
    if (!isAllowed && ++this.refusals === MOST_REFUSALS) this.fail(new Error("it keeps asking for other tools"));
    return decide(isAllowed, options);
  }

  /** When the connection breaks, the end of the process says more than that does. */
  private async rejected(error: unknown): Promise<void> {
    const isBroken = this.connection.signal.aborted;
    const how = isBroken && (await Promise.race([this.process.exit, sleep(GOODBYE_MS, null, { ref: false })]));
    this.fail(how ? new Error(how) : error);
  }

  private fail(error: unknown): void {
    this.add({ kind: "fault", text: this.text, error });
  }

  private add(move: Move): void {
    this.text = "";
    this.refusals = 0;
    this.moves.push(move);
    this.news.open();
    this.news = latch();
  }
}

/** Only this user can enter it. The agent works in `work`, and the socket lies beside that. */
function makeFolder(): string {
  const parent = realpathSync(tmpdir());
  const folder = mkdtempSync(
    join(Buffer.byteLength(parent) > LONGEST_TEMPORARY_PATH ? "/tmp" : parent, "prove-agent-"),
  );
  mkdirSync(join(folder, "work"));
  return folder;
}
