import { count, dollars, duration } from "../../format.ts";
import type { FileFault, Status } from "../../results.ts";
import type { Database } from "../../store/database.ts";
import { commandToRepeat } from "../../run/offers.ts";
import type { Stretch } from "../../store/read/paging.ts";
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
} from "../../store/read/runs.ts";
import { newlySettled, type TargetRow, targetsWithStatus } from "../../store/read/targets.ts";
import { untriedInRun } from "../../store/read/untried.ts";
import { type Address, page, rowId, type Site } from "../page.ts";
import { badge } from "../parts/badges.ts";
import { card, statusCards } from "../parts/cards.ts";
import { meter, percent, stepPlot } from "../parts/charts.ts";
import { commandBlock } from "../parts/code.ts";
import {
  type Content,
  empty,
  folded,
  heading,
  type Html,
  joined,
  link,
  section,
  when,
  withMargin,
} from "../parts/html.ts";
import { runControls } from "../parts/controls.ts";
import { providerState } from "../parts/provider.ts";
import { faultsSection, newsList, targetsTable } from "../parts/tables.ts";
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
  commandToRepeat: string;
}

/** The run of an address, which is the latest unless it names one. */
export function runAt(db: Database, { id }: Address): Run | undefined {
  return findRun(db, id === undefined ? null : rowId(id));
}

export function overviewOf(db: Database, run: Run): Overview {
  return {
    run,
    previousId: runBefore(db, run.id),
    doubts: doubtsOf(db, { runId: run.id }),
    news: newlySettled(db, run.id, { after: null, size: 6 }),
    groups: STATUSES.map((status) => ({ status, ...targetsWithStatus(db, run.id, status, { after: null, size: 20 }) })),
    faults: fileFaults(db, run.id),
    progress: progressOf(db, run),
    commandToRepeat: run.command && commandToRepeat(db, run.id),
  };
}

export const runPage = page({
  tab: "Run",
  load(db, address) {
    const run = runAt(db, address);
    return run && { ...overviewOf(db, run), untried: untriedInRun(db, run.id) };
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
      providerState(run),
      runControls(site, run),
      statusCards(
        site,
        { ...run, doubts: overview.doubts, untried: overview.untried },
        (status) => listPath(run, status),
        spent(site, run),
      ),
      withMargin(
        [
          news(site, overview),
          targets(site, overview),
          run.command && folded("The command", commandBlock(overview.commandToRepeat)),
        ],
        plots(overview),
      ),
    ];
  },
});

function spent(site: Site, run: Run): Html {
  return card("Spent", dollars(run.costUsd), run.model === null ? "with no model" : `of ${dollars(run.budgetUsd)}`, [
    meter(run.costUsd, run.budgetUsd, "Budget spent"),
    joined([
      link(site, `/runs/${run.id}/costs`, count(run.modelCalls, "model call")),
      run.unpricedCalls > 0 && `${run.unpricedCalls} unpriced`,
      run.inputTokens > 0 && `${percent(run.cachedTokens, run.inputTokens)} cached`,
      run.reservedUsd > 0 && `${dollars(run.reservedUsd)} reserved`,
    ]),
  ]);
}

function news(site: Site, { run, previousId, news: found }: Overview): Html {
  return section(
    previousId === null ? "New in this run" : `New since run ${previousId}`,
    found.items.length > 0 ? newsList(site, found.items) : empty("No target was newly settled."),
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
  return [
    faultsSection(faults),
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
