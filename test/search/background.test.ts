import { once } from "node:events";
import { afterEach, beforeEach, expect, test, vi } from "vitest";
import { Background } from "../../src/search/background.ts";
import { latch } from "../../src/signals.ts";

beforeEach(() => void vi.useFakeTimers());
afterEach(() => void vi.useRealTimers());

/** Work that ends only when it is interrupted, or at once in the foreground. */
function endless() {
  const background = new Background((work) => work);
  const starts: string[] = [];
  const finish = background.add(async (signal) => {
    starts.push(signal ? "background" : "foreground");
    if (signal) await once(signal, "abort");
  });
  return { background, starts, finish };
}

test("a quick request leaves the background alone", async () => {
  const { background, starts } = endless();
  await background.giveWayTo(Promise.resolve());
  await vi.advanceTimersByTimeAsync(5000);
  expect(starts).toEqual(["background"]);
});

test("it gives way to each request that is kept waiting, and is finished in the foreground", async () => {
  const { background, starts, finish } = endless();
  for (let request = 0; request < 5; request++) {
    void background.giveWayTo(latch().opened);
    await vi.advanceTimersByTimeAsync(1000);
  }
  await finish();
  await finish();
  expect(starts).toEqual(["background", "background", "background", "foreground"]);
});
