import { shown } from "../files/disk.ts";
import { decode } from "../files/input.ts";
import type { Output } from "../files/output.ts";
import type { Finding, Target, Verdict } from "../lean/protocol.ts";
import type { TargetResult } from "../results.ts";
import { OPEN_TAG } from "../search/policy/chance.ts";
import type { Task } from "../search/task.ts";
import { addFindings, findingsIn, findingsOf } from "../store/findings.ts";
import { hintsOf, inherit, solutionFor, solutionsOf, type StoredSolution } from "../store/history.ts";
import { saveLoad, saveVerdicts } from "../store/loads.ts";
import { targetResults } from "../store/results.ts";
import * as store from "../store/targets.ts";
import { saveWrittenNames } from "../store/written-names.ts";
import { type Copy, isSettled, type Refusal, stands } from "../verify/admit.ts";
import { settledBelow } from "../verify/below.ts";
import { judgeCopy, unsolved } from "../verify/copy.ts";
import { VerificationQueue } from "../verify/queue.ts";
import { tidied } from "../verify/tidy.ts";
import type { Steering } from "./advice.ts";
import type { RunContext } from "./context.ts";
import { outputOf } from "./copies.ts";
import type { ChosenFile } from "./files.ts";
import { holdsDisproofs, type LoadedFile } from "./load.ts";

const FELL_AT_ONCE = "It is tagged as open, yet automation settled it at once. It may not say what was meant.";
const UNUSED = "No theorem that uses this answer is proved.";
export const OUTDATED = "The file, or what it imports, has changed since it was loaded.";

/** One file in a run: its rows, its findings before the judge, and its solved copy. */
export class FileSession {
  readonly file: LoadedFile;
  readonly steering: Steering;
  readonly isReloaded: boolean;
  /** One for each chosen target. */
  readonly tasks: Task[];
  readonly queue: VerificationQueue;
  readonly output: Output;
  /** The files of the run that it imports, and those that import it, as far as they are loaded. */
  imports: FileSession[] = [];
  importers: FileSession[] = [];
  /** Resolves when the judge has seen what earlier runs found, also for the targets that were not chosen. */
  readonly recalled: Promise<void>;
  readonly #fileId: number;
  /** What other runs, and this one before it was resumed, have found. */
  #solutions: Map<string, StoredSolution>;
  /** The targets that had one of those when the file was loaded. */
  readonly #foundBefore: Set<Target>;
  /** The text that each tidied finding had before. */
  readonly #untidied = new WeakMap<Finding, string>();
  readonly #seen = new Set<string>();
  #isRetired = false;

