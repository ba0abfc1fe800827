import { Command } from "commander";
import { TOOLS } from "../agent/tools.ts";
import { type Inspection, inspect, notingIn } from "../lean/toolchain/inspect.ts";
import { defaultJobs } from "../lean/pool/memory.ts";
import { assertUsable } from "../model/config.ts";
import { AGENT_PREFIX } from "../results.ts";
import { type Probe, probeModels } from "../model/probe.ts";
import type { Flags } from "../config/flags.ts";
import { resolveSettings, type Settings } from "../config/settings.ts";
import { currentModels } from "../run/models.ts";
import { readDatabase } from "../store/database.ts";
import { checkerOption, dbOption, jobsOption, jsonOption, modelOptions } from "./options.ts";
import { note, print, printJson, table } from "./terminal.ts";

interface Findings extends Omit<Inspection, "lean"> {
  node: string;
  lean: NonNullable<Inspection["lean"]> | { path: null; version: null };
  jobs: number;
  db: string;
  models: Probe[];
}

export const command = new Command("doctor")
  .description(
    "Say what was found, what is missing and how to mend it. A model or agent that is set gets one tiny call.",
  )
  .action(async ({ json, ...flags }: Flags & { json?: boolean }) => {
    const findings = await examine(resolveSettings(flags));
    if (json) printJson(findings);
    else print(describe(findings));
    if (findings.models.some(({ ok }) => !ok)) process.exitCode = 1;
    if (findings.problems.length > 0) process.exitCode = 2;
  });
for (const option of [...modelOptions(), checkerOption(), jobsOption(), dbOption(), jsonOption()])
  command.addOption(option);

async function examine(settings: Settings): Promise<Findings> {
  const host = { notify: note, signal: new AbortController().signal };
  const inspection = await inspect(process.cwd(), settings.checker === "core", host);
  const noted = notingIn(inspection.problems);
  await tryDatabase(settings).catch(noted);
  return {
    node: process.versions.node,
    ...inspection,
    lean: inspection.lean ?? { path: null, version: null },
    jobs: settings.jobs ?? defaultJobs(),
    db: settings.db,
    models: (await tryModels(settings).catch(noted)) ?? [],
  };
}

async function tryDatabase({ db }: Settings): Promise<void> {
  readDatabase(db, () => {});
}

async function tryModels(settings: Settings): Promise<Probe[]> {
  const plan = await currentModels(settings, note);
  if (!plan) return [];
  assertUsable(plan);
  return probeModels(plan, TOOLS);
}

function describe(findings: Findings): string {
  const { lean, project, checker, modules, sandbox, models, problems } = findings;
  const dependencies = Object.entries(project?.dependencies ?? {});
  const noModel = "none in use, so only automation runs. Set one with --model, PROVE_MODEL or --agent.";
  return table([
    ["Node.js", findings.node],
    ["Lean", lean.path !== null ? `${lean.version} at ${lean.path} (${lean.origin})` : "not found"],
    ["Project", project?.root ?? "none here: files can import only Lean's own libraries"],
    ...dependencies.map(([name, commit]) => ["Dependency", `${name} ${commit.slice(0, 12)}`]),
    ["Checker", checker ? [`${checker}, self-test passed`, ...modules].join(", ") : "not available"],
    ...findings.leftOut.map(({ module, error }) => ["Left out", `${module}: ${error}`]),
    [
      "Sandbox",
      sandbox.active
        ? "bubblewrap: Lean gets no keys and no network, and writes only to a scratch folder"
        : `none, because ${sandbox.reason}. Lean gets no keys, but can use the network and write files.`,
    ],
    ["Workers", String(findings.jobs)],
    ["Cache", findings.cache],
    ["Database", findings.db],
    ...(models.length === 0 ? [["Model", noModel]] : []),
    ...models.map(({ model, baseUrl, message }) =>
      model.startsWith(AGENT_PREFIX)
        ? ["Agent", `${baseUrl}: ${message}`]
        : ["Model", `${model} at ${baseUrl}: ${message}`],
    ),
    ...findings.warnings.map((warning) => ["Warning", warning]),
    ...problems.map((problem) => ["Problem", problem]),
  ]);
}
