import { dirname, delimiter } from "node:path";
import { provideToolchain } from "../../src/lean/toolchain.ts";

/** Finds or installs Lean before any test, and puts it on PATH for the tests that give themselves another cache folder. */
export default async function setUp(): Promise<void> {
  const { path } = await provideToolchain(null, { notify: console.error, signal: new AbortController().signal });
  process.env.PATH = `${process.env.PATH}${delimiter}${dirname(path)}`;
}
