import { spawnSync } from "node:child_process";
import { lutimesSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { setTimeout } from "node:timers/promises";
import { expect, test } from "vitest";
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
  symlinkSync(String(spawnSync("true").pid), join(folder, "dead"));
  symlinkSync(String(process.ppid), join(folder, "live"));
  expect(await withLock(join(folder, "dead"), async () => "held")).toBe("held");
  await expect(withLock(join(folder, "live"), async () => "held", AbortSignal.timeout(300))).rejects.toThrow(/abort/);

  // Its process id now belongs to another program.
  lutimesSync(join(folder, "live"), 0, 0);
  expect(await withLock(join(folder, "live"), async () => "held")).toBe("held");
});
