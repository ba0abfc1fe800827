import { existsSync, realpathSync } from "node:fs";
import { dirname, join } from "node:path";
import { UsageError } from "../errors.ts";
import type { Host } from "./host.ts";
import { findElan, findPrivateLean, installPrivateLean, installWithElan } from "./install.ts";
import { complaintOf, run, which } from "./process.ts";

export interface Toolchain {
  /** The `lean` program. */
  path: string;
  version: string;
  commit: string;
  /** The folder that holds its `bin` and `lib`. */
  prefix: string;
  origin: "elan" | "PATH" | "private install";
}

/** The toolchain that a project pins, through elan; else `lean` on PATH; else our own. Installs nothing. */
export async function findToolchain(pinned: string | null): Promise<Toolchain | null> {
  const elan = findElan();
  if (elan && pinned) {
    const lean = await installedByElan(elan, pinned);
    return lean ? describe(lean, "elan") : null;
  }
  const onPath = await leanOnPath();
  if (onPath) return describe(onPath, "PATH");
  const own = findPrivateLean();
  return own ? describe(own, "private install") : null;
}

export async function provideToolchain(pinned: string | null, host: Host): Promise<Toolchain> {
  const toolchain = (await findToolchain(pinned)) ?? (await installToolchain(pinned, host));
  if (pinned && toolchain.origin !== "elan" && !pinned.endsWith(toolchain.version)) {
    host.notify(
      `The project pins ${pinned}, but without elan Lean ${toolchain.version} is used. Install elan to mend that.`,
    );
  }
  return toolchain;
}

async function installToolchain(pinned: string | null, host: Host): Promise<Toolchain> {
  const elan = findElan();
  return elan && pinned
    ? describe(await installWithElan(elan, pinned, host), "elan")
    : describe(await installPrivateLean(host), "private install");
}

/** elan's `lean` is a proxy that picks a toolchain by the folder, and wants to write: the real one is used instead. */
async function leanOnPath(): Promise<string | undefined> {
  const lean = which("lean");
  if (!lean) return undefined;
  const elan = join(dirname(lean), "elan");
  if (!existsSync(elan)) return lean;
  const chosen = await run({ argv: [elan, "which", "lean"] });
  return chosen.ok ? chosen.stdout : undefined;
}

/** Without `--install`, `elan run` fails on a toolchain that it does not have. */
async function installedByElan(elan: string, toolchain: string): Promise<string | undefined> {
  const prefix = await run({ argv: [elan, "run", toolchain, "lean", "--print-prefix"] });
  return prefix.ok ? join(prefix.stdout, "bin", "lean") : undefined;
}

async function describe(path: string, origin: Toolchain["origin"]): Promise<Toolchain> {
  const [banner, prefix] = await Promise.all([
    run({ argv: [path, "--version"] }),
    run({ argv: [path, "--print-prefix"] }),
  ]);
  const version = /version (4\.[^\s,)]+)/.exec(banner.stdout)?.[1];
  if (!version) throw new UsageError(`${path} is not a working Lean 4: ${complaintOf(banner)}`);
  const commit = /commit (\w+)/.exec(banner.stdout)?.[1] ?? realpathSync(path);
  return { path, version, commit, prefix: prefix.stdout, origin };
}
