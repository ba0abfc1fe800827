import { tmpdir } from "node:os";
import { join } from "node:path";
import { afterAll } from "vitest";
import type { Checker, RequestOptions } from "../../src/lean/checker.ts";
import { LocalLean, type LocalOptions } from "../../src/lean/local.ts";
import { run } from "../../src/lean/process.ts";
import type { Methods, Source } from "../../src/lean/protocol.ts";
import { project, toolchain } from "./toolchain.ts";
import { inForm } from "./modules.ts";

/** Lean for a test file or a `describe` block, closed after its last test. Call it outside the tests. */
export function sharedLean(options: LocalOptions = {}): LocalLean {
  const lean = new LocalLean({ jobs: 1, checker: process.env.PROVE_CHECKER === "core" ? "core" : "auto", ...options });
  afterAll(() => lean.close());
  return lean;
}

/** A source that need not be on disk. */
export function source(text: string, path = join(project ?? tmpdir(), "Example.lean")): Source {
  return { path, text: inForm(text) };
}

/** The result of a request that is expected to get one. */
export async function ask<Method extends keyof Methods>(
  lean: Checker,
  method: Method,
  params: Methods[Method]["params"],
  options?: RequestOptions,
): Promise<Methods[Method]["result"]> {
  const outcome = await lean.request(method, params, options);
  if (!outcome.ok) throw new Error(`${method}: ${outcome.cause}: ${outcome.message}`);
  return outcome.result;
}

/** What `lean FILE` says, with nothing of ours involved. */
export async function plainLean(file: string): Promise<{ ok: boolean; output: string }> {
  const { ok, stdout, stderr } = await run({ argv: [(await toolchain()).path, file] });
  return { ok, output: stdout + stderr };
}
