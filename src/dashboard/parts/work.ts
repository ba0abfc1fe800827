/** The sections that a target's page and a lemma's share. */
import { count, dollars } from "../../format.ts";
import { type Blueprint, type GoalState, isStuck, lemmasLeft } from "../../store/read/blueprint.ts";
import { type EpisodeRow, OUTCOMES } from "../../store/read/episodes.ts";
import { RECENT_ATTEMPTS, type Work } from "../../store/read/goals.ts";
import type { Command } from "../../run/offers.ts";
import type { Site } from "../page.ts";
import { badge, caption } from "./badges.ts";
import { checkedText, commandBlock, formula } from "./code.ts";
import { graph } from "./graph.ts";
import {
  columns,
  type Content,
  empty,
  folded,
  html,
  joined,
  link,
  name,
  optionalLink,
  section,
  table,
  when,
} from "./html.ts";
import { prose } from "./prose.ts";
import { attemptsTable, goalLink, goalsTable, sketchesTable, sketchLink } from "./tables.ts";

const LEGEND: [GoalState, string][] = [
  ["verified", "with all that it rests on"],
  ["planned", "follows from lemmas that are not all verified"],
  ["conditional", "rests on a sorry of yours"],
  ["ready", "not tried yet"],
  ["running", "a model is at it"],
  ["unsolved", "tried without success"],
  ["refuted", "false"],
  ["paused", "nothing is spent on it"],
  ["dropped", "given up"],
  ["assumed", "cited, not proved"],
];

export function blueprintSection(site: Site, blueprint: Blueprint | null): Content {
  if (!blueprint) return null;
  const { nodes, edges, sketchId, cut } = blueprint;
  const lemmas = nodes.slice(1);
  // A spare lemma hangs from its sketch only until some proof uses it.
  const used = new Set(edges.filter(({ needed }) => needed).map(({ to }) => to));
  const figure = graph(
    "The blueprint",
    nodes.map(({ key, name: label, statement, state }) => ({
      id: key,
      label,
      note: caption(state),
      detail: `${label} : ${statement}`,
      style: state,
      href: site.href(`/goals/${key}`),
    })),
    edges.flatMap(({ from, to, needed }) => (needed || !used.has(to) ? { from, to, dashed: !needed } : [])),
  );
  const legend = LEGEND.filter(([state]) => nodes.some((node) => node.state === state)).map(
    ([state, meaning]) => html`<li><span class="swatch ${state}">${caption(state)}</span> ${meaning}</li>`,
  );
  const content = [
    figure,
    html`<ul class="legend">
      ${legend}
      <li>Each goal rests on the lemmas to its right.</li>
    </ul>`,
    cut && empty("The deepest lemmas are left out. Open a lemma to see those below it."),
    folded("All statements, formal and informal", goalsTable(site, lemmas)),
  ];
  const progress = `${lemmas.length - lemmasLeft(blueprint).length} of ${lemmas.length} verified`;
  return section(
    "Blueprint",
    content,
    joined([progress, sketchId !== null && link(site, `/sketches/${sketchId}`, "Lean text")]),
  );
}

export function downloadLink(site: Site, key: string | null): Content {
  return site.served && key !== null && html`<a href="/lemmas.lean?key=${key}">Download as a Lean file</a>`;
}

export function counterexampleSection(counterexample: string | null): Content {
  return counterexample && section("Counterexample", html`<p class="counterexample">${formula(counterexample)}</p>`);
}

