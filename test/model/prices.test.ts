import { once } from "node:events";
import { mkdtempSync, rmSync } from "node:fs";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { beforeEach, expect, onTestFinished, test, vi } from "vitest";
import { listingOf } from "../../src/model/prices/listing.ts";
import { listedPrice, shippedTable } from "../../src/model/prices/table.ts";
import { type ModelSettings, PRICES_URL } from "../../src/model/settings.ts";
import { currentModels, refreshAddress } from "../../src/run/models.ts";
import { Rig } from "./rig.ts";

const GATEWAY = "http://127.0.0.1:8080/v1";
const DAY_MS = 24 * 3600_000;

beforeEach(() => {
  const cache = mkdtempSync(join(tmpdir(), "prove-prices-"));
  vi.stubEnv("XDG_CACHE_HOME", cache);
  return () => rmSync(cache, { recursive: true });
});

function tableOf(model: string, input_mtok: number, output_mtok: number): object[] {
  const models = [{ id: model, match: { equals: model }, prices: { input_mtok, output_mtok } }];
  return [{ id: "openai", api_pattern: "https://api\\.openai\\.com", model_match: { starts_with: "gpt-" }, models }];
}

/** Serves these bodies in turn. `outputPrice` plans a run with it. */
async function publish(...bodies: unknown[]) {
  const server = createServer((_, response) => response.end(JSON.stringify(bodies.shift())));
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => void server.close());
  const pricesUrl = `http://127.0.0.1:${(server.address() as AddressInfo).port}/prices`;
  const notices: string[] = [];
  const outputPrice = async (model: string): Promise<number> => {
    const plan = await currentModels({ model, baseUrl: GATEWAY, pricesUrl }, (line) => notices.push(line), {});
    return plan!.endpoints.proposer.price.ceiling(0).output;
  };
  return { outputPrice, notices };
}

test("a call is charged at the shipped price", async () => {
  const rig = await Rig.start(() => ({ text: "ok", usage: { input: 100, output: 1000 } }), { model: "gpt-5.6" });
  await rig.ask();
  expect(rig.spentUsd()).toBeCloseTo((100 * 5 + 1000 * 30) / 1e6, 9);
});

test("every shipped model can be priced", () => {
  const usage = { input: 1000, cached: 100, cacheWrites: 100, output: 10, reasoning: 0 };
  for (const provider of shippedTable().providers) {
    for (const model of provider.models) {
      const alone = { ...provider, api_pattern: "", models: [{ ...model, match: { equals: "m" } }] };
      expect(listedPrice({ date: "", providers: [alone] }, "m", GATEWAY)?.usd(usage) ?? 0).toBeGreaterThanOrEqual(0);
    }
  }
});

test("a refresh lists new models, in either form of the table", async () => {
  const { outputPrice } = await publish(tableOf("gpt-99", 1, 7), { units: {}, providers: tableOf("gpt-99", 1, 8) });
  expect([await outputPrice("gpt-99"), await outputPrice("gpt-99")]).toEqual([7, 8]);
});

test("a table that lags lowers no price, and hides no model", async () => {
  const { outputPrice } = await publish(tableOf("gpt-5.6", 4, 20), tableOf("gpt-99", 1, 1));
  expect([await outputPrice("gpt-5.6"), await outputPrice("gpt-5.6")]).toEqual([30, 30]);
});

test.each([undefined, "<html>", [], tableOf("gpt-5.6", -1, -1)])("a rise outlives a refresh to %j", async (body) => {
  const { outputPrice, notices } = await publish(tableOf("gpt-5.6", 9, 90), body);
  expect([await outputPrice("gpt-5.6"), await outputPrice("gpt-5.6")]).toEqual([90, 90]);
  expect(notices).toEqual([expect.stringContaining("could not be refreshed")]);
});

test("old prices count double, and the run says so", () => {
  const after = (days: number) => listingOf(null, Date.parse(shippedTable().date) + days * DAY_MS);
  expect([30, 31].map((days) => after(days).find("gpt-5.6")!.ceiling(0).output)).toEqual([30, 60]);
  expect(after(31).describe()).toMatch(/31 days old, so they count 2 times/);
});

// Choosing the address sends nothing.
test.each<[ModelSettings, string | null]>([
  [{}, PRICES_URL],
  [{ model: "gpt-99" }, PRICES_URL],
  [{ pricesUrl: "off" }, null],
  [{ price: [1, 2] }, null],
  [{ baseUrl: GATEWAY }, null],
  [{ keyVariable: "UNSET" }, null],
])("with %j, prices are refreshed from %s", (settings, address) => {
  expect(refreshAddress({ model: "gpt-5.6", ...settings }, { OPENAI_API_KEY: "k" })).toBe(address);
});
