import { createHash } from "node:crypto";
import type { Api } from "../api/api.ts";
import { chat } from "../api/chat.ts";
import { type Endpoint, effortFor } from "../endpoint.ts";
import type { Failure } from "./failure.ts";
import type { Request } from "./http.ts";
import type { Call, Message } from "../model.ts";
import { worstCaseNanos } from "../prices.ts";
import { responses } from "../api/responses.ts";

/** Allows for what the provider's chat template adds. */
const TEMPLATE_TOKENS = 256;
const LEAST_OUTPUT_TOKENS = 256;
const OTHER_LIMIT_FIELD = "max_completion_tokens";

export interface PricedRequest extends Request {
  maxTokens: number;
  /** The most that it can cost. */
  nanos: number;
  /** The fields that it could do without. */
  optional: string[];
}

/** Words the requests for one endpoint, and learns from what it rejects. */
export class RequestBuilder {
  readonly api: Api;
  private readonly dropped = new Set<string>();
  private limitField: string;
  private mostTokens = Infinity;

  constructor(private readonly endpoint: Endpoint) {
    this.api = { chat, responses }[endpoint.provider.api];
    this.limitField = endpoint.provider.limitField;
  }

  request(
    { role, goal, messages }: Pick<Call, "goal" | "messages"> & { role: string },
    difficulty: number,
  ): PricedRequest {
    const { model, provider, price, parameters } = this.endpoint;
    const { effort, maxTokens: wanted } = effortFor(this.endpoint, difficulty);
    const maxTokens = Math.min(wanted, this.mostTokens);
    const conversation = this.api.conversation(messages.map((message) => this.sendable(message)));
    // No token is shorter than a byte.
    const inputTokens = Buffer.byteLength(JSON.stringify([conversation, parameters])) + TEMPLATE_TOKENS;
    const cacheKey = createHash("sha256").update(goal.key).digest("hex").slice(0, 32);
    const usual = provider.fields({ model, effort, maxTokens, cacheKey, ceiling: price.ceiling(inputTokens) });
    const fields = Object.entries({ stream: true, ...usual, ...parameters }).filter(
      ([name, value]) => value !== undefined && !this.dropped.has(name),
    );
    return {
      path: this.api.path,
      body: { model, ...conversation, ...Object.fromEntries(fields), [this.limitField]: maxTokens },
      headers: { "x-prove-role": role, "x-prove-goal": encodeURIComponent(Buffer.from(goal.name).toString()) },
      maxTokens,
      nanos: worstCaseNanos(price, inputTokens, maxTokens),
      optional: fields.map(([name]) => name),
    };
  }

  /** Changes later requests to avoid this failure, and says how. Null if nothing in the wording caused it. */
  adapt({ body, maxTokens, optional }: PricedRequest, { kind, message, field }: Failure): string | null {
    if (kind === "overflow") {
      // Some servers count the output limit against the context, and ours may leave no room for any prompt.
      const half = Math.floor(Number(/context length is (\d+)/.exec(message)?.[1]) / 2);
      return maxTokens > half && message.includes(String(maxTokens)) ? this.lowerLimit(half) : null;
    }
    if (kind !== "rejected") return null;

    const limitField = OTHER_LIMIT_FIELD in body ? OTHER_LIMIT_FIELD : this.endpoint.provider.limitField;
    const words = (field || message).replace(/support thinking/, "reasoning_effort").split(/\W+/);
    const blamed = words.find((word) => word === limitField || optional.includes(word));
    if (blamed === undefined) return null;
    if (blamed !== limitField) {
      this.dropped.add(blamed);
      return `rejects ${blamed}, so it is left out`;
    }
    if (
      limitField === "max_tokens" &&
      /support|unknown|unrecogni|extra|instead/i.test(message) &&
      !/at most/.test(message)
    ) {
      this.limitField = OTHER_LIMIT_FIELD;
      return `rejects max_tokens, so ${OTHER_LIMIT_FIELD} is sent`;
    }
    return this.lowerLimit(Math.floor(maxTokens / 2));
  }

  private lowerLimit(tokens: number): string | null {
    if (tokens < LEAST_OUTPUT_TOKENS) return null;
    this.mostTokens = Math.min(this.mostTokens, tokens);
    return `cannot write so much, so the output limit is now ${tokens} tokens`;
  }

  /** Providers refuse an empty message, and another model's reasoning. */
  private sendable({ role, content, replay }: Message): Message {
    return {
      role,
      content: content.trim() ? content : "(empty)",
      ...(replay?.model === this.endpoint.model && { replay }),
    };
  }
}
