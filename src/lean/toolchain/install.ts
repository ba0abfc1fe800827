import { existsSync, readFileSync } from "node:fs";
import { rename, rm, writeFile } from "node:fs/promises";
import { homedir } from "node:os";
import { basename, join } from "node:path";
import { UsageError } from "../../errors.ts";
import { withLock } from "../../setup/lock.js";
import { cachePath } from "../cache.ts";
import type { Host } from "../host.ts";
import { complaintOf, run, variables, which } from "../process.ts";

/** conda-forge has no later patch, and this one has known bugs in its kernel. */
const CONDA_VERSION = "4.33.0";
const ELAN_VERSION = "4.33.1";
const SIZE = "about 800 MB to download, 4 GB on disk";
const NETWORK_SETTINGS = /^(\w+_PROXY|SSL_CERT_\w+|\w+_CA_BUNDLE|(CONDA|MAMBA)\w+)$/i;

export const HOW_TO_GET_LEAN =
  "Install elan (https://github.com/leanprover/elan) or micromamba, or put `lean` on PATH.";

export function findElan(): string | undefined {
  return which("elan", join(process.env.ELAN_HOME || join(homedir(), ".elan"), "bin"));
}

/** The program that a private Lean would be installed with. */
export function findInstaller(): string | undefined {
  return findConda() ?? findElan();
}

/** The version that it would install. */
export function privateVersion(): string {
  return !findConda() && findElan() ? ELAN_VERSION : CONDA_VERSION;
}

/** Written last, so that an interrupted install counts as none. It holds the path of `lean`. */
function receipt(): string {
  return cachePath(`lean-${privateVersion()}.installed`);
}

export function findPrivateLean(): string | undefined {
  const lean = existsSync(receipt()) ? readFileSync(receipt(), "utf8") : undefined;
  return lean && existsSync(lean) ? lean : undefined;
}

export function installPrivateLean(host: Host): Promise<string> {
  const install = async (): Promise<string> => {
    const lean = await installWithAny(cachePath(`lean-${privateVersion()}`), host);
    await writeFile(`${receipt()}.draft`, lean);
    await rename(`${receipt()}.draft`, receipt());
    return lean;
  };
  return withLock(`${receipt()}.lock`, async () => findPrivateLean() ?? install(), host.signal);
}

/** Returns the path of `lean`. `home` takes the place of the user's own elan folder. */
export function installWithElan(elan: string, toolchain: string, host: Host, home?: string): Promise<string> {
  host.notify(`Installing ${toolchain} with elan${home ? ` into ${home}` : ""} (${SIZE}).`);
  return leanOfElan(elan, toolchain, host, home);
}

export async function leanOfElan(elan: string, toolchain: string, host: Host, home?: string): Promise<string> {
  const argv = [elan, "run", "--install", toolchain, "lean", "--print-prefix"];
  const output = await runInstaller(argv, home ? { ELAN_HOME: home } : {}, toolchain, host);
  return join(output.slice(output.lastIndexOf("\n") + 1), "bin", "lean");
}

async function installWithAny(folder: string, host: Host): Promise<string> {
  const [conda, elan] = [findConda(), findElan()];
  await rm(folder, { recursive: true, force: true });
  if (conda) return installWithConda(conda, folder, host);
  if (elan) return installWithElan(elan, `leanprover/lean4:v${ELAN_VERSION}`, host, folder);
  throw new UsageError(`Lean was not found, nor a program to install it with. ${HOW_TO_GET_LEAN}`);
}

async function installWithConda(conda: string, folder: string, host: Host): Promise<string> {
  host.notify(`Installing Lean ${CONDA_VERSION} from conda-forge with ${basename(conda)} into ${folder} (${SIZE}).`);
  const channel = ["--override-channels", "--channel", "conda-forge"];
  const packages = cachePath("conda");
  const argv = [conda, "create", "--yes", "--quiet", "--prefix", folder, ...channel, `lean4=${CONDA_VERSION}`];
  // Left to itself, it would keep its downloads and its list of environments in the home folder.
  const env = {
    ...condaSettings(),
    HOME: packages,
    MAMBA_ROOT_PREFIX: packages,
    CONDA_PKGS_DIRS: join(packages, "pkgs"),
  };
  await rm(packages, { recursive: true, force: true });
  await runInstaller(argv, env, `Lean ${CONDA_VERSION}`, host);
  await rm(packages, { recursive: true, force: true });
  return join(folder, "bin", "lean");
}

/** The user's files of settings, which may name a mirror or a proxy. */
function condaSettings(): Record<string, string> {
  const files = ["CONDARC", "MAMBARC"].map(
    (name) => [name, process.env[name] ?? join(homedir(), `.${name.toLowerCase()}`)] as const,
  );
  return Object.fromEntries(files.filter(([, file]) => existsSync(file)));
}

async function runInstaller(argv: string[], env: Record<string, string>, what: string, host: Host): Promise<string> {
  const result = await run({ argv, env: { ...variables(NETWORK_SETTINGS), ...env } }, { signal: host.signal });
  if (!result.ok) throw new UsageError(`Could not install ${what} with ${argv[0]}: ${complaintOf(result)}`);
  return result.stdout;
}

function findConda(): string | undefined {
  return which("micromamba") ?? which("mamba") ?? which("conda");
}
