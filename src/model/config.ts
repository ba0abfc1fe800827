import { UsageError } from "../errors.ts";
import { agentEndpoint, type Endpoint, leastUsefulTokens, resolveEndpoint } from "./endpoint.ts";
import { type Role, ROLES } from "./model.ts";
import { type Listing, listingOf } from "./prices/listing.ts";
import { NANOS, worstCaseNanos } from "./prices/price.ts";
import { isLoopback } from "./providers.ts";
import type { EndpointSettings, ModelSettings } from "./settings.ts";

/** Who is asked for what, and within which caps. */
export interface ModelPlan {
  /** The proposer's model. */
  name: string;
  /** Roles with no settings of their own share one object. */
  endpoints: Record<Role, Endpoint>;
  listing: Listing;
  budget: number;
  targetBudget: number;
  maxCalls: number;
  concurrency: number;
  stall: number | null;
}

const DEFAULT_CONCURRENCY = 8;
/** Each is a large process, and more of them would only reach the plan's limit sooner. */
const AGENT_CONCURRENCY = 2;
const DEFAULT_BUDGET = 5;
const FREE_CALLS = 200;
const FIRST_PROMPT_BYTES = 4000;

/** Null if no model is set. Without a listing, the shipped prices count as current. */
export function planModels(
  settings: ModelSettings,
  env: NodeJS.ProcessEnv,
  listing = listingOf(null, 0),
): ModelPlan | null {
  const roles = settings.roles ?? {};
  // With no model for all, a role that names none does as the first that does.
  const fallback = isCast(settings) ? {} : ROLES.map((role) => roles[role]).find((own) => own && isCast(own));
  if (!fallback) return null;

  const keyVariables = [settings, ...Object.values(roles)].flatMap(({ keyVariable }) => keyVariable ?? []);
  const resolve = (given: EndpointSettings): Endpoint => {
    const own = isCast(given) ? given : { ...fallback, ...given };
    // Where both are named the agent plays, since it is the one that spends nothing.
    const command = isCast(own) ? own.agent : settings.agent;
    return command ? agentEndpoint({ command, keyVariables }) : resolveEndpoint(settings, own, env, listing);
  };
  const shared = resolve({});
  const entries = ROLES.map((role) => {
    const own = roles[role];
    return [role, own && own !== fallback ? resolve(own) : shared] as const;
  });
  const endpoints = Object.fromEntries(entries) as Record<Role, Endpoint>;
  const someFree = entries.some(([, endpoint]) => reservationUsd(endpoint) === 0);
  return {
    name: endpoints.proposer.model,
    endpoints,
    listing,
    budget: settings.budget ?? DEFAULT_BUDGET,
    targetBudget: settings.targetBudget ?? Infinity,
    maxCalls: settings.maxCalls ?? (someFree ? FREE_CALLS : Infinity),
    concurrency: settings.concurrency ?? (endpoints.proposer.agent ? AGENT_CONCURRENCY : DEFAULT_CONCURRENCY),
    stall: settings.stall ?? null,
  };
}

export function namesModel(settings: ModelSettings): boolean {
  return [settings, ...Object.values(settings.roles ?? {})].some(isCast);
}

function isCast({ model, agent }: EndpointSettings): boolean {
  return Boolean(model ?? agent);
}

export function distinctEndpoints({ endpoints }: ModelPlan): Endpoint[] {
  return [...new Set(Object.values(endpoints))];
}

/** What a goal's first call reserves. */
export function reservationUsd({ price, maxTokens }: Endpoint): number {
  return worstCaseNanos(price, FIRST_PROMPT_BYTES, maxTokens.least) / NANOS;
}

/** How many first calls the budget buys if each costs its worst case. */
export function affordableCalls({ budget, endpoints }: ModelPlan): number {
  const reservation = reservationUsd(endpoints.proposer);
  return reservation === 0 ? Infinity : Math.floor(budget / reservation);
}

/** Why no call to this endpoint could succeed for want of a key. */
export function keyFault({ agent, key, keyVariable, model, url }: Endpoint): string | null {
  if (key) return /^[ -~]+$/.test(key) ? null : `${keyVariable} holds characters that no key has. Set it again.`;
  if (agent || isLoopback(url)) return null;
  return keyVariable
    ? `No key for ${model} at ${url.host}. Set ${keyVariable}.`
    : `No key for ${model} at ${url.host}. Name the variable that holds it as key-variable in prove.toml.`;
}

/** Refuses a plan under which some role could never be asked. */
export function assertUsable(plan: ModelPlan): void {
  const caps = { "--budget": plan.budget, "--target-budget": plan.targetBudget };
  for (const endpoint of distinctEndpoints(plan)) {
    const { least, most } = endpoint.maxTokens;
    // The default limit gives way to a small budget. One that the user chose has to fit at least once.
    const tokens = least === most ? least : leastUsefulTokens(endpoint);
    const reservation = worstCaseNanos(endpoint.price, FIRST_PROMPT_BYTES, tokens) / NANOS;
    for (const [flag, cap] of Object.entries(caps)) {
      if (cap >= reservation) continue;
      throw new UsageError(
        `${flag} ${cap} cannot pay for one call to ${endpoint.model}, which reserves ${money(reservation)} for ${tokens} output tokens. Raise ${flag} or lower --max-tokens.`,
      );
    }
    const fault = keyFault(endpoint);
    if (fault) throw new UsageError(fault);
  }
}

/** The lines shown before any money is spent. */
export function describePlan(plan: ModelPlan): string[] {
  const endpoints = distinctEndpoints(plan);
  const models = endpoints.map((endpoint) => {
    const roles = ROLES.filter((role) => plan.endpoints[role] === endpoint);
    const { least, most } = endpoint.maxTokens;
    const use = endpoints.length > 1 ? ` (${roles.join(", ")})` : "";
    if (endpoint.agent) return `Agent: ${endpoint.address}${use}, unpriced: its use counts against your own plan`;
    const limit = least === most ? least : `${least} to ${most}`;
    return `Model: ${endpoint.model} at ${endpoint.address}${use}, ${limit} output tokens a call, ${describeCost(endpoint)}`;
  });
  const caps = [
    `${money(plan.budget)} for the run`,
    ...(plan.targetBudget < Infinity ? [`${money(plan.targetBudget)} a target`] : []),
    ...(plan.maxCalls < Infinity ? [`${plan.maxCalls} calls a target`] : []),
  ];
  const warnings = new Set(
    endpoints.flatMap(({ provider }) => (provider.warning ? `Warning: ${provider.warning}` : [])),
  );
  const prices = endpoints.some(({ price }) => price.source === "table") ? [plan.listing.describe()] : [];
  return [...models, ...prices, `Budget: ${caps.join(", ")}`, ...warnings];
}

function describeCost(endpoint: Endpoint): string {
  if (endpoint.price.source === "loopback") return "counted as free: it is on loopback and has no listed price";
  const { input, cacheWrite, output } = endpoint.price.ceiling(0);
  const reservation = money(reservationUsd(endpoint));
  return `up to ${money(Math.max(input, cacheWrite))} in and ${money(output)} out per million; a first call reserves about ${reservation}`;
}

function money(usd: number): string {
  return `$${usd >= 0.1 || usd === 0 ? usd.toFixed(2) : usd.toPrecision(2)}`;
}
