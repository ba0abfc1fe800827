/**
 * `npm run bench:gate -- PROJECT MODULE [FOLDER…]` gates every theorem in the folders of a built Lake project, as if it
 * imported MODULE. With no folder, it gates the sources of MODULE and its imports.
 */
import { mkdtempSync, readdirSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { execa } from "execa";
import { pinnedToolchain } from "../../src/lean/project/project.ts";
import { Compiler } from "../../src/lean/toolchain/compiler.ts";
import { readModules, SOURCES, withImports } from "../../src/lean/toolchain/modules.ts";
import { provideToolchain } from "../../src/lean/toolchain/toolchain.ts";

const [folder, module, ...folders] = process.argv.slice(2);
if (!folder || !module) {
  console.error("Usage: npm run bench:gate -- PROJECT MODULE [FOLDER…]");
  process.exit(2);
}

const project = resolve(process.env.INIT_CWD ?? "", folder);
const filesIn = (top: string, extension: string) =>
  readdirSync(top, { recursive: true, encoding: "utf8" })
    .filter((file) => file.endsWith(extension))
    .map((file) => join(top, file));

const host = { notify: console.error, signal: new AbortController().signal };
const toolchain = await provideToolchain(pinnedToolchain(project), host);
const [programs, libraries] = [join(toolchain.prefix, "bin"), join(toolchain.prefix, "lib", "lean")];
const work = mkdtempSync(join(tmpdir(), "prove-bench-"));
const env = { PATH: `${programs}:${process.env.PATH}` };
try {
  const gate = [...withImports(readModules(SOURCES).core)].filter(({ name }) => name === "Prove.Gate");
  await new Compiler(toolchain, host).gather(gate, work);
  const here = execa({ cwd: import.meta.dirname, env: { ...env, LEAN_PATH: work }, stdio: "inherit" });
  const survey = join(work, "survey");
  await here`lean -c ${survey}.c Survey.lean`;
  await here`leanc -leanshared -o ${survey} ${filesIn(work, ".c")} -lleanshared -Wl,-rpath,${libraries}`;
  const files = folders.flatMap((name) => filesIn(join(project, name), ".lean"));
  await execa("lake", ["env", survey, toolchain.prefix, module, ...files], { cwd: project, env, stdio: "inherit" });
} finally {
  rmSync(work, { recursive: true });
}
