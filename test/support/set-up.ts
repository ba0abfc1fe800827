import { mkdtempSync, rmSync, symlinkSync } from "node:fs";
import { tmpdir } from "node:os";
import { delimiter, join } from "node:path";
import { inspect } from "../../src/lean/toolchain/inspect.ts";
import { project, toolchain } from "./toolchain.ts";

/** Installs Lean and builds the checker before any test, and makes that Lean the one on PATH. */
export default async function setUp() {
  // No test may leave this machine.
  process.env.PROVE_PRICES_URL = "off";
  const { path, prefix } = await toolchain();
  const programs = mkdtempSync(join(tmpdir(), "prove-path-"));
  symlinkSync(path, join(programs, "lean"));
  symlinkSync(join(prefix, "bin/lake"), join(programs, "lake"));
  process.env.PATH = `${programs}${delimiter}${process.env.PATH}`;

  const host = { notify: console.error, signal: new AbortController().signal };
  const { problems, leftOut } = await inspect(project ?? programs, process.env.PROVE_CHECKER === "core", host);
  for (const problem of problems) console.error(problem);
  for (const { module, error } of leftOut) console.error(`Left out ${module}: ${error}`);
  return () => rmSync(programs, { recursive: true });
}
