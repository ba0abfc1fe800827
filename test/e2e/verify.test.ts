import { existsSync } from "node:fs";
import { expect, test } from "vitest";
import * as library from "../../src/index.ts";
import { workspace } from "../support/system.ts";

const file = (first: string, second: string) =>
  `theorem one (n : Nat) : n ≤ n + 1 := ${first}\ntheorem two (n : Nat) : n < n + 2 := ${second}\n`;
const ORIGINAL = file("sorry", "sorry");

test("verify exits with 0 only if every chosen target is proved", async () => {
  const half = `\ufeff${file("by omega", "sorry").replaceAll("\n", "\r\n")}`;
  const space = workspace({ "original.lean": ORIGINAL, "half.lean": half });
  const verify = (...flags: string[]) => space.run(["verify", "original.lean", "half.lean", ...flags]);
  expect(await verify()).toMatchObject({
    exitCode: 1,
    stdout: expect.stringMatching(/^open +two [^]*Not verified: 1 of 2 targets proved/m),
  });
  expect(await verify("--theorem", "one")).toMatchObject({
    exitCode: 0,
    stdout: expect.stringMatching(/Verified with Lean 4\./),
  });
  expect(existsSync(space.path("runs"))).toBe(false);
});

test("verify says what is wrong with a solution that cheats, and with swapped arguments", async () => {
  const space = workspace({ "original.lean": ORIGINAL, "whole.lean": file("by omega", "by omega") });
  space.write("cheat.lean", `#eval IO.FS.writeFile "${space.path("marker")}" ""\n${file("by omega", "by omega")}`);
  const verify = (original: string, solution: string) => library.verify(space.path(original), space.path(solution));

  expect(await verify("original.lean", "cheat.lean")).toMatchObject({
    verified: false,
    targets: [{ status: "open" }, { status: "open" }],
    errors: [{ file: space.path("cheat.lean"), message: expect.stringMatching(/#eval/) }],
  });
  expect(existsSync(space.path("marker"))).toBe(false);
  expect(await verify("whole.lean", "original.lean")).toMatchObject({
    verified: false,
    errors: [{ message: expect.stringMatching(/no sorry/) }],
  });
  await expect(verify("original.lean", "missing.lean")).rejects.toThrow(/missing\.lean cannot be read: no such file/);
});

test("the library is two functions, which report progress and obey a signal", async () => {
  expect(Object.keys(library).toSorted()).toEqual(["prove", "verify"]);
  const space = workspace({ "a.lean": ORIGINAL });
  const options = { db: space.path("prove.db"), out: space.path("out"), jobs: 1, timeout: "10m" };
  const stopped = await library.prove(space.path("a.lean"), { ...options, signal: AbortSignal.abort() });
  expect(stopped.run).toMatchObject({ id: 1, stopped: "interrupted" });

  const events: library.Progress[] = [];
  const result = await library.prove(space.path("a.lean"), { ...options, onProgress: (event) => events.push(event) });
  expect(result).toMatchObject({ run: { id: 1 }, targets: [{ status: "proved" }, { status: "proved" }] });
  expect(events.flatMap((event) => (event.kind === "target" ? event.target.name : []))).toEqual(["one", "two"]);
  expect(await library.verify(space.path("a.lean"), result.targets[0]!.solution!)).toMatchObject({ verified: true });
});

test("verify names a declaration that the solution has changed, also a target that was not chosen", async () => {
  const finished = "theorem three : 3 < 4 := by decide\n";
  const space = workspace({
    "original.lean": ORIGINAL + finished,
    "reopened.lean": file("by omega", "by omega") + finished.replace("decide", "sorry"),
    "weakened.lean": file("by omega", "by omega").replace("n < n + 2", "n < n + 3") + finished,
  });
  const verify = (solution: string) => space.run(["verify", "original.lean", solution, "--theorem", "one"]);
  expect(await verify("reopened.lean")).toMatchObject({ exitCode: 1, stdout: expect.stringContaining("`three` was") });
  expect(await verify("weakened.lean")).toMatchObject({ exitCode: 1, stdout: expect.stringContaining("`two` is") });
});
