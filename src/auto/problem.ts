import type { Checker, Outcome, RequestOptions } from "../lean/checker.ts";
import type { AtGoal, Methods, Place } from "../lean/protocol.ts";
import type { TraceEvent } from "./trace.ts";

/** What automation has to work with in one file. */
export interface Toolbox {
  /** Every request goes through this, so a caller may wrap it to count time. */
  checker: Pick<Checker, "request">;
  /** The optional methods of the server. */
  methods: string[];
  /** The well-known tactics that parse in the file. */
  tactics: string[];
  /** Unproved lemmas of the user's that a proof should not rest on. */
  avoid?: string[];
  /** How often each `Candidate.method` has won before. */
  wins?: Record<string, number>;
  /** The library's theorems that may help a goal, the likeliest first. */
  premises?: (at: AtGoal) => Promise<string[]>;
  options?: Omit<RequestOptions, "seconds">;
  /** Called when a request crashes or runs out of time or memory, which is not the same as finding no proof. */
  onFault?: (message: string) => void;
  /** For tuning: called with what the rules did in each search. */
  onTrace?: (events: TraceEvent[]) => void;
  /** For tuning: the rules to turn off. */
  without?: string[];
}

/** Untrusted Lean text, for the core's `check`. */
export interface Candidate {
  code: string;
  /** The tactic or the idea that it starts with, such as `omega` or `induction`. */
  method: string;
  /** The rules of the search that it comes from. */
  rules?: string[];
  /** A limit that suits its check. */
  seconds: number;
}

/** A candidate for the negation of a goal. */
export interface Refutation extends Candidate {
  /** Such as `n = 40`. Null where the statement has no variables to give values to. */
  counterexample: string | null;
}

interface Budget {
  seconds: number;
  tactics: string[];
  avoid: string[];
  trace?: boolean;
  without?: string[];
}

interface Found {
  code: string;
  method: string;
  rules: string[];
}

interface Searched {
  found: Found | null;
  trace: TraceEvent[];
}

declare module "../lean/protocol.ts" {
  interface Methods {
    /** Searches over goal states. Unless `quick`, a failed search may return its best sketch. */
    search: { params: AtGoal & Budget & { quick?: boolean }; result: Searched };
    /** The same search, with lemmas that it conjectures and proves. */
    discover: { params: AtGoal & Budget; result: Searched };
    /** Proves a program's postcondition, with invariants for its loop. Null at once for another kind of goal. */
    verify: { params: AtGoal & Budget; result: Searched };
    /** A short search with these theorems of the library. */
    hammer: { params: AtGoal & Budget & { premises: string[] }; result: Searched };
    /** Library search, with the term written out. */
    suggest: { params: AtGoal & Budget; result: Searched };
    /** Whether the goal speaks of limits, infinite sets or constructions, which the search has no rules for. */
    remote: { params: AtGoal & Budget; result: boolean };
    /** Disproves the goal. With `negated`, the goal is the negation itself. With `thorough`, it tests all the time. */
    refute: {
      params: AtGoal & Budget & { negated: boolean; thorough: boolean };
      result: (Found & { counterexample: string | null }) | null;
    };
    /** What became of the cases on which the goal was tested. */
    tally: { params: AtGoal & Budget; result: { held: number; failed: number; undecided: number } };
    /** Values for the placeholders in the goal, in their order, that pass its tests. */
    guess: { params: AtGoal & Budget & { placeholders: number }; result: string[][] };
  }
}

export type Searcher = "search" | "discover" | "verify" | "hammer" | "suggest";
type Optional = Searcher | "remote" | "refute" | "tally" | "guess";

/** A method stops itself between steps, so the request's own limit leaves room for the last one. */
const GRACE_SECONDS = 3;

const FAULTS = { time: "ran out of time", memory: "ran out of memory", crash: "crashed" };

/** Sends a request, and reports its failure unless it was cancelled. */
export async function send<Method extends keyof Methods>(
  { checker, options, onFault }: Toolbox,
  method: Method,
  params: Methods[Method]["params"],
  seconds?: number,
): Promise<Outcome<Methods[Method]["result"]>> {
  const outcome = await checker.request(method, params, { ...options, seconds });
  if (!outcome.ok && outcome.cause !== "cancelled") {
    onFault?.(`automation (${method}) ${FAULTS[outcome.cause]}: ${outcome.message}`);
  }
  return outcome;
}

/** Calls an optional method. The result is null if the server lacks it or the request fails. */
export async function call<Method extends Optional>(
  toolbox: Toolbox,
  method: Method,
  params: Omit<Methods[Method]["params"], "tactics" | "avoid"> & Place & { seconds: number },
): Promise<{ result: Methods[Method]["result"] | null; spent: number }> {
  if (!toolbox.methods.includes(method)) return { result: null, spent: 0 };
  const { tactics, avoid = [], without, onTrace } = toolbox;
  const whole = { ...params, tactics, avoid, without, trace: onTrace && true } as Methods[Method]["params"];
  const outcome = await send(toolbox, method, whole, params.seconds + GRACE_SECONDS);
  return { result: outcome.ok ? outcome.result : null, spent: outcome.seconds };
}