  /** `earlier` is the session of the same file that has become outdated. */
  constructor(
    { file, selection, steering }: ChosenFile,
    private readonly run: RunContext,
    private readonly onVerdicts: () => void,
    earlier?: FileSession,
  ) {
    this.file = file;
    this.steering = steering;
    this.isReloaded = earlier !== undefined;
    const { db, runId, fail } = run;
    const { location, source, digest, targets, environment, tactics } = file;
    const oldHints = hintsOf(db, location);
    const oldFindings = findingsIn(db, digest);
    this.#solutions = solutionsOf(db, location);
    this.#foundBefore = new Set(targets.filter((target) => solutionFor(this.#solutions, target)));
    this.output = outputOf(file, run);
    if (earlier) this.output.follow(earlier.output);
    this.queue = new VerificationQueue(
      unsolved(file),
      (findings) => this.#judge(findings),
      (copy) => this.#accept(copy),
      fail,
    );
    saveLoad(db, file);
    const row = { runId, path: file.name, location, text: source.text, digest, targets, environment };
    this.#fileId = store.saveFile(db, row);
    this.tasks = targets.flatMap((target) => {
      const focus = selection.get(target);
      if (!focus) return [];
      const hints = [...new Set([...(oldHints.get(target.name) ?? []), ...steering.hints])];
      const plan = steering.planned.includes(target) ? steering.plan : null;
      const { status, reason } = target.obstacle ?? {
        status: "open",
        reason: target.kind === "answer" ? UNUSED : null,
      };
      const findings = [...target.findings, ...(oldFindings.get(target.name) ?? [])];
      const row = { ...target, runId, fileId: this.#fileId, digest, hints, findings, status, reason };
      const id = store.saveTarget(db, row);
      return [{ id, source, location, target, neighbours: targets, environment, tactics, hints, plan, focus }];
    });
    this.announce(this.tasks.filter(({ target }) => target.obstacle));
    // The run links the session to its imports first.
    this.recalled = Promise.resolve()
      .then(() => this.#recall())
      .catch(fail);
  }

  verdictOn(name: string): Verdict | undefined {
    return this.queue.standing.verdicts.get(name);
  }

  /** Whether the disk no longer has the text and the imports that its verdicts are about. */
  isOutdated(): boolean {
    const solved = this.imports.filter(({ output }) => output.hasChangedInput && output.isInputIntact());
    const locations = solved.map(({ file }) => file.location);
    return this.#isRetired || !this.output.isInputIntact() || this.file.environment.isOutdated(locations);
  }

  /** Takes back its verdicts. The findings stay in the store, for a later session to judge. */
  retire(): void {
    this.#isRetired = true;
    this.queue.standing = unsolved(this.file);
    for (const { id, target } of this.tasks) if (!target.obstacle) store.reopen(this.run.db, id, OUTDATED);
  }

  /** A sentence about a theorem further down from which an open target follows, if there is one. */
  async adviceFromBelow({ target }: Task): Promise<string | null> {
    if (!this.file.environment.methods.includes("below")) return null;
    const found = await settledBelow(this.run.lean, this.file.source, target, this.run.tidySignal);
    if (!found) return null;
    const answer = found.answer ? `, with the answer ${found.answer}` : "";
    const isOpen = found.isOpen && this.verdictOn(found.name)?.status !== "proved";
    const advice = isOpen ? "That is open too. Move it above this one to use it." : "Move that above this one.";
    return `It follows from ${found.name}, below it on line ${found.line}${answer}: \`by ${found.proof}\`. ${advice}`;
  }

  /** The tasks that there is still a proof or a disproof to search for. */
  unsettled(): Task[] {
    return this.tasks.filter(
      ({ target }) => !target.obstacle && target.kind !== "answer" && !isSettled(this.verdictOn(target.name)),
    );
  }

  /** Whether the task will most likely be settled by what is in the store or in the file already. */
  wasFound({ target }: Task): boolean {
    return this.#foundBefore.has(target) || holdsDisproofs(this.file);
  }

  /** The figures are the rows'. The status is not, since anyone can edit a row. */
  results(tasks = this.tasks): TargetResult[] {
    const obstacles = new Map(tasks.map(({ target }) => [target.name, target.obstacle]));
    return targetResults(
      this.run.db,
      tasks.map(({ id }) => id),
    ).map((row) => {
      const verdict = this.verdictOn(row.name);
      if (stands(verdict)) return { ...row, status: verdict.status, solution: shown(this.output.path) };
      return { ...row, status: obstacles.get(row.name)?.status ?? "open", solution: null };
    });
  }

  announce(tasks: Task[]): void {
    for (const target of this.results(tasks)) this.run.emit({ kind: "target", target });
  }

  /** Null if the judge accepts it: tidied, or else as it was found. */
  async submit(finding: Finding): Promise<Refusal | null> {
    if (this.output.copy.hasNews()) await this.#mergeOthers();
    return (await this.#submitAll([finding]))[0]!;
  }

  async close(): Promise<void> {
    await this.recalled;
    await this.queue.flush();
    if (!this.#isRetired && this.output.hasLastWord()) await this.#mergeOthers();
  }

  /** Takes in what a concurrent run has found, since both write one copy. */
  async #mergeOthers(): Promise<void> {
    const tried = new Set([...this.#solutions.values(), ...this.tasks].map(({ id }) => id));
    this.#solutions = solutionsOf(this.run.db, this.file.location);
    await this.#submitSolutions(({ id }) => !tried.has(id));
  }

  async #recall(): Promise<void> {
    if (this.tasks.length === 0 && this.file.targets.length > 0) return;
    if (this.tasks.length > 0 && holdsDisproofs(this.file)) {
      const copy = await this.#judge([]);
      if (copy.faults.length === 0 && [...copy.verdicts.values()].some(isSettled)) await this.#accept(copy);
      for (const { id, target } of this.tasks) {
        const reason = copy.verdicts.get(target.name)?.reason;
        if (!reason?.endsWith("is not its negation")) continue;
        const message = `${reason}. Remove that theorem, since a disproof needs its name`;
        addFindings(this.run.db, id, [{ kind: "other", message, certain: false }]);
      }
    }
    await this.#submitSolutions(() => true);
    if (this.run.signal.aborted || this.isOutdated()) return;
    this.output.copy.removeStale();
    // What was written in place before the imports changed goes too, if none of it holds any more.
    if (this.output.hasChangedInput && this.queue.standing.findings.length === 0) this.output.write(this.file.bytes);
  }

  async #submitSolutions(wanted: (solution: StoredSolution) => boolean): Promise<void> {
    const findings = this.file.targets.flatMap((target) => {
      const solution = solutionFor(this.#solutions, target);
      if (!solution || !wanted(solution) || isSettled(this.verdictOn(target.name))) return [];
      return { ...solution.finding, text: solution.untidied ?? solution.finding.text };
    });
    await this.#submitAll(findings);
  }

  async #submitAll(found: Finding[]): Promise<(Refusal | null)[]> {
    const findings = await Promise.all(found.map((finding) => this.#tidied(finding)));
    const refusals = await this.queue.submit(findings);
    const again = found.filter(({ text }, index) => refusals[index] && text !== findings[index]!.text);
    const second = await this.queue.submit(again);
    return found.map((finding, index) =>
      again.includes(finding) ? second[again.indexOf(finding)]! : refusals[index]!,
    );
  }

  /** A proof that an earlier run has tidied is not tidied again. */
  async #tidied(found: Finding): Promise<Finding> {
    const { lean, settings, tidySignal: signal } = this.run;
    if (!settings.tidy || !this.file.environment.methods.includes("tidy")) return found;
    const stored = this.#solutions.get(found.target);
    const isPlanned = this.tasks.some(({ target, plan }) => target.name === found.target && plan !== null);
    const finding =
      stored?.untidied === found.text
        ? { ...found, text: stored.finding.text }
        : await tidied(lean, this.file.source, found, {
            isPlanned,
            seen: this.#seen,
            allowNative: settings.allowNative,
            signal,
          });
    if (finding) this.#untidied.set(finding, found.text);
    return finding ?? found;
  }

  /** A proof that rests on a hole of an imported file is judged again, against the solved copy that fills the hole. */
  async #judge(findings: Finding[]): Promise<Copy> {
    const { lean, settings, judgeSignal: signal } = this.run;
    const options = { allowNative: settings.allowNative, signal, silencesWarnings: settings.tidy };
    const copy = await judgeCopy(lean, this.file, findings, options);
    if (!this.#restsOnImports(copy)) return copy;
    const solvedImports = this.imports
      .filter(({ queue }) => queue.standing.findings.length > 0)
      .map(({ file, queue }) => ({ path: file.location, text: decode(queue.standing.bytes) }));
    const together = await judgeCopy(lean, this.file, findings, { ...options, solvedImports });
    const fault =
      together.faults[0] ??
      findings
        .map(({ target }) => [copy, together].map(({ verdicts }) => verdicts.get(target)))
        .find(([alone, joint]) => stands(alone) && !stands(joint))?.[1]?.reason;
    if (!fault) return together;
    this.run.emit({
      kind: "notice",
      message: `${this.file.name} does not compile with the solved copies of its imports: ${fault}`,
    });
    return copy;
  }

  #restsOnImports({ verdicts }: Copy): boolean {
    const assumed = [...verdicts.values()].flatMap(({ assumes }) => assumes);
    return assumed.some((name) => this.imports.some((imported) => imported.verdictOn(name)?.status === "proved"));
  }

  /** Makes a judged copy the standing one, on disk and in the store. */
  write(copy: Copy): void {
    this.output.write(copy.bytes);
    this.queue.standing = copy;
    const { db } = this.run;
    db.transaction(() => {
      store.saveSolution(db, this.#fileId, shown(this.output.path), copy.edits);
      saveVerdicts(db, this.file, copy.verdicts.values(), this.output.isInPlace ? copy.bytes : null);
      saveWrittenNames(db, this.file.location, copy);
    })();
  }

  /** The copy is written first, so that no row says "proved" of a proof that is not on the disk. */
  async #accept(copy: Copy): Promise<string | null> {
    const { db, lean } = this.run;
    const { source } = this.file;
    const isChange = this.output.isInPlace && copy.edits.length > 0 && !this.isOutdated();
    const broken = isChange && (await lean.brokenImporter(source, [{ ...source, text: decode(copy.bytes) }]));
    if (this.isOutdated()) return OUTDATED;
    if (broken) this.output.spareInput(`would break a file that imports it (${broken})`);
    const before = this.queue.standing;
    this.write(copy);
    const findings = new Map(copy.findings.map((finding) => [finding.target, finding]));
    const judged = this.tasks.filter(({ target }) => stands(this.verdictOn(target.name)));
    db.transaction(() => {
      for (const task of judged) this.#settle(task, findings.get(task.target.name) ?? null);
    })();
    this.announce(
      judged.filter(({ target: { name } }) => before.verdicts.get(name)?.status !== this.verdictOn(name)!.status),
    );
    for (const importer of this.importers)
      if (importer.#restsOnImports(importer.queue.standing)) importer.queue.refresh();
    // An import may have been solved while this copy was with the judge.
    if (this.#restsOnImports(copy) && !this.#restsOnImports(before)) this.queue.refresh();
    this.onVerdicts();
    return null;
  }

  #settle({ id, target, plan }: Task, finding: Finding | null): void {
    const { db } = this.run;
    const verdict = this.verdictOn(target.name)!;
    const refuted = verdict.assumes.filter((name) => this.verdictOn(name)?.status === "disproved");
    const reason = refuted.length > 0 ? `${verdict.reason} (disproved: ${refuted.join(", ")})` : verdict.reason;
    const untidied = (finding && this.#untidied.get(finding)) ?? null;
    store.settleTarget(db, id, { ...verdict, reason, finding, untidied });
    if (!isSettled(verdict)) return;
    const stored = this.#solutions.get(target.name);
    if (stored && (stored.untidied ?? stored.finding.text) === (untidied ?? finding?.text)) {
      inherit(db, id, stored.id);
    } else if (finding && plan === null && OPEN_TAG.test(target.attributes) && !store.modelHadAHand(db, id)) {
      const isKnown = findingsOf(db, id).some(({ certain }) => certain);
      if (!isKnown) addFindings(db, id, [{ kind: "falls-at-once", message: FELL_AT_ONCE, certain: true }]);
    }
  }
}
