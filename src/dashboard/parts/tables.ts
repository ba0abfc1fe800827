/** The lists that stand on more than one page. */
import { dollars, duration, figure } from "../../format.ts";
import type { FileFault } from "../../results.ts";
import type { AttemptRow } from "../../store/read/attempts.ts";
import type { GoalRow } from "../../store/read/blueprint.ts";
import type { Spending } from "../../store/read/costs.ts";
import type { LemmaRow, TargetLink } from "../../store/read/lemmas.ts";
import type { SketchRow } from "../../store/read/sketches.ts";
import type { TargetRow } from "../../store/read/targets.ts";
import type { Site } from "../page.ts";
import { badge, doubts } from "./badges.ts";
import { meter, percent } from "./charts.ts";
import { formula } from "./code.ts";
import { type Column, type Content, type Html, html, joined, link, name, quiet, section, table } from "./html.ts";
import { prose, withCode } from "./prose.ts";

export function targetLink(site: Site, target: Pick<TargetLink, "id" | "name">): Content {
  return link(site, `/targets/${target.id}`, name(target.name));
}

export function goalLink(site: Site, goal: Pick<GoalRow, "key" | "name">): Content {
  return link(site, `/goals/${goal.key}`, name(goal.name));
}

function lemmaProgress({ lemmasSolved, lemmasTotal }: Pick<TargetRow, "lemmasSolved" | "lemmasTotal">): Content {
  const text = `${lemmasSolved}/${lemmasTotal}`;
  return lemmasTotal === 0
    ? quiet("–")
    : html`<span class="lemmas">${meter(lemmasSolved, lemmasTotal, `${text} lemmas`)}${text}</span>`;
}

function remark(content: Content): Content {
  return content && html`<p class="remark">${content}</p>`;
}

export function targetsTable(site: Site, targets: TargetRow[]): Html {
  const about = (target: TargetRow): Content => [
    joined([targetLink(site, target), target.hold && badge(target.hold), quiet(`${target.file}:${target.line}`)], " "),
    remark(target.answer !== null && ["Answer: ", formula(target.answer)]),
    remark(target.step === null ? target.reason && withCode(target.reason) : `Now at: ${target.step}`),
    doubts(target.findings),
  ];
  return table(
    targets,
    [
      { title: "Status", cell: ({ status }) => badge(status) },
      { title: "Target", style: "wide", cell: about },
      { title: "Lemmas", style: "figure", cell: lemmaProgress },
      { title: "Attempts", style: "figure minor", cell: ({ attempts }) => figure(attempts) },
      { title: "Time", style: "figure minor", cell: ({ seconds }) => duration(seconds) },
      { title: "Cost", style: "figure minor", cell: ({ costUsd }) => dollars(costUsd) },
    ],
    ({ id }) => id,
  );
}

/** A lemma's name over its formal and its informal statement. */
export function stated(site: Site, goal: GoalRow | LemmaRow): Content {
  const stale = "stale" in goal && goal.stale && [" ", badge("stale")];
  const others = "aliases" in goal && goal.aliases.length > 0 && [" ", quiet(["also ", name(goal.aliases.join(", "))])];
  return [
    goalLink(site, goal),
    others,
    stale,
    html`<p>${formula(goal.statement)}</p>`,
    goal.informal && prose(goal.informal),
  ];
}

export function goalsTable(site: Site, goals: GoalRow[]): Html {
  const about = (goal: GoalRow): Content => [
    stated(site, goal),
    remark(goal.counterexample && ["Fails at ", formula(goal.counterexample)]),
  ];
  return table(
    goals,
    [
      { title: "State", cell: ({ state }) => badge(state) },
      { title: "Lemma", style: "wide", cell: about },
      { title: "Attempts", style: "figure minor", cell: ({ attempts }) => figure(attempts) },
    ],
    ({ key }) => key,
  );
}

export function reuses(site: Site, { reusedIn }: LemmaRow): Content {
  return joined(
    reusedIn.map((target) => [targetLink(site, target), quiet(` run ${target.runId}`)]),
    ", ",
  );
}

export function attemptsTable(site: Site, attempts: AttemptRow[]): Html {
  const about = ({ goal, goalKey, complaint }: AttemptRow): Content => [
    goalLink(site, { key: goalKey, name: goal }),
    remark(complaint),
  ];
  return table(
    attempts,
    [
      { title: "Attempt", cell: ({ id }) => link(site, `/attempts/${id}`, `#${id}`) },
      { title: "Verdict", cell: ({ verdict }) => badge(verdict) },
      { title: "Goal", style: "wide", cell: about },
      { title: "By", style: "minor", cell: ({ role }) => role },
      { title: "Step", style: "minor", cell: ({ step }) => step },
      { title: "Cost", style: "figure minor", cell: ({ costUsd }) => dollars(costUsd) },
    ],
    ({ id }) => id,
  );
}

export function sketchLink(site: Site, id: number): Content {
  return link(site, `/sketches/${id}`, `#${id}`);
}

export function sketchesTable(site: Site, sketches: SketchRow[]): Html {
  const layout: Column<SketchRow>[] = [
    { title: "Sketch", cell: ({ id }) => sketchLink(site, id) },
    { title: "State", cell: ({ state }) => badge(state) },
    {
      title: "Its lemmas, and why it died",
      style: "wide",
      cell: ({ lemmaNames, death, review }) => [
        name(lemmaNames.join(", ")),
        remark(death ?? (review && `Objection: ${review}`)),
      ],
    },
    { title: "By", style: "minor", cell: ({ role }) => role },
    { title: "Lemmas", style: "figure minor", cell: lemmaProgress },
    { title: "Elo", style: "figure minor", cell: ({ elo }) => (elo === null ? quiet("–") : Math.round(elo)) },
  ];
  return table(sketches, layout, ({ id }) => id);
}

export function spendingTable(what: string, rows: Spending[]): Html {
  const total = rows.reduce((sum, { costUsd }) => sum + costUsd, 0);
  return table(rows, [
    { title: what, style: "wide", cell: (row) => name(row.name) },
    { title: "Calls", style: "figure", cell: ({ calls }) => figure(calls) },
    { title: "Input tokens", style: "figure minor", cell: ({ inputTokens }) => figure(inputTokens) },
    { title: "Cached", style: "figure", cell: ({ cachedTokens, inputTokens }) => percent(cachedTokens, inputTokens) },
    { title: "Output tokens", style: "figure minor", cell: ({ outputTokens }) => figure(outputTokens) },
    { title: "Cost", style: "figure", cell: ({ costUsd }) => dollars(costUsd) },
    {
      title: "Share of cost",
      style: "figure minor",
      cell: ({ costUsd }) => meter(costUsd, total, percent(costUsd, total)),
    },
  ]);
}

/** Targets that have a new status, each with its statement. */
export function newsList(site: Site, targets: TargetRow[]): Html {
  const item = (target: TargetRow): Html =>
    html`<li data-key="${target.id}">
      ${badge(target.status)}
      <div>
        <p class="one-line">${targetLink(site, target)} : ${formula(target.statement)}</p>
        ${doubts(target.findings)}
      </div>
    </li>`;
  return html`<ul class="news">
    ${targets.map(item)}
  </ul>`;
}

export function faultsSection(faults: FileFault[]): Content {
  const list = table(faults, [
    { title: "File", cell: ({ file }) => name(file) },
    { title: "Error", style: "wide", cell: ({ message }) => message },
  ]);
  return faults.length > 0 && section("Files that could not be loaded", list);
}
