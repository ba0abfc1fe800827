import { once } from "node:events";
import { createServer, type IncomingHttpHeaders, type IncomingMessage, type ServerResponse } from "node:http";
import type { AddressInfo } from "node:net";
import { json } from "node:stream/consumers";
import { setTimeout as sleep } from "node:timers/promises";
import { type ApiName, FORMATS, type Tokens } from "./scripted-formats.ts";
import { breakpointsIn, InvalidRequest, readConversation, type ScriptedMessage } from "./scripted-requests.ts";

export interface ScriptedRequest {
  /** Counts all requests from 0. */
  index: number;
  role: string;
  goal: string;
  /** The same on every API. A tool's result has the role `tool`. */
  messages: ScriptedMessage[];
  /** The messages' texts, joined. */
  prompt: string;
  /** The names of the tools on offer. */
  tools: string[];
  /** All that is billed as input, in order: the tools, and the messages with their calls. */
  input: string;
  api: ApiName;
  path: string;
  headers: IncomingHttpHeaders;
  body: Record<string, any>;
  /** What the server charged for it, once it has. */
  billed?: Tokens;
}

export type Fault =
  | "reset" // drops the connection before any header
  | "cut" // ends the stream after half of the text
  | "stall" // falls silent after half of the text
  | "stream-error" // sends an error after half of the text
  | "no-usage"
  | "plain-json"; // ignores `stream`

export interface Completion {
  text: string;
  /** Arguments that are a string are sent as they are, so they can be malformed. */
  calls?: { name: string; arguments: object | string }[];
  /** While it delays, the server sends keep-alives. */
  delayMs?: number;
  fault?: Fault;
  usage?: Partial<Tokens>;
}

export type Answer =
  | string
  | Completion
  /** A refusal, which is free. `body` replaces the usual `{ error }`. */
  | { status: number; error?: Record<string, unknown>; body?: string; headers?: Record<string, string> };

export type Script = (request: ScriptedRequest) => Answer | Promise<Answer>;

export interface ScriptedModel {
  url: string;
  port: number;
  requests: ScriptedRequest[];
  /** Why requests were refused as malformed. The script does not see those. */
  invalid: string[];
  /** While true, every connection is dropped. A call is billed all the same, as if it had reached its output limit. */
  dropping: boolean;
  /** The most requests that were open at once. */
  peak(): number;
  /** The server's own count, at these dollars per million tokens. A cache write costs a quarter more. */
  billedUsd(price?: { input: number; output: number; cached?: number }): number;
  close(): Promise<void>;
}

export function lean(code: string): string {
  return `\`\`\`lean\n${code}\n\`\`\``;
}

/** Gives these answers in order, then repeats the last. */
export function inTurn(...answers: Answer[]): Script {
  return ({ index }) => answers[Math.min(index, answers.length - 1)]!;
}

/** Serves Chat Completions, Responses and Messages on loopback. A token is four characters, and the output limit is obeyed. */
export async function startScriptedModel(script: Script, port = 0): Promise<ScriptedModel> {
  const requests: ScriptedRequest[] = [];
  const invalid: string[] = [];
  let open = 0;
  let peak = 0;

  async function serve(incoming: IncomingMessage, response: ServerResponse): Promise<void> {
    if (incoming.method !== "POST" && model.dropping) return void response.destroy();
    if (incoming.method !== "POST") return void response.writeHead(404).end();
    const body = (await json(incoming)) as ScriptedRequest["body"];
    let request: ScriptedRequest;
    try {
      request = describe(incoming, body, requests.length);
    } catch (error) {
      const message = error instanceof InvalidRequest ? error.message : `malformed request: ${String(error)}`;
      invalid.push(message);
      return refuse({ status: 400, error: { type: "invalid_request_error", message } }, response);
    }
    requests.push(request);
    peak = Math.max(peak, ++open);
    try {
      const dropped: Answer = { text: "", fault: "reset", usage: { output: outputLimit(body) } };
      const answer = model.dropping ? dropped : await script(request);
      const reply = typeof answer === "string" ? { text: answer } : answer;
      if ("text" in reply) await send(request, reply, cachedTokens(request, requests), response);
      else refuse(reply, response);
    } finally {
      open--;
    }
  }

  const server = createServer((incoming, response) => void serve(incoming, response).catch(() => response.destroy()));
  await once(server.listen(port, "127.0.0.1"), "listening");
  const address = server.address() as AddressInfo;
  const model: ScriptedModel = {
    dropping: false,
    url: `http://127.0.0.1:${address.port}/v1`,
    port: address.port,
    requests,
    invalid,
    peak: () => peak,
    billedUsd: ({ input, output, cached = input } = { input: 1, output: 1 }) =>
      requests
        .flatMap(({ billed }) => billed ?? [])
        .map((bill) => {
          const uncached = bill.input - bill.cached + bill.cacheWrites / 4;
          return uncached * input + bill.cached * cached + bill.output * output;
        })
        .reduce((sum, cost) => sum + cost, 0) / 1e6,
    async close() {
      const closed = new Promise((resolve) => server.close(resolve));
      server.closeAllConnections();
      await closed;
    },
  };
  return model;
}

