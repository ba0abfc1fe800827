import { guessAnswers } from "../auto/index.ts";
import type { Answers } from "../lean/protocol.ts";
import { answersTo, saveAnswers } from "../store/graph/goals.ts";
import { settledAnswers } from "../store/graph/progress.ts";
import { toolboxOf } from "./automation.ts";
import { recallReplies } from "./cache.ts";
import { freeStart } from "./free.ts";
import type { Job } from "./job.ts";
import { Node } from "./node.ts";

/**
 * A target with answer slots. Each choice of answers is a goal of its own, and a proof of any of them settles it. A
 * refuted choice is only a wrong answer.
 */
export class Riddle extends Node {
  private readonly choices: Node[] = [];
  private latest: Node | null = null;

  override get subject(): Node {
    return this.choices.find(({ proof, fallback, open }) => proof ?? (open && fallback)) ?? this.openChoices[0] ?? this;
  }

  /** The likeliest few: the model's latest, then the earliest. */
  get openChoices(): Node[] {
    return [...new Set([this.latest, ...this.choices])].flatMap((choice) => (choice?.open ? choice : [])).slice(0, 3);
  }

  get wrongAnswers(): string[] {
    return this.choices.flatMap(({ refutation, site }) => {
      const why = refutation?.counterexample ? ` (at ${refutation.counterexample})` : "";
      return refutation ? `\`${Object.values(site.place.answers ?? {}).join("`, `")}\`${why}` : [];
    });
  }

  override negation(): Promise<null> {
    return Promise.resolve(null);
  }

  /** Gives the free pass to the answers that models gave before, to both truth values, and to automation's guesses. */
  async guess(): Promise<void> {
    const { db, task, options, neighbours } = this.job;
    const { slots } = task.target;
    const shares = (other: Job): boolean =>
      other.task.target.slots.some(({ id }) => slots.some((slot) => slot.id === id));
    await this.job.awaitNeighbours(
      [...neighbours.values()].filter(shares).map((other) => other.task.target.name),
      "free",
    );
    if (!this.open) return;
    const truths = slots.every(({ type }) => type === "Prop") ? ["True", "False"] : [];
    const uniform = truths.map((value) => Object.fromEntries(slots.map(({ id }) => [id, value])));
    const settled = settledAnswers(db, task.id);
    const known = slots.every(({ id }) => id in settled) ? [settled] : [...answersTo(db, this.goal.key), ...uniform];
    for (const answers of known) if (this.open) await this.choose(answers);
    await recallReplies(this);
    if (!options.auto || !this.open) return;
    for await (const answers of guessAnswers(toolboxOf(this), this.site.place, slots)) {
      await this.choose(answers);
      if (!this.open || this.job.secondsLeft <= 0) return;
    }
  }

  /** Code that gives no answers, such as a bare proof, may be meant for any choice that is still open. */
  override async addressees(code: string): Promise<Node[] | string> {
    const { job, site } = this;
    const answers = (await job.lookUp("answers", { ...site.place, code })) ?? {};
    if (job.task.target.slots.some(({ id }) => !(id in answers))) {
      const { openChoices } = this;
      return openChoices.length > 0
        ? openChoices
        : "The reply does not give the answer. Write it in place of the placeholder.";
    }
    const choice = await this.choose(answers);
    if (typeof choice === "string") return choice;
    if (choice.refutation) return `The answer is wrong. Lean has refuted: ${this.wrongAnswers.join("; ")}.`;
    if (!job.signal.aborted) {
      saveAnswers(job.db, this.goal.key, answers);
      job.report({ goalKey: choice.goal.key });
    }
    this.latest = choice;
    return [choice];
  }

  /** The goal for these answers after its free pass, or why they are refused. */
  private choose(given: Answers): Promise<Node | string> {
    const { job } = this;
    // A slot that several theorems share has one value.
    const values = { ...given, ...(this.open ? settledAnswers(job.db, job.task.id) : {}) };
    const answers = Object.fromEntries(job.task.target.slots.map(({ id }) => [id, values[id] ?? ""]));
    return this.once(JSON.stringify(answers), async () => {
      const place = { ...this.site.place, answers };
      const opened = await job.request("open", place);
      if (!opened.ok) return opened.message;
      const { goal, negation, context, partial, refusal } = opened.result;
      if (refusal) return refusal;
      const choice = new Node({ job, place, context, partial }, goal, { signal: this.signal });
      choice.branches = this.branches;
      this.choices.push(choice);
      choice.watch(() => {
        if (choice.proof) job.report({ goalKey: goal.key });
        if (choice.proof) this.settle(choice.proof);
        else if (choice.fallback) this.fallBackOn(choice.fallback);
      });
      await choice.negation(negation);
      await freeStart(choice);
      return choice;
    });
  }
}
