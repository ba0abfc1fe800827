import { count, dollars, figure } from "../../format.ts";
import { NEXT_IN_WORDS, outlookFor, type Prospect } from "../../run/outlook.ts";
import type { Dependency } from "../../store/read/dependencies.ts";
import { describeProject, type FileSummary, type Filter, type Project } from "../../store/read/project.ts";
import { type CurrentStatus, projectFiles } from "../../store/read/standing.ts";
import { CURRENT_STATUSES, findRun, type Run, settledCount, targetCount } from "../../store/read/runs.ts";
import { page, type Site } from "../page.ts";
import { badge, caption } from "../parts/badges.ts";
import { card, statusCards } from "../parts/cards.ts";
import { meter } from "../parts/charts.ts";
import { graph } from "../parts/graph.ts";
import {
  type Content,
  empty,
  folded,
  heading,
  type Html,
  html,
  joined,
  link,
  more,
  name,
  optionalLink,
  quiet,
  section,
  table,
  when,
  withMargin,
} from "../parts/html.ts";
import { runControls } from "../parts/controls.ts";
import { providerState } from "../parts/provider.ts";
import { faultsSection, goalLink, newsList, stated, targetLink, targetsTable } from "../parts/tables.ts";
import { overviewOf } from "./run.ts";

/** The project's list is the one place with every target, so it is longer than other lists. */
const LIST_FACTOR = 10;
const FILES_SHOWN = 30;
const EDGES_SHOWN = 300;

/** The colour of a goal's state that each status of a target is drawn in. */
const STYLES: Record<CurrentStatus, string> = {
  stale: "stale",
  proved: "verified",
  disproved: "refuted",
  conditional: "planned",
  open: "ready",
  blocked: "assumed",
  error: "unsolved",
};

export const projectPage = page({
  tab: "Project",
  load(db, { query, window }) {
    const run = findRun(db, null);
    if (!run) return undefined;
    const status = CURRENT_STATUSES.find((one) => one === query.get("status")) ?? null;
    const since = new Date(query.get("since") ?? NaN).toJSON() as string | null;
    const rows = { ...window, size: LIST_FACTOR * window.size };
    const files = projectFiles(db);
    // Scripts read the latest run from this page's JSON twin.
    return {
      ...overviewOf(db, run),
      project: describeProject(db, files, run, { status, file: query.get("file"), since }, rows),
      outlook: outlookFor(
        db,
        files.flatMap(({ targets: own }) => own),
      ),
    };
  },
  title: () => "Project",
  view({ run, project, outlook }, site) {
    const { filter, files, faults } = project;
    const narrowed = filter.status !== null || filter.file !== null;
    const spent = card("Spent", dollars(project.costUsd), "in all", link(site, "/runs", count(project.runs, "run")));
    const overview = [
      changes(site, run, project),
      blockers(site, project),
      nextDollars(site, outlook),
      dependencies(site, project.dependencies),
    ];
    return [
      heading("Project", [
        count(files.length, "file"),
        [link(site, `/runs/${run.id}`, `Run ${run.id}`), " ", badge(run.state)],
        when(run.updatedAt),
        project.doubted > 0 && link(site, "/audit", `doubts about ${count(project.doubted, "statement")}`),
      ]),
      providerState(run),
      runControls(site, run),
      statusCards(site, project, (status) => pathOf({ status, file: null }), spent),
      withMargin(
        [!narrowed && [overview, faultsSection(faults)], targets(site, project), untried(project)],
        filesSection(site, files),
      ),
    ];
  },
});

function pathOf(filter: Filter): string {
  const query = new URLSearchParams();
  for (const [key, value] of Object.entries(filter)) if (value !== null) query.set(key, value);
  return query.size === 0 ? "/" : `/?${query.toString()}`;
}

/** The script keeps `data-seen`, and hands it back as `since` at the next visit. */
function changes(
  site: Site,
  run: Run,
  { changes: { since, targets: found, targetCount: all, lemmas } }: Project,
): Html {
  return section(
    "What changed",
    html`<div data-seen="${run.updatedAt}">
      ${found.length > 0 ? newsList(site, found) : empty("No target has a new result.")}
    </div>`,
    joined([
      ["since ", when(since)],
      all > found.length && `the latest of ${figure(all)}`,
      lemmas > 0 && link(site, "/lemmas", count(lemmas, "new lemma")),
    ]),
  );
}

function blockers(site: Site, project: Project): Content {
  const list = table(
    project.blockers,
    [
      { title: "State", style: "minor", cell: ({ state }) => badge(state) },
      {
        title: "Lemma",
        style: "wide",
        cell: (lemma) => [
          stated(site, lemma),
          html`<p class="remark">
            Needed by
            ${joined(
              lemma.targets.slice(0, 5).map((target) => targetLink(site, target)),
              ", ",
            )}
          </p>`,
        ],
      },
      { title: "Targets", style: "figure", cell: ({ targets: waiting }) => figure(waiting.length) },
      { title: "Attempts", style: "figure minor", cell: ({ attempts }) => figure(attempts) },
    ],
    ({ key }) => key,
  );
  return project.blockers.length > 0 && section("Open lemmas that block the most", list);
}

