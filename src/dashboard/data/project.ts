import type { FileFault, Status } from "../../results.ts";
import type { Database } from "../../store/database.ts";
import { firstRow, rows } from "../../store/rows.ts";
import { type Blocker, blockers, type Dependency, dependencies } from "./dependencies.ts";
import type { Stretch, Window } from "./paging.ts";
import { type Doubts, doubtsOf, type Run, STATUSES, type StatusCounts } from "./runs.ts";
import { projectFiles, type Standing, standings } from "./standing.ts";
import { findTargets, SAME_TARGET, type TargetRow } from "./targets.ts";

export interface FileSummary {
  file: string;
  statuses: StatusCounts;
  /** The targets that no run has chosen. */
  untried: string[];
}

export interface Filter {
  status: Status | null;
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
  doubts: Doubts;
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
  latest: Run,
  { since, ...filter }: ProjectQuery,
  window: Window,
): Project {
  const files = projectFiles(db);
  const all = standings(db, files);
  const byLocation = new Map(files.map(({ location }): [string, Standing[]] => [location, []]));
  for (const target of all) byLocation.get(target.location)!.push(target);

  const listed = all
    .filter(({ status, file }) => status === (filter.status ?? status) && file === (filter.file ?? file))
    .toSorted((a, b) => STATUSES.indexOf(a.status) - STATUSES.indexOf(b.status));
  const start = listed.findIndex(({ id }) => id === window.after) + 1;
  const shown = listed.slice(start, start + window.size);
  const edges = dependencies(db, all);
  return {
    statuses: countByStatus(all),
    doubts: doubtsOf(db, { targetIds: idsOf(all) }),
    ...firstRow<Pick<Project, "runs" | "costUsd">>(
      db,
      "SELECT count(*) AS runs, (SELECT total(cost_nanos) / 1e9 FROM run_spending) AS costUsd FROM runs",
    )!,
    files: files.flatMap(({ path, location, names }) => {
      const targets = byLocation.get(location)!;
      const tried = new Set(targets.map(({ name }) => name));
      const untried = names.filter((name) => !tried.has(name));
      const file = targets[0]?.file ?? path;
      return targets.length + untried.length > 0 ? { file, statuses: countByStatus(targets), untried } : [];
    }),
    faults: files.flatMap(({ path, error }) => (error === null ? [] : { file: path, message: error })),
    filter,
    targets: {
      items: findTargets(db, idsOf(shown)),
      next: start + shown.length < listed.length ? shown.at(-1)!.id : null,
    },
    changes: changesSince(db, all, since ?? latest.startedAt),
    blockers: blockers(db, all, edges),
    dependencies: edges,
  };
}

function idsOf(targets: { id: number }[]): number[] {
  return targets.map(({ id }) => id);
}

function countByStatus(targets: Standing[]): StatusCounts {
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
    { ids: JSON.stringify(idsOf(targets)), since },
  );
  const { lemmas } = firstRow<{ lemmas: number }>(
    db,
    "SELECT count(*) AS lemmas FROM lemmas WHERE solved_at > @since",
    {
      since,
    },
  )!;
  return { since, targets: findTargets(db, idsOf(changed.slice(0, 12))), targetCount: changed.length, lemmas };
}
