import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { afterAll, expect, test } from "vitest";
import { ROOT, Workspace } from "../support/cli.ts";

const space = new Workspace({ "a.lean": "", "empty.md": "\n", "paper.pdf": "%PDF-1.7" });
afterAll(() => space.remove());

test.concurrent.each([
  ["", "Name the Lean files"],
  ["b.lean", "b.lean: no such file or folder"],
  ["stats", "stats: no such file, folder or command. The commands are verify, status"],
  ["b*.lean", "b*.lean matches no .lean file"],
  ["empty.md", "empty.md is not a .lean file"],
  ["a.lean --budgt 1", "unknown option '--budgt' (Did you mean --budget?)"],
  ["a.lean --budget lots", '--budget: expected a number, but got "lots"'],
  ["a.lean --theorem=", '--theorem: expected some text, but got ""'],
  ["a.lean --hint empty.md", "--hint empty.md is empty"],
  ["a.lean --hint paper.pdf", "paper.pdf is not text"],
  ["a.lean --model m --base-url http://127.0.0.1:1 --price 1,1 --budget 0", "--budget 0 cannot pay for one call"],
  ["verify a.lean", "missing required argument 'solution'"],
  ["--db other.db plan nobody", "No target or lemma is named nobody"],
])("`prove %s` gets one line and exit status 2", async (line, message) => {
  const { exitCode, stdout, stderr } = await space.run(line.split(" ").filter(Boolean));
  expect([exitCode, stdout, stderr.split("\n")]).toEqual([2, "", [expect.stringContaining(message)]]);
  expect(existsSync(space.path("runs"))).toBe(false);
});

test("the help and the reference name the same flags and commands", async () => {
  const { stdout: help, exitCode } = await space.run(["--help"]);
  const reference = readFileSync(join(ROOT, "docs/reference.md"), "utf8");
  const names = (text: string, pattern: RegExp) => new Set(Array.from(text.matchAll(pattern), ([, name]) => name));
  expect(exitCode).toBe(0);
  expect(names(help, /^ +(--[\w-]+)/gm)).toEqual(names(reference, /^\| `(--[\w-]+)/gm));
  expect(names(help, /^ +prove ([a-z]+)/gm)).toEqual(names(reference, /^\| `prove ([a-z]+)/gm));
});
