/** Loads a run's files as the search needs them. */
import type { Settings } from "../config/settings.ts";
import { FileError } from "../errors.ts";
import { realPath } from "../real-path.ts";
import type { FileFault } from "../results.ts";
import type { Database } from "../store/database.ts";
import { wasSolved } from "../store/history.ts";
import { type Advice, plannedTargets, type Steering } from "./advice.ts";
import { type LoadedFile, type Loader, loadFile, loadFiles } from "./load.ts";
import { Outlines } from "./outlines.ts";
import { select, type Selection } from "./select.ts";

export interface ChosenFile {
  file: LoadedFile;
  selection: Selection;
  steering: Steering;
}

interface Parts {
  db: Database;
  settings: Settings;
  advice: Advice;
  lean: Loader & { jobs: number };
  signal: AbortSignal;
  onLoaded: (done: number) => void;
}

export class Files {
  /** Those that an earlier run solved come last, so that a resumed run works before it judges them again. */
  readonly #order: string[];
  readonly #unsolved: number;
  /** In that order, as far as loading has begun. Null after an interrupt. */
  readonly #loading: Promise<ChosenFile | FileFault | null>[] = [];
  readonly #outlines: Outlines;
  #handedOver = 0;
  #loaded = 0;

  constructor(
    readonly names: string[],
    private readonly parts: Parts,
  ) {
    this.#outlines = new Outlines(parts.db, parts.lean, parts.settings);
    const solved = new Set(names.filter((name) => wasSolved(parts.db, realPath(name))));
    this.#order = [...names.filter((name) => !solved.has(name)), ...solved];
    this.#unsolved = names.length - solved.size;
  }

  /** How many files that may have work are still to come. */
  get toCome(): number {
    return Math.max(0, this.#unsolved - this.#handedOver);
  }

  /**
   * Loads the first file, so that a fault of the set-up is found before a run is stored. `--theorem` and `--plan` can
   * be wrong only about all the files together, so with those all are loaded before anything is spent.
   */
  async prepare(): Promise<ChosenFile[]> {
    const { db, settings, advice, lean, signal, onLoaded } = this.parts;
    onLoaded(0);
    if (settings.theorem.length > 0 || advice.plan !== null) {
      const loaded = await loadFiles(this.#order, lean, signal, onLoaded);
      for (const file of loaded.files) this.#outlines.save(file);
      const selection = select(loaded, settings, db, !signal.aborted);
      const planned =
        advice.plan === null || signal.aborted ? [] : await plannedTargets(advice.plan, loaded.files, selection, lean);
      const steering = { ...advice, planned };
      const all = [...loaded.errors, ...loaded.files.map((file) => ({ file, selection, steering }))];
      this.#loading.push(...this.#order.map((_, index) => Promise.resolve(all[index] ?? null)));
    }
    this.#loadAhead();
    const ready = await Promise.all(
      this.#loading.length === this.names.length ? this.#loading : this.#loading.slice(0, 1),
    );
    return ready.filter((one) => one !== null && "selection" in one);
  }

  async *load(): AsyncGenerator<ChosenFile | FileFault> {
    while (this.#handedOver < this.#order.length) {
      this.#loadAhead();
      const next = await this.#loading[this.#handedOver];
      this.#handedOver++;
      if (next) yield next;
    }
  }

  #loadAhead(): void {
    for (const name of this.#order.slice(this.#loading.length, this.#handedOver + this.parts.lean.jobs + 1)) {
      const loading = this.#loadOne(name);
      // It is awaited in its turn.
      loading.catch(() => {});
      this.#loading.push(loading);
    }
  }

  async #loadOne(name: string): Promise<ChosenFile | FileFault | null> {
    const { db, settings, advice, lean, signal, onLoaded } = this.parts;
    try {
      signal.throwIfAborted();
      const file = await loadFile(name, lean, signal);
      this.#outlines.save(file);
      const selection = select({ files: [file], errors: [] }, settings, db);
      return { file, selection, steering: { ...advice, planned: [] } };
    } catch (error) {
      if (signal.aborted) return null;
      if (error instanceof FileError) return { file: name, message: error.message };
      throw error;
    } finally {
      onLoaded(++this.#loaded);
    }
  }
}
