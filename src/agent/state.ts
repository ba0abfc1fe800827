/** What a conversation is made of, and what it needs from the search. */
import type { AtGoal } from "../lean/protocol.ts";
import type { Call, Reply } from "../model/model.ts";
import type { StoredConversation } from "../store/conversations.ts";
import type { Workbench } from "../workbench/workbench.ts";
import type { Report } from "./feedback.ts";
import { formatNamed } from "./formats.ts";
import { type Measure, newMeter, type ProgressMeter } from "./progress.ts";
import type { Budget, Situation } from "./situation.ts";

export interface Brief {
  role: "proposer" | "expert" | "decomposer";
  step: string;
  /** The end of the first message. */
  task: string;
  /** From 0 to 1. It stays the same, since a change of reasoning effort can empty the provider's cache. */
  difficulty: number;
  /** A specialised prover's prompt, as `formats` names it. */
  format?: string;
  /** The text that edits apply to at first. */
  draft?: string;
  /** Any sketch that is worth following ends it. Otherwise a `sorry` in a tool call only shows the goal there. */
  wantsPlan?: boolean;
  /** What ends it without a proof: a reply with no Lean, or one that says that it gives up. */
  mayStop?: "decline" | "give-up";
  hintId?: number;
  parentSketchId?: number;
}

/** Plain data, which the store keeps. */
export interface Conversation extends StoredConversation {
  brief: Brief;
  over: boolean;
  calls: number;
  hasTools: boolean;
  /** A digest of the file and the model that its opening was written for. */
  setting?: string;
  /** The code that was last checked, and the code that came furthest. */
  draft: string | null;
  best: string | null;
  /** The latest codes that were checked, in which `edit` looks. */
  drafts?: string[];
  /** The other targets of its team that it has tried in vain. */
  tried?: string[];
  attemptId: number | null;
  meter: ProgressMeter;
  /** The names of the lemmas that the model has been told are proved. */
  known: string[];
  /** Digests of the user's hints that it has been shown. */
  hints: string[];
  /** The latest sketch that is worth following. */
  sketchId: number | null;
  lesson: string | null;
  lastError: string | null;
  gaveUp: boolean;
  askedForNotes: boolean;
}

export type Answer = Pick<Extract<Reply, { kind: "reply" }>, "callId" | "message" | "truncated">;

/** What it takes to read a reply. */
export interface Reader {
  workbench: Workbench;
  at: () => AtGoal;
  /** The names of the other targets that a reply may prove. */
  others: () => string[];
  /** Checks a candidate and records it. With `handsOver`, a sketch is meant as a plan. */
  check(code: string, origin: { callId: number; counterexample: string | null; handsOver: boolean }): Promise<Report>;
  /** Records a reply that holds nothing to check. */
  refuse(text: string, reason: string, callId: number): Report;
}

/** The goal's side of a conversation. */
export interface Context extends Reader {
  options: { turns: number; contextTokens: number };
  /** As in `Conversation`. */
  setting: string;
  situation(): Promise<Situation>;
  citable(): Situation["citable"];
  hints(): string[];
  budget(): Budget;
  /** The provider's count for a call's prompt and reply, which includes reasoning that we cannot read. */
  tokensOf(callId: number): number;
  ask(call: Pick<Call, "role" | "step" | "messages" | "tools" | "difficulty">): Promise<Reply>;
  /** The messages so far will not be followed up, so an agent that holds them can be let go. */
  leave(): void;
  /** Whether another call may be made, once the free work on the goal is done. */
  isWanted(): Promise<boolean>;
  save(): void;
  /** A call has been answered. */
  count(measure: Measure): void;
  /** No more can be bought. */
  deny(limit: Extract<Reply, { kind: "denied" }>["limit"]): void;
}

export function newConversation(brief: Brief): Conversation {
  const hasTools = formatNamed(brief.format) === null;
  const draft = brief.draft ?? null;
  const results = { sketchId: null, lesson: null, lastError: null, gaveUp: false, over: false };
  const texts = { messages: [], draft, best: null, known: [], hints: [], askedForNotes: false };
  return {
    id: null,
    callId: null,
    attemptId: null,
    calls: 0,
    brief,
    hasTools,
    meter: newMeter(),
    ...texts,
    ...results,
  };
}
