import { count, dollars, figure } from "../../format.ts";
import { costsOf, type Spending } from "../data/costs.ts";
import type { Run } from "../data/runs.ts";
import { page } from "../page.ts";
import { meter, percent, tally } from "../parts/charts.ts";
import { columns, empty, heading, type Html, link, name, section, table } from "../parts/html.ts";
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
      : [
          spending("Role", costs.byRole, run),
          spending("Model", costs.byModel, run),
          spending("Step", costs.byStep, run),
        ],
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

function spending(what: string, rows: Spending[], run: Run): Html {
  return section(
    `By ${what.toLowerCase()}`,
    table(rows, [
      { title: what, style: "wide", cell: (row) => name(row.name) },
      { title: "Calls", style: "figure", cell: ({ calls }) => figure(calls) },
      { title: "Input tokens", style: "figure minor", cell: ({ inputTokens }) => figure(inputTokens) },
      { title: "Cached", style: "figure", cell: ({ cachedTokens, inputTokens }) => percent(cachedTokens, inputTokens) },
      { title: "Output tokens", style: "figure minor", cell: ({ outputTokens }) => figure(outputTokens) },
      { title: "Cost", style: "figure", cell: ({ costUsd }) => dollars(costUsd) },
      {
        title: "Share of cost",
        style: "figure minor",
        cell: ({ costUsd }) => meter(costUsd, run.costUsd, percent(costUsd, run.costUsd)),
      },
    ]),
  );
}
