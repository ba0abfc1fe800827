/** A run as it goes: a live panel on a terminal, and plain lines anywhere else. */
import type { createLogUpdate } from "log-update";
import { count, dollars, duration } from "../format.ts";
import type { Activity, Progress, TargetResult } from "../results.ts";
import { describeTarget, tally } from "./describe.ts";
import { note, oneLine, table } from "./terminal.ts";

type Working = Extract<Progress, { kind: "working" }>;
type Panel = ReturnType<typeof createLogUpdate>;

const PANEL_ROWS = 16;
const NAME_WIDTH = 36;
const PLAIN_TOTALS_MS = 60_000;

export class Display {
  readonly #write: (text: string) => void;
  readonly #reported = new Map<string, TargetResult>();
  readonly #steps = new Map<string, string>();
  readonly #live: Panel | null;
  #panel = "";
  /** How many files are loaded, while some are not. */
  #loading: string | null = null;
  #isWorking = false;
  #totalsAt = performance.now();

  /** `write` takes the targets' results. All else goes to stderr. */
  static async open(write: (text: string) => void): Promise<Display> {
    return new Display(write, await openPanel());
  }

  private constructor(write: (text: string) => void, live: Panel | null) {
    this.#write = write;
    this.#live = live;
  }

  show(progress: Progress): void {
    switch (progress.kind) {
      case "notice":
        return this.#abovePanel(() => note(progress.message));
      case "loading":
        return this.#showLoading(progress);
      case "target":
        return this.report(progress.target);
      case "working":
        this.#isWorking = true;
        return this.#live ? this.#draw(this.#panelOf(progress)) : this.#tell(progress);
    }
  }

  /** Writes a target's result, unless it has been written as it stands. */
  report(target: TargetResult): void {
    const key = `${target.file}:${target.name}`;
    const gist = (result?: TargetResult): string => JSON.stringify([result?.status, result?.reason, result?.warnings]);
    if (gist(this.#reported.get(key)) === gist(target)) return;
    this.#reported.set(key, target);
    this.#abovePanel(() => this.#write(describeTarget(target)));
  }

  close(): void {
    this.#live?.clear();
    this.#panel = "";
  }

  #showLoading({ loaded, files }: Extract<Progress, { kind: "loading" }>): void {
    this.#loading = loaded < files ? `${loaded} of ${count(files, "file")} loaded` : null;
    if (!this.#isWorking) this.#draw(`Loading: ${loaded} of ${count(files, "file")}`);
    if (!this.#live && loaded === 0 && files > 1) note(`Loading ${count(files, "file")} as the search needs them.`);
  }

  #abovePanel(write: () => void): void {
    this.#live?.clear();
    write();
    this.#draw(this.#panel);
  }

  #draw(panel: string): void {
    this.#panel = panel;
    if (panel) this.#live?.(panel);
  }

  #panelOf(working: Working): string {
    const { active } = working;
    const room = Math.max(1, Math.min(PANEL_ROWS, process.stderr.rows - 5));
    const rows = [["target", "step", "lemmas", "attempts", "cost", "time"], ...active.slice(0, room).map(cellsOf)];
    const more = active.length > room ? [`and ${active.length - room} more`] : [];
    return ["", ...(active.length > 0 ? [table(rows)] : []), ...more, this.#totals(working)].join("\n");
  }

  /** A line when a target moves on to a paid step or gains a lemma, and the totals once a minute. */
  #tell(working: Working): void {
    for (const { file, name, step, lemmasSolved, lemmasTotal } of working.active) {
      const news = lemmasTotal > 0 ? `${step}, ${lemmasSolved} of ${count(lemmasTotal, "lemma")}` : step;
      if (step === "cache" || step === "automation" || this.#steps.get(`${file}:${name}`) === news) continue;
      this.#steps.set(`${file}:${name}`, news);
      note(`working      ${oneLine(name)}: ${news}`);
    }
    if (performance.now() - this.#totalsAt < PLAIN_TOTALS_MS) return;
    this.#totalsAt = performance.now();
    note(this.#totals(working));
  }

  #totals({ targets, costUsd, reservedUsd, modelCalls, unpricedCalls, seconds }: Working): string {
    const statuses = [...this.#reported.values()].map(({ status }) => status);
    const priced = modelCalls - unpricedCalls;
    const spending = priced > 0 ? [`${dollars(costUsd)} for ${count(priced, "call")}`] : [];
    return [
      `${statuses.length} of ${targets} done`,
      ...tally(statuses),
      ...(this.#loading ? [this.#loading] : []),
      ...spending,
      ...(unpricedCalls > 0 ? [count(unpricedCalls, "unpriced call")] : []),
      ...(reservedUsd > 0 ? [`${dollars(reservedUsd)} reserved`] : []),
      duration(seconds),
    ].join(", ");
  }
}

async function openPanel(): Promise<Panel | null> {
  const { stderr } = process;
  if (!stderr.isTTY || process.env.TERM === "dumb") return null;
  // A terminal in a container may not know its size.
  stderr.rows ||= 24;
  stderr.columns ||= 80;
  // It is slow to load, and a script has no use for it.
  const { createLogUpdate } = await import("log-update");
  // A hidden cursor would stay hidden after a kill.
  return createLogUpdate(stderr, { showCursor: true });
}

function cellsOf({ name, step, lemmasSolved, lemmasTotal, attempts, costUsd, seconds }: Activity): string[] {
  const short = name.length > NAME_WIDTH ? `…${name.slice(1 - NAME_WIDTH)}` : name;
  return [short, step, `${lemmasSolved}/${lemmasTotal}`, `${attempts}`, dollars(costUsd), duration(seconds)];
}
