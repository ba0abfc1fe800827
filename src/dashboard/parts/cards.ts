import { count, figure } from "../../format.ts";
import { CURRENT_STATUSES, type Doubts, settledCount, type StatusCounts, targetCount } from "../../store/read/runs.ts";
import type { CurrentStatus } from "../../store/read/standing.ts";
import { describeUntried, type Untried } from "../../store/read/untried.ts";
import type { Site } from "../page.ts";
import { warning } from "./badges.ts";
import { meter } from "./charts.ts";
import { type Content, html, type Html, joined, link } from "./html.ts";

/** What was solved, can it be trusted, what did it cost, and what is left. `pathOf` leads to the targets of one status. */
export function statusCards(
  site: Site,
  results: { statuses: StatusCounts; doubts: Doubts; untried: Untried },
  pathOf: (status: CurrentStatus) => string,
  spent: Html,
): Html {
  const { statuses, doubts, untried } = results;
  const all = targetCount(results) + untried.targets + untried.sorrys;
  const settled = settledCount(results);
  // Until Lean has read a file, each `sorry` in it is taken for a target.
  const about = untried.sorrys > 0 ? "about " : "";
  const amount = (status: CurrentStatus): Content =>
    statuses[status] && link(site, pathOf(status), `${statuses[status]} ${status}`);
  const amounts = (some: CurrentStatus[]): Content => joined(some.map(amount));
  const { withWarnings, withExtraAxioms } = doubts;
  const axioms =
    withExtraAxioms === 0 ? "Kernel-checked, standard axioms only" : `${withExtraAxioms} also trust Lean’s compiler`;
  const trust = [
    settled > 0 && axioms,
    withWarnings > 0 && warning(link(site, "/audit", `${withWarnings} with doubts about the statement`)),
  ];
  const left = CURRENT_STATUSES.filter((status) => status !== "proved" && status !== "disproved");
  const cards = [
    card("Settled", settled, `of ${about}${count(all, "target")}`, [
      meter(settled, all, "Targets settled"),
      amounts(["proved", "disproved"]),
    ]),
    card("Trust", settled, "passed the judge", trust),
    spent,
    card(
      "Left",
      `${about && "≈ "}${figure(all - settled)}`,
      "unsettled",
      joined([...left.map(amount), ...describeUntried(untried)]),
    ),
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
