import type { CurrentStatus } from "../../store/read/standing.ts";
import { findRun, type Run, STATUSES } from "../../store/read/runs.ts";
import { newlySettled, targetsWithStatus } from "../../store/read/targets.ts";
import { page, rowId } from "../page.ts";
import { heading, link, more } from "../parts/html.ts";
import { targetsTable } from "../parts/tables.ts";

/** All of a run's targets that have one status, or with `status=new` all that it settled first. */
export const runTargetsPage = page({
  tab: "Run",
  load(db, { id, query, window }) {
    const run = findRun(db, rowId(id));
    const status = [...STATUSES, "new" as const].find((one) => one === query.get("status"));
    if (!run || !status) return undefined;
    return {
      run,
      status,
      ...(status === "new" ? newlySettled(db, run.id, window) : targetsWithStatus(db, run.id, status, window)),
    };
  },
  title: ({ run, status }) => `Run ${run.id}: ${status}`,
  view: (list, site) => [
    heading(`Targets: ${list.status}`, [link(site, `/runs/${list.run.id}`, `Run ${list.run.id}`)]),
    targetsTable(site, list.items),
    more(site, listPath(list.run, list.status), list),
  ],
});

export function listPath(run: Run, status: CurrentStatus | "new"): string {
  return `/runs/${run.id}/targets?status=${status}`;
}
