import { count, dollars, duration } from "../../format.ts";
import type { FileFault, Status } from "../../results.ts";
import type { Database } from "../../store/database.ts";
import type { Stretch } from "../data/paging.ts";
import {
  type Doubts,
  doubtsOf,
  fileFaults,
  findRun,
  type Progress,
  progressOf,
  type Run,
  runBefore,
  STATUSES,
} from "../data/runs.ts";
import { newlySettled, type TargetRow, targetsWithStatus } from "../data/targets.ts";
import { type Address, page, rowId, type Site } from "../page.ts";
import { badge, warnings } from "../parts/badges.ts";
import { stepPlot } from "../parts/charts.ts";
import { commandBlock, formula } from "../parts/code.ts";
import {
  type Content,
  empty,
  folded,
  heading,
  type Html,
  html,
  joined,
  link,
  name,
  section,
  table,
  when,
  withMargin,
} from "../parts/html.ts";
import { targetLink, targetsTable } from "../parts/tables.ts";
import { runCards } from "./run-cards.ts";
import { listPath } from "./run-targets.ts";

interface Overview {
  run: Run;
  previousId: number | null;
  doubts: Doubts;
  news: Stretch<TargetRow>;
  /** The first targets of each status. */
  groups: (Stretch<TargetRow> & { status: Status })[];
  faults: FileFault[];
  progress: Progress[];
}

/** The run of an address, which is the latest unless it names one. */
export function runAt(db: Database, { id }: Address): Run | undefined {
  return findRun(db, id === undefined ? null : rowId(id));
}

export const runPage = page({
  tab: "Run",
  load(db, address): Overview | undefined {
    const run = runAt(db, address);
    return (
      run && {
        run,
        previousId: runBefore(db, run.id),
        doubts: doubtsOf(db, run.id),
        news: newlySettled(db, run.id, { after: null, size: 6 }),
        groups: STATUSES.map((status) => ({
          status,
          ...targetsWithStatus(db, run.id, status, { after: null, size: 20 }),
        })),
        faults: fileFaults(db, run.id),
        progress: progressOf(db, run),
      }
    );
  },
  title: ({ run }) => `Run ${run.id}`,
  view(overview, site) {
    const { run, previousId } = overview;
    return [
      heading(
        [`Run ${run.id} `, badge(run.state)],
        [
          when(run.startedAt),
          duration(run.seconds),
          run.model ?? "no model",
          previousId !== null && link(site, `/compare?a=${previousId}&b=${run.id}`, `Compare with run ${previousId}`),
        ],
      ),
      runCards(site, run, overview.doubts),
      withMargin(
        [
          news(site, overview),
          targets(site, overview),
          run.command && folded("The command", commandBlock(run.command)),
        ],
        plots(overview),
      ),
    ];
  },
});

function news(site: Site, { run, previousId, news: found }: Overview): Html {
  const about = (target: TargetRow): Content => [
    html`<p class="one-line">${targetLink(site, target)} : ${formula(target.statement)}</p>`,
    warnings(target.warnings),
  ];
  const list = html`<ul class="news">
    ${found.items.map(
      (target) =>
        html`<li data-key="${target.id}">
          ${badge(target.status)}
          <div>${about(target)}</div>
        </li>`,
    )}
  </ul>`;
  return section(
    previousId === null ? "New in this run" : `New since run ${previousId}`,
    found.items.length > 0 ? list : empty("No target was newly settled."),
    joined([
      run.lemmas > 0 && link(site, "/lemmas", count(run.lemmas, "new lemma")),
      found.next !== null && link(site, listPath(run, "new"), "All new results"),
    ]),
  );
}

function targets(site: Site, { run, groups, faults }: Overview): Content {
  const shown = groups.flatMap(({ items }) => items);
  const rest = groups.map(
    ({ status, next }) => next !== null && link(site, listPath(run, status), `All ${run.statuses[status]} ${status}`),
  );
  const unloaded = table(faults, [
    { title: "File", cell: ({ file }) => name(file) },
    { title: "Error", style: "wide", cell: ({ message }) => message },
  ]);
  return [
    faults.length > 0 && section("Files that could not be loaded", unloaded),
    section("Targets", shown.length > 0 ? targetsTable(site, shown) : empty("None so far."), joined(rest)),
  ];
}

function plots({ run, progress }: Overview): Html {
  const along = (axis: "costUsd" | "seconds"): { x: number; count: number }[] =>
    progress.map((point) => ({ x: point[axis], count: point.lemmas }));
  return section(
    "Lemmas solved",
    progress.length === 0
      ? empty("None in this run.")
      : [
          run.costUsd > 0 && stepPlot("Against dollars", along("costUsd"), run.costUsd, dollars),
          stepPlot("Against time", along("seconds"), run.seconds, duration),
        ],
  );
}
