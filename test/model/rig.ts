import { onTestFinished } from "vitest";
import type { Call, Message, Reply, Tool } from "../../src/model/model.ts";
import { MeteredModel } from "../../src/model/metered-model.ts";
import { type ModelPlan, planModels } from "../../src/model/config.ts";
import type { ModelSettings } from "../../src/model/settings.ts";
import { type Database, openDatabase } from "../../src/store/database.ts";
import { type Answer, type Script, type ScriptedModel, startScriptedModel } from "../support/scripted-model.ts";

/** A thousandth of a dollar for each output token and nothing for input, so that a call reserves ten cents. */
export const TEN_CENTS: ModelSettings = { price: [0, 1000], maxTokens: 100 };

/** One provider for each API. */
export const PROVIDERS = ["generic", "openai", "anthropic"] as const;

export const TOOLS: Tool[] = ["check", "search"].map((name) => ({
  name,
  description: `Runs ${name}.`,
  parameters: { type: "object", properties: { code: { type: "string" } } },
}));

export async function serve(script: Script, port?: number): Promise<ScriptedModel> {
  const server = await startScriptedModel(script, port);
  onTestFinished(() => server.close());
  return server;
}

/** Run 1, with the targets 1, 2 and 3. */
function storeWithRun(): Database {
  const db = openDatabase(":memory:");
  db.exec(`
    INSERT INTO runs (id, command, signature, budget_usd, started_at, updated_at) VALUES (1, '', '', 5, '', '');
    INSERT INTO files (id, run_id, path) VALUES (1, 1, 'a.lean');
    INSERT INTO targets (run_id, file_id, name, line, statement)
      VALUES (1, 1, 'a', 1, ''), (1, 1, 'b', 2, ''), (1, 1, 'c', 3, '')`);
  return db;
}

export function refusal(status: number, message: string, more = {}): Answer {
  return { status, error: { message, ...more } };
}

/** A stream of exactly these events. */
export function events(...chunks: unknown[]): Answer {
  const data = chunks.map((chunk) => (typeof chunk === "string" ? chunk : JSON.stringify(chunk)));
  const body = data.map((text) => `data: ${text}\r\n\r\n`).join("");
  return { status: 200, headers: { "content-type": "text/event-stream" }, body };
}

export function user(content: string): Message {
  return { role: "user", content };
}

export function textOf(reply: Reply): string {
  return reply.kind === "reply" ? reply.message.content : `<${reply.kind === "denied" ? reply.limit : reply.kind}>`;
}

/** The real model layer and store, on a scripted server or a real one. */
export class Rig<Server extends { url: string } = ScriptedModel> {
  readonly notices: string[] = [];
  readonly interrupt = new AbortController();
  readonly plan: ModelPlan;
  readonly model: MeteredModel;

  static async start(script: Script, settings: ModelSettings = {}, env: NodeJS.ProcessEnv = {}): Promise<Rig> {
    return new Rig(await serve(script), settings, env);
  }

  constructor(
    readonly server: Server,
    readonly settings: ModelSettings = {},
    env: NodeJS.ProcessEnv = {},
    readonly db = storeWithRun(),
  ) {
    const plan = planModels({ model: "scripted", baseUrl: server.url, ...settings }, env)!;
    this.plan = plan;
    const notify = (line: string) => this.notices.push(line);
    this.model = new MeteredModel({ plan, database: db, runId: 1, signal: this.interrupt.signal, notify });
    onTestFinished(() => {
      this.interrupt.abort();
      return this.model.close();
    });
  }

  /** The same run in a later process. */
  resume(): Rig<Server> {
    return new Rig(this.server, this.settings, {}, this.db);
  }

  ask(call: Partial<Call> = {}): Promise<Reply> {
    const goal = { key: "k", name: "a" };
    return this.model.ask({
      role: "proposer",
      targetId: 1,
      goal,
      step: "direct",
      messages: [user("Prove it.")],
      difficulty: 0,
      ...call,
    });
  }

  async say(call: Partial<Call> = {}): Promise<string> {
    return textOf(await this.ask(call));
  }

  /** Asks with tools, and appends the reply and a result for each of its calls. */
  async turn(messages: Message[], call: Partial<Call> = {}): Promise<Message> {
    const reply = await this.ask({ messages, tools: TOOLS, ...call });
    if (reply.kind !== "reply") throw new Error(`${textOf(reply)} ${this.model.failure} ${this.notices.join(" ")}`);
    messages.push(reply.message);
    for (const { id, name } of reply.message.toolCalls ?? []) {
      messages.push({ role: "tool", toolCallId: id, content: `result of ${name}` });
    }
    return reply.message;
  }

  /** What the store says that the run is waiting for. */
  wait(): { what: string | null; since: string | null } {
    return this.db.prepare("SELECT waiting_for AS what, waiting_since AS since FROM runs").get() as never;
  }

  providerError(): unknown {
    return this.db.prepare("SELECT provider_error FROM runs").pluck().get();
  }

  sayAtOnce(count: number, call: Partial<Call> = {}): Promise<string[]> {
    return Promise.all(Array.from({ length: count }, () => this.say(call)));
  }

  /** The state and the dollars of each call. */
  ledger(): unknown[] {
    return this.db.prepare("SELECT state, cost_nanos / 1e9 FROM calls ORDER BY id").raw().all();
  }

  spentUsd(): number {
    return this.db.prepare<[], number>("SELECT total(cost_nanos) / 1e9 FROM call_totals").pluck().get()!;
  }
}
