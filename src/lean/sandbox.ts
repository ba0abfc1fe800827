import { type Command, complaintOf, run, which } from "./process.ts";

/** Bubblewrap, or why Lean runs without it. */
export type Sandbox = { active: true; program: string } | { active: false; reason: string };

/** Not /tmp, where the toolchain or the project may lie. */
const TEMPORARY = "/dev/tmp";

/** Its own process table hides this program's environment, and with it the keys. */
const CONFINED = [
  ["--unshare-all", "--cap-drop", "ALL", "--die-with-parent", "--ro-bind", "/", "/", "--proc", "/proc"],
  ["--dev", "/dev", "--ro-bind-try", "/dev/shm", "/dev/shm", "--tmpfs", TEMPORARY],
].flat();

/** Bubblewrap can be installed and yet be denied namespaces, as in most containers, so it is tried. */
export async function findSandbox(): Promise<Sandbox> {
  const program = which("bwrap");
  if (!program) return { active: false, reason: "bubblewrap is not installed" };
  const trial = await run({ argv: [program, ...CONFINED, "/bin/sh", "-c", ":"] });
  if (!trial.ok) return { active: false, reason: `bubblewrap does not work here: ${complaintOf(trial)}` };
  return { active: true, program };
}

/** The command with no network, able to write only to `scratch` and to a temporary folder that dies with it. */
export function confine(sandbox: Sandbox, command: Command, scratch?: string): Command {
  if (!sandbox.active) return command;
  const writable = scratch ? ["--bind", scratch, scratch] : [];
  return {
    ...command,
    argv: [sandbox.program, ...CONFINED, ...writable, ...command.argv],
    env: { ...command.env, TMPDIR: TEMPORARY },
  };
}
