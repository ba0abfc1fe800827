import { dirname } from "node:path";
import { digestOf } from "../digest.ts";
import type { Hearsay } from "../hearsay.ts";
import type { Checker, Environment, Outcome, RequestOptions } from "../lean/checker.ts";
import { readHeader } from "../lean/project/header.ts";
import { memo } from "../lean/host.ts";
import type { Methods, Source } from "../lean/protocol.ts";
import { type Answer, type ClusterOptions, Dispatcher, type Question, URGENT } from "./dispatcher.ts";
import { type Exam, setExam } from "./exam.ts";
import { Fleet } from "./fleet.ts";
import type { Member } from "./member.ts";
import { agree } from "./trust.ts";

/** These say what the targets and their goals are, or write what the judge will read. */
const LOCAL_METHODS = ["load", "open", "negate", "answers", "splice"];

/** Throws a `UsageError` if the server cannot be used. */
export async function openCluster(options: ClusterOptions): Promise<ClusterChecker> {
  return new ClusterChecker(new Dispatcher(await Fleet.open(options.url), options), options.local);
}

/** Lean on other machines, behind the same interface as the local pool. What is in doubt is done again here. */
export class ClusterChecker implements Checker {
  /** By folder and imports. */
  readonly #exams = memo<Promise<Exam | null>>();
  readonly #sittings = new Map<Member, Promise<void>>();

  constructor(
    readonly dispatcher: Dispatcher,
    readonly local: Checker,
  ) {}

  environment(source: Source): Promise<Environment> {
    return this.local.environment(source);
  }

  request<Method extends keyof Methods>(
    method: Method,
    params: Methods[Method]["params"],
    options: RequestOptions = {},
  ): Promise<Hearsay<Methods[Method]["result"]>> {
    return this.#ask({ method, params, options }) as Promise<Hearsay<Methods[Method]["result"]>>;
  }

  close(): Promise<void> {
    return this.dispatcher.close();
  }

  async #ask(question: Question): Promise<Hearsay<unknown>> {
    const answer = LOCAL_METHODS.includes(question.method) ? null : await this.dispatcher.ask(question);
    if (!answer) return this.local.request(question.method, question.params, question.options);
    const { member, outcome } = answer;
    if (!member.trust.passedExam) await this.#examine(member, question.params.source);
    switch (member.trust.weigh(question.method, outcome)) {
      case "believe":
        return outcome;
      case "confirm":
        return { ...outcome, confirm: (signal) => this.#confirm(question, answer, signal) };
      case "redo":
        return this.#decide(question, [answer]);
    }
  }

  /** A worker that does not finish its exam sits it again after its next answer. */
  #examine(member: Member, source: Source): Promise<void> {
    const sitting =
      this.#sittings.get(member) ?? this.#sit(member, source).finally(() => this.#sittings.delete(member));
    this.#sittings.set(member, sitting);
    return sitting;
  }

  async #sit(member: Member, source: Source): Promise<void> {
    const key = digestOf([dirname(source.path), readHeader(source.text)]);
    const exam = await this.#exams(key, () => setExam(this.local, source));
    for (const { question, truth } of exam ?? []) {
      const answer = await this.dispatcher.ask(question, (other) => other === member);
      if (answer) this.#compare(question, answer, truth);
      if (!answer || !agree(answer.outcome, truth)) return;
    }
    member.trust.passedExam = exam !== null;
  }

  /** Another worker gives the second opinion if one can, so that the coordinator's Lean is no bottleneck. */
  async #confirm(asked: Question, first: Answer, signal?: AbortSignal): Promise<Outcome<unknown>> {
    const question = { ...asked, options: { ...asked.options, signal, priority: URGENT } };
    const second = await this.dispatcher.ask(question, (other) => other !== first.member && other.trust.earned);
    if (second?.member.trust.earned && agree(first.outcome, second.outcome)) return first.outcome;
    return this.#decide(question, second ? [first, second] : [first]);
  }

  /** Works the question out here, and holds the workers' answers against the result. */
  async #decide(question: Question, answers: Answer[]): Promise<Outcome<unknown>> {
    const truth = await this.local.request(question.method, question.params, question.options);
    for (const answer of answers) this.#compare(question, answer, truth);
    return { ...truth, remote: answers.some(({ member }) => !member.trust.broken) };
  }

  #compare({ method }: Question, { member, outcome }: Answer, truth: Outcome<unknown>): void {
    member.trust.compare(method, outcome, truth);
    if (member.trust.broken) this.dispatcher.say(`Worker ${member.id} gave a wrong answer, and gets no more work.`);
  }
}
