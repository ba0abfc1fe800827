/** What the cluster adds to a check, and how many checks one coordinator can hand out. */
import { tmpdir } from "node:os";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { execa, type ResultPromise } from "execa";
import { Redis } from "ioredis";
import { type ClusterChecker, openCluster } from "../../src/cluster/checker.ts";
import type { Checker } from "../../src/lean/checker.ts";
import { LocalLean } from "../../src/lean/local.ts";
import type { AtGoal, Goal } from "../../src/lean/protocol.ts";
import { ROOT } from "../../test/support/cli.ts";
import { startRedis } from "../../test/support/redis.ts";
import { RIGHT, standIn } from "./stand-in.ts";

const CHECKS = 500;
const FEEDING_SECONDS = 5;
/** While feeding, one candidate in so many is right. */
const RIGHT_EVERY = 20;
const source = { path: join(tmpdir(), "Bench.lean"), text: "theorem t (a b : Nat) : a + b = b + a := sorry\n" };

/** Lends `measure` a cluster whose workers run `jobs` checks at once. */
async function withCluster<Result>(
  local: Checker,
  jobs: number,
  startWorkers: (url: string) => ResultPromise,
  measure: (cluster: ClusterChecker, url: string) => Promise<Result>,
): Promise<Result> {
  const server = await startRedis();
  const workers = startWorkers(server.url);
  const cluster = await openCluster({ url: server.url, local, notify: console.error });
  try {
    while (cluster.dispatcher.jobs < jobs) await Promise.race([sleep(100), workers]);
    return await measure(cluster, server.url);
  } finally {
    await cluster.close();
    workers.kill();
    await Promise.allSettled([workers]);
    await server.stop();
  }
}

async function time(checker: Checker, at: AtGoal, code: string): Promise<number> {
  const start = performance.now();
  const outcome = await checker.request("check", { ...at, code });
  if (!outcome.ok) throw new Error(outcome.message);
  return performance.now() - start;
}

function median(timings: number[]): number {
  return timings.toSorted((a, b) => a - b)[timings.length >> 1]!;
}

async function overhead(): Promise<object> {
  const local = new LocalLean({ jobs: 1 });
  const start = (url: string) =>
    execa(join(ROOT, "prove"), ["worker", "--redis", url, "--jobs", "1"], { cwd: tmpdir() });
  return withCluster(local, 1, start, async (cluster) => {
    await local.environment(source);
    const opened = await local.request("open", { source, target: "t" });
    if (!opened.ok) throw new Error(opened.message);
    const at = { source, target: "t", goal: opened.result.goal };
    const rows: Record<string, object> = {};
    await time(cluster, at, "by omega");
    for (const [name, code] of Object.entries({ wrong: "by exact rfl", right: "by omega" })) {
      const here: number[] = [];
      const there: number[] = [];
      for (let count = 0; count < CHECKS; count++) {
        here.push(await time(local, at, code));
        there.push(await time(cluster, at, code));
      }
      const [pool, remote] = [median(here), median(there)];
      rows[`${name} candidate`] = {
        "local ms": round(pool),
        "cluster ms": round(remote),
        "added ms": round(remote - pool),
      };
    }
    return rows;
  }).finally(() => local.close());
}

function feed(workers: number): Promise<object> {
  const start = (url: string) =>
    execa(process.execPath, [...process.execArgv, join(import.meta.dirname, "stand-in.ts"), url, String(workers)]);
  return withCluster(standIn, workers * standIn.jobs, start, async (cluster, url) => {
    const at = { source, target: "t", goal: { name: "lemma", header: "x".repeat(500) } as Goal };
    const wrong = "x".repeat(500);
    const lanes = Array.from({ length: 2 * cluster.dispatcher.jobs });
    // Each worker is sent the file once.
    await Promise.all(lanes.map(() => time(cluster, at, wrong)));

    const [serverBefore, before, begin] = [await serverSeconds(url), process.cpuUsage(), performance.now()];
    let checks = 0;
    const running = async (): Promise<void> => {
      for (; performance.now() - begin < FEEDING_SECONDS * 1000;)
        await time(cluster, at, ++checks % RIGHT_EVERY === 0 ? RIGHT : wrong);
    };
    await Promise.all(lanes.map(running));
    const { user, system } = process.cpuUsage(before);
    return {
      "stand-in workers": workers,
      "checks a second": Math.round((1000 * checks) / (performance.now() - begin)),
      "coordinator CPU ms a check": round((user + system) / 1000 / checks),
      "server CPU ms a check": round((1000 * ((await serverSeconds(url)) - serverBefore)) / checks),
    };
  });
}

async function serverSeconds(url: string): Promise<number> {
  const redis = new Redis(url);
  const info = await redis.info("cpu").finally(() => redis.disconnect());
  return [...info.matchAll(/^used_cpu_(?:sys|user):(.*)$/gm)].reduce((sum, [, seconds]) => sum + Number(seconds), 0);
}

function round(value: number): number {
  return Number(value.toFixed(2));
}

console.table([await feed(4), await feed(100)]);
console.table(await overhead());
