import type { Endpoint } from "../endpoint.ts";
import { multiplied, type Price } from "../prices/price.ts";
import { type Effort, EFFORTS } from "../providers.ts";
import type { Failure } from "./failure.ts";

/** What a request was built from, as far as a refusal can blame it. */
export interface Choices {
  body: Record<string, unknown>;
  effort: Effort;
  maxTokens: number;
  /** Before any surcharge for the cache. */
  basePrice: Price;
  cachesLong: boolean;
  /** The fields that it could do without. */
  optional: string[];
}

const LEAST_OUTPUT_TOKENS = 1000;
const OTHER_LIMIT_FIELD = "max_completion_tokens";
const NAMES_LIMIT = /\bmax_((completion|output|new)_)?tokens\b/;
const NAMES_MESSAGE = /\b(messages|input)[.[]\d/;
/** How far above the price table OpenRouter's providers may be. */
const HIGHEST_MARKUP = 4;

/** What one endpoint accepts, as learned from its refusals. */
export class Capabilities {
  readonly rejectedFields = new Set<string>();
  limitField: string;
  mostTokens = Infinity;
  adaptiveThinking = true;
  replaysReasoning = true;
  takesLongCache = true;
  /** Set once a conversation's next call has come too late for the short cache. */
  hasSlowTurns = false;
  price: Price;
  private efforts: readonly Effort[] = EFFORTS;
  private markup = 1;

  constructor(private readonly endpoint: Endpoint) {
    this.limitField = endpoint.provider.limitField;
    this.price = endpoint.price;
  }

  /** The accepted level that is nearest to this one. Of two, the more moderate. */
  nearestEffort(wanted: Effort): Effort {
    const distance = (a: Effort, b: Effort): number => Math.abs(EFFORTS.indexOf(a) - EFFORTS.indexOf(b));
    const rank = (level: Effort): number => distance(level, wanted) * EFFORTS.length + distance(level, "medium");
    return this.efforts.toSorted((a, b) => rank(a) - rank(b))[0]!;
  }

  /** Changes later requests to avoid this failure, and says how. Null if no other request would avoid it. */
  adapt(request: Choices, failure: Failure): string | null {
    const fitting = fittingLimit(request.maxTokens, failure);
    if (fitting !== null) return this.lowerLimit(fitting);
    if (failure.kind === "price") return this.raisePrice(request.basePrice);
    if (failure.kind !== "rejected") return null;
    if (request.cachesLong && /\bttl\b/.test(failure.message)) {
      this.takesLongCache = false;
      return "rejects the one-hour cache, so it is asked for five minutes";
    }
    return this.adaptReasoning(request, failure) ?? this.adaptField(request, failure);
  }

  private adaptReasoning({ body, effort, optional }: Choices, { message, field = "" }: Failure): string | null {
    if (/adaptive/.test(message) && (body.thinking as { type?: string } | undefined)?.type === "adaptive") {
      if ("thinking" in this.endpoint.parameters) return null;
      this.adaptiveThinking = false;
      return "rejects adaptive thinking, so it is given a number of thinking tokens";
    }
    if (this.replaysReasoning && /messages.*\breasoning(_content|_details)?\b/.test(`${field} ${message}`)) {
      this.replaysReasoning = false;
      return "rejects its own reasoning, so that is not sent back";
    }

    const { effortField } = this.endpoint.provider;
    const words: string[] = message.split(/\W+/);
    const isAboutEffort = /effort|thinking level|think value|support thinking/i.test(`${field} ${message}`);
    if (!optional.includes(effortField) || !(isAboutEffort || message.includes(`'${effort}'`))) return null;

    const listed = this.efforts.filter((level) => level !== effort && words.includes(level));
    const accepted = listed.length > 0 ? listed : this.efforts.filter((level) => level !== effort);
    const blamesLevel = listed.length > 0 || words.includes(effort) || /(unsupported|invalid) value/i.test(message);
    if (!blamesLevel || accepted.length === 0 || effortField in this.endpoint.parameters) return this.drop(effortField);
    this.efforts = accepted;
    return `rejects the effort ${effort}, so ${this.nearestEffort(effort)} is sent`;
  }

  private adaptField({ body, maxTokens, optional }: Choices, { message, field }: Failure): string | null {
    // One conversation's fault is no reason to change every request.
    if (NAMES_MESSAGE.test(field || message)) return null;
    const words = (field || message).split(/\W+/);
    const blamed = words.find((word) => optional.includes(word) || NAMES_LIMIT.test(word));
    if (blamed !== undefined && optional.includes(blamed)) return this.drop(blamed);
    if (blamed === undefined && !message.split(/\W+/).slice(1).includes(String(maxTokens))) return null;

    const isMisnamed = /support|unknown|unrecogni|extra|instead/i.test(message) && !/at most/.test(message);
    if (isMisnamed && "max_tokens" in body && this.endpoint.provider.api === "chat") {
      this.limitField = OTHER_LIMIT_FIELD;
      return `rejects max_tokens, so ${OTHER_LIMIT_FIELD} is sent`;
    }
    return this.lowerLimit(maxTokens / 2);
  }

  private drop(field: string): string {
    this.rejectedFields.add(field);
    return `rejects ${field}, so it is left out`;
  }

  private lowerLimit(tokens: number): string | null {
    if (tokens < LEAST_OUTPUT_TOKENS) return null;
    this.mostTokens = Math.min(this.mostTokens, Math.floor(tokens));
    return `cannot write so much, so the output limit is now ${this.mostTokens} tokens`;
  }

  /** The price bounds both what OpenRouter may choose and what is reserved, so the cap still holds. */
  private raisePrice(refused: Price): string | null {
    if (refused === this.price) {
      if (refused.source !== "table" || this.markup >= HIGHEST_MARKUP) return null;
      this.markup *= 2;
      this.price = multiplied(this.endpoint.price, this.markup);
    }
    return `has no provider at its listed price, so up to ${this.markup} times that is allowed and reserved`;
  }
}

/** A smaller output limit, where a refusal counts ours against the context, the account's credit or its rate limit. */
function fittingLimit(maxTokens: number, { kind, message, retryMs }: Failure): number | null {
  if (kind !== "overflow" && kind !== "credit" && kind !== "busy") return null;
  const number = (pattern: RegExp): number => Number(pattern.exec(message)?.[1]?.replaceAll(",", ""));
  const excess = number(/Requested:? (\d+)/) - number(/Limit:? (\d+)/);
  const limits = [
    number(/can only afford ([\d,]+)/),
    number(/([\d,]+) output tokens per min/),
    // The prompt will grow, so it is left half of the room.
    excess > 0 ? (maxTokens - excess) / 2 : NaN,
    message.includes(String(maxTokens)) ? number(/context length is (\d+)/) / 2 : NaN,
    kind !== "overflow" && retryMs === undefined && NAMES_LIMIT.test(message) ? maxTokens / 2 : NaN,
  ];
  return limits.find((limit) => limit < maxTokens) ?? null;
}
