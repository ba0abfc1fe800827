import { Client } from "./client/client.ts";
import type { Endpoint } from "./endpoint.ts";
import { distinctEndpoints, keyFault, type ModelPlan } from "./config.ts";

export interface Probe {
  model: string;
  baseUrl: string;
  ok: boolean;
  message: string;
}

const SILENCE_SECONDS = 30;
/** The least that every provider takes. */
const TOKENS = 16;

/** Tries each key and model with one tiny call. */
export function probeModels(plan: ModelPlan): Promise<Probe[]> {
  return Promise.all(
    distinctEndpoints(plan).map(async (endpoint) => {
      const fault = keyFault(endpoint) ?? (await tryCall(endpoint));
      return { model: endpoint.model, baseUrl: endpoint.address, ok: !fault, message: fault ?? "answers" };
    }),
  );
}

async function tryCall(endpoint: Endpoint): Promise<string | null> {
  const client = new Client({ ...endpoint, maxTokens: { least: TOKENS, most: TOKENS } }, SILENCE_SECONDS);
  const goal = { key: "doctor", name: "doctor" };
  for (;;) {
    const request = client.requests.request(
      { role: "doctor", goal, messages: [{ role: "user", content: "Say OK." }] },
      0,
    );
    const { failure } = await client.send(request, { signal: AbortSignal.timeout(2 * SILENCE_SECONDS * 1000) });
    if (!failure) return null;
    if (!client.requests.adapt(request, failure)) return client.explain(failure);
  }
}
