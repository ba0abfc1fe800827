import { existsSync, realpathSync } from "node:fs";
import { dirname, join } from "node:path";
import { UsageError } from "../../errors.ts";
import { hashOf, requireCache } from "../cache.ts";
import type { Host } from "../host.ts";
import {
  findElan,
  findPrivateLean,
  installPrivateLean,
  installWithElan,
  leanOfElan,
  privateVersion,
} from "./install.ts";
import { complaintOf, run, which } from "../process.ts";

export interface Toolchain {
  /** The `lean` program. */
  path: string;
  version: string;
  commit: string;
  /** The folder that holds its `bin` and `lib`. */
  prefix: string;
  origin: "elan" | "PATH" | "private install";
}

/** A release or a nightly build, with or without its origin. A channel such as `stable` names no version. */
const PINNED_VERSION = /(?:^|:)(?:v?(\d+\.\d+\.\d+\S*)|(nightly-\d{4}-\d\d-\d\d\S*))$/;

/**
 * The pinned toolchain, through elan; else `lean` on PATH or our own, whichever first has the pinned version. Null if it
 * has yet to be installed. Throws if only elan could install it.
 */
export async function findToolchain(pinned: string | null, host: Host): Promise<Toolchain | null> {
  requireCache();
  const elan = findElan();
  if (elan && pinned) {
    const isInstalled = (await toolchainsOf(elan)).some((name) => name.endsWith(pinned));
    return isInstalled ? describe(await leanOfElan(elan, pinned, host), "elan") : null;
  }
  const [, release, nightly] = PINNED_VERSION.exec(pinned ?? "") ?? [];
  const fits = (version: string): boolean => (release ? version === release : version.endsWith(nightly ?? ""));
  const candidates = [
    [await leanOnPath(), "PATH"],
    [findPrivateLean(), "private install"],
  ] as const;
  let other: Toolchain | undefined;
  for (const [path, origin] of candidates) {
    const toolchain = path ? await describe(path, origin) : undefined;
    if (toolchain && fits(toolchain.version)) return toolchain;
    other ??= toolchain;
  }
  if (fits(privateVersion())) return null;
  throw new UsageError(
    `The project's lean-toolchain pins ${pinned}, but ${other ? `the Lean here is ${other.version}` : "no Lean is here"}. ` +
      "Install elan (https://github.com/leanprover/elan), which fetches that version, or put its `lean` on PATH.",
  );
}

export async function provideToolchain(pinned: string | null, host: Host): Promise<Toolchain> {
  const toolchain = (await findToolchain(pinned, host)) ?? (await installToolchain(pinned, host));
  const doubt = doubtAbout(toolchain, pinned);
  if (doubt) host.notify(doubt);
  return toolchain;
}

/** A warning, if only elan could tell whether the toolchain is the one that the project asks for. */
export function doubtAbout({ origin, version }: Toolchain, pinned: string | null): string | null {
  if (!pinned || origin === "elan" || PINNED_VERSION.test(pinned)) return null;
  return `The project pins ${pinned}, and Lean ${version} is used. Install elan to check it with its own toolchain.`;
}

async function installToolchain(pinned: string | null, host: Host): Promise<Toolchain> {
  const elan = findElan();
  return elan && pinned
    ? describe(await installWithElan(elan, pinned, host), "elan")
    : describe(await installPrivateLean(host), "private install");
}

/** elan's `lean` is a proxy that picks a toolchain by the folder, and may download one: the real one is used instead. */
async function leanOnPath(): Promise<string | undefined> {
  const lean = which("lean");
  if (!lean) return undefined;
  const elan = join(dirname(realpathSync(lean)), "elan");
  if (!existsSync(elan)) return lean;
  if ((await toolchainsOf(elan)).length === 0) return undefined;
  const chosen = await run({ argv: [elan, "which", "lean"], cwd: "/" });
  return chosen.ok ? chosen.stdout : undefined;
}

/** Every other command of elan installs a missing toolchain without a word. */
async function toolchainsOf(elan: string): Promise<string[]> {
  const { stdout } = await run({ argv: [elan, "toolchain", "list"] });
  return stdout.match(/^\S+(?= \(|$)/gm) ?? [];
}

async function describe(path: string, origin: Toolchain["origin"]): Promise<Toolchain> {
  const [banner, prefix] = await Promise.all([
    run({ argv: [path, "--version"] }),
    run({ argv: [path, "--print-prefix"] }),
  ]);
  const version = /version (4\.[^\s,)]+)/.exec(banner.stdout)?.[1];
  if (!version) throw new UsageError(`${path} is not a working Lean 4: ${complaintOf(banner)}`);
  const commit = /commit (\w+)/.exec(banner.stdout)?.[1] ?? hashOf(realpathSync(path), version);
  return { path, version, commit, prefix: prefix.stdout, origin };
}
