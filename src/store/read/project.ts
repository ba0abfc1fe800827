/** The project over all runs. */
import type { FileFault } from "../../results.ts";
import type { Database } from "../database.ts";
import { firstRow, rows } from "../rows.ts";
import { type Blocker, blockers, type Dependency, dependencies } from "./dependencies.ts";
import { type Stretch, stretchOf, type Window } from "./paging.ts";
import { CURRENT_STATUSES, type Doubts, doubtsOf, type Run, spentInAll, type StatusCounts } from "./runs.ts";
import type { CurrentStatus, ProjectFile, Standing } from "./standing.ts";
import { rowsOf, SAME_TARGET, type TargetRow } from "./targets.ts";
import { type Untried, untriedInProject } from "./untried.ts";

export interface FileSummary extends Pick<ProjectFile, "untried" | "sorrys" | "isEdited"> {
  file: string;
  statuses: StatusCounts;
}

export interface Filter {
  status: CurrentStatus | null;
  file: string | null;
}

export interface Changes {
  since: string;
  /** The latest of the targets that first got their status since then. */
  targets: TargetRow[];
  targetCount: number;
  lemmas: number;
}

/** What is proved, what is left and where it is stuck, over all runs. */
export interface Project {
  statuses: StatusCounts;
  untried: Untried;
  doubts: Doubts;
  /** How many targets have findings of the audit. */
  doubted: number;
  runs: number;
  costUsd: number;
  files: FileSummary[];
  faults: FileFault[];
  filter: Filter;
  /** By status, and then by file and line. */
  targets: Stretch<TargetRow>;
  changes: Changes;
  blockers: Blocker[];
  dependencies: Dependency[];
}

export interface ProjectQuery extends Filter {
  /** The time of the user's last look. Without one, changes count from the start of the latest run. */
  since: string | null;
}

export function describeProject(
  db: Database,
  files: ProjectFile[],
  latest: Run,
  { since, ...filter }: ProjectQuery,
  window: Window,
): Project {
  const all = files.flatMap(({ targets }) => targets);
  const settled = all.filter(({ status }) => status === "proved" || status === "disproved");
  const listed = all
    .filter(({ status, file }) => status === (filter.status ?? status) && file === (filter.file ?? file))
    .toSorted((a, b) => CURRENT_STATUSES.indexOf(a.status) - CURRENT_STATUSES.indexOf(b.status));
  const shown = stretchOf(listed, window);
  const edges = dependencies(db, all);
  return {
    statuses: countByStatus(all),
    untried: untriedInProject(files),
    doubts: doubtsOf(db, { targetIds: idsOf(settled) }),
    doubted: doubtedAmong(db, all).length,
    ...spentInAll(db),
    files: files.flatMap(({ path, targets, untried, sorrys, isEdited }) =>
      targets.length + untried.length + sorrys > 0
        ? { file: path, statuses: countByStatus(targets), untried, sorrys, isEdited }
        : [],
    ),
    faults: faultsOf(files),
    filter,
    targets: { ...shown, items: rowsOf(db, shown.items) },
    changes: changesSince(db, all, since ?? latest.startedAt),
    blockers: blockers(db, all, edges),
    dependencies: edges,
  };
}

function idsOf(targets: { id: number }[]): number[] {
  return targets.map(({ id }) => id);
}

export function faultsOf(files: ProjectFile[]): FileFault[] {
  return files.flatMap(({ path, error }) => (error === null ? [] : { file: path, message: error }));
}

/** The targets that the audit has findings on, those with a certain one first. */
export function doubtedAmong(db: Database, targets: Standing[]): Standing[] {
  const query = "SELECT target_id AS id, max(certain) AS certain FROM findings GROUP BY target_id";
  const certainty = new Map(rows<{ id: number; certain: number }>(db, query).map(({ id, certain }) => [id, certain]));
  return targets.filter(({ id }) => certainty.has(id)).toSorted((a, b) => certainty.get(b.id)! - certainty.get(a.id)!);
}

export function countByStatus(targets: Standing[]): StatusCounts {
  const counts: StatusCounts = {};
  for (const { status } of targets) counts[status] = (counts[status] ?? 0) + 1;
  return counts;
}

function changesSince(db: Database, targets: Standing[], since: string): Changes {
  const changed = rows<{ id: number }>(
    db,
    `SELECT targets.id FROM json_each(@ids) CROSS JOIN targets ON targets.id = value
     WHERE settled_at > @since AND status != 'open'
       AND NOT EXISTS (SELECT 1 FROM targets AS same WHERE ${SAME_TARGET} AND same.statement = targets.statement
                       AND +same.status = targets.status AND same.settled_at <= @since)
     ORDER BY settled_at DESC`,
    { ids: JSON.stringify(idsOf(targets.filter(({ status }) => status !== "stale"))), since },
  );
  const { lemmas } = firstRow<{ lemmas: number }>(
    db,
    "SELECT count(*) AS lemmas FROM lemmas WHERE solved_at > @since",
    {
      since,
    },
  )!;
  const latest = changed.slice(0, 12).map(({ id }) => targets.find((target) => target.id === id)!);
  return { since, targets: rowsOf(db, latest), targetCount: changed.length, lemmas };
}
