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
  settledCount,
  STATUSES,
  targetCount,
} from "../data/runs.ts";
import { newlySettled, type TargetRow, targetsWithStatus } from "../data/targets.ts";
import { type Address, page, rowId, type Site } from "../page.ts";
import { badge, warnings } from "../parts/badges.ts";
import { meter, percent, stepPlot } from "../parts/charts.ts";
import { commandBlock, formula } from "../parts/code.ts";
import {
  type Content,
  empty,
  heading,
  type Html,
  html,
  joined,
  link,
  more,
  name,
  section,
  table,
  when,
} from "../parts/html.ts";
import { targetLink, targetsTable } from "../parts/tables.ts";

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
      answers(site, overview),
      html`<div class="with-margin">
        <div>${news(site, overview)}${targets(site, overview)}</div>
        <aside>${plots(overview)}${run.command && section("Command", commandBlock(run.command))}</aside>
      </div>`,
    ];
  },
});

/** All of a run's targets that have one status, or with `status=new` all that it settled first. */
export const runListPage = page({
  tab: "Run",
  load(db, address) {
    const [run, status] = [
      runAt(db, address),
      [...STATUSES, "new" as const].find((one) => one === address.query.get("status")),
    ];
    if (!run || !status) return undefined;
    const { window } = address;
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

function listPath(run: Run, status: Status | "new"): string {
  return `/runs/${run.id}/targets?status=${status}`;
}

/** What was solved, can it be trusted, what did it cost, and what is left. */
function answers(site: Site, { run, doubts }: Overview): Html {
  const [all, settled] = [targetCount(run), settledCount(run)];
  const amount = (status: Status): Content =>
    run.statuses[status] && link(site, listPath(run, status), `${run.statuses[status]} ${status}`);
  const amounts = (statuses: Status[]): Content => joined(statuses.map(amount));
  const { withWarnings, withExtraAxioms } = doubts;
  const axioms =
    withExtraAxioms === 0 ? "Kernel-checked, standard axioms only" : `${withExtraAxioms} also trust Lean’s compiler`;
  const trust = [
    settled > 0 && axioms,
    warnings(withWarnings > 0 ? [`${withWarnings} with doubts about the statement`] : []),
  ];
  const calls = [
    link(site, `/runs/${run.id}/costs`, count(run.modelCalls, "model call")),
    run.inputTokens > 0 && `${percent(run.cachedTokens, run.inputTokens)} cached`,
  ];
  const cards = [
    card("Settled", settled, `of ${count(all, "target")}`, [
      meter(settled, all, "Targets settled"),
      amounts(["proved", "disproved"]),
    ]),
    card("Trust", settled, "passed the judge", trust),
    card("Spent", dollars(run.costUsd), `of ${dollars(run.budgetUsd)}`, [
      meter(run.costUsd, run.budgetUsd, "Budget spent"),
      joined(calls),
    ]),
    card("Left", all - settled, "unsettled", amounts(["open", "conditional", "error", "blocked"])),
  ];
  return html`<div class="cards">${cards}</div>`;
}

function card(title: string, main: Content, rest: string, details: Content): Html {
  return html`<div class="card">
    <h2>${title}</h2>
    <p><strong>${main}</strong> ${rest}</p>
    <div class="remark">${details}</div>
  </div>`;
}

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
