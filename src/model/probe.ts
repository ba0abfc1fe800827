import type { Client } from "./client/client.ts";
import { openClient } from "./client/open.ts";
import { refusesTools } from "./client/failure.ts";
import { buildRequest, TINY_CALL } from "./client/request-builder.ts";
import type { Tool } from "./model.ts";
import { distinctEndpoints, keyFault, type ModelPlan } from "./config.ts";

export interface Probe {
  model: string;
  baseUrl: string;
  ok: boolean;
  message: string;
}

const SILENCE_SECONDS = 30;
/** It may have to be downloaded first. */
const AGENT_MS = 4 * 60_000;

/** Tries each key and model with one tiny call, which offers the tools that a run would. */
export function probeModels(plan: ModelPlan, tools: Tool[]): Promise<Probe[]> {
  return Promise.all(
    distinctEndpoints(plan).map(async (endpoint) => {
      const fault = keyFault(endpoint);
      const client = openClient(endpoint, endpoint.agent ? plan.stall : SILENCE_SECONDS, 1);
      const found = fault ? { ok: false, message: fault } : await tryCall(client, tools).finally(() => client.close());
      return { model: endpoint.model, baseUrl: endpoint.address, ...found };
    }),
  );
}

async function tryCall(client: Client, tools: Tool[]): Promise<Pick<Probe, "ok" | "message">> {
  const goal = { key: "doctor", name: "doctor" };
  for (;;) {
    const request = buildRequest(client, { ...TINY_CALL, role: "doctor", goal, tools });
    const { failure } = await client.send(request, {
      signal: AbortSignal.timeout(client.endpoint.agent ? AGENT_MS : 2 * SILENCE_SECONDS * 1000),
    });
    if (!failure) return { ok: true, message: "answers" };
    if (tools.length > 0 && refusesTools(failure)) {
      const plain = await tryCall(client, []);
      return plain.ok ? { ok: true, message: `answers in plain text, but refuses tools (${failure.message})` } : plain;
    }
    if (!client.capabilities.adapt(request, failure)) return { ok: false, message: client.explain(failure) };
  }
}
