import { mkdtemp, readFile, rename } from "node:fs/promises";
import { join } from "node:path";
import PQueue from "p-queue";
import { ResponseError } from "vscode-jsonrpc/node";
import { z } from "zod";
import { FileError, messageOf } from "../../errors.ts";
import { withScratch } from "../cache.ts";
import type { JudgeOptions } from "../checker.ts";
import type { Allowance } from "../pool/memory.ts";
import { Requests } from "../pool/requests.ts";
import type { LeanFile } from "../project/context.ts";
import { readHeader } from "../project/header.ts";
import type { Complaint, Judgement, Methods, Source } from "../protocol.ts";
import { programOf } from "../toolchain/native.ts";
import { brokenImporter } from "./importers.ts";
import { builtDataOf, type Overlay, OverlayError, Overlays } from "./overlay.ts";

export type Outline = Omit<Methods["load"]["result"], "layout">;

/** Only Lean reads the rest. */
interface Claims {
  faults: string[];
  complaints?: Complaint[];
}

interface Options extends JudgeOptions {
  /** Gets what the server's `load` would say of the original, which spares starting a server. */
  onOutline?: (outline: Outline) => void;
}

/** The limit on each step. */
const SECONDS = 3600;

const judgementSchema: z.ZodType<Omit<Judgement, "complaints">> = z.object({
  faults: z.array(z.string()),
  verdicts: z.array(
    z.object({
      target: z.string(),
      status: z.enum(["proved", "disproved", "conditional", "open", "blocked", "error"]),
      reason: z.string().nullable().default(null),
      axioms: z.array(z.string()),
      assumes: z.array(z.string()),
      answer: z.string().nullable().default(null),
      isAltered: z.boolean().default(false),
    }),
  ),
});

/**
 * A process that has run no text of any file gates and compiles the solution. Another, which runs none of its code, reads
 * the result as data and gives the verdicts. Both kinds are kept with their imports loaded.
 */
export class Judges {
  readonly #queue: PQueue;
  readonly #compilers: Requests;
  readonly #verifiers: Requests;
  readonly #overlays: Overlays;

  constructor(allowance: Allowance, closing: AbortSignal) {
    this.#queue = new PQueue({ concurrency: allowance.busy });
    this.#compilers = new Requests(allowance, "Compile");
    this.#verifiers = new Requests(allowance, "Judge");
    this.#overlays = new Overlays({ signal: closing, limits: { seconds: SECONDS, bytes: allowance.bytes } });
  }

  /** Starts both processes. A failure shows again when they are used. */
  async preload(file: LeanFile, outdated: AbortSignal): Promise<void> {
    await Promise.allSettled([this.#compilers, this.#verifiers].map((kind) => kind.boot({ file }, outdated)));
  }

  /** Anything short of a clean answer from each process is an error, and never a verdict. */
  judge(original: LeanFile, solution: string, options: Options): Promise<Judgement> {
    return this.#queue.add(() =>
      withScratch((folder) => this.#judge(original, solution, options, folder)).catch((error: unknown) => {
        options.signal?.throwIfAborted();
        // A fault of the disk keeps its code, so that the caller does not blame the solution. A missing result is a crash.
        const isOfDisk = error instanceof Error && "errno" in error && "code" in error && error.code !== "ENOENT";
        if (error instanceof FileError || isOfDisk) throw error;
        throw new Error(`The judge reached no verdict: ${messageOf(error)}`, { cause: error });
      }),
    );
  }

  brokenImporter(file: LeanFile, copies: Source[]): Promise<string | null> {
    return this.#queue.add(() => brokenImporter(this.#overlays, file, copies));
  }

  inlinedFault(original: LeanFile, inlined: LeanFile[], theorems: string[]): Promise<string | null> {
    return this.#queue.add(() => withScratch((folder) => this.#inlinedFault(original, inlined, theorems, folder)));
  }

