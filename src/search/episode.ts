import { HOW_TO_EDIT, isWorthEditing } from "../agents/edits.ts";
import { ASK_LESSON, CUT_SHORT, feedback, gist, GO_ON, PROVE_THE_REST, REPEATED, restsOn } from "../agents/feedback.ts";
import { correction, type Format, formatNamed, formatted } from "../agents/formats.ts";
import { labelled, paragraphs, shortened } from "../agents/markdown.ts";
import { answered, type Question } from "../agents/questions.ts";
import { readReply, type Reading } from "../agents/reply.ts";
import { opening } from "../agents/situation.ts";
import type { Message } from "../model/model.ts";
import { transcriptOf } from "../store/calls.ts";
import { type Author, unfinishedCall } from "../store/graph/attempts.ts";
import { saveCounterexample, saveLesson } from "../store/graph/goals.ts";
import { offer, refuse, type Trial } from "./attempt.ts";
import type { Branch } from "./branch.ts";
import { recallProofs } from "./cache.ts";
import { type Answer, ask, difficultyOf, inTurn } from "./consult.ts";
import { askLean, situationOf } from "./describe.ts";
import { probe, salvage } from "./free.ts";
import type { Node } from "./node.ts";
import { Triage } from "./triage.ts";

export interface Brief {
  role: "proposer" | "expert" | "decomposer";
  step: string;
  /** The end of the first message. */
  task: string;
  turns: number;
  hintId?: number;
  /** The text that edits apply to at first. */
  draft?: string;
  /** A reply without Lean is an answer, and ends the episode. */
  mayDecline?: boolean;
}

/** Replies that only ask questions, which do not count as turns. */
const QUESTION_ROUNDS = 4;

/**
 * A conversation about one goal that only grows at its end. It is over when the goal is settled, when it has brought a
 * sketch that stands, or when more repairs look worse than a fresh start.
 */
export class Episode {
  /** The sketch that it brought. */
  branch: Branch | null = null;
  private over = false;
  private messages: Message[] = [];
  private draft: string | null;
  private last: Trial | null = null;
  private lesson: string | null = null;
  private questionRounds = 0;
  private readonly format: Format | null;
  private readonly triage: Triage;

  constructor(
    private readonly node: Node,
    private readonly brief: Brief,
  ) {
    this.draft = brief.draft ?? null;
    this.format = brief.role === "decomposer" ? null : formatNamed(node.job.options.formats[brief.role]);
    this.triage = new Triage(Math.min(brief.turns, this.format?.turns ?? Infinity), !this.format);
  }

  /** Goes on for at most `calls` calls. */
  async run(calls = Infinity): Promise<Branch | null> {
    const { node, brief } = this;
    const converse = async (): Promise<void> => {
      // Another target may have proved the goal while this one waited.
      await recallProofs(node.subject);
      if (!node.payable) return;
      if (this.messages.length === 0) await this.begin();
      for (let made = 0; made < calls && !this.over; made++) await this.exchange();
    };
    const turn = (): Promise<void> => node.job.batch.exclusively(node.goal.key, node, converse);
    if (!this.over) await inTurn(node, brief.role, Math.min(calls, brief.turns), turn);
    return this.branch;
  }

  /** Takes up the conversation that a killed run left, or else opens a new one. */
  private async begin(): Promise<void> {
    const { node, brief } = this;
    const { db, task, batch } = node.job;
    const callId = unfinishedCall(db, {
      targetId: task.id,
      key: node.goal.key,
      step: brief.step,
      before: batch.lastOldCall,
    });
    const old = callId === null || batch.taken.has(callId) ? null : transcriptOf(db, callId);
    if (callId !== null && old?.reply) {
      batch.taken.add(callId);
      this.messages = old.prompt;
      this.triage.turns = old.prompt.filter(({ role }) => role === "assistant").length;
      return this.hear({ callId, message: old.reply, truncated: false });
    }
    const situation = await situationOf(node);
    this.messages = this.format ? formatted(this.format, situation) : opening(situation, brief.task);
  }

  private async exchange(): Promise<void> {
    const { node, brief, messages } = this;
    if (!node.payable) return this.end();
    const planning = brief.role === "decomposer" ? 0.3 : 0;
    const difficulty = Math.min(1, difficultyOf(node) + planning + this.triage.strain);
    const reply = await ask(node, { role: brief.role, step: brief.step, messages, difficulty });
    if (reply && reply !== "overflow") await this.hear(reply);
    else this.end();
  }

