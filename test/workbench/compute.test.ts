import { expect, test } from "vitest";
import { compute, COMPUTE_LIMITS } from "../../src/workbench/compute.ts";

test.each([
  ["console.log(2n ** 100n, [1n, { a: new Set([2]) }])", '1267650600228229401496703205376 ["1",{"a":[2]}]'],
  ["Promise.resolve(1).then(print); print('first')", "first\n1"],
  ["let idle = 1", "It printed nothing. Use console.log."],
  ["print(1);\nnull.x", expect.stringMatching(/^1\nTypeError: .*\n.*program.js:2/)],
  ["let = (", expect.stringContaining("SyntaxError")],
  ["const f = (n) => 1 + f(n + 1); f(0)", expect.stringMatching(/stack/i)],
  ["const f = (n) => n && 1 + f(n - 1); print(f(1000))", "1000"],
])("%s", async (code, printed) => {
  expect(await compute(code)).toEqual(printed);
});

test("a program has nothing but the language", async () => {
  const names = ["process", "require", "fetch", "std", "os", "WebAssembly", "setTimeout"];
  const code = `print(${JSON.stringify(names)}.filter((name) => name in print.constructor("return this")()));
    import("node:fs").then(() => print("loaded"), () => print("refused"))`;
  expect(await compute(code)).toBe("[]\nrefused");
});

test("time, memory and output are limited, and what was printed before is kept", async () => {
  const limited = (code: string, limits: object) => compute(code, undefined, { ...COMPUTE_LIMITS, ...limits });
  expect(await limited("print('a'); for (;;) {}", { seconds: 0.2 })).toMatch(
    /^(a\n)?It was stopped after 0.2 seconds.$/,
  );
  expect(await limited("const all = []; for (;;) all.push(new Array(1e6).fill(1))", { megabytes: 32 })).toMatch(
    /memory/,
  );
  expect(await limited("for (;;) print('abc')", { characters: 9 })).toBe(
    "abc\nabc\na\nIt was stopped after 9 characters.",
  );
  await expect(compute("for (;;) {}", AbortSignal.timeout(50))).rejects.toThrow(/abort/);
});