/** Where an open goal is stuck, and what the user can do. */
export function stuckSections(site: Site, work: Work, commands: Command[]): Content {
  const left = lemmasLeft(work.blueprint).filter(isStuck);
  const [first, rest] = [left.slice(0, 8), left.slice(8)];
  const errors = table(work.commonestErrors, [
    { title: "Times", style: "figure", cell: ({ times }) => times },
    {
      title: "Error",
      style: "wide",
      cell: ({ complaint, attemptId }) => link(site, `/attempts/${attemptId}`, name(complaint)),
    },
  ]);
  const lessons = work.lessons.map(
    ({ goal, text }) =>
      html`<blockquote>
        ${prose(text)}
        <footer>${name(goal)}</footer>
      </blockquote>`,
  );
  return [
    left.length > 0 &&
      section("Lemmas left", [
        goalsTable(site, first),
        rest.length > 0 && folded(`${rest.length} more`, goalsTable(site, rest)),
      ]),
    columns(
      work.commonestErrors.length > 0 && section("Commonest errors", errors, `in the last ${RECENT_ATTEMPTS} attempts`),
      lessons.length > 0 && section("Lessons", lessons),
    ),
    failuresSection(site, work),
    commandsSection(commands),
  ];
}

export function commandsSection(commands: Command[]): Content {
  const ways = commands.map(({ purpose, command }) => [html`<h3>${purpose}</h3>`, commandBlock(command)]);
  return ways.length > 0 && section("What you can do", ways);
}

function failuresSection(site: Site, { failures }: Work): Content {
  const items = failures.map((attempt, index) => {
    const { id, verdict, role, goal, complaint } = attempt;
    const summary = [link(site, `/attempts/${id}`, `#${id}`), " ", badge(verdict), ` by ${role}, on `, name(goal)];
    // A report holds a model's text only on request.
    const details = site.href(`/attempts/${id}`) === null ? complaint : checkedText(attempt);
    return html`<div data-key="${id}">${folded(summary, details, index === 0)}</div>`;
  });
  return section("Failed attempts", items.length > 0 ? items : empty("None is stored."));
}

export function otherSketchesSection(site: Site, { otherSketches, evolvedKey }: Work): Content {
  const tree = evolvedKey !== null && link(site, `/goals/${evolvedKey}/evolution`, "Family tree");
  return otherSketches.length > 0 && section("Other blueprints", sketchesTable(site, otherSketches), tree);
}

/** `path` is that of the whole list. */
export function attemptsSection(
  site: Site,
  { latestAttempts: { items, next }, latestCallId }: Work,
  path: string,
): Content {
  const rest = next !== null && optionalLink(site, path, "All attempts");
  const conversation = latestCallId !== null && optionalLink(site, `/calls/${latestCallId}`, "Latest conversation");
  const list = items.length > 0 ? attemptsTable(site, items) : empty("None so far.");
  return (items.length > 0 || conversation) && section("Latest attempts", list, joined([conversation, rest]));
}

/** Run by run, the latest first. */
export function episodesSection(site: Site, { episodes }: Work): Content {
  const gains = ({ goal, goalKey, outcome, lemmas, sketchId }: EpisodeRow): Content => [
    goalLink(site, { key: goalKey, name: goal }),
    html`<p class="remark">
      ${joined([
        [OUTCOMES[outcome], outcome === "planned" && sketchId !== null && [" ", sketchLink(site, sketchId)]],
        lemmas.length > 0 && [
          "verified ",
          joined(
            lemmas.map((lemma) => goalLink(site, lemma)),
            ", ",
          ),
        ],
      ])}
    </p>`,
  ];
  const nights = [...new Map(episodes.map(({ runId, startedAt }) => [runId, startedAt]))].map(
    ([runId, startedAt], index) => {
      const own = episodes.filter((episode) => episode.runId === runId);
      const spent = own.reduce((sum, { costUsd }) => sum + costUsd, 0);
      const list = table(
        own,
        [
          { title: "Kind", cell: ({ kind }) => kind },
          { title: "Goal, and what was gained", style: "wide", cell: gains },
          { title: "Calls", style: "figure minor", cell: ({ calls }) => calls },
          { title: "Cost", style: "figure", cell: ({ costUsd }) => dollars(costUsd) },
        ],
        ({ id }) => id,
      );
      const summary = joined([`Run ${runId}`, when(startedAt), count(own.length, "episode"), dollars(spent)]);
      return html`<div data-key="${runId}">${folded(summary, list, index === 0 || own.length <= 6)}</div>`;
    },
  );
  return episodes.length > 0 && section("Latest episodes", nights);
}
