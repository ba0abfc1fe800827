import type { Message } from "../model.ts";
import type { Usage } from "../prices.ts";
import type { Provider } from "../providers.ts";

/** A reply, as far as it has arrived. */
export interface Draft {
  /** Whether the model has been seen at work, in its reasoning or its text. */
  begun: boolean;
  text: string;
  replay: unknown;
  ending: "complete" | "truncated" | null;
  usage: Usage | null;
  /** What the provider reported inside a 200. */
  error: unknown;
}

/** One wire format. An event is a streamed chunk, or the whole body from a server that does not stream. */
export interface Api<Event = never> {
  path: string;
  /** The request fields that hold the messages. `replay` is set only on those that the same model wrote. */
  conversation(messages: Message[]): Record<string, unknown>;
  absorb(draft: Draft, event: Event, provider: Provider): void;
}

/** Makes a server's counts consistent. Null if it gave none that can be believed. */
export function usageOf(reported: Partial<Record<keyof Usage | "total", unknown>>): Usage | null {
  const input = count(reported.input);
  if (input === 0 || (typeof reported.output !== "number" && count(reported.total) === 0)) return null;
  const cached = Math.min(count(reported.cached), input);
  const reasoning = count(reported.reasoning);
  // Some providers leave reasoning out of the output count, and have it only in the total.
  const output = Math.max(count(reported.output), count(reported.total) - input, reasoning);
  const usd = typeof reported.usd === "number" && reported.usd > 0 ? reported.usd : undefined;
  return { input, cached, cacheWrites: Math.min(count(reported.cacheWrites), input - cached), output, reasoning, usd };
}

function count(value: unknown): number {
  return typeof value === "number" && value > 0 ? Math.ceil(value) : 0;
}
