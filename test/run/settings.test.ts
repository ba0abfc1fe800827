import { afterEach, beforeEach, expect, test, vi } from "vitest";
import { commandLine, signatureOf } from "../../src/config/command.ts";
import type { Flags } from "../../src/config/flags.ts";
import { resolveSettings } from "../../src/config/settings.ts";
import { ROOT, Workspace } from "../support/cli.ts";

let workspace: Workspace;
beforeEach(() => {
  workspace = new Workspace({ "deep/er/.keep": "" });
  process.chdir(workspace.path("deep/er"));
  for (const name of ["PROVE_MODEL", "OPENAI_BASE_URL", "PROVE_CHECKER"]) vi.stubEnv(name, "");
});
afterEach(() => {
  process.chdir(ROOT);
  workspace.remove();
});

function settings(toml: string | Buffer, flags: Flags = {}) {
  workspace.write("prove.toml", toml);
  return resolveSettings(flags);
}

test("a flag beats the environment, which beats prove.toml", () => {
  expect(settings('model = "file"').model).toBe("file");
  vi.stubEnv("PROVE_MODEL", "variable");
  expect(settings('model = "file"').model).toBe("variable");
  expect(settings('model = "file"', { model: "flag" }).model).toBe("flag");
});

test("only --model replaces the file's agents, and their files are beside it", () => {
  workspace.write("my agent.sh", "");
  const toml = `agent = "sh 'my agent.sh' deep"\n[roles.rater]\nagent = "other"\nmodel = "a"`;
  vi.stubEnv("PROVE_MODEL", "b");
  const agent = `sh '${workspace.path("my agent.sh")}' deep`;
  expect(settings(toml)).toMatchObject({ agent, roles: { rater: { agent: "other" } } });
  expect(JSON.stringify(settings(toml, { model: "b" }))).not.toContain('"agent"');
});

test("paths are beside prove.toml, but a flag's are from the working folder", () => {
  expect(resolveSettings({}).db).toBe(workspace.path("deep/er/runs/prove.db"));
  expect(settings('out = "done"')).toMatchObject({ db: workspace.path("runs/prove.db"), out: workspace.path("done") });
  expect(settings("", { db: "my.db" }).db).toBe(workspace.path("deep/er/my.db"));
});

test("keys are the flags' names, and request parameters stay as they are written", () => {
  const toml = `max-tokens = 900\ntimeout = "1h30m"\n[search]\ncontext-tokens = 3\n[roles.rater.parameters]\ntop_p = 0.5`;
  expect(settings(toml)).toMatchObject({
    maxTokens: 900,
    timeout: 5400,
    search: { contextTokens: 3 },
    roles: { rater: { parameters: { top_p: 0.5 } } },
  });
});

test("what was written for one model or endpoint is not used for another", () => {
  const toml = `model = "a"\nprice = [1, 2]\nbase-url = "http://localhost:1"\nkey-variable = "A_KEY"
    [roles.decomposer]\nmodel = "big"\nbase-url = "http://localhost:2"\neffort = "high"`;
  const other = settings(toml, { model: "b", baseUrl: "http://localhost:3" });
  expect([other.price, other.keyVariable, other.roles]).toEqual([undefined, undefined, { decomposer: {} }]);
  const same = settings(toml, { baseUrl: "http://localhost:1", effort: "low" });
  expect(same).toMatchObject({ price: [1, 2], keyVariable: "A_KEY" });
  expect(same.roles).toEqual({ decomposer: { model: "big", baseUrl: "http://localhost:2" } });
});

test.each([
  ["a byte order mark and CRLF", Buffer.from("\ufeff# money\r\nbudget = 7\r\n")],
  ["UTF-16", Buffer.from("\ufeffbudget = 7\n", "utf16le")],
])("prove.toml may have %s", (_, bytes) => {
  expect(settings(bytes).budget).toBe(7);
});

test.each([
  ["bugdet = 5", /prove\.toml: bugdet is not a setting/],
  ['budget = "lots"', /prove\.toml: budget: expected a number, but got "lots"/],
  ["[roles.proposer]\nmax-tokens = 0", /roles\.proposer\.max-tokens: expected more than 0, but got 0/],
  ['[roles.poet]\nmodel = "m"', /roles\.poet/],
  ["[search]\nturns = 1.5", /search\.turns: expected a whole number/],
  ["max-calls = 1\nmax_calls = 2", /max-calls is set twice/],
  ["budget = 1\nmodel = ", /prove\.toml:2: /],
  ["budget =\u00a05", /prove\.toml:1: .* typographic space/],
])("%j gets an error that names the key or the line", (toml, message) => {
  expect(() => settings(toml)).toThrow(message);
});

test.each(["0", "-5", "ten", "5 days", "1e9", "9999h", ""])("%j is no time", (timeout) => {
  expect(() => resolveSettings({ timeout })).toThrow(/^--timeout: expected a time/);
});

test("an error names the variable, and never repeats a secret", () => {
  expect(() => settings('key-variable = "sk-secret"')).toThrow(/^(?!.*secret).*key-variable/);
  expect(() => settings("", { redis: "http://:secret@localhost" })).toThrow(/^(?!.*secret)--redis/);
  vi.stubEnv("PROVE_CHECKER", "fast");
  expect(() => settings("")).toThrow("PROVE_CHECKER: expected one of auto, core");
});

test("the stored command can be typed again, and holds no password", () => {
  const flags = { theorem: ["a*", "b'"], auto: false, price: [1, 2], inPlace: true, redis: "redis://:pw@localhost:1" };
  expect(commandLine(["my file.lean"], flags)).toBe(
    `prove 'my file.lean' --theorem 'a*' --theorem 'b'\\''' --no-auto --price 1,2 --in-place --redis redis://localhost:1`,
  );
});

test("commands resume each other when they ask for the same work", () => {
  const signature = signatureOf(["a", "b"], { model: "m", budget: 1 });
  expect(signatureOf(["b", "a"], { budget: 1, model: "m", jobs: 4 })).toBe(signature);
  expect(signatureOf(["a", "b"], { model: "m", budget: 2 })).not.toBe(signature);
  expect(signatureOf(["a"], { tagged: ["open"] })).toBe(signatureOf(["a"], { tagged: "open" }));
  expect(signatureOf(["a"], { model: "m", budget: 1 })).not.toBe(signature);
});
