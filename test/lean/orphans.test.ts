import { expect, onTestFinished, test } from "vitest";
import { Workspace } from "../support/cli.ts";
import { descendantsOf, running } from "../support/processes.ts";
import { PATIENTLY } from "../support/system.ts";

/** Each keeps a process busy that never looks at its input. */
const ENDLESS = "#eval (IO.sleep 1000000000 : IO Unit)\n";

test.each([
  ["the loading of a file", { "A.lean": `${ENDLESS}theorem t : True := sorry` }, /Server.lean$/],
  [
    "a build by Lake",
    { "lakefile.toml": 'name = "own"\n[[lean_lib]]\nname = "Own"', "Own.lean": ENDLESS, "A.lean": "import Own" },
    /Own.lean$/,
  ],
])("after kill -9 during %s, no process is left", async (_, files, busy) => {
  const workspace = new Workspace(files);
  onTestFinished(() => workspace.remove());
  const program = workspace.run(["A.lean"]);
  const children = () => descendantsOf(program.pid ?? NaN);
  const isBusy = () => children().some(({ argv }) => argv[0]?.endsWith("lean") && argv.some((word) => busy.test(word)));
  await expect.poll(isBusy, PATIENTLY).toBe(true);
  const pids = children().map(({ pid }) => pid);
  program.kill("SIGKILL");
  await expect.poll(() => running(pids), PATIENTLY).toEqual([]);
});
