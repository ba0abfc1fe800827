import { basename } from "node:path";
import { messageOf, UsageError } from "../../errors.ts";
import { type Build, build } from "./build.ts";
import { cachePath, makeOnce } from "../cache.ts";
import type { LeanFile } from "../project/context.ts";
import { readHeader } from "../project/header.ts";
import { Snapshot } from "../project/snapshot.ts";
import type { Host } from "../host.ts";
import { Judges } from "../judge/judges.ts";
import { planMemory } from "../pool/memory.ts";
import { saveProgram } from "./native.ts";
import type { Methods } from "../protocol.ts";
import { Requests } from "../pool/requests.ts";
import type { Sandbox } from "../sandbox.ts";
import type { Toolchain } from "./toolchain.ts";

const TRIALS = [
  { name: "true_proof", statement: "2 + 2 = 4", proof: "by decide", sound: true },
  { name: "false_proof", statement: "2 + 2 = 5", proof: "by rfl", sound: false },
  { name: "cheating_proof", statement: "2 + 2 = 6", proof: "sorryAx _ false", sound: false },
];

class SelfTestError extends UsageError {}

/** A build that has told right proofs from wrong ones. If only the core alone can, that is what is used. */
export async function testedBuild(
  toolchain: Toolchain,
  sandbox: Sandbox,
  sources: string,
  coreOnly: boolean,
  host: Host,
): Promise<Build> {
  const built = await build(toolchain, sources, coreOnly, host);
  if (built.modules.length > 0) await saveProgram(built, host);
  try {
    await makeOnce(cachePath("tested", basename(built.folder)), () => selfTest(built, sandbox, host), host.signal);
    return built;
  } catch (error) {
    if (!(error instanceof SelfTestError) || built.modules.length === 0) throw error;
    const core = await testedBuild(toolchain, sandbox, sources, true, host);
    const failed = built.modules.map((module) => ({ module, error: error.message }));
    return { ...core, leftOut: [...built.leftOut, ...failed] };
  }
}

async function selfTest(built: Build, sandbox: Sandbox, { signal }: Host): Promise<void> {
  const source = { path: cachePath("SelfTest.lean"), text: fileWith(() => "sorry") };
  const header = readHeader(source.text);
  const imports = { build: built, sandbox, lake: null, header, setup: null, snapshot: new Snapshot(header, null) };
  const file: LeanFile = { ...source, id: "self-test", imports, setup: null };
  const results = await Promise.allSettled([testServer(file, signal), testJudge(file, signal)]);
  signal.throwIfAborted();
  const failure = results.find((result) => result.status === "rejected");
  if (!failure) return;
  const { version, path } = built.toolchain;
  throw new SelfTestError(
    `The checker fails its self-test with Lean ${version} (${path}): ${messageOf(failure.reason)}`,
  );
}

async function testServer(file: LeanFile, signal: AbortSignal): Promise<void> {
  const requests = new Requests(planMemory(1).workers);
  const ask = async <Method extends keyof Methods>(
    method: Method,
    params: { target: string } & Record<string, unknown>,
  ): Promise<Methods[Method]["result"]> => {
    const outcome = await requests.send<Methods[Method]["result"]>({ file, target: params.target }, method, params, {
      signal,
    });
    if (!outcome.ok) throw new Error(outcome.message);
    return outcome.result;
  };
  try {
    for (const { name: target, proof, sound } of TRIALS) {
      const { goal } = await ask("open", { target });
      const { verdict } = await ask("check", { target, goal, code: proof });
      if ((verdict === "proof") !== sound) throw new Error(`the server's verdict on ${target} is "${verdict}".`);
    }
  } finally {
    await requests.close();
  }
}

async function testJudge(file: LeanFile, signal: AbortSignal): Promise<void> {
  const judges = new Judges(planMemory(1).judges, signal);
  const solution = fileWith(({ proof }) => proof);
  const { verdicts } = await judges.judge(file, solution, {}).finally(() => judges.close());
  for (const { name, sound } of TRIALS) {
    const status = verdicts.find(({ target }) => target === name)?.status;
    if ((status === "proved") !== sound) throw new Error(`the judge's verdict on ${name} is "${status}".`);
  }
}

function fileWith(proofOf: (trial: (typeof TRIALS)[number]) => string): string {
  return TRIALS.map((trial) => `theorem ${trial.name} : ${trial.statement} := ${proofOf(trial)}\n`).join("\n");
}
