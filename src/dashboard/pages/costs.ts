import { count, dollars } from "../../format.ts";
import { costsOf, type Spending } from "../../store/read/costs.ts";
import { spentInAll } from "../../store/read/runs.ts";
import { page } from "../page.ts";
import { percent, tally } from "../parts/charts.ts";
import { columns, type Content, empty, heading, type Html, link, section } from "../parts/html.ts";
import { spendingTable } from "../parts/tables.ts";
import { runAt } from "./run.ts";

/** Of all runs, unless the address names one. `run` is then the latest. */
export const costsPage = page({
  tab: "Costs",
  load(db, address) {
    const run = runAt(db, address);
    const all = address.id === undefined ? spentInAll(db) : null;
    return run && { run, all, ...costsOf(db, all ? null : run.id) };
  },
  title: ({ run, all }) => (all ? "Costs" : `Costs of run ${run.id}`),
  view: ({ run, all, ...costs }, site) => [
    heading(all ? "Costs of all runs" : ["Costs of ", link(site, `/runs/${run.id}`, `run ${run.id}`)], [
      all ? dollars(all.costUsd) : run.model !== null && `${dollars(run.costUsd)} of ${dollars(run.budgetUsd)}`,
      ...usage(costs.byRole),
      all ? link(site, `/runs/${run.id}/costs`, `Only run ${run.id}`) : link(site, "/costs", "All runs"),
    ]),
    costs.byRole.length === 0
      ? empty(all ? "No model was called." : "This run called no model.")
      : [spending("Role", costs.byRole), spending("Model", costs.byModel), spending("Step", costs.byStep)],
    columns(
      section("Verdicts", tally(costs.verdicts, ["Verdict", "Attempts"])),
      section("Failure kinds", tally(costs.failureKinds, ["Kind", "Attempts"])),
    ),
    columns(
      section("Breadth of the search", tally(costs.breadth, ["Breadth", "Targets"])),
      section("Depth of the search", tally(costs.depth, ["Depth", "Targets"])),
    ),
  ],
});

function usage(rows: Spending[]): Content[] {
  const sum = (field: Exclude<keyof Spending, "name">): number => rows.reduce((total, row) => total + row[field], 0);
  return [
    count(sum("calls"), "model call"),
    sum("inputTokens") > 0 && `${percent(sum("cachedTokens"), sum("inputTokens"))} of the input was cached`,
  ];
}

function spending(what: string, rows: Spending[]): Html {
  return section(`By ${what.toLowerCase()}`, spendingTable(what, rows));
}
