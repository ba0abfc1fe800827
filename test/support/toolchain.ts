import { pinnedToolchain } from "../../src/lean/project/project.ts";
import { provideToolchain } from "../../src/lean/toolchain/toolchain.ts";

/** The Lake project that `npm run test:toolchain` was given. The tests' sources then lie in it. */
export const project = process.env.PROVE_TEST_PROJECT;

/** The Lean under test, found or installed as the product does it. */
export function toolchain() {
  const host = { notify: console.error, signal: new AbortController().signal };
  return provideToolchain(project ? pinnedToolchain(project) : null, host);
}
