/** The workbench's tools for an outside agent. They go through the same gate, graph and judge as a run's. */
import { resolve } from "node:path";
import { paragraphs } from "../agent/text/markdown.ts";
import { explained, type Operation, runTool, withDraft } from "../agent/tools.ts";
import { required } from "../files/disk.ts";
import { findFiles } from "../files/find.ts";
import { readInput } from "../files/input.ts";
import { checkDestinations } from "../files/output.ts";
import type { Checker } from "../lean/checker.ts";
import type { TargetResult } from "../results.ts";
import { at, status, subjectOf } from "../search/target/goals.ts";
import { hasUnjudgedProof } from "../search/target/judge.ts";
import { loadLemmas } from "../search/target/lemmas.ts";
import type { TargetSearch } from "../search/target/state.ts";
import { examineForTeam } from "../search/team/examine.ts";
import { Workbench } from "../workbench/workbench.ts";
import { UsageError } from "../errors.ts";
import { Session, type Shared } from "./session.ts";

const AUTHOR = { role: "agent", step: "direct" };

export class AgentTools {
  /** By absolute path. */
  readonly #sessions = new Map<string, Promise<Session>>();
  /** The code that has been checked, by file. */
  readonly #drafts = new Map<string, string[]>();
  /** What `read` has given the client. */
  #read = "";

  constructor(private readonly shared: Shared) {}

  async run(file: string, theorem: string | undefined, operation: Operation, signal: AbortSignal): Promise<string> {
    const session = await this.#sessionFor(file);
    const target = await (theorem === undefined ? session.lastOpen() : session.find(theorem));
    if ("status" in target) {
      if (operation.name === "check" || operation.name === "edit") return describe(target);
      throw new UsageError(`${operation.name} needs a theorem that is still open. ${describe(target)}`);
    }
    await loadLemmas(target);
    const { toolbox, library } = target.workbench;
    const request: Checker["request"] = (method, params, options) =>
      toolbox.checker.request(method, params, { signal, ...options });
    const workbench = new Workbench({ ...toolbox, checker: { request } }, this.shared.settings, library);
    const drafts = (): string[] => this.#drafts.get(session.file.location) ?? [];
    const check = (code: string): Promise<string> => {
      this.#drafts.set(session.file.location, withDraft(drafts(), code));
      return checked(code, { session, target, workbench, signal });
    };
    const answer = await runTool(operation, {
      workbench,
      at: at(subjectOf(target.root!)),
      drafts: drafts(),
      shown: this.#read,
      check,
      signal,
    });
    if (operation.name === "read") this.#read += `${answer}\n`;
    return answer;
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

interface Checking {
  session: Session;
  target: TargetSearch;
  workbench: Workbench;
  signal: AbortSignal;
}

/** What Lean says of the code, and the judge's word on each target that it settles. */
async function checked(code: string, { session, target, workbench, signal }: Checking): Promise<string> {
  const root = target.root!;
  const open = [target, ...(await session.teammatesOf(target))];
  const judgedBefore = open.map(({ judged }) => judged.size);
  const report = await examineForTeam(root, { code, author: AUTHOR, handsOver: false, signal });
  const judged = (): Promise<unknown> =>
    Promise.all(open.map((one) => one.search.until(one, () => !hasUnjudgedProof(one.root!))));
  // A proof that cites a teammate goes to the judge once that one has passed.
  do await judged();
  while (open.some((one) => one.search.targets.has(one) && hasUnjudgedProof(one.root!)));

  const results = open.flatMap(({ task }) => session.results.get(task.target.name) ?? []);
  const refused = open.filter((one, index) => one.judged.size > judgedBefore[index]! && status(one.root!) === "open");
  const isOver = (one: TargetSearch): boolean =>
    refused.includes(one) ||
    results.some(({ name, status }) => name === one.task.target.name && status !== "conditional");
  const hasMore = !isOver(target) || (open.length > 1 && !open.every(isOver));
  const verdict = { ...report, settles: false };
  return paragraphs(
    ...results.map(describe),
    ...refused.map((one) => `${open.length > 1 ? `${one.task.target.name}: ` : ""}${refusalOf(one)}`),
    hasMore && (await explained(verdict, workbench, at(root))),
  );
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
