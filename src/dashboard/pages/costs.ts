import { count, dollars } from "../../format.ts";
import { costsOf, type Spending } from "../data/costs.ts";
import { page } from "../page.ts";
import { percent, tally } from "../parts/charts.ts";
import { columns, empty, heading, type Html, link, section } from "../parts/html.ts";
import { spendingTable } from "../parts/tables.ts";
import { runAt } from "./run.ts";

export const costsPage = page({
  tab: "Costs",
  load(db, address) {
    const run = runAt(db, address);
    return run && costsOf(db, run);
  },
  title: ({ run }) => `Costs of run ${run.id}`,
  view: ({ run, ...costs }, site) => [
    heading(
      ["Costs of ", link(site, `/runs/${run.id}`, `run ${run.id}`)],
      [
        run.model !== null && `${dollars(run.costUsd)} of ${dollars(run.budgetUsd)}`,
        count(run.modelCalls, "model call"),
        run.inputTokens > 0 && `${percent(run.cachedTokens, run.inputTokens)} of the input was cached`,
        run.state === "running" && "calls in flight count at their reservation",
      ],
    ),
    costs.byRole.length === 0
      ? empty("No model was called.")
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

function spending(what: string, rows: Spending[]): Html {
  return section(`By ${what.toLowerCase()}`, spendingTable(what, rows));
}
