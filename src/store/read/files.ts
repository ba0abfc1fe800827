/** The project's files: those that runs were given and that are still there, each as Lean read it last. */
import { existsSync } from "node:fs";
import { dirname, join, relative } from "node:path";
import type { Database } from "../database.ts";
import { digestOnDisk } from "../disk.ts";
import { column } from "../graph/statement.ts";
import { originOf } from "../loads.ts";
import { rows } from "../rows.ts";

export interface StoredFile {
  /** As the user named it. */
  path: string;
  /** By which the store knows it. */
  location: string;
  /** Where it is now. The two differ if the project has moved. */
  place: string;
  /** Why the latest run could not load it. */
  error: string | null;
  /** The row of `files` that has its text as it is on disk, or else as it was last. Null if Lean has never read it. */
  id: number | null;
  /** The digests of the loads that mean what that row does, oldest first. */
  digests: (string | null)[];
  /** It, or something that it imports, has changed since. */
  isEdited: boolean;
}

/** A file in one run. One that the run did not get to has only its path. */
interface Visit extends Pick<StoredFile, "path" | "location" | "error" | "id"> {
  folder: string | null;
  digest: string | null;
  origin: string | null;
  imports: string | null;
  lean: string | null;
}

/** Oldest first. A resumed run has worked after later ones. A narrowed report hides runs, which only give the order here. */
function visitsTo(condition: string): string {
  return `
    SELECT visits.id, path, location, error, folder, digest, origin, imports, lean_version AS lean FROM (
      SELECT id, run_id, path, location, error, digest, lean_version FROM files WHERE ${condition}
      UNION ALL
      SELECT NULL, max(run_id), path, location, NULL, NULL, NULL FROM inputs
      WHERE ${condition} AND NOT EXISTS (SELECT 1 FROM files WHERE files.location = inputs.location) GROUP BY location
    ) AS visits JOIN main.runs ON runs.id = run_id LEFT JOIN loads USING (location, digest)
    ORDER BY runs.updated_at, visits.id`;
}

/** In the order of their paths. With `only`, the one at that location, if it is still there. */
export function storedFiles(db: Database, only?: string): StoredFile[] {
  // The files of an audit have no location.
  const condition = only === undefined ? "location <> ''" : "location = @only";
  const visits = rows<Visit>(db, visitsTo(condition), { only: only ?? null });
  const byLocation = new Map<string, Visit[]>();
  for (const visit of visits) {
    const earlier = byLocation.get(visit.location) ?? [];
    // The file that was visited last comes last, and so takes the place of what it was before a move.
    byLocation.delete(visit.location);
    byLocation.set(visit.location, [...earlier, visit]);
  }
  const disk = new Disk(db);
  const files = [...byLocation.values()].flatMap((own) => fileOf(own, disk) ?? []);
  const byPlace = new Map(files.map((file) => [file.place, file]));
  return [...byPlace.values()].toSorted((a, b) => (a.path < b.path ? -1 : 1));
}

/** Null for a file that is gone. */
function fileOf(visits: Visit[], disk: Disk): StoredFile | null {
  const { path, location, error, folder } = visits.at(-1)!;
  const home = folder ?? (location.endsWith(`/${path}`) ? location.slice(0, -path.length - 1) : dirname(location));
  const isHome = disk.hasFolder(home);
  // A project that has moved is taken to be here.
  const placeOf = (stored: string): string => (isHome ? stored : join(process.cwd(), relative(home, stored)));
  const place = placeOf(location);
  const origin = disk.originAt(location, place);
  if (origin === null && isHome && !existsSync(place)) return null;

  const loads = visits.filter((visit) => visit.id !== null && visit.error === null);
  const lean = loads.at(-1)?.lean;
  const isOnDisk = (load: Visit): boolean =>
    load.origin === origin && load.lean === lean && disk.hasImports(load.imports, home, placeOf);
  // A store that is read away from its project has nothing to be compared with.
  const current = origin === null && !isHome ? loads.at(-1) : loads.findLast(isOnDisk);
  const latest = current ?? loads.at(-1);
  const alike = loads.filter(
    (load) => load.origin === latest?.origin && load.imports === latest.imports && load.lean === latest.lean,
  );
  const digests = [...new Set(alike.map(({ digest }) => digest))];
  return { path, location, place, error, id: latest?.id ?? null, digests, isEdited: latest !== current };
}

/** One look at the disk. Files share their folder and their imports, so each of those is looked at once. */
class Disk {
  readonly #answers = new Map<string, boolean>();

  constructor(private readonly db: Database) {}

  hasFolder(path: string): boolean {
    return this.#once(path, () => existsSync(path));
  }

  originAt(location: string, place: string): string | null {
    return originOf(this.db, location, digestOnDisk(place));
  }

  /** Earlier releases have recorded none. */
  hasImports(digest: string | null, home: string, placeOf: (stored: string) => string): boolean {
    return this.#once(`${digest} ${home}`, () => {
      const [json = "[]"] = column<string>(this.db, "SELECT origins FROM import_sets WHERE digest = ?", digest);
      const origins: [string, string | null][] = JSON.parse(json);
      return origins.every(([path, origin]) => this.originAt(path, placeOf(path)) === origin);
    });
  }

  #once(question: string, answer: () => boolean): boolean {
    if (!this.#answers.has(question)) this.#answers.set(question, answer());
    return this.#answers.get(question)!;
  }
}
