/** A run's models, at the newest prices that can be had. */
import { readFileSync } from "node:fs";
import { messageOf } from "../errors.ts";
import { writeAtomically } from "../files/write.ts";
import { cachePath, hashOf, requireCache } from "../lean/cache.ts";
import { distinctEndpoints, type ModelPlan, planModels } from "../model/config.ts";
import { type Listing, listingOf } from "../model/prices/listing.ts";
import { flatPrice } from "../model/prices/price.ts";
import { type PriceTable, readTable } from "../model/prices/table.ts";
import { isLoopback } from "../model/providers.ts";
import { type ModelSettings, PRICES_URL } from "../model/settings.ts";

/** Lists every model, since one that the tables lack may be in the next. */
const ANY_MODEL: Listing = { find: () => flatPrice("table", [0, 0]), describe: () => "" };

/** Downloads nothing. Null if no model is set. */
export function knownModels(settings: ModelSettings, env = process.env): ModelPlan | null {
  return planModels(settings, env, listingOf(keptTable(settings.pricesUrl ?? PRICES_URL), Date.now()));
}

/** Refreshes the prices first, where the run depends on them. */
export async function currentModels(
  settings: ModelSettings,
  notify: (line: string) => void,
  env = process.env,
): Promise<ModelPlan | null> {
  const address = refreshAddress(settings, env);
  const table = address && (await refresh(address, notify));
  return table ? planModels(settings, env, listingOf(table, Date.now())) : knownModels(settings, env);
}

async function refresh(address: string, notify: (line: string) => void): Promise<PriceTable | null> {
  const { downloadTable } = await import("../model/prices/download.ts");
  const table = await downloadTable(address).catch((error: unknown) => {
    notify(`Prices could not be refreshed from ${new URL(address).host} (${messageOf(error)}).`);
    return null;
  });
  if (table) keep(address, table);
  return table;
}

/** Unless the user names an address, only a run that will pay a hosted provider at a listed price goes to one. */
export function refreshAddress(settings: ModelSettings, env: NodeJS.ProcessEnv): string | null {
  const plan = planModels(settings, env, ANY_MODEL);
  const listed = plan ? distinctEndpoints(plan).filter(({ price }) => price.source === "table") : [];
  if (settings.pricesUrl === "off" || listed.length === 0) return null;
  return settings.pricesUrl ?? (listed.some(({ url, key }) => key && !isLoopback(url)) ? PRICES_URL : null);
}

function pathOf(address: string): string {
  return cachePath("prices", `${hashOf(address)}.json`);
}

function keptTable(address: string): PriceTable | null {
  try {
    const kept = JSON.parse(readFileSync(pathOf(address), "utf8")) as PriceTable;
    return Date.parse(kept.date) > 0 ? readTable(kept, kept.date) : null;
  } catch {
    return null;
  }
}

/** A rise that one run has seen still holds when the next cannot refresh. */
function keep(address: string, table: PriceTable): void {
  requireCache();
  writeAtomically(pathOf(address), Buffer.from(JSON.stringify(table)));
}
