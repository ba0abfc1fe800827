import { Agent, EnvHttpProxyAgent, fetch } from "undici";
import { isLoopback } from "../providers.ts";
import { type PriceTable, readTable } from "./table.ts";

const PATIENCE_MS = 10_000;

/** Sends no key, and nothing about the run. */
export async function downloadTable(address: string): Promise<PriceTable> {
  const dispatcher = isLoopback(new URL(address)) ? new Agent() : new EnvHttpProxyAgent();
  try {
    const response = await fetch(address, { dispatcher, signal: AbortSignal.timeout(PATIENCE_MS) });
    if (!response.ok) throw new Error(`status ${response.status}`);
    return readTable(await response.json(), new Date().toISOString());
  } finally {
    await dispatcher.destroy();
  }
}
