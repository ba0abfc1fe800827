import { setTimeout as sleep } from "node:timers/promises";
import {
  type Answer,
  type Completion,
  type ScriptedModel,
  type ScriptedRequest,
  startScriptedModel,
} from "../../test/support/scripted-model.ts";
import { replyTo, uselessReply } from "./problems.ts";

export const PRICE = { input: 1, output: 20 };
export const MAX_TOKENS = 2000;
const FAULT_SHARE = 0.15;
const MEAN_DELAY_MS = 2500;

const BREAKS = ["reset", "cut", "stall", "stream-error"] as const;
const FAULTS: ((reply: Completion) => Answer)[] = [
  () => ({ status: 429, headers: { "retry-after": "2" } }),
  () => ({ status: 500 }),
  () => ({ status: 503 }),
  () => ({ status: 200, error: { message: "Overloaded" } }),
  () => ({ status: 400, error: { code: "context_length_exceeded" } }),
  () => "",
  () => "Let me think. ".repeat(MAX_TOKENS),
  ...([...BREAKS, "no-usage"] as const).map((fault) => (reply: Completion) => ({
    ...reply,
    fault,
  })),
];

/** A slow and unreliable provider that keeps its own books. */
export class Provider {
  faults = 0;
  /** The replies that it broke off, so that their cost is unknown. */
  broken = 0;
  outages = 0;
  /** From now on every reply is instant, useless and as dear as it may be, so that the cap is reached. */
  draining = false;
  readonly #servers: ScriptedModel[] = [];

  get url(): string {
    return this.#servers[0]!.url;
  }

  get requests(): ScriptedRequest[] {
    return this.#servers.flatMap(({ requests }) => requests);
  }

  /** Why requests were refused as malformed. */
  get invalid(): string[] {
    return this.#servers.flatMap(({ invalid }) => invalid);
  }

  billedUsd(): number {
    return this.#servers.reduce((sum, server) => sum + server.billedUsd(PRICE), 0);
  }

  async start(): Promise<void> {
    this.#servers.push(await startScriptedModel((request) => this.#answer(request), this.#servers[0]?.port));
  }

  stop(): Promise<void> {
    return this.#servers.at(-1)!.close();
  }

  /** In turn, it drops every connection and bills the call, or it refuses connections. */
  async goDown(seconds: number): Promise<void> {
    const server = this.#servers.at(-1)!;
    server.dropping = this.outages++ % 2 === 0;
    if (!server.dropping) await server.close();
    await sleep(seconds * 1000);
    if (server.dropping) server.dropping = false;
    else await this.start();
  }

  #answer(request: ScriptedRequest): Answer {
    if (this.draining) return { ...uselessReply(request), usage: { output: MAX_TOKENS } };
    const reply = replyTo(request);
    if (Math.random() >= FAULT_SHARE) return { ...reply, delayMs: 2 * MEAN_DELAY_MS * Math.random() };
    const answer = FAULTS[this.faults++ % FAULTS.length]!(reply);
    if (BREAKS.some((fault) => fault === (answer as Completion).fault)) this.broken++;
    return answer;
  }
}
