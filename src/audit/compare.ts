/** One conversation in which a model compares a statement with its docstring. */
import { askAgain, askAuditor, type Opinion, readOpinion } from "../agent/roles/auditor.ts";
import type { Checker } from "../lean/checker.ts";
import type { Reading, Source } from "../lean/protocol.ts";
import type { Message, Model } from "../model/model.ts";
import type { Doubt } from "../results.ts";

export interface Comparison {
  source: Source;
  theorem: string;
  reading: Reading;
  /** The findings that needed no model. */
  known: Doubt[];
  /** The row of `targets` that pays. */
  targetId: number;
}

/** The first reply, and one more to mend its Lean. */
const TURNS = 2;
const DIFFICULTY = 0.5;

/** Null if the model gave no opinion. */
export async function compare(comparison: Comparison, model: Model, lean: Checker): Promise<Doubt[] | null> {
  const { source, theorem, reading, known, targetId } = comparison;
  let messages: Message[] = askAuditor(
    reading,
    known.map(({ message }) => message),
  );
  let findings: Doubt[] | null = null;
  for (let turn = 0; turn < TURNS; turn++) {
    const goal = { key: "", name: theorem };
    const reply = await model.ask({ role: "auditor", step: "audit", targetId, goal, messages, difficulty: DIFFICULTY });
    if (reply.kind !== "reply") break;
    messages = [...messages, reply.message];
    const opinion = readOpinion(reply.message.content);
    if (!opinion) break;
    const { doubts, evidence } = opinion;
    findings = doubts.map((doubt) => ({ kind: "docstring", message: `a model says: ${doubt}`, certain: false }));
    // That a statement which is not open has a proof is no evidence against it.
    if (!evidence || !(evidence.refutes || reading.isOpen)) break;
    const checked = await lean.request("evidence", { source, theorem, ...evidence });
    const error = checked.ok ? checked.result : checked.message;
    if (error === null) findings = [confirmed(opinion, reading), ...findings.slice(0, -1)];
    if (error === null || turn === TURNS - 1) break;
    messages = [...messages, askAgain(error)];
  }
  model.leave?.(messages);
  return findings;
}

/** Lean has checked the proof, and not the model's words about it. */
function confirmed({ doubts, evidence }: Opinion, { isQuestion }: Reading): Doubt {
  const subject = isQuestion ? "what it asks about" : "it";
  const [kind, fact] = evidence!.refutes
    ? ["counterexample", `${subject} is false`]
    : ["falls-at-once", `it is tagged as open, yet ${subject} holds`];
  const message = `${fact}, by a model's proof that Lean has checked. The model says: ${doubts.at(-1)}`;
  return { kind, message, certain: true };
}
