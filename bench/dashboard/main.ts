/** Times every page over HTTP on a large store and on one a tenth its size, turn by turn. */
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { table } from "../../src/cli/terminal.ts";
import { type Dashboard, serveDashboard } from "../../src/dashboard/server.ts";
import { openDatabase } from "../../src/store/database.ts";
import { fill, keyOf } from "./fill.ts";

const SIZES = [100, 1000];
const ROUNDS = 21;

/** The second run's targets are numbered after the first's. */
function pages(targets: number): Record<string, string> {
  return {
    Project: "/",
    Run: "/run",
    "Run, open targets": "/runs/2/targets?status=open",
    "All runs": "/runs",
    "Two runs compared": "/compare?a=1&b=2",
    "Target, open": `/targets/${targets + 3}`,
    "Target, proved": `/targets/${targets + 2}`,
    "Target, 200 lemmas": `/targets/${targets + 1}`,
    Lemma: `/goals/${keyOf("problem_2_step_3")}`,
    Groups: "/groups",
    "Group of 20": `/groups/${targets + 21}`,
    Audit: "/audit",
    Lemmas: "/lemmas",
    "Lemmas, by name": "/lemmas?sort=name",
    "Lemmas, by cost, midway": `/lemmas?sort=cost&after=${targets * 4}`,
    "Lemmas, a common word": "/lemmas?q=sumTo",
    "Lemmas, a rare word": "/lemmas?q=problem_7_step_3",
    Evolution: "/evolution",
    "Evolution of a goal": `/goals/${keyOf("problem_2")}/evolution`,
    Attempts: `/attempts?target=${targets + 3}`,
    Attempt: "/attempts/5000",
    Costs: "/costs",
  };
}

async function time(url: URL, token: string): Promise<number> {
  const start = performance.now();
  const response = await fetch(url, { headers: { "X-Prove-Token": token } });
  await response.arrayBuffer();
  if (!response.ok) throw new Error(`${url.href} answered ${response.status}.`);
  return performance.now() - start;
}

function median(values: number[]): number {
  return values.toSorted((a, b) => a - b)[values.length >> 1]!;
}

const folder = mkdtempSync(join(tmpdir(), "prove-bench-"));
const servers: (Dashboard & { paths: Record<string, string> })[] = [];
try {
  for (const targets of SIZES) {
    console.error(`Making a store of ${targets} targets…`);
    const db = openDatabase(join(folder, `${targets}/prove.db`));
    fill(db, targets);
    db.close();
    servers.push({ ...(await serveDashboard(db.name, 0)), paths: pages(targets) });
  }
  const lines = [["Page", ...SIZES.map((targets) => `${targets} targets (ms)`), "Ratio"]];
  for (const page of Object.keys(pages(0))) {
    const times = servers.map((): number[] => []);
    for (let round = 0; round < ROUNDS; round++) {
      for (const [index, { url, token, paths }] of servers.entries())
        times[index]!.push(await time(new URL(paths[page]!, url), token));
    }
    const [small = 0, large = 0] = times.map(median);
    lines.push([page, small.toFixed(1), large.toFixed(1), (large / small).toFixed(2)]);
  }
  console.log(table(lines));
} finally {
  await Promise.all(servers.map((server) => server.close()));
  rmSync(folder, { recursive: true });
}
