import type { Endpoint } from "../endpoint.ts";
import { AgentClient } from "../acp/agent-client.ts";
import { Client } from "./client.ts";

/** `stall` replaces the usual limits on silence. */
export function openClient(endpoint: Endpoint, stall: number | null, concurrency: number): Client {
  return endpoint.agent ? new AgentClient(endpoint, stall, concurrency) : new Client(endpoint, stall);
}
