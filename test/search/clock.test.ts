import { expect, test } from "vitest";
import { Clock } from "../../src/search/target/clock.ts";

test("the clock counts overlapping work once, and idle time never", () => {
  const clock = new Clock(100);
  clock.count(1, 3);
  clock.count(1, 6);
  clock.count(10, 11);
  clock.count(2, 50);
  expect(clock.seconds).toBe(112);
});
