import { cpSync, existsSync, mkdtempSync, readdirSync, readFileSync, rmSync, statSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { execa } from "execa";
import { afterAll, beforeAll, expect, test } from "vitest";
import { ROOT } from "../support/cli.ts";
import { commitAll, folderWith, git, PATIENTLY } from "../support/system.ts";

const THEOREM = "theorem twice (n : Nat) : n + n = 2 * n := by\n  sorry\n";

const LIBRARY_USER = `import * as library from "lean-prove";
const { targets } = await library.prove(["Library.lean"], { db: "library.db" });
console.log(JSON.stringify({ exports: Object.keys(library), status: targets[0].status }));`;

const scratch = mkdtempSync(join(tmpdir(), "prove-install-"));
const clone = join(scratch, "clone");

/** npm tells its scripts about this project, and a user's npm would not know that. */
const inherited = Object.entries(process.env).filter(
  ([name]) => !/^(npm_(package|lifecycle|config_local)|PROVE_MODEL)/.test(name),
);
const env = { ...Object.fromEntries(inherited), npm_config_better_sqlite3_local_prebuilds: scratch };
const inFolder = (cwd: string) => execa({ cwd, env, extendEnv: false });

beforeAll(async () => {
  const files = git(ROOT, "ls-files", "-z", "--cached", "--others", "--exclude-standard").split("\0");
  for (const file of files.filter((name) => name && existsSync(join(ROOT, name))))
    cpSync(join(ROOT, file), join(clone, file));
  commitAll(clone);

  // SQLite may take minutes to compile, so its installer is offered the binary that these tests run with.
  const sqlite = join(ROOT, "node_modules/better-sqlite3");
  const { version } = JSON.parse(readFileSync(join(sqlite, "package.json"), "utf8"));
  const prebuilt = `better-sqlite3-v${version}-node-v${process.versions.modules}-${process.platform}-${process.arch}.tar.gz`;
  await inFolder(sqlite)`tar -czf ${join(scratch, prebuilt)} build/Release/better_sqlite3.node`;
});
afterAll(() => rmSync(scratch, { recursive: true, force: true }));

test("a fresh clone sets itself up, through a kill and two starts at once, and then does no more", async () => {
  const prove = () => inFolder(scratch)(join(clone, "prove"), ["status", "--json"], { reject: false });
  const interrupted = prove();
  await expect.poll(() => existsSync(join(clone, "node_modules/zod")), PATIENTLY).toBe(true);
  interrupted.kill("SIGKILL");
  expect((await interrupted).stderr).toMatch(/Installing the npm packages.*MB/);

  expect(await Promise.all([prove(), prove()])).toMatchObject([{ exitCode: 0 }, { exitCode: 0 }]);
  const built = statSync(join(clone, "dist")).ino;
  expect(await prove()).toMatchObject({ exitCode: 0, stderr: "" });
  expect(statSync(join(clone, "dist")).ino).toBe(built);
  expect(git(clone, "status", "--porcelain")).toBe("");
});

async function tarball() {
  const { stdout } = await inFolder(clone)`npm pack --silent`;
  return join(clone, stdout.trim());
}

test.each([
  ["the tarball", tarball, "prove"],
  ["a git URL", async () => `git+${pathToFileURL(clone).href}`, "lean-prove"],
])("installed from %s, it proves a theorem by command and by library", async (_, specifier, command) => {
  const folder = folderWith({
    "package.json": "{}",
    "user.mjs": LIBRARY_USER,
    "Library.lean": THEOREM,
    "work/A.lean": THEOREM,
  });
  await inFolder(folder)`npm install --prefer-offline --no-audit ${await specifier()}`;
  const installed = join(folder, "node_modules/lean-prove");
  const contents = () => readdirSync(installed, { recursive: true, encoding: "utf8" }).toSorted();
  const before = contents();
  expect(before).toEqual(expect.arrayContaining(["dist/index.d.ts", "problems", "src/dashboard/assets"]));

  const inWork = inFolder(join(folder, "work"));
  const program = join(folder, "node_modules/.bin", command);
  expect(JSON.parse((await inWork`${program} A.lean --json`).stdout).targets).toMatchObject([{ status: "proved" }]);
  await inWork`${program} report --out report.html`;
  expect(readdirSync(join(folder, "work")).toSorted()).toEqual(["A.lean", "report.html", "runs"]);

  const { stdout } = await inFolder(folder)`${process.execPath} user.mjs`;
  expect(JSON.parse(stdout)).toEqual({ exports: ["prove", "verify"], status: "proved" });
  expect(contents()).toEqual(before);
});
