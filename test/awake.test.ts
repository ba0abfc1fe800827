import { expect, test, vi } from "vitest";
import { Meter } from "../src/lean/pool/meter.ts";

test("an hour in which the machine sleeps is no working time of a check", () => {
  const meter = new Meter(process.pid);
  const before = meter.workingMs;
  const clock = vi.spyOn(performance, "now").mockReturnValue(performance.now() + 3_600_000);
  const slept = meter.workingMs - before;
  clock.mockRestore();
  expect(slept).toBeLessThan(5000);
});
