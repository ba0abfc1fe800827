import { Client } from "./client/client.ts";
import { buildRequest, TINY_CALL } from "./client/request-builder.ts";
import type { Endpoint } from "./endpoint.ts";
import { distinctEndpoints, keyFault, type ModelPlan } from "./config.ts";

export interface Probe {
  model: string;
  baseUrl: string;
  ok: boolean;
  message: string;
}

const SILENCE_SECONDS = 30;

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
  const client = new Client(endpoint, SILENCE_SECONDS);
  const goal = { key: "doctor", name: "doctor" };
  for (;;) {
    const request = buildRequest(client, { ...TINY_CALL, role: "doctor", goal });
    const { failure } = await client.send(request, { signal: AbortSignal.timeout(2 * SILENCE_SECONDS * 1000) });
    if (!failure) return null;
    if (!client.capabilities.adapt(request, failure)) return client.explain(failure);
  }
}
