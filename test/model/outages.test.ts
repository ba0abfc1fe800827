import { expect, test, vi } from "vitest";
import { inTurn } from "../support/scripted-model.ts";
import { Rig, user } from "./rig.ts";

const PATIENT = 30_000;

test.each([
  // One call reserves a fifth of the cap.
  { name: "from the start costs no real call", output: 60, answeredFirst: false, lost: [] },
  { name: "between calls costs one real call", output: 12, answeredFirst: true, lost: [16_000] },
])("a server that drops every connection $name, and is probed with tiny ones", async ({ output, ...scene }) => {
  const rig = await Rig.start(() => "ok", { price: [3, output], maxCalls: 12 });
  if (scene.answeredFirst) await rig.ask({ targetId: 2 });
  rig.server.requests.length = 0;
  rig.server.dropping = true;
  const first = rig.say();
  await vi.waitUntil(() => rig.providerError(), PATIENT);
  const replies = rig.sayAtOnce(11);
  await vi.waitUntil(() => rig.wait().what, PATIENT);
  expect(rig.wait().what).toMatch(/^scripted at .*, which is failing/);
  expect(rig.notices).toEqual([expect.stringMatching(/is failing.*waiting since \d\d:\d\d:\d\d/)]);
  expect(rig.server.requests.map(({ body }) => body.max_tokens).filter((limit) => limit > 16)).toEqual(scene.lost);
  expect(rig.providerError()).toMatch(/is not answering/);
  rig.server.dropping = false;

  expect([await first, ...(await replies)]).toEqual(Array(12).fill("ok"));
  expect(rig.wait()).toEqual({ what: null, since: null });
  expect(rig.providerError()).toBeNull();
  expect(rig.spentUsd()).toBeLessThan(0.05 * 5);
  expect(rig.server.billedUsd({ input: 3, output })).toBeLessThanOrEqual(rig.spentUsd());
});

test("the first call goes alone, so a server that drops only calls costs one", async () => {
  const rig = await Rig.start(() => ({ text: "", fault: "reset" }), { price: [3, 12] });
  void rig.sayAtOnce(12);
  await vi.waitUntil(() => rig.server.requests.length >= 2, PATIENT);
  expect(rig.server.requests.slice(0, 2).map(({ body }) => body.max_tokens)).toEqual([16_000, 16]);
});

test("a large budget risks no more than three calls in a row", async () => {
  const rig = await Rig.start(() => ({ text: "", fault: "reset" }), { price: [3, 12], budget: 1000 });
  void rig.ask();
  await vi.waitUntil(() => rig.server.requests.length >= 4, PATIENT);
  expect(rig.server.requests.slice(0, 4).map(({ body }) => body.max_tokens)).toEqual([16_000, 16_000, 16_000, 16]);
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