  async close(): Promise<void> {
    await Promise.all([this.#compilers.close(), this.#verifiers.close(), this.#queue.onIdle()]);
    await this.#overlays.close();
  }

  async #judge(file: LeanFile, solution: string, options: Options, folder: string): Promise<Judgement> {
    const { allowNative = false, assumed = [], solvedImports = [], inline, signal, onOutline } = options;
    const job = { ...jobFor(file), solution, allowNative };
    const [plain, overlaid] = [join(folder, "plain"), join(folder, "overlaid")];
    const header = inline === undefined ? undefined : readHeader(solution);
    const overlay = await this.#overlays.of(file, solvedImports, header).catch((error: unknown) => {
      if (error instanceof OverlayError) return error;
      throw error;
    });
    const used: Overlay | null = overlay instanceof OverlayError ? null : overlay;
    const judged = { file: { ...file, imports: used?.unchanged ?? file.imports } };

    const compile = async (): Promise<Record<string, unknown> & { claims: Claims }> => {
      let claims = await this.#compile(
        file,
        { ...job, solution: (used && inline) ?? solution, outline: Boolean(onOutline) },
        plain,
        signal,
      );
      onOutline?.(await readJson<Outline>(plain, "outline.json"));
      if (overlay instanceof OverlayError)
        claims.faults.push(`the solved copies of its imports do not compile together: ${overlay.message}`);
      if (used && claims.faults.length === 0) {
        claims = await this.#compile(
          { ...file, imports: used.imports },
          { ...job, baseline: { claims, original: join(plain, "original.olean") } },
          overlaid,
          signal,
        );
      }
      return {
        claims,
        original: [join(plain, "original.olean")],
        solution: [join(used ? overlaid : plain, "solution.olean")],
        originalImports: used?.originals ?? [],
        solvedImports: used?.solved ?? [],
        allowNative,
        assumed,
      };
    };

    // The verifier loads its imports during the compile.
    const compiled = compile();
    const verdicts = this.#verifiers.withWorker(judged, { signal }, async (worker) => {
      await worker.boot();
      const request = await compiled;
      return this.#verifiers.request(worker, "judge", request, { seconds: SECONDS, signal });
    });
    await Promise.allSettled([compiled, verdicts]);
    const { complaints = [] } = (await compiled).claims;
    return { ...judgementSchema.parse(await verdicts), complaints };
  }

  async #inlinedFault(
    original: LeanFile,
    inlined: LeanFile[],
    theorems: string[],
    folder: string,
  ): Promise<string | null> {
    const dataOf = async (file: LeanFile, name: string): Promise<string[]> => {
      await this.#compile(file, jobFor(file), join(folder, name));
      return [join(folder, name, "solution.olean")];
    };
    const { lake, snapshot } = original.imports;
    const imported = snapshot.modules
      .filter(({ dependency }) => !dependency)
      .map(({ name }) => builtDataOf(lake!, name));
    const project = [...imported, await dataOf(original, "original")];
    for (const [index, file] of inlined.entries()) {
      const request = { project, inlined: await dataOf(file, String(index)), theorems };
      const answer = await this.#verifiers.withWorker({ file }, {}, async (worker) => {
        await worker.boot();
        return this.#verifiers.request(worker, "inlined", request, { seconds: SECONDS });
      });
      const fault = z.string().nullable().parse(answer);
      if (fault) return fault;
    }
    return null;
  }

  /** The results are moved to `folder`, out of the reach of the next compile. */
  #compile(file: LeanFile, job: object, folder: string, signal?: AbortSignal): Promise<Claims> {
    return this.#compilers.withWorker({ file }, { signal }, async (worker) => {
      try {
        await worker.boot();
        const draft = await mkdtemp(join(worker.scratch as string, "job-"));
        await this.#compilers.request(worker, "compile", { ...job, folder: draft }, { seconds: SECONDS, signal });
        await rename(draft, folder);
        return await readJson<Claims>(folder, "claims.json");
      } catch (error) {
        if (error instanceof ResponseError) throw new FileError(`Lean could not load it: ${error.message}`);
        throw error;
      } finally {
        // Only the compiled program can fork. An interpreted one has run the solution itself.
        if (!programOf(file.imports.build)) void worker.kill();
      }
    });
  }
}

/** Compiles a file as it is. */
function jobFor({ path, text, setup }: LeanFile): object {
  return { path, original: text, solution: text, setup, allowNative: false, outline: false, baseline: null };
}

async function readJson<Value>(folder: string, name: string): Promise<Value> {
  return JSON.parse(await readFile(join(folder, name), "utf8")) as Value;
}
