import { randomUUID } from "node:crypto";
import type { Message, Tool, ToolCall } from "../model.ts";
import type { Usage } from "../prices/price.ts";

/** A reply, as far as it has arrived. */
export interface Draft {
  /** Whether the model has been seen at work: reasoning, writing or calling a tool. */
  begun: boolean;
  /** Whether it is in the middle of its text, which flows without long pauses. */
  writing: boolean;
  text: string;
  toolCalls: ToolCall[];
  replay: unknown;
  ending: "complete" | "truncated" | null;
  /** Why the model or a filter declined to answer. */
  declined: string | null;
  /** Whether the reply shows that it comes from a server that `dropsMessages`. */
  dropsMessages: boolean;
  usage: Usage | null;
  /** What the provider reported inside a 200. */
  error: unknown;
}

export interface CacheMarker {
  type: "ephemeral";
  ttl?: "1h";
}

/** What OpenAI's and Anthropic's clients have in common. */
export interface Sdk {
  post(path: string, options: { body: object; stream: true; signal: AbortSignal }): PromiseLike<unknown>;
}

export interface SdkOptions {
  baseURL: string;
  defaultQuery: Record<string, string>;
  apiKey: string;
  maxRetries: number;
  timeout: number;
  logLevel: "off";
  fetch: typeof fetch;
}

/** One wire format. An event is a streamed chunk, or the whole body from a server that does not stream. */
export interface Api<Event = never> {
  path: string;
  /** Its maker's client. Each is slow to load, so it is imported on first use. */
  loadSdk(): Promise<(options: SdkOptions) => Sdk>;
  keyHeaders(key: string): Record<string, string>;
  /** The request fields that hold the messages and the tools. */
  prompt(messages: Message[], tools: Tool[], cacheMarker: CacheMarker): Record<string, unknown>;
  /** Returns a function that adds each event of one reply to the draft. */
  reader(draft: Draft, request: { hasTools: boolean }): (event: Event) => void;
}

export const OPENAI_CLIENT: Pick<Api, "loadSdk" | "keyHeaders"> = {
  async loadSdk() {
    const { OpenAI } = await import("openai");
    return (options) => new OpenAI(options);
  },
  keyHeaders: (key) => ({ authorization: `Bearer ${key}` }),
};

export function newCallId(): string {
  return `call_${randomUUID().slice(0, 8)}`;
}

export function isObject(value: unknown): value is Record<string, unknown> {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}

export function isJsonObject(text: string): boolean {
  try {
    return isObject(JSON.parse(text));
  } catch {
    return false;
  }
}

/** Servers refuse a conversation in which a call's arguments are no JSON object, though a model may write such. */
export function argumentsObject(text: string): object {
  if (!text.trim()) return {};
  return isJsonObject(text) ? (JSON.parse(text) as object) : { invalid_json: text };
}

/** Well-formed arguments go back byte for byte, since the server's cache holds them so. */
export function argumentsText(text: string): string {
  return isJsonObject(text) ? text : JSON.stringify(argumentsObject(text));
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

export function count(value: unknown): number {
  return typeof value === "number" && value > 0 ? Math.ceil(value) : 0;
}
