import { count } from "../../format.ts";
import type { Status } from "../../results.ts";
import { type Doubts, settledCount, type StatusCounts, targetCount } from "../data/runs.ts";
import type { Site } from "../page.ts";
import { warnings } from "./badges.ts";
import { meter } from "./charts.ts";
import { type Content, html, type Html, joined, link } from "./html.ts";

/** What was solved, can it be trusted, what did it cost, and what is left. `pathOf` leads to the targets of one status. */
export function statusCards(
  site: Site,
  results: { statuses: StatusCounts; doubts: Doubts },
  pathOf: (status: Status) => string,
  spent: Html,
): Html {
  const { statuses, doubts } = results;
  const [all, settled] = [targetCount(results), settledCount(results)];
  const amount = (status: Status): Content =>
    statuses[status] && link(site, pathOf(status), `${statuses[status]} ${status}`);
  const amounts = (some: Status[]): Content => joined(some.map(amount));
  const { withWarnings, withExtraAxioms } = doubts;
  const axioms =
    withExtraAxioms === 0 ? "Kernel-checked, standard axioms only" : `${withExtraAxioms} also trust Lean’s compiler`;
  const trust = [
    settled > 0 && axioms,
    warnings(withWarnings > 0 ? [`${withWarnings} with doubts about the statement`] : []),
  ];
  const cards = [
    card("Settled", settled, `of ${count(all, "target")}`, [
      meter(settled, all, "Targets settled"),
      amounts(["proved", "disproved"]),
    ]),
    card("Trust", settled, "passed the judge", trust),
    spent,
    card("Left", all - settled, "unsettled", amounts(["open", "conditional", "error", "blocked"])),
  ];
  return html`<div class="cards">${cards}</div>`;
}

export function card(title: string, main: Content, rest: string, details: Content): Html {
  return html`<div class="card">
    <h2>${title}</h2>
    <p><strong>${main}</strong> ${rest}</p>
    <div class="remark">${details}</div>
  </div>`;
}
