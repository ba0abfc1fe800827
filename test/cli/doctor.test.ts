import { symlinkSync } from "node:fs";
import { join } from "node:path";
import { afterAll, expect, onTestFinished, test } from "vitest";
import { which } from "../../src/lean/process.ts";
import { Workspace } from "../support/cli.ts";
import { startScriptedModel } from "../support/scripted-model.ts";
import { folderWith } from "../support/system.ts";

const workspace = new Workspace({ "not.db": "This is a letter, and no database at all." });
afterAll(() => workspace.remove());

test("shows the Lean, the checker and the sandbox in use", async () => {
  const { exitCode, stdout } = await workspace.run(["doctor", "--json"], { env: { PROVE_CHECKER: "core" } });
  expect(exitCode).toBe(0);
  expect(JSON.parse(stdout)).toMatchObject({
    lean: { path: which("lean"), version: expect.stringMatching(/^4\.\d+\.\d+/) },
    checker: "core",
    modules: [],
    sandbox: { active: expect.any(Boolean) },
    problems: [],
  });
});

test("says all that is missing, and how to mend it", async () => {
  const home = folderWith();
  for (const name of ["node", "dirname"]) symlinkSync(which(name) ?? "", join(home, name));
  const env = { PATH: home, HOME: home, XDG_CACHE_HOME: "", ELAN_HOME: "" };
  const { exitCode, stdout } = await workspace.run(["doctor", "--db", "not.db", "--model", "gpt-5"], { env });
  expect(exitCode).toBe(2);
  for (const line of [
    /Lean was not found. Install elan/,
    /bubblewrap is not installed/,
    /Problem.*not.db/,
    /Set OPENAI_API_KEY/,
  ]) {
    expect(stdout).toMatch(line);
  }
});

test("names a cache folder that cannot be written", async () => {
  const { stdout } = await workspace.run(["doctor"], { env: { XDG_CACHE_HOME: workspace.path("not.db") } });
  expect(stdout).toMatch(/cache folder cannot be written.*XDG_CACHE_HOME/);
});

test("tries the key and the model, and prints no key", async () => {
  const model = await startScriptedModel(({ index }) =>
    index === 0 ? "OK" : { status: 401, error: { message: "Bad key sk-hidden-1234" } },
  );
  onTestFinished(() => model.close());
  const doctor = () =>
    workspace.run(["doctor", "--model", "scripted", "--base-url", model.url], {
      env: { OPENAI_API_KEY: "sk-hidden-1234" },
    });
  expect(await doctor()).toMatchObject({ exitCode: 0, stdout: expect.stringMatching(/scripted at .*: answers/) });
  const refused = await doctor();
  expect(refused).toMatchObject({ exitCode: 1, stdout: expect.stringMatching(/Model .*key/) });
  expect(refused.stdout).not.toContain("sk-hidden-1234");
});