  private async hear({ callId, message, truncated }: Pick<Answer, "callId" | "message" | "truncated">): Promise<void> {
    const { node, brief } = this;
    const reading = readReply(message.content, node.goal.name, this.draft);
    const author = { role: brief.role, step: brief.step, hintId: brief.hintId, callId, parentId: this.last?.id };
    this.lesson = reading.lesson ?? this.lesson;
    const onlyAsks = !reading.code && reading.questions.length > 0 && this.questionRounds++ < QUESTION_ROUNDS;
    const verdict = onlyAsks ? "" : await this.examine(reading, author, message.content, truncated);
    if (verdict === null || !node.open) return this.end();
    const questions = [...reading.questions, ...(onlyAsks ? [] : unknownNames(this.last))];
    const answers = this.format ? [] : await askLean(node, questions);
    const content = paragraphs(answers.length > 0 && answered(questions, answers), verdict) || GO_ON;
    this.messages = [...this.messages, message, { role: "user", content }];
  }

  /** Puts a reply before Lean. Returns what to tell the model, or null if the episode is over. */
  private async examine(reading: Reading, author: Author, reply: string, truncated: boolean): Promise<string | null> {
    const { node, brief, triage } = this;
    const { job } = node;
    const { code, fault, prose } = reading;
    const hadFallback = node.fallback !== null;
    const claimed = labelled(prose, "counterexample");
    const trial = code ? await offer(node, code, author) : refuse(node, author, shortened(reply, 4000), fault ?? "");
    const { branch, repeated, failure } = trial;
    const disproved = trial.node.position.negates;
    if (claimed && disproved?.refutation && !job.signal.aborted) {
      disproved.refutation.counterexample ??= claimed;
      saveCounterexample(job.db, disproved.goal.key, claimed);
    }
    this.last = trial;
    this.draft = code ?? this.draft;
    if (code && !repeated && trial.verdict !== "refused" && failure !== "wrong_plan") node.staleCalls = 0;
    if (failure && code) node.lastFailure = trial;

    const plain = job.options.strategy === "direct" && !job.options.planOnly;
    if (branch) await (plain ? branch.pursue(recallProofs) : probe(branch));
    else if (!plain) await salvage(trial);
    if (branch?.alive && (branch.waitsForSiblings || !(plain || branch.tried))) this.branch = branch;
    if (this.branch || !node.open || (node.fallback && !hadFallback) || (!code && brief.mayDecline)) return null;

    const complaint = complaintAbout(trial, plain);
    if (!triage.goesOn(complaint ?? gist(trial), trial.errors.length, truncated)) return null;
    if (this.format) return correction({ ...trial, message: complaint ?? trial.message }, triage.turns);
    return paragraphs(
      repeated && REPEATED,
      complaint ?? (code ? feedback(trial) : `${fault} ${GO_ON}`),
      truncated && CUT_SHORT,
      isWorthEditing(this.draft) && !this.messages.some(({ content }) => content.includes(HOW_TO_EDIT)) && HOW_TO_EDIT,
      triage.nearsEnd && ASK_LESSON,
    );
  }

  private end(): void {
    const { node, last, over } = this;
    this.over = true;
    if (over || this.branch || !node.open || !last?.failure) return;
    saveLesson(
      node.job.db,
      node.goal.key,
      paragraphs(this.lesson, `Last error: ${gist(last)}`).replace("\n\n", " "),
      node.job.time,
    );
  }
}

/** What is wrong with a candidate that Lean accepted. */
function complaintAbout({ node, verdict, branch, assumes = [] }: Trial, plain: boolean): string | null {
  if (branch?.death) return `${branch.death}\nCorrect the plan, and send it again.`;
  if (branch && !branch.solved) return plain ? PROVE_THE_REST : "This plan is the one that is stuck. Change it.";
  if (verdict !== "proof" && !branch) return null;
  return restsOn(node.job.unproved(verdict === "proof" ? assumes : (node.fallback?.assumes ?? [])));
}

function unknownNames(trial: Trial | null): Question[] {
  const names = new Set(trial?.errors.flatMap(({ unknownName }) => unknownName ?? []));
  return [...names].slice(0, 4).map((text) => ({ kind: "near", text }));
}
