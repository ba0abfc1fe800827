/** The workbench's tools for an outside agent. They go through the same gate, graph and judge as a run's. */
import { resolve } from "node:path";
import { paragraphs } from "../agent/text/markdown.ts";
import { explained, type Operation, runTool } from "../agent/tools.ts";
import { required } from "../files/disk.ts";
import { findFiles } from "../files/find.ts";
import { readInput } from "../files/input.ts";
import { checkDestinations } from "../files/output.ts";
import type { Checker } from "../lean/checker.ts";
import type { TargetResult } from "../results.ts";
import { examine } from "../search/paid/examine.ts";
import { at, status, subjectOf } from "../search/target/goals.ts";
import { hasUnjudgedProof } from "../search/target/judge.ts";
import { loadLemmas } from "../search/target/lemmas.ts";
import type { TargetSearch } from "../search/target/state.ts";
import { Workbench } from "../workbench/workbench.ts";
import { UsageError } from "../errors.ts";
import { Session, type Shared } from "./session.ts";

const AUTHOR = { role: "agent", step: "direct" };

export class AgentTools {
  /** By absolute path. */
  readonly #sessions = new Map<string, Promise<Session>>();
  /** The code that was last checked, by file and theorem. */
  readonly #drafts = new Map<string, string>();

  constructor(private readonly shared: Shared) {}

  async run(file: string, theorem: string, operation: Operation, signal: AbortSignal): Promise<string> {
    const session = await this.#sessionFor(file);
    const target = await session.find(theorem);
    if ("status" in target) {
      if (operation.name === "check" || operation.name === "edit") return describe(target);
      throw new UsageError(`${operation.name} needs a theorem that is still open. ${describe(target)}`);
    }
    await loadLemmas(target);
    const { toolbox, library } = target.workbench;
    const request: Checker["request"] = (method, params, options) =>
      toolbox.checker.request(method, params, { signal, ...options });
    const workbench = new Workbench({ ...toolbox, checker: { request } }, this.shared.settings, library);
    const root = target.root!;
    const key = `${session.file.location}:${target.task.target.name}`;
    const check = async (code: string): Promise<string> => {
      this.#drafts.set(key, code);
      const judgedBefore = target.judged.size;
      const report = await examine(root, code, AUTHOR, false, signal);
      await target.search.until(target, () => !hasUnjudgedProof(root));
      const result = session.results.get(target.task.target.name);
      if (result && result.status !== "conditional") return describe(result);
      const refusal = target.judged.size > judgedBefore && status(root) === "open" && refusalOf(target);
      // The judge has had its say, and has not settled it.
      const verdict = { ...report, settles: false };
      return refusal || paragraphs(await explained(verdict, workbench, at(root)), result && describe(result));
    };
    return runTool(operation, { workbench, at: at(subjectOf(root)), draft: this.#drafts.get(key) ?? null, check });
  }

  async close(): Promise<void> {
    await Promise.all(
      [...this.#sessions.values()].map((opening) =>
        opening.then(
          (session) => session.close(),
          () => {},
        ),
      ),
    );
  }

  /** An edit of the file or of its imports starts a new session. Its lemmas come back from the store. */
  #sessionFor(file: string): Promise<Session> {
    const { settings } = this.shared;
    const [name, ...others] = findFiles([file], settings.out);
    if (others.length > 0) throw new UsageError(`${file} must be one Lean file.`);
    const { bytes } = required(name!, readInput);
    const earlier = this.#sessions.get(resolve(name!))?.catch(() => undefined);
    const current = Promise.resolve(earlier).then(async (session) => {
      const isCurrent = session?.file.bytes.equals(bytes) && !session.file.environment.isOutdated();
      if (session && isCurrent && !session.isClosed) return session;
      await session?.close();
      checkDestinations([name!], settings);
      return Session.open(name!, this.shared);
    });
    this.#sessions.set(resolve(name!), current);
    return current;
  }
}

function refusalOf({ judged }: TargetSearch): string {
  return `The judge refused it: ${[...judged.values()].at(-1)}`;
}

function describe({ name, status, reason, solution, warnings }: TargetResult): string {
  return paragraphs(
    `${name}: ${status}.${reason ? ` ${reason}` : ""}`,
    solution && `The solved copy is ${solution}.`,
    ...warnings.map((warning) => `Warning: ${warning}`),
  );
}
