/**
 * `npm run bench:soak [-- MINUTES]`: one batch under provider faults, killed Lean workers and kills of the program.
 * The kills fill the first 60% of the time. One process then runs on, so that its memory shows, until the budget ends it.
 */
import { setTimeout as sleep } from "node:timers/promises";
import type { Result } from "../../src/results.ts";
import { Workspace } from "../../test/support/cli.ts";
import { LEMMA_PROOF, problemFiles } from "./problems.ts";
import { family, type Process, survivors } from "./processes.ts";
import { MAX_TOKENS, PRICE, Provider } from "./provider.ts";

const minutes = Number(process.argv[2] ?? 30);
const budget = minutes;
const kills = Math.ceil(0.8 * minutes);
const SAMPLE_MS = 2000;
const WORKER_KILL_CHANCE = 1 / 30;
const OUTAGE = { everyMs: 270_000, seconds: 20 };
const MOST_GROWTH = 1.15;

const provider = new Provider();
await provider.start();
const workspace = new Workspace({ ...problemFiles(4 * minutes), "prove.toml": "stall = 10\n" });
const command = `problems --json --no-auto --jobs 1 --concurrency 4 --model scripted --base-url ${provider.url}
  --price ${PRICE.input},${PRICE.output} --max-tokens ${MAX_TOKENS} --budget ${budget}`.split(/\s+/);

const column = <Value>(sql: string): Value[] => workspace.sql<{ value: Value }>(sql).map(({ value }) => value);
const lemmas = new Set<string>();
/** For each goal whose proof had been paid for, how many requests there had been by then. */
const paid = new Map<string, number>();
const strays: Process[] = [];
const integrity = new Set<string>();
let workerKills = 0;

/** Runs the command until it ends or `seconds` are up, killing a Lean process now and then. */
async function live(seconds: number, then: "kill" | "drain") {
  const program = workspace.run(command);
  const until = Date.now() + seconds * 1000;
  const memory: number[] = [];
  let processes: Process[] = [];
  while (!(await Promise.race([program, sleep(SAMPLE_MS * (0.5 + Math.random()))]))) {
    processes = await family(program.pid!);
    const worker = processes.findLast(({ name }) => name.endsWith("lean"));
    if (Date.now() < until) memory.push(processes[0]?.megabytes ?? 0);
    else if (then === "kill") program.kill("SIGKILL");
    else provider.draining = true;
    if (worker && !program.killed && Math.random() < WORKER_KILL_CHANCE) workerKills += killed(worker);
  }
  strays.push(...(await survivors(processes)));
  takeStock();
  const { signal, exitCode, stdout, stderr } = await program;
  return { signal, exitCode, stdout, stderr, memory };
}

function killed({ pid }: Process): number {
  try {
    return Number(process.kill(pid, "SIGKILL"));
  } catch {
    return 0;
  }
}

function takeStock(): void {
  for (const verdict of column<string>("SELECT integrity_check AS value FROM pragma_integrity_check"))
    integrity.add(verdict);
  for (const statement of column<string>("SELECT statement AS value FROM solved_lemmas")) lemmas.add(statement);
  const names = column<string>(`SELECT name AS value FROM goals JOIN calls ON key = goal_key
    JOIN transcripts ON call_id = calls.id WHERE instr(reply, '${LEMMA_PROOF}')`);
  for (const name of names) if (!paid.has(name)) paid.set(name, provider.requests.length);
  console.error(
    `${lemmas.size} lemmas, ${provider.requests.length} requests, $${provider.billedUsd().toFixed(2)} billed`,
  );
}

function mean(values: number[]): number {
  return values.reduce((sum, value) => sum + value, 0) / values.length;
}

const start = Date.now();
const outages = setInterval(() => void provider.goDown(OUTAGE.seconds), OUTAGE.everyMs);
let died = 0;
for (let kill = 0; kill < kills; kill++) {
  const { signal, stderr } = await live(((0.6 * 60 * minutes) / kills) * (0.3 + 1.4 * Math.random()), "kill");
  if (signal === "SIGKILL") died++;
  else console.error(`The run ended by itself:\n${stderr}`);
}
const last = await live(60 * minutes - (Date.now() - start) / 1000, "drain");
clearInterval(outages);
await provider.stop();
if (!last.stdout) throw new Error(last.stderr);

const { run, targets } = JSON.parse(last.stdout) as Result;
const kept = new Set(column<string>("SELECT statement AS value FROM solved_lemmas"));
const lost = [...lemmas].filter((statement) => !kept.has(statement));
const boughtAgain = provider.requests.filter(({ goal }, index) => index >= (paid.get(goal) ?? Infinity));
const quarter = Math.floor(last.memory.length / 4);
const [early, late] = [mean(last.memory.slice(quarter, 2 * quarter)), mean(last.memory.slice(-quarter))];
const proved = targets.filter(({ status }) => status === "proved").length;
const billed = provider.billedUsd();

const rows: [string, unknown, boolean][] = [
  ["Minutes", ((Date.now() - start) / 60_000).toFixed(1), true],
  ["Kills of the program", died, died === kills],
  ["Kills of Lean processes", workerKills, true],
  ["Requests, faults, outages", `${provider.requests.length}, ${provider.faults}, ${provider.outages}`, true],
  ["Runs, and how the last ended", `${run.id}, ${run.stopped}`, run.id === 1 && last.exitCode === 0],
  ["Targets proved", `${proved} of ${targets.length}`, proved > 0],
  ["Lemmas kept, lost", `${kept.size}, ${lost.length}`, kept.size > 0 && lost.length === 0],
  ["Stored proofs bought again", boughtAgain.length, boughtAgain.length === 0],
  [
    "Server's bill, ledger, cap",
    `$${billed.toFixed(2)}, $${run.costUsd.toFixed(2)}, $${budget}`,
    billed <= run.costUsd && run.costUsd <= budget,
  ],
  ["Integrity, after every kill", [...integrity].join("; "), integrity.size === 1 && integrity.has("ok")],
  ["Stray processes", strays.length, strays.length === 0],
  ["MB in the last process's 2nd, 4th quarter", `${early.toFixed(0)}, ${late.toFixed(0)}`, late <= MOST_GROWTH * early],
];
for (const [name, value, ok] of rows) console.log(`${ok ? "    " : "FAIL"} ${name}: ${String(value)}`);
if (rows.every(([, , ok]) => ok)) workspace.remove();
else console.log(`The run is kept in ${workspace.dir}.`);
process.exit(rows.every(([, , ok]) => ok) ? 0 : 1);