function describe(
  { headers, url = "" }: IncomingMessage,
  body: ScriptedRequest["body"],
  index: number,
): ScriptedRequest {
  const api = url.includes("/responses") ? "responses" : url.includes("/messages") ? "messages" : "chat";
  if (api === "messages" && !headers["anthropic-version"]) throw new InvalidRequest("anthropic-version is required");
  const { messages, tools } = readConversation(api, body);
  const texts = messages.map(({ content, calls = [] }) => content + calls.map(callText).join(""));
  return {
    index,
    role: String(headers["x-prove-role"]),
    goal: decodeURIComponent(String(headers["x-prove-goal"])),
    messages,
    prompt: messages.map(({ content }) => content).join("\n\n"),
    tools: tools.map(({ name }) => name),
    input: [...tools.map((tool) => JSON.stringify(tool)), ...texts].join("\n\n"),
    api,
    path: url,
    headers,
    body,
  };
}

function tokens(text: string): number {
  return Math.ceil(text.length / 4);
}

function callText(call: { name: string; arguments: string }): string {
  return call.name + call.arguments;
}

/** The Messages API caches only where a request asks for it. */
function usesCache({ api, body }: ScriptedRequest): boolean {
  return api !== "messages" || breakpointsIn(body) > 0;
}

/** The prefix cache holds every prompt that was billed. */
function cachedTokens(request: ScriptedRequest, requests: ScriptedRequest[]): number {
  const longestFirst = requests.filter(({ billed }) => billed).sort((a, b) => b.input.length - a.input.length);
  const hit = longestFirst.find(({ input }) => request.input.slice(0, input.length) === input);
  return hit && usesCache(hit) && usesCache(request) ? tokens(hit.input) : 0;
}

function refuse({ status, error, body, headers }: Extract<Answer, { status: number }>, response: ServerResponse): void {
  response.writeHead(status, { "content-type": "application/json", ...headers });
  response.end(body ?? JSON.stringify({ error: error ?? { message: "scripted failure" } }));
}

export function outputLimit(body: ScriptedRequest["body"]): number {
  return body.max_tokens ?? body.max_completion_tokens ?? body.max_output_tokens ?? Infinity;
}

/** Cuts the text and then the calls' arguments where the output limit falls. */
function withinLimit({ index, body }: ScriptedRequest, { text: whole, calls: wanted = [] }: Completion) {
  let left = 4 * outputLimit(body);
  const fit = (part: string): string => {
    const kept = part.slice(0, Math.max(left, 0));
    left -= part.length;
    return kept;
  };
  const text = fit(whole);
  const calls = wanted.flatMap(({ name, arguments: given }, position) => {
    const isBegun = left > 0;
    const written = fit(typeof given === "string" ? given : JSON.stringify(given));
    return isBegun ? { id: `call_${index}_${position}`, name, arguments: written } : [];
  });
  return { text, calls, truncated: left < 0, output: tokens(text + calls.map((call) => call.arguments).join("")) };
}

async function send(
  request: ScriptedRequest,
  completion: Completion,
  cached: number,
  response: ServerResponse,
): Promise<void> {
  const { api, body, index } = request;
  const { delayMs = 0, fault, usage } = completion;
  const { output, ...written } = withinLimit(request, completion);
  const counts = { input: tokens(request.input), cached, output, reasoning: 0, ...usage };
  const cacheWrites = api === "messages" && usesCache(request) ? Math.max(0, counts.input - counts.cached) : 0;
  request.billed = { cacheWrites, ...counts };
  if (fault === "reset") return void response.destroy();

  const streams = body.stream && fault !== "plain-json";
  response.writeHead(200, { "content-type": streams ? "text/event-stream" : "application/json" });
  for (let left = delayMs; left > 0 && !response.destroyed; left -= 100) {
    response.write(streams ? ": waiting\n\n" : "\n");
    await sleep(Math.min(left, 100));
  }

  const format = FORMATS[api];
  const reply = { id: index, ...written, tokens: fault === "no-usage" ? null : request.billed };
  if (!streams) return void response.end(JSON.stringify(format.whole(reply)));

  const [opening, rest] = format.events(reply);
  response.write(opening.map(serverSentEvent).join(""));
  if (fault === "stall") return;
  const ending = fault === "stream-error" ? [format.error("The server is overloaded.")] : fault === "cut" ? [] : rest;
  response.end(ending.map(serverSentEvent).join(""));
}

function serverSentEvent(event: unknown): string {
  if (typeof event === "string") return `data: ${event}\n\n`;
  const { type } = event as { type?: string };
  return `${type ? `event: ${type}\n` : ""}data: ${JSON.stringify(event)}\n\n`;
}
