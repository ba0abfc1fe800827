import { setTimeout as sleep } from "node:timers/promises";
import {
  type Answer,
  type ScriptedModel,
  type ScriptedRequest,
  startScriptedModel,
} from "../../test/support/scripted-model.ts";
import { replyTo } from "./problems.ts";

export const PRICE = { input: 1, output: 20 };
export const MAX_TOKENS = 2000;
const FAULT_SHARE = 0.15;
const MEAN_DELAY_MS = 2500;

const FAULTS: ((text: string) => Answer)[] = [
  () => ({ status: 429, headers: { "retry-after": "2" } }),
  () => ({ status: 500 }),
  () => ({ status: 503 }),
  () => ({ status: 200, error: { message: "Overloaded" } }),
  () => ({ status: 400, error: { code: "context_length_exceeded" } }),
  () => "",
  () => "Let me think. ".repeat(MAX_TOKENS),
  ...(["reset", "cut", "stall", "stream-error", "no-usage"] as const).map((fault) => (text: string) => ({
    text,
    fault,
  })),
];

/** A slow and unreliable provider that keeps its own books. */
export class Provider {
  faults = 0;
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

  billedUsd(): number {
    return this.#servers.reduce((sum, server) => sum + server.billedUsd(PRICE), 0);
  }

  async start(): Promise<void> {
    this.#servers.push(await startScriptedModel((request) => this.#answer(request), this.#servers[0]?.port));
  }

  stop(): Promise<void> {
    return this.#servers.at(-1)!.close();
  }

  async goDown(seconds: number): Promise<void> {
    this.outages++;
    await this.stop();
    await sleep(seconds * 1000);
    await this.start();
  }

  #answer({ role, goal }: ScriptedRequest): Answer {
    if (this.draining) return { text: replyTo(role, ""), usage: { output: MAX_TOKENS } };
    const text = replyTo(role, goal);
    if (Math.random() >= FAULT_SHARE) return { text, delayMs: 2 * MEAN_DELAY_MS * Math.random() };
    return FAULTS[this.faults++ % FAULTS.length]!(text);
  }
}
