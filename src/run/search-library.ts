/** `prove search`: library search from the end of a file. */
import { join } from "node:path";
import { UsageError } from "../errors.ts";
import { required } from "../files/disk.ts";
import { cachePath, withScratch } from "../lean/cache.ts";
import type { Checker } from "../lean/checker.ts";
import { LocalLean } from "../lean/local.ts";
import type { AtGoal, Source } from "../lean/protocol.ts";
import { type Found, INDEX_FILE, Library, QUERY_LIMIT } from "../library/library.ts";
import { readLoadable } from "./load.ts";

const LOAD_SECONDS = 1800;

/** With no file, it searches core Lean. */
export async function searchLibrary(
  query: string,
  { file, limit }: { file?: string; limit: number },
  notify: (line: string) => void,
): Promise<Found> {
  if (query.trim() === "") throw new UsageError("The query is empty. Give words, a name or a pattern.");
  if (query.length > QUERY_LIMIT) throw new UsageError(`A query may have ${QUERY_LIMIT} characters.`);
  const given = file === undefined ? null : required(file, readLoadable).source;
  return withScratch(async (folder) => {
    const lean = new LocalLean({ jobs: 1, notify });
    const library = new Library(cachePath(INDEX_FILE), lean, notify);
    try {
      const at = await endOf(given ?? { path: join(folder, "Core.lean"), text: "import Std\n" }, lean);
      return await library.search(at, query, limit);
    } finally {
      library.close();
      await lean.close();
    }
  });
}

/** Lean answers at a goal, so one is added below the file. */
export async function endOf({ path, text }: Source, lean: Checker): Promise<AtGoal> {
  const source = { path, text: `${text}\n\ntheorem «end of the file» : True := sorry\n` };
  const { methods } = await lean.environment(source);
  if (!methods.includes("librarySurvey")) throw new Error("This toolchain's checker has no library search.");
  const loaded = await lean.request("load", { source }, { seconds: LOAD_SECONDS });
  if (!loaded.ok) throw new Error(`Lean could not load ${path}: ${loaded.message}`);
  const target = loaded.result.targets.findLast(({ name }) => name.includes("end of the file"))?.name;
  if (!target) throw new UsageError(`Lean does not read ${path} to its end. Look for an open comment or \`#exit\`.`);
  const opened = await lean.request("open", { source, target }, { seconds: LOAD_SECONDS });
  if (!opened.ok) throw new Error(`Lean could not load ${path}: ${opened.message}`);
  return { source, target, goal: opened.result.goal };
}
