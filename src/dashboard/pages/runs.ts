import { dollars, duration, figure } from "../../format.ts";
import { findRun, listRuns, type Run, settledCount, STATUSES, targetCount } from "../../store/read/runs.ts";
import { changesBetween, type TargetRow } from "../../store/read/targets.ts";
import { page, rowId, type Site } from "../page.ts";
import { badge, doubts } from "../parts/badges.ts";
import { percent } from "../parts/charts.ts";
import {
  type Column,
  columns,
  type Content,
  empty,
  heading,
  html,
  link,
  more,
  name,
  quiet,
  section,
  table,
  when,
} from "../parts/html.ts";
import { targetLink } from "../parts/tables.ts";

function runLink(site: Site, { id }: Run): Content {
  return link(site, `/runs/${id}`, html`<span class="unbroken">Run ${id}</span>`);
}

export const runsPage = page({
  tab: "All runs",
  load: (db, { window }) => listRuns(db, window),
  title: () => "All runs",
  view(runs, site) {
    const choice = (side: string, chosen: Run | undefined): Column<Run> => ({
      title: side.toUpperCase(),
      cell: ({ id }) =>
        html`<input
          type="radio"
          name="${side}"
          value="${id}"
          aria-label="Run ${id} as ${side}"
          ${id === chosen?.id && "checked"}
        />`,
    });
    const comparable = site.served && runs.items.length > 1;
    const list = table(
      runs.items,
      [
        ...(comparable ? [choice("a", runs.items[1]), choice("b", runs.items[0])] : []),
        { title: "Run", cell: (run) => runLink(site, run) },
        { title: "State", cell: ({ state }) => badge(state) },
        {
          title: "Started",
          style: "wide",
          cell: (run) => [when(run.startedAt), html`<p class="remark two-lines">${name(run.command)}</p>`],
        },
        { title: "Settled", style: "figure", cell: (run) => `${settledCount(run)}/${targetCount(run)}` },
        { title: "New lemmas", style: "figure minor", cell: ({ lemmas }) => figure(lemmas) },
        { title: "Time", style: "figure minor", cell: ({ seconds }) => duration(seconds) },
        { title: "Cost", style: "figure minor", cell: ({ costUsd }) => dollars(costUsd) },
      ],
      ({ id }) => id,
    );
    return [
      heading("All runs", []),
      runs.items.length === 0 && empty("No runs yet."),
      runs.items.length > 0 &&
        html`<form action="/compare">
          ${list}${comparable && html`<p class="more"><button>Compare A with B</button></p>`}
        </form>`,
      more(site, "/runs", runs),
    ];
  },
});

const MEASURES: [string, (run: Run) => Content][] = [
  ["Started", ({ startedAt }) => when(startedAt)],
  ["Model", ({ model }) => model ?? "none"],
  ...STATUSES.toReversed().map((status): [string, (run: Run) => Content] => [
    `Targets: ${status}`,
    (run) => targetCount(run, [status]),
  ]),
  ["New lemmas", ({ lemmas }) => figure(lemmas)],
  ["Attempts", ({ attempts }) => figure(attempts)],
  ["Model calls", ({ modelCalls }) => figure(modelCalls)],
  ["Cached input", ({ cachedTokens, inputTokens }) => percent(cachedTokens, inputTokens)],
  ["Cost", ({ costUsd }) => dollars(costUsd)],
  ["Time", ({ seconds }) => duration(seconds)],
];

export const comparePage = page({
  tab: "All runs",
  load(db, { query, window }) {
    const [a, b] = [findRun(db, rowId(query.get("a"))), findRun(db, rowId(query.get("b")))];
    return a && b && { a, b, changes: changesBetween(db, a.id, b.id, window) };
  },
  title: ({ a, b }) => `Runs ${a.id} and ${b.id}`,
  view({ a, b, changes }, site) {
    const measures = table(MEASURES, [
      { title: "Measure", cell: ([title]) => title },
      { title: runLink(site, a), style: "side", cell: ([, measure]) => measure(a) },
      { title: runLink(site, b), style: "side", cell: ([, measure]) => measure(b) },
    ]);
    const about = (target: TargetRow): Content => [
      targetLink(site, target),
      html`<p class="remark">${target.file}</p>`,
      doubts(target.findings),
    ];
    const status = (target: TargetRow | null): Content => (target ? badge(target.status) : quiet("absent"));
    const changed = table(changes.items, [
      { title: "Target", style: "side", cell: ({ before, after }) => about((after ?? before)!) },
      { title: runLink(site, a), cell: ({ before }) => status(before) },
      { title: runLink(site, b), cell: ({ after }) => status(after) },
    ]);
    return [
      heading(`Run ${a.id} against run ${b.id}`, [link(site, "/runs", "Choose other runs")]),
      columns(
        section("Figures", measures),
        section("Targets that differ", [
          changes.items.length > 0 ? changed : empty("Every target has the same status in both."),
          more(site, `/compare?a=${a.id}&b=${b.id}`, changes),
        ]),
      ),
    ];
  },
});
