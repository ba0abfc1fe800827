/** Targets by their chances, as far as the store and their tags tell them: the likeliest and least tried first. */
import { searchTable } from "../config/search.ts";
import type { Settings } from "../config/settings.ts";
import type { Target } from "../lean/protocol.ts";
import { type ModelPlan, reservationUsd } from "../model/config.ts";
import type { Doubt } from "../results.ts";
import { storedGroups } from "../search/groups.ts";
import { chanceOf, worthAt } from "../search/policy/chance.ts";
import { EXPECTED_SHARE } from "../search/policy/next.ts";
import { usdPerCall } from "../store/calls.ts";
import type { Database } from "../store/database.ts";
import { lastGroupKey } from "../store/history.ts";
import { searchStore } from "../store/search-store.ts";

export interface Order {
  /** Higher goes first. `location` is the real path of the target's file. */
  worthOf: (location: string, target: Pick<Target, "name" | "statement" | "attributes" | "findings">) => number;
  /** How many episodes of the first size the budget is expected to pay for. */
  episodes: number;
}

export function orderOf(db: Database, models: ModelPlan, settings: Settings): Order {
  const { turns } = settings.search ?? searchTable.parse({});
  const worthOf = worthsIn(db, turns);
  const price = usdPerCall(db, models.name) ?? EXPECTED_SHARE * reservationUsd(models.endpoints.proposer);
  const calls = price > 0 ? models.budget / price : Infinity;
  return {
    episodes: Math.ceil(calls / Math.min(turns, models.maxCalls)),
    worthOf: (location, target) =>
      worthOf(lastGroupKey(db, location, target) ?? "", target.attributes, target.findings),
  };
}

/** Gives the worth of a target by its group's key and its attributes. `turns` is the allowance of a first episode. */
export function worthsIn(db: Database, turns: number): (key: string, attributes: string, findings?: Doubt[]) => number {
  const store = searchStore(db);
  const groups = storedGroups(store);
  return (key, attributes, findings) => {
    const signs = { automated: store.shareAutomated(key), forecast: store.forecastOf(key), attributes, findings };
    return worthAt(chanceOf(signs), groups.get(key)?.depth ?? 0, turns);
  };
}
