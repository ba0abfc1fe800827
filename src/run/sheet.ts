import type { Finding, Target, Verdict } from "../lean/protocol.ts";
import type { TargetResult } from "../results.ts";
import type { Task } from "../search/task.ts";
import { hintsOf, inherit, type Precedent, precedentsOf } from "../store/history.ts";
import { targetResults } from "../store/results.ts";
import * as store from "../store/targets.ts";
import { isSettled, stands, type Trial } from "./admit.ts";
import type { Desk } from "./desk.ts";
import { shown } from "../files/disk.ts";
import { type Clerk, Docket } from "./docket.ts";
import type { LoadedFile } from "./load.ts";
import { Output } from "../files/output.ts";
import type { Selection } from "./select.ts";
import type { Steering } from "./steering.ts";
import { tryOut, untried } from "./trial.ts";

const OPEN_TAG = /\b(open|unsolved)\b/;
const FELL_AT_ONCE = "It is tagged as open, yet automation settled it at once. It may not say what was meant.";
const UNUSED = "No theorem that uses this answer is proved.";

/** One file in a run: its rows, its findings before the judge, and its solved copy. */
export class Sheet implements Clerk {
  /** One for each chosen target. */
  readonly tasks: Task[];
  readonly docket: Docket = new Docket(this);
  standing: Trial;
  readonly file: LoadedFile;
  readonly #desk: Desk;
  readonly #fileId: number;
  readonly #output: Output;
  /** What other runs, and this one before it was resumed, have found. */
  #precedents: Map<string, Precedent>;
  #recalled: Promise<void> | undefined;

