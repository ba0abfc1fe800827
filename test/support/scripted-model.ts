import { once } from "node:events";
import { createServer, type IncomingHttpHeaders, type IncomingMessage, type ServerResponse } from "node:http";
import type { AddressInfo } from "node:net";
import { json } from "node:stream/consumers";
import { setTimeout as sleep } from "node:timers/promises";
import { chatFormat, responsesFormat, type Tokens } from "./scripted-formats.ts";

export interface ScriptedRequest {
  /** Counts all requests from 0. */
  index: number;
  role: string;
  goal: string;
  messages: { role: string; content: string }[];
  /** The messages' texts, joined. */
  prompt: string;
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

export type Answer =
  | string
  /** While it delays, the server sends keep-alives. */
  | { text: string; delayMs?: number; fault?: Fault; usage?: Partial<Tokens> }
  /** A refusal, which is free. `body` replaces the usual `{ error }`. */
  | { status: number; error?: Record<string, unknown>; body?: string; headers?: Record<string, string> };

export type Script = (request: ScriptedRequest) => Answer | Promise<Answer>;

export interface ScriptedModel {
  url: string;
  port: number;
  requests: ScriptedRequest[];
  /** The most requests that were open at once. */
  peak(): number;
  /** The server's own count, at these dollars per million tokens. */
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

/** Serves Chat Completions and Responses on loopback. A token is four characters, and the output limit is obeyed. */
export async function startScriptedModel(script: Script, port = 0): Promise<ScriptedModel> {
  const requests: ScriptedRequest[] = [];
  let open = 0;
  let peak = 0;

  async function serve(incoming: IncomingMessage, response: ServerResponse): Promise<void> {
    if (incoming.method !== "POST") return void response.writeHead(404).end();
    const body = (await json(incoming)) as ScriptedRequest["body"];
    const request = describe(incoming, body, requests.length);
    requests.push(request);
    peak = Math.max(peak, ++open);
    try {
      const answer = await script(request);
      const reply = typeof answer === "string" ? { text: answer } : answer;
      if ("text" in reply) return await send(request, reply, cachedTokens(request, requests), response);
      response.writeHead(reply.status, { "content-type": "application/json", ...reply.headers });
      response.end(reply.body ?? JSON.stringify({ error: reply.error ?? { message: "scripted failure" } }));
    } finally {
      open--;
    }
  }

  const server = createServer((incoming, response) => void serve(incoming, response).catch(() => response.destroy()));
  await once(server.listen(port, "127.0.0.1"), "listening");
  const address = server.address() as AddressInfo;
  return {
    url: `http://127.0.0.1:${address.port}/v1`,
    port: address.port,
    requests,
    peak: () => peak,
    billedUsd: ({ input, output, cached = input } = { input: 1, output: 1 }) =>
      requests
        .flatMap(({ billed }) => billed ?? [])
        .reduce(
          (sum, bill) => sum + (bill.input - bill.cached) * input + bill.cached * cached + bill.output * output,
          0,
        ) / 1e6,
    async close() {
      const closed = new Promise((resolve) => server.close(resolve));
      server.closeAllConnections();
      await closed;
    },
  };
}

function describe(
  { headers, url = "" }: IncomingMessage,
  body: ScriptedRequest["body"],
  index: number,
): ScriptedRequest {
  const items: { role?: string; content: string | { text: string }[] }[] = body.messages ?? body.input;
  const messages = items.flatMap(({ role, content }) =>
    role ? { role, content: typeof content === "string" ? content : content.map(({ text }) => text).join("") } : [],
  );
  return {
    index,
    role: String(headers["x-prove-role"]),
    goal: decodeURIComponent(String(headers["x-prove-goal"])),
    messages,
    prompt: messages.map(({ content }) => content).join("\n\n"),
    path: url,
    headers,
    body,
  };
}

function tokens(text: string): number {
  return Math.ceil(text.length / 4);
}

/** The prefix cache holds every prompt that was billed. */
function cachedTokens({ prompt }: ScriptedRequest, requests: ScriptedRequest[]): number {
  const hits = requests.filter((earlier) => earlier.billed && prompt.startsWith(earlier.prompt));
  return Math.max(0, ...hits.map((hit) => tokens(hit.prompt)));
}

async function send(
  request: ScriptedRequest,
  { text: whole, delayMs = 0, fault, usage }: Extract<Answer, { text: string }>,
  cached: number,
  response: ServerResponse,
): Promise<void> {
  const { body } = request;
  const text = whole.slice(
    0,
    4 * (body.max_tokens ?? body.max_completion_tokens ?? body.max_output_tokens ?? Infinity),
  );
  request.billed = { input: tokens(request.prompt), cached, output: tokens(text), reasoning: 0, ...usage };
  if (fault === "reset") return void response.destroy();

  const streams = body.stream && fault !== "plain-json";
  response.writeHead(200, { "content-type": streams ? "text/event-stream" : "application/json" });
  for (let left = delayMs; left > 0 && !response.destroyed; left -= 100) {
    response.write(streams ? ": waiting\n\n" : "\n");
    await sleep(Math.min(left, 100));
  }

  const format = request.path.includes("/responses") ? responsesFormat : chatFormat;
  const reply = { text, truncated: text !== whole, tokens: fault === "no-usage" ? null : request.billed };
  if (!streams) return void response.end(JSON.stringify(format.whole(reply)));

  const emit = (event: unknown) =>
    response.write(`data: ${typeof event === "string" ? event : JSON.stringify(event)}\n\n`);
  emit(format.delta(text.slice(0, text.length / 2)));
  if (fault === "stall") return;
  if (fault === "stream-error") emit(format.error("The server is overloaded."));
  else if (fault !== "cut") [format.delta(text.slice(text.length / 2)), ...format.ending(reply)].forEach(emit);
  response.end();
}
