/** Where each target stands now, over all runs. `status`, `show`, `--list`, MCP and the pages all ask here. */
import { isAccepted, type Status } from "../../results.ts";
import type { Database } from "../database.ts";
import { sorrysOnDisk } from "../disk.ts";
import { column, sql } from "../graph/statement.ts";
import type { Verdicts } from "../loads.ts";
import { TARGET_REASON } from "../results.ts";
import { type StoredFile, storedFiles } from "./files.ts";

/** A `stale` target had a result, which the judge has not confirmed for the project as it is now. */
export type CurrentStatus = Status | "stale";

export interface Standing {
  /** The row of `targets` that the status comes from. */
  id: number;
  name: string;
  file: string;
  location: string;
  line: number;
  status: CurrentStatus;
  reason: string | null;
}

export interface ProjectFile extends StoredFile {
  /** In the order of their lines. */
  targets: Standing[];
  /** The names of the targets that no run has chosen. */
  untried: string[];
  /** Of a file that Lean has never read. */
  sorrys: number;
}

/** A target in one run. */
interface Result extends Pick<Standing, "id" | "name" | "line" | "reason"> {
  runId: number;
  status: Status;
  digest: string | null;
  /** 1 if its run was not cut short. */
  isFinal: number;
}

/** With `only`, the one file at that location. */
export function projectFiles(db: Database, only?: string): ProjectFile[] {
  return storedFiles(db, only).map((file) => {
    const { path, location, place, id, digests, error } = file;
    const results = resultsIn(db, location);
    const verdicts = verdictsIn(db, location, digests);
    const names = new Set(
      column<string>(db, "SELECT value ->> 'name' FROM files, json_each(spans) WHERE files.id = ?", id),
    );
    const targets = [...results].flatMap(([name, own]) => {
      // A target that `--in-place` has solved has no `sorry` any more. Any other that has left its file is gone.
      if (!names.has(name) && !own.some(({ digest }) => digests.includes(digest))) return [];
      const standing = standingOf(own, digests, verdicts.get(name));
      const { id: row, line, status, reason } = file.isEdited ? outdated(standing) : standing;
      return { id: row, name, file: path, location, line, status, reason };
    });
    return {
      ...file,
      targets: targets.toSorted((a, b) => a.line - b.line),
      untried: [...names].filter((name) => !results.has(name)),
      sorrys: id === null && error === null ? (sorrysOnDisk(place) ?? 0) : 0,
    };
  });
}

export function standings(db: Database): Standing[] {
  return projectFiles(db).flatMap(({ targets }) => targets);
}

/** By name, for a caller that knows the file's digest as it is now. */
export function standingsAt(
  db: Database,
  location: string,
  digest: string,
): Map<string, Pick<Standing, "status" | "reason">> {
  const verdicts = verdictsIn(db, location, [digest]);
  const known = [...resultsIn(db, location)].map(([name, own]) => ({
    ...standingOf(own, [digest], verdicts.get(name)),
    name,
  }));
  // Why a target was open or blocked in another text says nothing of this one.
  const telling = known.filter((one) => one.digest === digest || one.status === "stale" || verdicts.has(one.name));
  return new Map(telling.map(({ name, status, reason }) => [name, { status, reason }]));
}

/** By name, and then oldest first. */
function resultsIn(db: Database, location: string): Map<string, Result[]> {
  const query = `
    SELECT targets.id, name, line, status, ${TARGET_REASON}, targets.run_id AS runId, targets.digest,
           coalesce(stopped, '') IN ('finished', 'budget') AS isFinal
    FROM files JOIN targets ON targets.file_id = files.id JOIN runs ON runs.id = targets.run_id
    WHERE location = ? ORDER BY runs.updated_at, targets.id`;
  const results = new Map<string, Result[]>();
  for (const row of sql<Result>(db, query).all(location))
    results.set(row.name, [...(results.get(row.name) ?? []), row]);
  return results;
}

function verdictsIn(db: Database, location: string, digests: (string | null)[]): Map<string, Verdicts[string]> {
  const query = "SELECT verdicts FROM loads WHERE location = ? AND digest = ?";
  const texts = digests.flatMap((digest) => column<string>(db, query, location, digest));
  return new Map(texts.flatMap((text) => Object.entries(JSON.parse(text) as Verdicts)));
}

type Weighed = Omit<Result, "status"> & Pick<Standing, "status">;

/** `verdict` is from a run that judged a stored proof again, which it does whether or not it has chosen the target. */
function standingOf(all: Result[], digests: (string | null)[], verdict: Verdicts[string] | undefined): Weighed {
  const current = weightiest(all.filter(({ digest }) => digests.includes(digest)));
  if (current && (current.status === "proved" || verdict?.status !== "proved")) return current;
  if (verdict) return { ...(all.findLast(({ status }) => isAccepted(status)) ?? all.at(-1)!), ...verdict };
  return outdated(weightiest(all.filter(({ digest }) => digest === all.at(-1)!.digest))!);
}

/** A proof outweighs all. Any other result stands until a later run has had the time to judge it again. */
function weightiest(results: Result[]): Result | undefined {
  const decided = results.findLast(({ status, isFinal }) => status !== "open" || isFinal);
  const proved = results.findLast(({ status }) => status === "proved");
  return proved ?? (isAccepted(decided?.status) ? decided : results.at(-1));
}

function outdated(result: Weighed): Weighed {
  const { status, runId } = result;
  if (status === "stale" || !isAccepted(status)) return result;
  const reason = `It was ${status} in run ${runId}, before the file or what it depends on changed. A run judges that proof again, for free.`;
  return { ...result, status: "stale", reason };
}
