import { existsSync, readFileSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { afterEach, expect, test, vi } from "vitest";
import { UsageError } from "../../src/errors.ts";
import { which } from "../../src/lean/process.ts";
import { provideToolchain } from "../../src/lean/toolchain/toolchain.ts";
import { folderWith, listeningHost } from "../support/system.ts";

const TOOLS = ["cat", "cp", "mkdir", "touch"].map((name) => [name, which(name) ?? name] as const);

const lean = (version: string) => `#!/bin/sh
case $1 in --version) echo "Lean (version ${version}, commit abc, Release)" ;; *) echo "\${0%/bin/lean}" ;; esac`;

/** It leaves half an install while the file `offline` exists. */
const MICROMAMBA = `#!/bin/sh
mkdir -p "$HOME/.conda"
HOME=\${0%/bin/micromamba}
echo "$@" >> "$HOME/calls"
mkdir -p "$5/bin" && cp "$HOME/download/bin/lean" "$5/bin"
if [ -e "$HOME/offline" ]; then touch "$5/half"; echo "error: no route" >&2; exit 1; fi`;

const ELAN = `#!/bin/sh
case $1 in
  toolchain) cat "$HOME/installed" ;;
  run) echo "$3" > "$HOME/installed"; echo "$ELAN_HOME" > "$HOME/calls"; echo "$HOME/download" ;;
  which) echo "$HOME/download/bin/lean" ;;
esac`;

/** A machine that has only these programs, and on which Lean 4.27.0 is what gets downloaded. */
function machineWith(files: Record<string, string>) {
  const home = folderWith({ ...files, "download/bin/lean": lean("4.27.0"), "bin/.keep": "" });
  for (const [name, path] of TOOLS) symlinkSync(path, join(home, "bin", name));
  const variables = { HOME: home, PATH: join(home, "bin"), XDG_CACHE_HOME: undefined, ELAN_HOME: undefined };
  for (const [name, value] of Object.entries(variables)) vi.stubEnv(name, value);
  return home;
}

afterEach(() => void vi.unstubAllEnvs());

test("a project's toolchain comes through elan, which says what it installs only once", async () => {
  machineWith({ ".elan/bin/elan": ELAN, "bin/lean": lean("4.33.0") });
  const host = listeningHost();
  for (let start = 0; start < 2; start++) {
    expect(await provideToolchain("leanprover/lean4:v4.27.0", host)).toMatchObject({
      version: "4.27.0",
      origin: "elan",
    });
  }
  expect(host.lines).toEqual([expect.stringMatching(/Installing leanprover\/lean4:v4.27.0 with elan .*GB/)]);
  expect(await provideToolchain(null, host)).toMatchObject({ version: "4.33.0", origin: "PATH" });
});

test("without elan, a project that pins another Lean stops before anything is installed", async () => {
  const home = machineWith({ "bin/lean": lean("4.30.0"), "bin/micromamba": MICROMAMBA });
  const host = listeningHost();
  for (const pinned of ["leanprover/lean4:v4.30.0", "leanprover/lean4:4.30.0", "v4.30.0"])
    expect(await provideToolchain(pinned, host)).toMatchObject({ origin: "PATH" });
  for (const pinned of ["v4.24.0", "v4.30.0-rc1", "v14.30.0", "nightly-2026-01-02"]) {
    await expect(provideToolchain(`leanprover/lean4:${pinned}`, host)).rejects.toSatisfy(
      (error: Error) =>
        error instanceof UsageError && error.message.includes(`${pinned}, but the Lean here is 4.30.0. Install elan`),
    );
  }
  expect([host.lines, existsSync(join(home, "calls"))]).toEqual([[], false]);

  await provideToolchain("stable", host);
  expect(host.lines).toEqual([expect.stringMatching(/pins stable, and Lean 4.30.0 is used/)]);
  expect(await provideToolchain("leanprover/lean4:v4.33.0", host)).toMatchObject({ origin: "private install" });
});

test("elan's proxy on PATH stands for the real program", async () => {
  const home = machineWith({ "bin/elan": ELAN, "bin/lean": "#!/bin/sh\nexit 1", installed: "stable (default)\n" });
  expect((await provideToolchain(null, listeningHost())).path).toBe(join(home, "download/bin/lean"));
});

test("a private install is made once by concurrent starts, and afresh after a broken one", async () => {
  const home = machineWith({ "bin/micromamba": MICROMAMBA, offline: "" });
  const host = listeningHost();
  await expect(provideToolchain(null, host)).rejects.toThrow(/Could not install Lean 4.33.0 .*no route/);
  rmSync(join(home, "offline"));
  writeFileSync(join(home, "calls"), "");

  const [first, second] = await Promise.all([provideToolchain(null, host), provideToolchain(null, host)]);
  expect(first).toEqual(second);
  expect(first).toMatchObject({ origin: "private install", prefix: join(home, ".cache/lean-prove/lean-4.33.0") });
  expect([join(first.prefix, "half"), join(home, ".conda")].filter(existsSync)).toEqual([]);
  expect(readFileSync(join(home, "calls"), "utf8")).toMatch(/^create .* conda-forge lean4=4.33.0\n$/);
});

test("with no conda, elan makes the private install, in the cache folder", async () => {
  const home = machineWith({
    "bin/elan": ELAN,
    "bin/lean": "#!/bin/sh\nexit 1",
    installed: "no installed toolchains\n",
  });
  expect((await provideToolchain(null, listeningHost())).origin).toBe("private install");
  expect(readFileSync(join(home, "calls"), "utf8")).toContain(".cache/lean-prove/lean-4.33.1");
  expect(readFileSync(join(home, "installed"), "utf8")).toBe("leanprover/lean4:v4.33.1\n");
});

test.each([
  [{}, /Lean was not found.*elan.*micromamba/],
  [{ "bin/lean": "#!/bin/sh\necho 'Lean (version 3.51.1, Release)'" }, /is not a working Lean 4: .*3.51.1/],
])("a machine with no usable Lean is told so", async (files, message) => {
  machineWith(files);
  await expect(provideToolchain(null, listeningHost())).rejects.toSatisfy(
    (error: Error) => error instanceof UsageError && message.test(error.message),
  );
});
