import { spawnSync } from "node:child_process";
import { lutimesSync, readlinkSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { setTimeout } from "node:timers/promises";
import { expect, onTestFinished, test, vi } from "vitest";
import { withLock } from "../../src/setup/lock.js";
import { folderWith } from "../support/system.ts";

test("holders take turns, also after one has failed", async () => {
  const lock = join(folderWith(), "lock");
  const events: string[] = [];
  const hold = async () => {
    events.push("in");
    await setTimeout(20);
    events.push("out");
    throw new Error("failed");
  };
  await Promise.allSettled([withLock(lock, hold), withLock(lock, hold), withLock(lock, hold)]);
  expect(events.join(" ")).toBe("in out in out in out");
});

test("the lock of a dead process is taken over, and a live one's is waited for", async () => {
  const folder = folderWith();
  const own = await withLock(join(folder, "own"), async () => readlinkSync(join(folder, "own")));
  symlinkSync(own.replace(/^\d+/, String(spawnSync("true").pid)), join(folder, "dead"));
  symlinkSync(own.replace(/^\d+/, String(process.ppid)), join(folder, "live"));
  expect(await withLock(join(folder, "dead"), async () => "held")).toBe("held");
  await expect(withLock(join(folder, "live"), async () => "held", AbortSignal.timeout(300))).rejects.toThrow(/abort/);

  // Its process id now belongs to another program.
  lutimesSync(join(folder, "live"), 0, 0);
  expect(await withLock(join(folder, "live"), async () => "held")).toBe("held");
});

test("another machine's lock is waited for, whatever its process id and clock, until it stays untouched", async () => {
  const lock = join(folderWith(), "lock");
  symlinkSync(`${spawnSync("true").pid}@elsewhere`, lock);
  let now = 0;
  const clock = vi.spyOn(performance, "now").mockImplementation(() => now);
  onTestFinished(() => clock.mockRestore());
  let held = false;
  const waiting = withLock(lock, async () => (held = true));
  for (const touch of [1, 2, 3]) {
    lutimesSync(lock, touch, touch);
    now += 50_000;
    await setTimeout(250);
  }
  expect(held).toBe(false);
  now += 120_000;
  expect(await waiting).toBe(true);
});
