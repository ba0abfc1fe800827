import { HOW_TO_EDIT, isWorthEditing } from "../agents/edits.ts";
import { ASK_LESSON, CUT_SHORT, feedback, gist, GO_ON, repair, REPEATED } from "../agents/feedback.ts";
import { correction, type Format, formatNamed, formatted } from "../agents/formats.ts";
import { paragraphs } from "../agents/markdown.ts";
import { answered, type Question } from "../agents/questions.ts";
import { idOf, readReply, type Reading } from "../agents/reply.ts";
import { opening } from "../agents/situation.ts";
import type { Message } from "../model/model.ts";
import { transcriptOf } from "../store/calls.ts";
import { unfinishedCall } from "../store/graph/attempts.ts";
import { saveLesson } from "../store/graph/goals.ts";
import type { Trial } from "./attempt.ts";
import type { Branch } from "./branch.ts";
import { recallProofs } from "./cache.ts";
import { type Answer, ask, difficultyOf, inTurn } from "./consult.ts";
import { askLean, situationOf } from "./describe.ts";
import { examine } from "./examine.ts";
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
    const where = { targetId: task.id, key: node.goal.key, step: brief.step };
    const callId = unfinishedCall(db, { ...where, before: batch.lastOldCall });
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
    const planning = brief.role === "decomposer" ? 0.35 : 0;
    const difficulty = Math.min(1, difficultyOf(node) + planning + this.triage.strain);
    const reply = await ask(node, { role: brief.role, step: brief.step, messages, difficulty });
    if (reply && reply !== "overflow") await this.hear(reply);
    else this.end();
  }

  private async hear({ callId, message, truncated }: Pick<Answer, "callId" | "message" | "truncated">): Promise<void> {
    const { node } = this;
    const reading = readReply(message.content, idOf(node.goal), this.draft);
    this.lesson = reading.lesson ?? this.lesson;
    const onlyAsks = !reading.code && reading.questions.length > 0 && this.questionRounds++ < QUESTION_ROUNDS;
    const verdict = onlyAsks ? "" : await this.respondTo(reading, callId, truncated);
    if (verdict === null || !node.open) return this.end();
    const questions = [...reading.questions, ...(onlyAsks ? [] : unknownNames(this.last))];
    const answers = this.format ? [] : await askLean(node, questions);
    const content = paragraphs(answers.length > 0 && answered(questions, answers), verdict) || GO_ON;
    this.messages = [...this.messages, message, { role: "user", content }];
  }

  /** What to tell the model about its try, or null if the episode is over. */
  private async respondTo(reading: Reading, callId: number, truncated: boolean): Promise<string | null> {
    const { node, triage } = this;
    const { role, step, hintId, mayDecline } = this.brief;
    const hadFallback = node.fallback !== null;
    const author = { role, step, hintId, callId, parentId: this.last?.id };
    const { trial, plan, complaint, deadEnd } = await examine(node, reading, author);
    this.last = trial;
    this.branch = plan;
    this.draft = reading.code ?? this.draft;
    if (plan || (node.fallback && !hadFallback) || (mayDecline && !reading.code)) return null;
    if (!triage.goesOn(complaint ?? gist(trial), trial.errors.length, truncated)) return null;
    if (this.format) return correction({ ...trial, message: complaint ?? trial.message }, triage.turns);
    const knowsEdits = this.messages.some(({ content }) => content.includes(HOW_TO_EDIT));
    return paragraphs(
      trial.repeated && REPEATED,
      complaint ?? (reading.code ? paragraphs(feedback(trial), repair(deadEnd)) : `${reading.fault} ${GO_ON}`),
      truncated && CUT_SHORT,
      isWorthEditing(this.draft) && !knowsEdits && HOW_TO_EDIT,
      triage.nearsEnd && ASK_LESSON,
    );
  }

  private end(): void {
    const { node, last, lesson, over } = this;
    this.over = true;
    if (over || !node.open || !last?.failure) return;
    saveLesson(node.job.db, node.goal.key, `${lesson ?? ""} Last error: ${gist(last)}`.trim(), node.job.time);
  }
}

function unknownNames(trial: Trial | null): Question[] {
  const names = new Set(trial?.errors.flatMap(({ unknownName }) => unknownName ?? []));
  return [...names].slice(0, 4).map((text) => ({ kind: "near", text }));
}
