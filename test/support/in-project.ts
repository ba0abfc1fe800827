/** `npm run test:toolchain -- PROJECT [VITEST FLAGS]` runs the tests that face Lean with that project's toolchain. */
import { resolve } from "node:path";
import { execa } from "execa";
import { findProject } from "../../src/lean/project/project.ts";

const [folder, ...flags] = process.argv.slice(2);
const project = folder && findProject(resolve(process.env.INIT_CWD ?? "", folder));
if (!project) {
  console.error("Name a folder of a Lake project: npm run test:toolchain -- PROJECT");
  process.exit(2);
}

const env = { PROVE_TEST_PROJECT: project };
const tests = ["test/lean/", "test/auto/mathlib.test.ts", "test/audit/mathlib.test.ts"];
const { exitCode } = await execa("vitest", ["run", ...tests, ...flags], {
  env,
  stdio: "inherit",
  reject: false,
});
process.exit(exitCode ?? 1);
