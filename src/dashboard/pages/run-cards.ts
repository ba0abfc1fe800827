import { count, dollars } from "../../format.ts";
import type { Status } from "../../results.ts";
import { type Doubts, type Run, settledCount, targetCount } from "../data/runs.ts";
import type { Site } from "../page.ts";
import { warnings } from "../parts/badges.ts";
import { meter, percent } from "../parts/charts.ts";
import { type Content, html, type Html, joined, link } from "../parts/html.ts";
import { listPath } from "./run-targets.ts";

/** What was solved, can it be trusted, what did it cost, and what is left. */
export function runCards(site: Site, run: Run, doubts: Doubts): Html {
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
    card("Spent", dollars(run.costUsd), run.model === null ? "with no model" : `of ${dollars(run.budgetUsd)}`, [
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
