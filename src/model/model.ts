export const ROLES = [
  "proposer",
  "expert",
  "decomposer",
  "strategist",
  "reviewer",
  "rater",
  "critic",
  "auditor",
] as const;

/** The `expert` is the stronger proposer that takes over when the cheap one fails. */
export type Role = (typeof ROLES)[number];

/** A function that the model may call. */
export interface Tool {
  name: string;
  description: string;
  /** A JSON schema for an object. */
  parameters: Record<string, unknown>;
}

export interface ToolCall {
  id: string;
  name: string;
  /** JSON as the model wrote it, which may be malformed. */
  arguments: string;
}

export interface Message {
  role: "system" | "user" | "assistant" | "tool";
  content: string;
  /** Those of an assistant message. Each is answered by a `tool` message straight after it. */
  toolCalls?: ToolCall[];
  /** The call that a `tool` message answers. */
  toolCallId?: string;
  /** What the provider wants back with an assistant message, such as its encrypted reasoning. */
  replay?: { model: string; data: unknown };
}

export interface Call {
  role: Role;
  /** The row of `targets` that pays. */
  targetId: number;
  goal: { key: string; name: string };
  step: string;
  messages: Message[];
  tools?: Tool[];
  /** Equal for calls whose prompts begin alike, such as those about one file. */
  cacheKey?: string;
  /** From 0 to 1. Sets the reasoning effort and the token limit, unless the user did. */
  difficulty: number;
  /** The limit on working time. A call that runs past it is cut off, and stays charged. */
  seconds?: number;
  /** Withdraws a call that has not been sent. One in flight is paid for, so it finishes and is stored. */
  signal?: AbortSignal;
}

export type Reply =
  /** `seconds` leaves out queueing and outages. */
  | { kind: "reply"; callId: number; message: Message; truncated: boolean; costUsd: number; seconds: number }
  /** The conversation cannot go on: it is too long, or the provider keeps rejecting it. */
  | { kind: "overflow" }
  /** The endpoint refuses tools. Nothing was charged, and the same is answered to every later call that has any. */
  | { kind: "no-tools" }
  /** Nothing more can be bought, for the target (`target-budget`, `max-calls`, `declined`, `crashed`) or for the run. */
  | {
      kind: "denied";
      limit: "target-budget" | "max-calls" | "declined" | "crashed" | "budget" | "provider" | "timeout" | "cancelled";
    };

/** Models as the search sees them. Retries, outages and the caps are handled behind it. */
export interface Model {
  /** How many calls may be in flight. */
  readonly concurrency: number;
  ask(call: Call): Promise<Reply>;
  /** This conversation will not go on, so an agent that holds it can be let go. */
  leave?(messages: Message[]): void;
  nameOf(role: Role): string;
  /** Dollars neither spent nor reserved. */
  remainingUsd(): number;
  /** With what is reserved, so that it only goes down. */
  unspentUsd(): number;
  /** What an ordinary call of this role reserves. */
  reservationUsd(role: Role): number;
}
