/** `--lemmas`: the last step of a run, which moves what it has added to its files into one module that they import. */
import { existsSync } from "node:fs";
import { messageOf, UsageError } from "../errors.ts";
import { shown } from "../files/disk.ts";
import { applyEdits, decode, type Input, readInput } from "../files/input.ts";
import { copyPath } from "../files/output.ts";
import { holds, writeAtomically } from "../files/write.ts";
import type { LocalLean } from "../lean/local.ts";
import { type Header, importing, modulePath, readHeader } from "../lean/project/header.ts";
import type { Lake } from "../lean/project/lake.ts";
import type { Edit, Source } from "../lean/protocol.ts";
import { realPath } from "../real-path.ts";
import { type Copy, stands } from "../verify/admit.ts";
import { judgeEdits } from "../verify/copy.ts";
import type { RunContext } from "./context.ts";
import { copyAt } from "./copies.ts";
import type { FileSession } from "./file-session.ts";

const SPLICE_SECONDS = 600;

/** The module that lemmas go to. */
export interface Home {
  name: string;
  path: string;
  lake: Lake;
}

/** Finds out before anything is spent where the module lies in the project of the first input. */
export async function homeOf(name: string, inputs: string[], lean: LocalLean): Promise<Home> {
  const file = inputs[0]!;
  const lake = await lean.projectOf(file);
  if (!lake) throw new UsageError(`--lemmas needs a Lake project, and ${file} is in none.`);
  const path = lake.sources.placesOf(name).find((place) => lake.builds(place));
  if (!path)
    throw new UsageError(
      `--lemmas ${name} is in no library of ${shown(lake.root)}. Name a module such as LIBRARY.Lemmas.`,
    );
  const isInput = inputs.some((input) => realPath(input) === realPath(path));
  if (isInput && /\b(sorry|admit)\b/.test(readInput(path).source.text))
    throw new UsageError(`--lemmas ${name} is a file with holes of this run. Name another module.`);
  return { name, path, lake };
}

/** All or nothing: after any fault the solved files keep their lemmas, and stay as right as they were. */
export async function moveLemmas(home: Home, all: FileSession[], run: RunContext): Promise<void> {
  const notice = (message: string): void => run.emit({ kind: "notice", message });
  const sessions = all
    .filter(({ queue, output }) => queue.standing.findings.length > 0 && output.isInPlace === run.settings.inPlace)
    .filter(({ file }) => file.location.startsWith(`${home.lake.root}/`))
    .toSorted((a, b) => a.imports.length - b.imports.length);
  if (sessions.length === 0) return;
  try {
    const path = await new Move(home, sessions, run).carryOut();
    notice(
      path
        ? `The lemmas are in ${shown(path)}.`
        : `No lemma goes to ${home.name}: there is none that can stand above its file.`,
    );
  } catch (error) {
    if (error instanceof UsageError) throw error;
    if (!run.signal.aborted)
      notice(`The lemmas stay in their files, and do not go to ${home.name}: ${messageOf(error)}`);
  }
}

class Move {
  constructor(
    private readonly home: Home,
    private readonly sessions: FileSession[],
    private readonly run: RunContext,
  ) {}

  /** Gives the path that the module was written to, or null if no file needs it. */
  async carryOut(): Promise<string | null> {
    const { home, sessions, run } = this;
    const own = existsSync(home.path) ? readInput(home.path) : null;
    const { additions, edits } = await this.#splice(own);
    if (edits.size === 0) return null;
    const module = await this.#judgeModule(own, additions, [...edits.keys()]);

    const texts = [{ path: home.path, text: decode(module) }];
    const copies = new Map<FileSession, Copy>();
    for (const session of sessions) {
      const copy = await this.#judgeFile(session, edits.get(session), texts);
      copies.set(session, copy);
      texts.push({ path: session.file.location, text: decode(copy.bytes) });
    }
    const broken = run.settings.inPlace && (await run.lean.brokenImporter(sessions[0]!.file.source, texts));
    if (broken) throw new Error(broken);
    const isIntact = own ? holds(home.path, own.bytes) : !existsSync(home.path);
    if (!isIntact || sessions.some((session) => session.isOutdated())) throw new Error("the project has changed.");

    const path = this.#write(module);
    for (const [session, copy] of copies) session.write(copy);
    return path;
  }

