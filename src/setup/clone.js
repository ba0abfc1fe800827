import { spawn } from "node:child_process";
import { createHash } from "node:crypto";
import { once } from "node:events";
import { chmodSync, existsSync, readdirSync, readFileSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { withLock } from "./lock.js";
import { watched } from "./watchdog.js";

const ROOT = fileURLToPath(new URL("../..", import.meta.url));
/** npm writes this last, so an interrupted install has none. */
const NPM_RECEIPT = join(ROOT, "node_modules/.package-lock.json");
const OPEN_DATABASE = [process.execPath, "-e", "new (require('better-sqlite3'))(':memory:')"];

/**
 * Each step leaves a stamp of what it was done for, and is done again when that has changed.
 *
 * @typedef {{ stamp: string, inputs: string, make: () => Promise<void> }} Step
 */

/**
 * Makes a clone ready to run, or exits with status 2. Packing it needs no SQLite, which may take minutes to compile.
 *
 * @param {{ database: boolean }} needs
 */
export async function setUp({ database }) {
  try {
    requireNode();
    const packages = hashFiles(["package-lock.json"]);
    const sources = readdirSync(join(ROOT, "src"), { recursive: true, encoding: "utf8" });
    const program = hashFiles(sources.filter((file) => /\.[jt]s$/.test(file)).map((file) => join("src", file)));
    await ensure({ stamp: "node_modules/.prove-packages", inputs: packages, make: installPackages });
    await ensure({ stamp: "dist/.sources", inputs: program, make: compileProgram });
    const sqlite = `${packages} ${process.platform} ${process.arch} ${process.versions.modules}`;
    if (database)
      await ensure({ stamp: "node_modules/better-sqlite3/.prove-built", inputs: sqlite, make: buildSqlite });
  } catch (error) {
    console.error(`prove: ${error instanceof Error ? error.message : String(error)}`);
    process.exit(2);
  }
}

function requireNode() {
  const [major = 0, minor = 0] = process.versions.node.split(".").map(Number);
  if (major < 20 || (major === 20 && minor < 19)) {
    throw new Error(`Node.js 20.19 or later is needed, and this is ${process.versions.node}.`);
  }
}

/** @param {Step} step */
async function ensure({ stamp, inputs, make }) {
  const isDone = () => read(stamp) === inputs;
  if (isDone()) return;
  await withLock(join(ROOT, ".setup.lock"), async () => {
    if (isDone()) return;
    await make();
    writeFileSync(join(ROOT, stamp), inputs);
  });
}

async function installPackages() {
  const isIntact = existsSync(NPM_RECEIPT);
  if (isIntact && hasLockedVersions()) return;
  console.error("Installing the npm packages into node_modules (about 300 MB).");
  rmSync(NPM_RECEIPT, { force: true });
  // Without scripts, npm does not come back here through `prepare`. The one script that is needed runs in `buildSqlite`.
  const flags = ["--ignore-scripts", "--include=dev", "--no-audit", "--no-fund", "--no-dry-run", "--no-global"];
  await runOrThrow(["npm", ...(isIntact ? ["install", "--no-save"] : ["ci"]), "--prefix", ROOT, ...flags]);
}

function hasLockedVersions() {
  const { packages } = JSON.parse(read("package-lock.json") ?? "");
  return Object.keys({ ...packages[""].dependencies, ...packages[""].devDependencies })
    .map((name) => `node_modules/${name}`)
    .every((folder) => JSON.parse(read(`${folder}/package.json`) ?? "{}").version === packages[folder].version);
}

async function compileProgram() {
  const [draft, dist] = [join(ROOT, "dist.draft"), join(ROOT, "dist")];
  rmSync(draft, { recursive: true, force: true });
  const tsc = [process.execPath, "node_modules/typescript/bin/tsc"];
  await runOrThrow([...tsc, "--project", "tsconfig.build.json", "--noCheck", "--outDir", draft]);
  chmodSync(join(draft, "cli/main.js"), 0o755);
  rmSync(dist, { recursive: true, force: true });
  renameSync(draft, dist);
}

async function buildSqlite() {
  if ((await run(OPEN_DATABASE)).ok) return;
  console.error("Setting up SQLite. If no binary can be downloaded, it is compiled, which takes a minute or two.");
  const { output } = await run(["npm", "rebuild", "better-sqlite3"]);
  if ((await run(OPEN_DATABASE)).ok) return;
  const advice =
    "It needs npm's install scripts, and either a download from GitHub or Python, make and a C++ compiler.";
  throw new Error(`better-sqlite3 could not be set up. ${advice}\n${output}`);
}

/** @param {string[]} argv */
async function runOrThrow(argv) {
  const { ok, output } = await run(argv);
  if (!ok) throw new Error(`\`${argv.slice(0, 2).join(" ")}\` failed:\n${output}`);
}

/** @param {string[]} argv */
async function run(argv) {
  const child = spawn("/bin/sh", watched(argv), {
    cwd: ROOT,
    detached: true,
    stdio: ["ignore", "pipe", "pipe", "pipe"],
  });
  let output = "";
  for (const stream of [child.stdout, child.stderr]) stream?.on("data", (chunk) => (output += chunk));
  child.once("exit", () => child.stdio[3]?.destroy());
  const [code] = await once(child, "close");
  return { ok: code === 0, output: output.trim().split("\n").slice(-15).join("\n") };
}

/** @param {string[]} files */
function hashFiles(files) {
  const contents = [...files].sort().map((file) => [file, read(file)]);
  return createHash("sha256").update(JSON.stringify(contents)).digest("hex");
}

/** @param {string} file */
function read(file) {
  return existsSync(join(ROOT, file)) ? readFileSync(join(ROOT, file), "utf8") : undefined;
}
