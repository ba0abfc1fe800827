import { join } from "node:path";
import { stripVTControlCharacters } from "node:util";
import { expect, test } from "vitest";
import { shellWord } from "../../src/format.ts";
import { gate, scripted, workspace } from "../e2e/scene.ts";
import { ROOT } from "../support/cli.ts";
import { lean } from "../support/scripted-model.ts";

test.skipIf(process.platform !== "linux")(
  "a terminal gets a live row for each target, and then the summary",
  async () => {
    const space = workspace({ "a.lean": "theorem watched (n : Nat) : n ≤ n + 1 := sorry\n" });
    const reply = gate();
    const model = await scripted(() => reply.pass().then(() => lean("by omega")));
    const command = [join(ROOT, "prove"), "a.lean", ...model.flags].map(shellWord).join(" ");
    // `script` runs the command on a new terminal, one that does not know its size.
    const onTerminal = ["sh", "-c", `script -qec ${shellWord(command)} /dev/null`];
    const child = space.run([], { through: onTerminal, env: { TERM: "xterm" } });
    let screen = "";
    child.stdout.on("data", (chunk) => (screen += stripVTControlCharacters(String(chunk))));

    await expect.poll(() => screen, { timeout: 300_000 }).toMatch(/watched +direct +0\/0 +0 +\$0\.\d+ +[\d.]+s/);
    expect(screen).toMatch(/target +step +lemmas +attempts +cost +time[^]*0 of 1 done/);
    reply.open();
    expect((await child).exitCode).toBe(0);
    expect(screen).toMatch(/proved +watched[^]*Run 1: 1 proved[^]*runs\/solved\/a\.lean\s*$/);
  },
);