  /** What the module gains, and the edits of each file that will import it. An earlier run's copy of it is added to. */
  async #splice(own: Input | null): Promise<{ additions: string[]; edits: Map<FileSession, Edit[]> }> {
    const { home, run } = this;
    const additions = [this.#earlierAdditions(own)];
    const edits = new Map<FileSession, Edit[]>();
    for (const session of this.sessions) {
      const { source } = session.file;
      const { findings } = session.queue.standing;
      const params = { source, findings, theory: [own?.source.text ?? "", ...additions].join("\n\n") };
      const spliced = await run.lean.request("spliceApart", params, { seconds: SPLICE_SECONDS, signal: run.signal });
      if (!spliced.ok) throw new Error(spliced.message);
      if (!spliced.result.usesTheory) continue;
      additions.push(spliced.result.moved);
      edits.set(session, [{ ...importing(source.text, [home.name]), target: "" }, ...spliced.result.edits]);
    }
    return { additions: additions.filter(Boolean), edits };
  }

  /** What the solved copy of the module has beyond the project's own text. Other files' copies may rest on it. */
  #earlierAdditions(own: Input | null): string {
    const copy = this.#earlierCopy();
    const bodyOf = (text: string): string => Buffer.from(text).subarray(importing(text, []).start).toString().trim();
    const [whole, start] = [bodyOf(copy ?? ""), bodyOf(own?.source.text ?? "")];
    return whole.startsWith(start) ? whole.slice(start.length).trim() : "";
  }

  #earlierCopy(): string | null {
    const path = copyPath(this.home.path, this.run.settings);
    return !this.run.settings.inPlace && existsSync(path) ? readInput(path).source.text : null;
  }

  /** The module's new bytes, once the judge has gated and compiled what is added to the project's text. */
  async #judgeModule(own: Input | null, additions: string[], users: FileSession[]): Promise<Buffer> {
    const headers = users.map(({ file }) => readHeader(file.source.text));
    const start = own?.bytes ?? Buffer.from(headers.some(({ isModule }) => isModule) ? "module\n" : "");
    const imports = this.#importsBelow([readHeader(this.#earlierCopy() ?? ""), ...headers], users);
    const bytes = applyEdits(start, [importing(decode(start), imports)]);
    const input = { bytes, source: { path: this.home.path, text: decode(bytes) } };
    const end = Buffer.byteLength(input.source.text);
    const gap = /(^|\n\n)$/.test(input.source.text) ? "" : input.source.text.endsWith("\n") ? "\n" : "\n\n";
    const edits =
      additions.length > 0 ? [{ start: end, end, text: `${gap}${additions.join("\n\n")}\n`, target: "" }] : [];
    const copy = await judgeEdits(this.run.lean, input, [], edits, this.#options());
    if (copy.faults[0]) throw new Error(copy.faults[0]);
    return copy.bytes;
  }

  /** What these headers import, with the imports of a module in its place if it would itself import the lemmas. */
  #importsBelow(headers: Header[], users: FileSession[]): string[] {
    const { sources } = this.home.lake;
    const paths = [realPath(this.home.path), ...users.map(({ file }) => file.location)];
    const above = new Map(sources.dependentsOf(paths).map(({ name, header }) => [modulePath(name), header]));
    const names = new Set(headers.flatMap(({ imports }) => imports.map(({ module }) => module)));
    for (const name of names) for (const { module } of above.get(modulePath(name))?.imports ?? []) names.add(module);
    return [...names].filter((name) => !above.has(modulePath(name)) && modulePath(name) !== modulePath(this.home.name));
  }

  async #judgeFile({ file, queue }: FileSession, edits: Edit[] | undefined, solvedImports: Source[]): Promise<Copy> {
    const { standing } = queue;
    const options = { ...this.#options(), solvedImports, inline: decode(standing.bytes) };
    const copy = await judgeEdits(this.run.lean, file, standing.findings, edits ?? standing.edits, options);
    const lost = [...standing.verdicts.values()]
      .filter(stands)
      .find(({ target, status }) => ![status, "proved"].includes(copy.verdicts.get(target)?.status ?? ""));
    const fault = copy.faults[0] ?? (lost && `${lost.target}: ${copy.verdicts.get(lost.target)?.reason}`);
    if (fault) throw new Error(`in ${file.name}, ${fault}`);
    // The rows have the standing verdicts, which these bear out.
    return { ...copy, verdicts: standing.verdicts };
  }

  #write(bytes: Buffer): string {
    const { home, run } = this;
    if (run.settings.inPlace) {
      writeAtomically(realPath(home.path), bytes);
      return home.path;
    }
    const copy = copyAt(copyPath(home.path, run.settings), { digest: home.name, readAt: Date.now() }, run);
    copy.write(bytes);
    return copy.path;
  }

  #options(): { allowNative: boolean; silencesWarnings: boolean; signal: AbortSignal } {
    const { settings, signal } = this.run;
    return { allowNative: settings.allowNative, silencesWarnings: settings.tidy, signal };
  }
}
