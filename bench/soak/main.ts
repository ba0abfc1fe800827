/**
 * `npm run bench:soak [-- MINUTES]`: one batch of tool conversations under provider faults, killed Lean workers and kills of the program.
 * After the kills one process runs on, so that its memory shows, until the budget ends it.
 */
import { setTimeout as sleep } from "node:timers/promises";
import type { Result } from "../../src/results.ts";
import { Workspace } from "../../test/support/cli.ts";
import { LEMMA_PROOF, problemFiles } from "./problems.ts";
import { family, type Process, survivors } from "./processes.ts";
import { MAX_TOKENS, PRICE, Provider } from "./provider.ts";

const minutes = Number(process.argv[2] ?? 30);
const budget = 5 * minutes;
const kills = Math.ceil(0.8 * minutes);
const SAMPLE_MS = 2000;
const WORKER_KILL_CHANCE = 1 / 45;
const MEAN_WORKING_SECONDS = 25;
/** Added before each start, so that every kill meets work at all its stages. */
const NEW_TARGETS = 3;
const OUTAGE = { everyMs: Math.min(270, Math.max(120, 30 * minutes)) * 1000, seconds: 20 };
const MOST_GROWTH = 1.15;
/** In a shorter run the last process is still warming up. */
const LEAST_MINUTES_FOR_MEMORY = 15;
const CONCURRENCY = 4;
/** After the calls in flight and so many more, an outage must be probed with tiny calls. */
const TRIES_IN_OUTAGE = 3;

const provider = new Provider();
await provider.start();
const workspace = new Workspace({ "prove.toml": "stall = 10\n" });
const command =
  `problems --json --no-auto --jobs 1 --concurrency ${CONCURRENCY} --model scripted --base-url ${provider.url}
  --price ${PRICE.input},${PRICE.output} --max-tokens ${MAX_TOKENS} --budget ${budget}`.split(/\s+/);

const column = <Value>(sql: string): Value[] => workspace.sql<{ value: Value }>(sql).map(({ value }) => value);
const lemmas = new Set<string>();
/** For each goal whose proof had been paid for, how many requests there had been by then. */
const paid = new Map<string, number>();
const strays: Process[] = [];
const integrity = new Set<string>();
let workerKills = 0;
let posed = 0;
/** The calls that were in flight at a kill. */
const interrupted = new Set<number>();

function pose(more: number): void {
  posed += more;
  for (const [path, text] of Object.entries(problemFiles(posed))) workspace.write(path, text);
}

/** Runs the command, killing a Lean process now and then. `seconds` count from its first request, or from its start. */
async function live(seconds: number, from: "request" | "start", then: "kill" | "drain") {
  const program = workspace.run(command);
  const earlierRequests = provider.requests.length;
  let until = Infinity;
  const memory: number[] = [];
  let processes: Process[] = [];
  while (!(await Promise.race([program, sleep(SAMPLE_MS * (0.5 + Math.random()))]))) {
    if (from === "start" || provider.requests.length > earlierRequests)
      until = Math.min(until, Date.now() + seconds * 1000);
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
  for (const id of column<number>("SELECT id AS value FROM calls WHERE state = 'sent'")) interrupted.add(id);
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
  pose(NEW_TARGETS);
  const { signal, stderr } =
    kill % 6 === 5
      ? await live(5 * Math.random(), "start", "kill")
      : await live(2 * MEAN_WORKING_SECONDS * Math.random(), "request", "kill");
  if (signal === "SIGKILL") died++;
  else console.error(`The run ended by itself:\n${stderr}`);
}
pose(minutes);
const last = await live(Math.max(60 * minutes - (Date.now() - start) / 1000, 20 * minutes, 120), "request", "drain");
clearInterval(outages);
await provider.stop();
if (!last.stdout) throw new Error(last.stderr);

const { run, targets } = JSON.parse(last.stdout) as Result;
const kept = new Set(column<string>("SELECT statement AS value FROM solved_lemmas"));
const lost = [...lemmas].filter((statement) => !kept.has(statement));
const boughtAgain = provider.requests.filter(({ goal }, index) => index >= (paid.get(goal) ?? Infinity));
const [answeredTwice] = column<number>(`SELECT count(*) - count(DISTINCT digest) AS value FROM transcripts
  WHERE reply IS NOT NULL AND parent_id IS NOT NULL AND instr(prompt, '"toolCallId"')`);
const [writtenOff = 0] = column<number>(
  "SELECT total(cost_nanos) / 1e9 AS value FROM calls WHERE state IN ('lost', 'dropped')",
);
const [unanswered = 0] = column<number>(
  "SELECT count(*) AS value FROM calls WHERE state IN ('lost', 'dropped') AND step != 'probe'",
);
const forced = provider.broken + interrupted.size + provider.outages * (CONCURRENCY + TRIES_IN_OUTAGE);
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
  ["Turns of a conversation answered twice", answeredTwice, answeredTwice === 0],
  ["Malformed requests", provider.invalid.length, provider.invalid.length === 0],
  [
    "Written off, and its share of the cap",
    `$${writtenOff.toFixed(2)}, ${((100 * writtenOff) / budget).toFixed(1)}%`,
    true,
  ],
  ["Calls written off, and the most that faults and kills force", `${unanswered}, ${forced}`, unanswered <= forced],
  [
    "Server's bill, ledger, cap",
    `$${billed.toFixed(2)}, $${run.costUsd.toFixed(2)}, $${budget}`,
    billed <= run.costUsd && run.costUsd <= budget,
  ],
  ["Integrity, after every kill", [...integrity].join("; "), integrity.size === 1 && integrity.has("ok")],
  ["Stray processes", strays.length, strays.length === 0],
  [
    "MB in the last process's 2nd, 4th quarter",
    `${early.toFixed(0)}, ${late.toFixed(0)}`,
    minutes < LEAST_MINUTES_FOR_MEMORY || late <= MOST_GROWTH * early,
  ],
];
for (const [name, value, ok] of rows) console.log(`${ok ? "    " : "FAIL"} ${name}: ${String(value)}`);
if (rows.every(([, , ok]) => ok)) workspace.remove();
else console.log(`The run is kept in ${workspace.dir}.`);
process.exit(rows.every(([, , ok]) => ok) ? 0 : 1);
