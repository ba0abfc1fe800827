/** The targets of each file, from the store where nothing has changed, and otherwise from Lean. */
import type { Settings } from "../config/settings.ts";
import { FileError } from "../errors.ts";
import type { Survey } from "../lean/project/survey.ts";
import type { Source, Target } from "../lean/protocol.ts";
import { realPath } from "../real-path.ts";
import { checkerRelease, VERSION } from "../release.ts";
import type { Database } from "../store/database.ts";
import { findOutline, saveOutline } from "../store/outlines.ts";
import { type LoadedFile, type Loader, loadFile } from "./load.ts";

export type OutlinedFile = Pick<LoadedFile, "name" | "location" | "source" | "digest" | "targets">;

const RETRY = "This is remembered until those imports change or are built, as by `lake build` or a run.";

export class Outlines {
  /** Another release or kind of the checker may read a file otherwise. */
  readonly #reader: string[];

  constructor(
    private readonly db: Database,
    private readonly lean: Loader,
    { checker }: Pick<Settings, "checker">,
  ) {
    this.#reader = [VERSION, checkerRelease(), checker];
  }

  /** Null if Lean has to load the file. Throws if its imports could not be built, and nothing has changed since. */
  async recall(name: string, source: Source): Promise<OutlinedFile | null> {
    const location = realPath(name);
    const survey = await this.lean.survey(source);
    const targets = findOutline<Target[]>(this.db, location, [this.#reader, survey.digest]);
    if (targets) return { name, location, source, digest: survey.digest, targets };
    const fault = findOutline<{ message: string }>(this.db, location, this.#faultKey(survey));
    if (fault) throw new FileError(`${fault.message} ${RETRY}`);
    return null;
  }

  async load(name: string, source: Source): Promise<OutlinedFile> {
    try {
      const file = await loadFile(name, this.lean, new AbortController().signal);
      this.save(file);
      return file;
    } catch (error) {
      if (error instanceof FileError) this.#saveFault(name, await this.lean.survey(source), error);
      throw error;
    }
  }

  save({ location, digest, targets }: OutlinedFile): void {
    if (!this.db.readonly) saveOutline(this.db, location, [this.#reader, digest], targets);
  }

  /** A build that fails would fail again, as slowly. Any other fault, such as a lack of memory, may pass. */
  #saveFault(name: string, survey: Survey, { message }: FileError): void {
    if (this.db.readonly || survey.unbuilt().length === 0) return;
    saveOutline(this.db, realPath(name), this.#faultKey(survey), { message });
  }

  #faultKey(survey: Survey): unknown {
    return [this.#reader, survey.digest, survey.unbuilt()];
  }
}
