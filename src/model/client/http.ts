import OpenAI from "openai";
import { Agent, EnvHttpProxyAgent, fetch, type RequestInit } from "undici";
import { LONGEST_TIMER_MS } from "../../signals.ts";
import type { Endpoint } from "../endpoint.ts";
import { isLoopback } from "../providers.ts";

// A reasoning call outlasts the default timeouts. A reused connection can be reset with the call's fate unknown.
const CONNECTIONS = { headersTimeout: 0, bodyTimeout: 0, pipelining: 0 };
const MAX_RESPONSE_BYTES = 128 * 2 ** 20;

export interface Request {
  path: string;
  body: Record<string, unknown>;
  headers: Record<string, string>;
}

export type Post = (request: Request, signal: AbortSignal) => Promise<Response>;

/** Posts once and never again, since a retry is spending too. An error status is returned like any other. */
export function connect({ address, url, key }: Endpoint): Post {
  const dispatcher = isLoopback(url) ? new Agent(CONNECTIONS) : new EnvHttpProxyAgent(CONNECTIONS);
  const client = new OpenAI({
    baseURL: address,
    defaultQuery: Object.fromEntries(url.searchParams),
    apiKey: "unused",
    maxRetries: 0,
    timeout: LONGEST_TIMER_MS,
    logLevel: "off",
  });

  return async ({ path, body, headers }, signal) => {
    // The client's own headers are left out: it fills them from OPENAI_* variables, whatever the host.
    const own = { ...headers, "content-type": "application/json", ...(key && { authorization: `Bearer ${key}` }) };
    let refusal: Response | undefined;
    const send = async (target: unknown, init?: object): Promise<Response> => {
      const options: RequestInit = { ...init, headers: own, redirect: "manual", dispatcher };
      const response = (await fetch(String(target), options)) as unknown as Response;
      // The client keeps only those error bodies that have OpenAI's shape.
      if (!response.ok) refusal = response.clone();
      return response;
    };
    try {
      return await client.withOptions({ fetch: send }).post(path, { body, signal }).asResponse();
    } catch (error) {
      if (refusal) return refusal;
      throw error;
    }
  };
}

/** Yields the data of each server-sent event, or the whole body if it holds none. Keep-alives only call `alive`. */
export async function* payloadsOf(response: Response, alive: () => void): AsyncGenerator<string> {
  let plain: string[] | null = [];
  for await (const line of linesOf(response, alive)) {
    if (line.startsWith("data:")) {
      plain = null;
      if (line.slice("data:".length).trim()) yield line.slice("data:".length).trim();
    } else if (line.trim() && !line.startsWith(":")) plain?.push(line);
  }
  if (plain?.length) yield plain.join("\n");
}

async function* linesOf({ body }: Response, alive: () => void): AsyncGenerator<string> {
  const decoder = new TextDecoder();
  let rest = "";
  let size = 0;
  for await (const bytes of (body ?? []) as AsyncIterable<Uint8Array>) {
    alive();
    size += bytes.length;
    if (size > MAX_RESPONSE_BYTES) throw new Error(`the response is longer than ${MAX_RESPONSE_BYTES} bytes`);
    const lines = decoder.decode(bytes, { stream: true }).split("\n");
    lines[0] = rest + lines[0];
    rest = lines.pop()!;
    yield* lines;
  }
  yield rest;
}
