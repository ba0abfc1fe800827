/** One cheap rating of many targets at a time, where the money cannot try them all. */
import { askForecaster, readForecasts } from "../../agent/roles/forecaster.ts";
import { OPINION_DIFFICULTY } from "../paid/calls.ts";
import { chanceOf } from "../policy/chance.ts";
import type { Purse } from "../policy/next.ts";
import type { Search, TargetSearch } from "../target/state.ts";

const BATCH = { least: 20, most: 100 };
/** Of the money that is left. */
const MOST_SHARE = 0.05;

export function estimateChance({ search: { store }, task, group }: TargetSearch): void {
  const { key } = group!;
  const signs = { automated: store.shareAutomated(key), forecast: store.forecastOf(key) };
  group!.chance = chanceOf({ ...signs, attributes: task.target.attributes, findings: store.findingsOf(task.id) });
}

/** Whether the order of these untried targets decides which of them are tried, and a rating is a small part of that. */
export function isWorthRating(untried: TargetSearch[], { groups, options, caps }: Search, purse: Purse): boolean {
  const { remainingUsd, usdPerCall, unseen } = purse;
  if (options.strategy === "direct" || unseen > 0 || untried.length < BATCH.least) return false;
  const ended = [...groups.values()].flatMap(({ episodes: [first] }) => (first?.outcome ? first : []));
  const firsts = ended.map(({ outcome, calls, allowance }) =>
    outcome === "cut" ? Math.min(allowance, caps.calls) : calls,
  );
  const firstCalls = firsts.reduce((sum, calls) => sum + calls, 0) / firsts.length;
  return untried.length * firstCalls * usdPerCall > remainingUsd && usdPerCall <= MOST_SHARE * remainingUsd;
}

/**
 * Every call is on some target's bill, and these are on that of `payer`, which has had its first. One batch goes alone:
 * it shows what a rating costs, and whether this model gives any.
 */
export async function forecast(untried: TargetSearch[], payer: TargetSearch, signal: AbortSignal): Promise<void> {
  const { store, model } = payer.search;
  const unrated = untried
    .filter(({ group }) => store.forecastOf(group!.key) === undefined)
    .toSorted((a, b) => b.group!.chance - a.group!.chance);
  if (unrated.length < BATCH.least) return;
  const [first, ...others] = Array.from({ length: Math.ceil(unrated.length / BATCH.most) }, (_, index) =>
    unrated.slice(index * BATCH.most, (index + 1) * BATCH.most),
  );
  const allowedUsd = MOST_SHARE * model!.remainingUsd();
  const usd = await rate(first!, payer, signal);
  const affordable = usd === null ? [] : others.slice(0, Math.max(0, Math.floor(allowedUsd / usd) - 1));
  await Promise.all(affordable.map((batch) => rate(batch, payer, signal)));
}

/** What it cost, or null if it was of no use. */
async function rate(batch: TargetSearch[], payer: TargetSearch, signal: AbortSignal): Promise<number | null> {
  const { search, task } = payer;
  const reply = await search.model!.ask({
    role: "rater",
    step: "forecast",
    targetId: task.id,
    goal: { key: "", name: task.target.name },
    messages: askForecaster(batch.map((target) => target.task.target)),
    difficulty: OPINION_DIFFICULTY,
    signal,
  });
  if (reply.kind !== "reply" || search.signal.aborted) return null;
  const chances = readForecasts(reply.message.content, batch.length);
  search.store.atomically(() => {
    for (const [index, target] of batch.entries()) search.store.saveForecast(target.group!.key, chances[index]!);
  });
  batch.forEach(estimateChance);
  return chances.some((chance) => chance !== null) ? reply.costUsd : null;
}