function nextDollars(site: Site, outlook: Prospect[]): Content {
  const about = ({ target, next, lemmas, forecast }: Prospect): Content => [
    targetLink(site, target),
    html`<p class="remark">
      ${joined([
        [
          NEXT_IN_WORDS[next],
          lemmas.length > 0 && [
            ": ",
            joined(
              lemmas.slice(0, 5).map((lemma) => goalLink(site, lemma)),
              ", ",
            ),
          ],
        ],
        forecast !== null && `a rater gave it ${Math.round(100 * forecast)}%`,
      ])}
    </p>`,
  ];
  const list = table(
    outlook,
    [
      { title: "Target", style: "wide", cell: about },
      { title: "Episodes", style: "figure minor", cell: ({ episodes }) => figure(episodes) },
      { title: "Spent", style: "figure", cell: ({ costUsd }) => dollars(costUsd) },
    ],
    ({ target }) => target.id,
  );
  return (
    outlook.length > 0 &&
    section("Where the next dollars would go", list, "Of the open targets, the likeliest and least tried first")
  );
}

function dependencies(site: Site, all: Dependency[]): Content {
  const edges = all
    .toSorted((a, b) => Number(a.from.status === "proved") - Number(b.from.status === "proved"))
    .slice(0, EDGES_SHOWN);
  const nodes = [...new Set(edges.flatMap(({ from, to }) => [from, to]))].map((target) => ({
    id: `t${target.id}`,
    label: target.name,
    note: caption(target.status),
    detail: `${target.file}: ${target.name}`,
    style: STYLES[target.status],
    href: site.href(`/targets/${target.id}`),
  }));
  const arrows = edges.map(({ from, to }) => ({ from: `t${from.id}`, to: `t${to.id}` }));
  const cut = all.length > edges.length && `${edges.length} of ${figure(all.length)} are shown`;
  return (
    edges.length > 0 &&
    section(
      "Dependencies",
      graph("The dependencies between targets", nodes, arrows),
      joined(["Each rests on those to its right", cut]),
    )
  );
}

function targets(site: Site, { targets: list, filter }: Project): Html {
  const only = joined([filter.status, filter.file && name(filter.file)], " in ");
  return section(
    "Targets",
    [list.items.length > 0 ? targetsTable(site, list.items) : empty("None so far."), more(site, pathOf(filter), list)],
    pathOf(filter) !== "/" && ["Only ", only, " · ", optionalLink(site, "/", "Show all")],
  );
}

function untried({ files, filter }: Project): Content {
  const left = files.filter(
    ({ file, untried: names, sorrys }) => names.length + sorrys > 0 && file === (filter.file ?? file),
  );
  const what = ({ untried: names, sorrys }: FileSummary): Content =>
    sorrys > 0 ? quiet(`Not loaded. Its text has ${count(sorrys, "sorry", "sorrys")}.`) : name(names.join(", "));
  const list = (some: FileSummary[]): Html =>
    table(some, [
      { title: "File", cell: ({ file }) => name(file) },
      { title: "Targets", style: "wide", cell: what },
    ]);
  const rest = left.slice(FILES_SHOWN);
  const content = [
    list(left.slice(0, FILES_SHOWN)),
    rest.length > 0 && folded(`${rest.length} more files`, list(rest)),
  ];
  return left.length > 0 && filter.status === null && section("Not tried yet", content, "No run has got to these");
}

/** Those with the most left to do come first. */
function filesSection(site: Site, files: FileSummary[]): Html {
  const total = (file: FileSummary): number => targetCount(file) + file.untried.length + file.sorrys;
  const item = (summary: FileSummary): Html => {
    const { file, statuses, untried: names, sorrys, isEdited } = summary;
    const amounts = CURRENT_STATUSES.map((status) => statuses[status] && `${statuses[status]} ${status}`);
    return html`<li data-key="${file}">
      ${link(site, pathOf({ status: null, file }), name(file))}
      ${meter(settledCount(summary), total(summary), "Targets settled")}
      <p class="remark">
        ${joined([...amounts, names.length > 0 && `${names.length} not tried`, sorrys > 0 && "not loaded", isEdited && "changed since its last run"])}
      </p>
    </li>`;
  };
  const list = (some: FileSummary[]): Html =>
    html`<ul class="files">
      ${some.map(item)}
    </ul>`;
  const sorted = files.toSorted((a, b) => total(b) - settledCount(b) - (total(a) - settledCount(a)));
  const rest = sorted.slice(FILES_SHOWN);
  return section("Files", [
    list(sorted.slice(0, FILES_SHOWN)),
    rest.length > 0 && folded(`${rest.length} more`, list(rest)),
  ]);
}
