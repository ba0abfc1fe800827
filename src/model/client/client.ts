import type { Api } from "../api/api.ts";
import { chat } from "../api/chat.ts";
import { messages } from "../api/messages.ts";
import { responses } from "../api/responses.ts";
import type { Endpoint } from "../endpoint.ts";
import type { Message } from "../model.ts";
import { Capabilities } from "./capabilities.ts";
import { type Connection, exchange, type Exchanged, STALLED, type Watch } from "./exchange.ts";
import { diagnoseNetwork, type Failure } from "./failure.ts";
import { Transport } from "./http.ts";
import type { PricedRequest } from "./request-builder.ts";

const APIS = { chat, responses, messages };
/** Some providers send nothing while the model reasons. */
const SILENCE_SECONDS = { reasoning: 30 * 60, writing: 60 };
/** A shorter key is a placeholder, and could be a word of a proof. */
const SHORTEST_SECRET = 8;
const LONGEST_MESSAGE = 600;

/** Calls one endpoint. Nothing that it returns holds the key. */
export class Client {
  readonly api: Api;
  readonly capabilities: Capabilities;
  /** How many replies it has had. */
  answers = 0;
  /** How many requests were rejected since the last reply. */
  rejections = 0;
  private readonly connection: Connection;

  /** `stall` replaces the usual limits on silence. */
  constructor(
    readonly endpoint: Endpoint,
    stall: number | null,
  ) {
    this.api = APIS[endpoint.provider.api];
    this.capabilities = new Capabilities(endpoint);
    const silence = stall === null ? { ...SILENCE_SECONDS } : { reasoning: stall, writing: stall };
    this.connection = { transport: new Transport(endpoint, this.api), api: this.api, silence };
  }

  async send(request: PricedRequest, watch: Watch): Promise<Exchanged> {
    const { draft, failure } = await exchange(this.connection, request, watch);
    if (failure) {
      // The server may be one that holds a tool call back until it is whole.
      const { silence } = this.connection;
      if (failure.message === STALLED) silence.writing = Math.min(4 * silence.writing, silence.reasoning);
      const message = this.redact(failure.message).replace(/\s+/g, " ").trim().slice(0, LONGEST_MESSAGE);
      return { draft, failure: { ...failure, message } };
    }
    this.answers++;
    this.rejections = 0;
    const { text, toolCalls, replay } = draft;
    const redacted = JSON.parse(this.redact(JSON.stringify({ text, toolCalls, replay }))) as object;
    return { draft: { ...draft, ...redacted }, failure };
  }

  /** As in `Model`. An API keeps nothing open between calls. */
  leave(_messages: Message[]): void {}

  async close(): Promise<void> {}

  /** How the server drops a connection that it has accepted, if it does. Costs nothing. */
  async ping(signal: AbortSignal): Promise<Failure | null> {
    try {
      await this.connection.transport.ping(signal);
      return null;
    } catch (error) {
      const failure = diagnoseNetwork(error);
      return signal.aborted || failure.free ? null : { ...failure, message: this.redact(failure.message) };
    }
  }

  /** One line for the user, with what to do about it. */
  explain({ kind, message }: Failure): string {
    const { address, model, key, keyVariable } = this.endpoint;
    const variable = keyVariable ?? "key-variable in prove.toml";
    switch (kind) {
      case "key":
        return `${address} ${key ? "refused the key" : "wants a key"} (${message}). Check ${variable}.`;
      case "model":
        return `${address} does not know the model ${model} (${message}). Check --model and --base-url.`;
      case "credit":
        return `The account at ${address} is out of credit or quota (${message}). Top it up; the same command resumes.`;
      case "price": {
        const { input, output } = this.capabilities.price.ceiling(0);
        return `${address} has no provider of ${model} at up to $${input} in and $${output} out per million tokens (${message}). Give a higher --price.`;
      }
      case "crashed":
      case "busy":
      case "outage":
        return `${address} is not answering (${message}).`;
      case "overflow":
        return `${address} cannot take a conversation with ${model} (${message}).`;
      case "declined":
        return `${model} at ${address} declines to answer (${message}).`;
      case "garbled":
      case "rejected":
        return `${address} rejects requests for ${model} (${message}).`;
    }
  }

  private redact(text: string): string {
    const { key } = this.endpoint;
    return key && key.length >= SHORTEST_SECRET ? text.replaceAll(key, "[key]") : text;
  }
}