  constructor(file: LoadedFile, selection: Selection, steering: Steering, desk: Desk) {
    const { db, runId } = desk;
    const { location, source, targets, environment, tactics } = file;
    const oldHints = hintsOf(db, location);
    this.file = file;
    this.#desk = desk;
    this.#precedents = precedentsOf(db, location);
    this.#output = new Output(file, desk.settings, (message) => desk.notice(message));
    this.standing = untried(file);
    this.#fileId = store.saveFile(db, { runId, path: file.name, location, text: source.text, targets, environment });
    this.tasks = targets.flatMap((target) => {
      const focus = selection.get(target);
      if (!focus) return [];
      const hints = [...new Set([...(oldHints.get(target.name) ?? []), ...steering.hints])];
      const plan = steering.planned.includes(target) ? steering.plan : null;
      const { status, reason } = target.obstacle ?? {
        status: "open",
        reason: target.kind === "answer" ? UNUSED : null,
      };
      const id = store.saveTarget(db, { ...target, runId, fileId: this.#fileId, hints, status, reason });
      const foundBefore = this.#precedentOf(target) !== null;
      return [{ id, source, target, environment, tactics, hints, plan, focus, foundBefore }];
    });
  }

  tryOut(findings: Finding[]): Promise<Trial> {
    return tryOut(this.file, findings, this.#desk.bench);
  }

  fail(error: unknown): void {
    this.#desk.fail(error);
  }

  /** The tasks that there is still a proof or a disproof to search for. */
  unsettled(): Task[] {
    return this.tasks.filter(({ target }) => !target.obstacle && target.kind !== "answer" && !this.#isSettled(target));
  }

  /** The figures are the rows'. The status is not, since anyone can edit a row. */
  results(tasks = this.tasks): TargetResult[] {
    const ids = tasks.map(({ id }) => id);
    const obstacles = new Map(tasks.map(({ target }) => [target.name, target.obstacle]));
    return targetResults(this.#desk.db, ids).map((row) => {
      const verdict = this.standing.verdicts.get(row.name);
      if (stands(verdict)) return { ...row, status: verdict.status, solution: shown(this.#output.path) };
      return { ...row, status: obstacles.get(row.name)?.status ?? "open", solution: null };
    });
  }

  announce(tasks: Task[]): void {
    for (const result of this.results(tasks)) this.#desk.announce(result);
  }

  #isSettled({ name }: Target): boolean {
    return isSettled(this.standing.verdicts.get(name));
  }

  /** Whether the task has to be searched. That is known once the judge has heard what earlier runs found. */
  async needsSearch({ target }: Task): Promise<boolean> {
    await this.recall();
    return !this.#isSettled(target);
  }

  /** Puts what earlier runs found before the judge again, also for the targets that were not chosen. */
  recall(): Promise<void> {
    return (this.#recalled ??= this.#recall().catch((error: unknown) => this.fail(error)));
  }

  async #recall(): Promise<void> {
    // A file that was solved in place holds its disproofs already, beside targets that keep their `sorry`.
    if (this.file.source.text.includes(".disproof")) {
      const trial = await this.tryOut([]);
      if (trial.faults.length === 0 && [...trial.verdicts.values()].some(isSettled)) this.record(trial);
    }
    await this.#submitPrecedents(() => true);
    this.announce(this.tasks.filter(({ target }) => target.obstacle));
    for (const { target } of this.unsettled()) this.docket.enter(target.name);
  }

  /** Hears what is still waiting, and takes in what a run beside this one has found, since both write one copy. */
  async close(): Promise<void> {
    await this.recall();
    await this.docket.close();
    const tried = new Set([...this.#precedents.values(), ...this.tasks].map(({ id }) => id));
    this.#precedents = precedentsOf(this.#desk.db, this.file.location);
    await this.#submitPrecedents(({ id }) => !tried.has(id));
  }

  async #submitPrecedents(wanted: (precedent: Precedent) => boolean): Promise<void> {
    const findings = this.file.targets.flatMap((target) => {
      const precedent = this.#precedentOf(target);
      return precedent && wanted(precedent) && !this.#isSettled(target) ? [precedent.finding] : [];
    });
    await this.docket.submit(findings);
  }

  #precedentOf({ name, statement }: Target): Precedent | null {
    const precedent = this.#precedents.get(name);
    return precedent?.statement === statement ? precedent : null;
  }

  /** The copy is written first, so that no row says "proved" of a proof that is not on the disk. */
  record(trial: Trial): void {
    const { db } = this.#desk;
    const before = this.standing;
    this.#output.write(trial.bytes);
    this.standing = trial;
    const findings = new Map(trial.findings.map((finding) => [finding.target, finding]));
    const judged = this.tasks.flatMap((task) => {
      const verdict = trial.verdicts.get(task.target.name);
      return stands(verdict) ? [{ task, verdict }] : [];
    });
    db.transaction(() => {
      store.saveSolution(db, this.#fileId, shown(this.#output.path), trial.edits);
      for (const { task, verdict } of judged) this.#settle(task, verdict, findings.get(verdict.target) ?? null);
    })();
    const news = judged.filter(({ verdict }) => before.verdicts.get(verdict.target)?.status !== verdict.status);
    this.announce(news.map(({ task }) => task));
  }

  #settle({ id, target, plan }: Task, verdict: Verdict, finding: Finding | null): void {
    const { db } = this.#desk;
    const refuted = verdict.assumes.filter((name) => this.standing.verdicts.get(name)?.status === "disproved");
    const reason = refuted.length > 0 ? `${verdict.reason} (disproved: ${refuted.join(", ")})` : verdict.reason;
    store.settleTarget(db, id, { ...verdict, reason, finding });
    if (!isSettled(verdict)) return;
    const precedent = this.#precedents.get(target.name);
    if (precedent?.finding === finding) {
      inherit(db, id, precedent.id);
      for (const warning of precedent.warnings) store.addWarning(db, id, warning);
    } else if (finding && plan === null && OPEN_TAG.test(target.attributes) && !store.modelWasAsked(db, id)) {
      store.addWarning(db, id, FELL_AT_ONCE);
    }
  }
}
