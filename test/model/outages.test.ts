import { expect, test, vi } from "vitest";
import { type Answer, inTurn } from "../support/scripted-model.ts";
import { Rig, user } from "./rig.ts";

const PATIENT = 30_000;
const PRICE = { input: 3, output: 12 };
/** The server drops the connection, and bills as much as it may. */
const dropped = (body: Record<string, any>): Answer => ({
  text: "",
  fault: "reset",
  usage: { output: body.max_tokens },
});

test("a server that drops every connection costs one call, and is then probed with tiny ones", async () => {
  let isDown = true;
  const rig = await Rig.start(({ body }) => (isDown ? dropped(body) : "ok"), {
    price: [PRICE.input, PRICE.output],
    maxCalls: 12,
  });
  const replies = rig.sayAtOnce(12);
  await vi.waitUntil(() => rig.wait().what, PATIENT);
  expect(rig.wait().what).toMatch(/^scripted at .*, which is failing/);
  expect(rig.notices).toEqual([expect.stringMatching(/is failing.*waiting since \d\d:\d\d:\d\d/)]);
  const [first, ...probes] = rig.server.requests.map(({ body }) => body.max_tokens);
  expect([first, new Set(probes)]).toEqual([16_000, new Set([16])]);
  expect(rig.providerError()).toMatch(/is not answering/);
  isDown = false;

  expect(await replies).toEqual(Array(12).fill("ok"));
  expect(rig.wait()).toEqual({ what: null, since: null });
  expect(rig.providerError()).toBeNull();
  expect(rig.spentUsd()).toBeLessThan(0.05 * 5);
  expect(rig.server.billedUsd(PRICE)).toBeLessThanOrEqual(rig.spentUsd());
});

test("after a failure one call goes alone, and the others follow when it is answered", async () => {
  const inFlight: number[] = [];
  let open = 0;
  const rig = await Rig.start(async ({ index }) => {
    if (index === 1) return { status: 503 };
    inFlight[index] = ++open;
    await vi.waitUntil(() => index < 3 || inFlight.length === 6, PATIENT);
    await new Promise((resolve) => setTimeout(resolve, 100));
    open--;
    return "ok";
  });
  await rig.ask();
  const failing = rig.ask({ messages: [user("First.")] });
  await vi.waitUntil(() => JSON.stringify(rig.ledger()).includes("refused"), { timeout: PATIENT, interval: 1 });
  await Promise.all([failing, rig.sayAtOnce(3)]);
  expect(inFlight.slice(2)).toEqual([1, 1, 2, 3]);
});

test("a server that accepts a call and says nothing is reported, until the run ends", async () => {
  const rig = await Rig.start(inTurn({ text: "late", delayMs: 10 * PATIENT }), { stall: 2 });
  const before = new Date().toISOString();
  void rig.ask();
  await vi.waitUntil(() => rig.wait().what, PATIENT);
  expect(rig.wait().what).toMatch(/^scripted at .*sends nothing/);
  expect(rig.wait().since! >= before).toBe(true);
  expect(rig.notices).toEqual([expect.stringMatching(/^Waiting since \d\d:\d\d:\d\d for scripted/)]);
  rig.interrupt.abort();
  await rig.model.close();
  expect(rig.wait()).toEqual({ what: null, since: null });
});
