import { count } from "../../format.ts";
import {
  findPopulation,
  findSketch,
  listPopulations,
  type SketchRow,
  type SketchText,
} from "../../store/read/sketches.ts";
import { page, rowId, type Site } from "../page.ts";
import { badge, caption } from "../parts/badges.ts";
import { copyable, difference, leanBlock } from "../parts/code.ts";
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
  section,
  table,
} from "../parts/html.ts";
import { prose } from "../parts/prose.ts";
import { goalLink, goalsTable, sketchLink } from "../parts/tables.ts";

export const populationsPage = page({
  tab: "Evolution",
  load: (db, { window }) => listPopulations(db, window),
  title: () => "Evolution",
  view: (populations, site) => [
    heading("Evolution", ["The goals whose sketches have been rated and bred"]),
    populations.items.length === 0
      ? empty("No goal has come to evolution. It starts where direct proofs and blueprints have failed.")
      : table(populations.items, [
          { title: "Goal", style: "wide", cell: (goal) => link(site, `/goals/${goal.key}/evolution`, name(goal.name)) },
          { title: "Sketches", style: "figure", cell: ({ sketches }) => sketches },
          { title: "Alive", style: "figure", cell: ({ alive }) => alive },
          { title: "Best Elo", style: "figure", cell: ({ bestElo }) => (bestElo === null ? "–" : Math.round(bestElo)) },
        ]),
    more(site, "/evolution", populations),
  ],
});

export const populationPage = page({
  tab: "Evolution",
  load: (db, { id = "" }) => findPopulation(db, id),
  title: (goal) => `Evolution of ${goal.name}`,
  view: (population, site) => [
    heading(["Evolution of ", goalLink(site, population)], [count(population.members.length, "sketch", "sketches")]),
    leanBlock(population.statement),
    population.members.length > 0 && [
      section(
        "Family tree",
        familyTree(site, population.members),
        "Children stand to the right. The best has a heavy border.",
      ),
      section(
        "The best sketches",
        population.leaders.map(
          (sketch, place) =>
            html`<div data-key="${sketch.id}">
              ${folded(
                [`#${sketch.id} `, badge(sketch.state), " ", joined(particulars(site, sketch))],
                [
                  opinions(sketch),
                  sketch.parentText === null ? leanBlock(sketch.text) : difference(sketch.parentText, sketch.text),
                ],
                place === 0,
              )}
            </div>`,
        ),
      ),
    ],
  ],
});

export const sketchPage = page({
  tab: "Evolution",
  load: (db, { id }) => findSketch(db, rowId(id)),
  title: ({ id }) => `Sketch ${id}`,
  view: (sketch, site) => [
    heading(
      [`Sketch #${sketch.id} `, badge(sketch.state)],
      [
        ["For ", goalLink(site, { key: sketch.goalKey, name: sketch.goal })],
        ...particulars(site, sketch),
        optionalLink(site, `/attempts/${sketch.attemptId}`, "Its attempt"),
      ],
    ),
    opinions(sketch),
    sketch.parentText !== null && section("Difference from its parent", difference(sketch.parentText, sketch.text)),
    section("Lean text", copyable(leanBlock(sketch.text))),
    sketch.lemmas.length > 0 && section("Its lemmas", goalsTable(site, sketch.lemmas)),
  ],
});

function rating({ elo }: SketchRow): string {
  return elo === null ? "unrated" : `Elo ${Math.round(elo)}`;
}

function particulars(site: Site, sketch: SketchRow): Content[] {
  return [
    rating(sketch),
    `by ${sketch.role}`,
    sketch.parentId !== null && ["child of ", sketchLink(site, sketch.parentId)],
    sketch.lemmasTotal > 0 && `${sketch.lemmasSolved} of ${count(sketch.lemmasTotal, "lemma")} verified`,
  ];
}

/** `members` has the best first. */
function familyTree(site: Site, members: SketchRow[]): Html {
  const ids = new Set(members.map(({ id }) => id));
  const byAge = members.toSorted((a, b) => a.id - b.id);
  return graph(
    "The family tree",
    byAge.map((sketch) => ({
      id: `s${sketch.id}`,
      label: `#${sketch.id} ${rating(sketch)}`,
      note: caption(sketch.state),
      detail: sketch.death ?? `Drawn as a parent ${count(sketch.visits, "time")}`,
      style: `${sketch.state} ${sketch === members[0] ? "best" : ""}`,
      href: site.href(`/sketches/${sketch.id}`),
    })),
    byAge.flatMap(({ id, parentId }) =>
      parentId !== null && ids.has(parentId) ? { from: `s${parentId}`, to: `s${id}` } : [],
    ),
  );
}

function opinions({ death, review, critiques }: SketchText): Content {
  const quote = (text: string, author: string): Html =>
    html`<blockquote>
      ${prose(text)}
      <footer>${author}</footer>
    </blockquote>`;
  return [
    death && html`<p class="reason">Why it died: ${death}</p>`,
    review && quote(review, "The reviewer"),
    critiques.map(({ text, place, among }) => quote(text, `The rater, placing it ${place} of ${among}`)),
  ];
}
