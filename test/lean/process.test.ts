import { existsSync } from "node:fs";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { join } from "node:path";
import { afterEach, describe, expect, onTestFinished, test, vi } from "vitest";
import { defaultJobs, GIGABYTE, planMemory, WORKER_BYTES } from "../../src/lean/pool/memory.ts";
import { readTop } from "../../src/lean/pool/usage.ts";
import { complaintOf, run } from "../../src/lean/process.ts";
import { confine, findSandbox } from "../../src/lean/sandbox.ts";
import { running } from "../support/processes.ts";
import { folderWith, PATIENTLY } from "../support/system.ts";

const shell = (script: string, cwd?: string) => ({ argv: ["/bin/sh", "-c", script], cwd });

afterEach(() => void vi.unstubAllEnvs());

test("a child inherits no key, under whatever name", async () => {
  for (const name of ["OPENAI_API_KEY", "MY_GATEWAY", "LEAN_API_KEY", "LAKE_CACHE_KEY"]) vi.stubEnv(name, "sk-hidden");
  vi.stubEnv("LEAN_NUM_THREADS", "3");
  const { stdout } = await run({ argv: ["env"] });
  expect(stdout).not.toContain("sk-hidden");
  expect(stdout).toContain("LEAN_NUM_THREADS=3");
});

test("what a child started ends with it", async () => {
  const { stdout } = await run(shell("sleep 1000 & echo $!"));
  await expect.poll(() => running([Number(stdout)]), PATIENTLY).toEqual([]);
});

test("a command that is killed from outside is run again, but not for ever", async () => {
  const once = await run(shell("test -e tried || { touch tried; kill -9 $$; }; echo done", folderWith()));
  expect(once).toMatchObject({ ok: true, stdout: "done" });
  expect(await run(shell("kill -9 $$"))).toMatchObject({ ok: false, killed: true });
});

test("a command is held to its limits, and to an abort", async () => {
  const slow = await run(shell("sleep 1000"), { limits: { seconds: 0.1, bytes: Infinity } });
  expect(complaintOf(slow)).toBe("it ran out of time");
  const hog = [process.execPath, "-e", "const kept = Buffer.alloc(3e8, 1); setInterval(() => kept, 1000)"];
  expect(complaintOf(await run({ argv: hog }, { limits: { seconds: 1000, bytes: 2e8 } }))).toBe("it ran out of memory");
  await expect(run(shell("sleep 1000"), { signal: AbortSignal.timeout(50) })).rejects.toThrow(/abort/);
});

test("the default number of workers fits both cores and memory", () => {
  expect([defaultJobs(8, 64 * GIGABYTE), defaultJobs(64, 16 * GIGABYTE), defaultJobs(8, GIGABYTE)]).toEqual([8, 5, 1]);
});

test.each([4, 8, 24, 64, 512])(
  "workers and judges together fit into %i GB, or into the least they need",
  (gigabytes) => {
    const free = gigabytes * GIGABYTE;
    const { workers, judges } = planMemory(defaultJobs(64, free), free);
    expect(workers.busy * WORKER_BYTES + judges.busy * judges.bytes).toBeLessThanOrEqual(Math.max(free, 6 * GIGABYTE));
  },
);

test("on macOS, the footprints that `top` lists are summed by process group", () => {
  const output = "Processes: 512 total\nPhysMem: 15G used\n\nPGRP  MEM   \n700   1536K \n700   2G+   \n81    412M- \n";
  expect(Object.fromEntries(readTop(output))).toEqual({ 700: 2 * GIGABYTE + 1536 * 1024, 81: 412 * 2 ** 20 });
});

test("a bubblewrap that does not work is not used", async () => {
  vi.stubEnv("PATH", folderWith({ bwrap: "#!/bin/sh\necho 'No permissions' >&2; exit 1" }));
  expect(await findSandbox()).toEqual({ active: false, reason: "bubblewrap does not work here: No permissions" });
});

const sandbox = await findSandbox();

describe.runIf(sandbox.active)("in the sandbox", () => {
  test("only the scratch folder can be written", async () => {
    const [scratch, outside] = [folderWith(), folderWith()];
    await run(confine(sandbox, shell(`touch ${outside}/file ${scratch}/file`), scratch));
    expect([scratch, outside].map((folder) => existsSync(join(folder, "file")))).toEqual([true, false]);
  });

  test("there is no network, and this program cannot be seen", async () => {
    const server = createServer((_, response) => response.end()).listen(0, "127.0.0.1");
    onTestFinished(() => void server.close());
    await vi.waitUntil(() => server.listening, PATIENTLY);
    const fetching = [process.execPath, "-e", `fetch("http://127.0.0.1:${(server.address() as AddressInfo).port}")`];
    for (const command of [{ argv: fetching }, shell(`grep -q node /proc/${process.pid}/cmdline`)]) {
      expect((await run(command)).ok).toBe(true);
      expect((await run(confine(sandbox, command))).ok).toBe(false);
    }
  });
});
