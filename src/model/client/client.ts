import { RequestBuilder, type PricedRequest } from "./request-builder.ts";
import type { Endpoint } from "../endpoint.ts";
import { exchange, type Exchanged, type Line, type Watch } from "./exchange.ts";
import type { Failure } from "./failure.ts";
import { connect } from "./http.ts";

/** A shorter key is a placeholder, and could be a word of a proof. */
const SHORTEST_SECRET = 8;
const LONGEST_MESSAGE = 400;

/** The way to one endpoint. Nothing that comes back through it holds the key. */
export class Client {
  readonly requests: RequestBuilder;
  /** How many replies it has given. */
  answers = 0;
  /** How many requests it has rejected since the last. */
  rejections = 0;
  private readonly line: Line;

  constructor(
    readonly endpoint: Endpoint,
    stall: number | null,
  ) {
    this.requests = new RequestBuilder(endpoint);
    this.line = { post: connect(endpoint), api: this.requests.api, provider: endpoint.provider, stall };
  }

  async send(request: PricedRequest, watch: Watch): Promise<Exchanged> {
    const { draft, failure } = await exchange(this.line, request, watch);
    if (failure) {
      const message = this.redact(failure.message).replace(/\s+/g, " ").trim().slice(0, LONGEST_MESSAGE);
      return { draft, failure: { ...failure, message } };
    }
    this.answers++;
    this.rejections = 0;
    const replay: unknown = draft.replay && JSON.parse(this.redact(JSON.stringify(draft.replay)));
    return { draft: { ...draft, text: this.redact(draft.text), replay }, failure };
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
      case "busy":
      case "outage":
        return `${address} is not answering (${message}).`;
      case "overflow":
      case "rejected":
        return `${address} rejects requests for ${model} (${message}).`;
    }
  }

  private redact(text: string): string {
    const { key } = this.endpoint;
    return key && key.length >= SHORTEST_SECRET ? text.replaceAll(key, "[key]") : text;
  }
}
