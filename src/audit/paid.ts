/** The part of an audit that costs money. It is a run of the store, so that the caps and the ledger hold for it. */
import { commandLine, signatureOf } from "../config/command.ts";
import type { Flags } from "../config/flags.ts";
import { count, dollars } from "../format.ts";
import type { LocalLean } from "../lean/local.ts";
import type { Source } from "../lean/protocol.ts";
import type { ModelPlan } from "../model/config.ts";
import { MeteredModel } from "../model/metered-model.ts";
import type { Doubt } from "../results.ts";
import type { Database } from "../store/database.ts";
import { addFindings } from "../store/findings.ts";
import { type HeldRun, holdRun, markRun, runTotals } from "../store/runs.ts";
import { saveFile, saveTarget } from "../store/targets.ts";
import type { AuditedTarget } from "./audit.ts";
import { compare } from "./compare.ts";

interface Parts {
  db: Database;
  plan: ModelPlan;
  lean: LocalLean;
  signal: AbortSignal;
  notify: (line: string) => void;
}

const HEARTBEAT_MS = 2000;
const REASON = "It was audited, and no proof was looked for.";

export class PaidAudit {
  readonly #held: HeldRun;
  readonly #model: MeteredModel;
  readonly #heartbeat: NodeJS.Timeout;
  readonly #startedAt = performance.now();
  readonly #files = new Map<string, number>();
  #uncompared = 0;

  constructor(
    patterns: string[],
    flags: Flags,
    private readonly parts: Parts,
  ) {
    const { db, plan, signal, notify } = parts;
    const words = ["audit", ...patterns];
    const command = { command: commandLine(words, flags), signature: signatureOf(words, flags) };
    this.#held = holdRun(db, {
      ...command,
      model: plan.endpoints.auditor.model,
      budgetUsd: plan.budget,
      checker: "full",
    });
    this.#model = new MeteredModel({ plan, database: db, runId: this.#held.id, signal, notify });
    this.#heartbeat = setInterval(() => markRun(db, this.#held.id, this.#seconds(), null), HEARTBEAT_MS);
  }

  /** Why the provider is not called any more. */
  get failure(): string | null {
    return this.#model.failure;
  }

  /** Adds the model's findings to the target's. One that is known to be wrong, or has no docstring, costs nothing. */
  async examine(target: AuditedTarget, source: Source): Promise<void> {
    if (target.findings.some(({ certain }) => certain)) return;
    const found = await this.#ask(target, source);
    if (found) target.findings.unshift(...found);
    else this.#uncompared++;
  }

  /** Null if the model gave no opinion. */
  async #ask({ file, name, line, findings }: AuditedTarget, source: Source): Promise<Doubt[] | null> {
    const { db, lean } = this.parts;
    const read = await lean.request("reading", { source, theorem: name });
    if (!read.ok) return null;
    const { docstring, claim: statement } = read.result;
    if (docstring === null) return [];

    const runId = this.#held.id;
    // With no location, these rows say nothing of where the file's targets stand.
    const fileId = this.#files.get(file) ?? saveFile(db, { runId, path: file, location: "" });
    this.#files.set(file, fileId);
    const { digest } = await lean.survey(source);
    const row = { runId, fileId, name, line, statement, docstring, digest, findings };
    const targetId = saveTarget(db, { ...row, kind: "theorem", hints: [], status: "open", reason: REASON });
    const comparison = { source, theorem: name, reading: read.result, known: findings, targetId };
    const found = await compare(comparison, this.#model, lean);
    addFindings(db, targetId, found ?? []);
    return found;
  }

  async close(isComplete: boolean): Promise<void> {
    const { db, notify, signal } = this.parts;
    await this.#model.close();
    clearInterval(this.#heartbeat);
    const isShort = this.#uncompared > 0 && this.#model.remainingUsd() < this.#model.reservationUsd("auditor");
    const ending = this.failure ? "provider" : isShort ? "budget" : "finished";
    markRun(db, this.#held.id, this.#seconds(), signal.aborted || !isComplete ? "interrupted" : ending);
    this.#held.release();
    const { costUsd, modelCalls } = runTotals(db, this.#held.id);
    notify(`Run ${this.#held.id}: ${dollars(costUsd)} for ${count(modelCalls, "model call")}.`);
    if (this.#uncompared > 0)
      notify(`The model gave no opinion on ${count(this.#uncompared, "statement")}${isShort ? " (--budget)" : ""}.`);
  }

  #seconds(): number {
    return this.#held.seconds + (performance.now() - this.#startedAt) / 1000;
  }
}
