import { existsSync } from "node:fs";
import { stripVTControlCharacters } from "node:util";
import { describe, expect, test } from "vitest";
import { shellWord } from "../../src/format.ts";
import { gate, scripted } from "../e2e/scene.ts";
import { PATIENTLY, workspace } from "../support/system.ts";
import { lean } from "../support/scripted-model.ts";

/** Starts a run on a new terminal, one that does not know its size. Its exit status goes to the file `status`. */
async function onTerminal() {
  const space = workspace({ "a.lean": "theorem watched (n : Nat) : n ≤ n + 1 := sorry\n" });
  const reply = gate();
  const model = await scripted(() => reply.pass().then(() => lean("by omega")));
  const command = `trap : HUP; "$PROVE" a.lean ${model.flags.join(" ")}; echo $? > draft; mv draft status`;
  const through = ["sh", "-c", `PROVE=$0 exec script -qec ${shellWord(command)} /dev/null`];
  const terminal = space.run([], { through, env: { TERM: "xterm", SHELL: "/bin/sh" } });
  let screen = "";
  terminal.stdout.on("data", (chunk) => (screen += stripVTControlCharacters(String(chunk))));
  return { space, reply, terminal, screen: () => screen };
}

describe.skipIf(process.platform !== "linux")("on a terminal", () => {
  test("each target has a live row, and the summary comes last", async () => {
    const { reply, terminal, screen } = await onTerminal();
    await expect.poll(screen, PATIENTLY).toMatch(/watched +direct +0\/0 +0 +\$0\.\d+ +[\d.]+s/);
    expect(screen()).toMatch(/target +step +lemmas +attempts +cost +time[^]*0 of 1 done/);
    reply.open();
    await terminal;
    expect(screen()).toMatch(/proved +watched[^]*Run 1: 1 proved[^]*runs\/solved\/a\.lean[^]*prove dashboard\s*$/);
  });

  test("the run outlives it, and ends normally", async () => {
    const { space, reply, terminal } = await onTerminal();
    await reply.reached;
    terminal.kill("SIGKILL");
    await terminal;
    reply.open();
    await expect.poll(() => existsSync(space.path("status")), PATIENTLY).toBe(true);
    expect(space.read("status")).toBe("0\n");
    expect(space.read("runs/solved/a.lean")).toContain("omega");
  });
});
