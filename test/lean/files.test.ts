import { readFileSync } from "node:fs";
import { join } from "node:path";
import { afterAll, beforeAll, expect, test } from "vitest";
import { ROOT, Workspace } from "../support/cli.ts";

interface Expected {
  why: string;
  targets?: Record<string, string>;
  reasons?: Record<string, string>;
  fileError?: string;
}

const FOLDERS = ["test/cases/files", "test/cases/faults"];
const expected = Object.fromEntries(
  FOLDERS.flatMap((folder) =>
    Object.entries(JSON.parse(readFileSync(join(ROOT, folder, "expected.json"), "utf8")) as Record<string, Expected>),
  ),
);
const cases = Object.entries(expected).map(([file, rest]) => ({ file, ...rest }));

const workspace = new Workspace();
for (const folder of FOLDERS) workspace.copy(folder);
let result: Awaited<ReturnType<Workspace["prove"]>>;

beforeAll(async () => {
  result = await workspace.prove([...Object.keys(expected), "--timeout", "2m"]);
});
afterAll(() => workspace.remove());

const targetsOf = (file: string) => result.targets.filter((target) => target.file === file);

test.each(cases.filter(({ targets }) => targets))("$file: $why", ({ file, targets, reasons = {} }) => {
  expect(Object.fromEntries(targetsOf(file).map(({ name, status }) => [name, status]))).toEqual(targets);
  for (const [name, words] of Object.entries(reasons))
    expect(targetsOf(file).find((target) => target.name === name)?.reason).toContain(words);
});

test("only the files that cannot be loaded are errors", () => {
  const broken = cases.filter(({ fileError }) => fileError);
  expect(result.errors).toEqual(
    broken.map(({ file, fileError }) => ({ file, message: expect.stringContaining(fileError!) })),
  );
});

test("answers are literals", () => {
  const answers = Object.fromEntries(result.targets.map(({ name, answer }) => [name, answer]));
  expect(answers).toMatchObject({
    contest_1999_a1: "6",
    contest_1999_b2: "False",
    "Problem123.problem_123": "True",
    "Problem124.problem_124": "False",
    "Problem125.problem_125": "7",
    "Problem125.problem_125.variants.inverse": "5",
    "Problem129.target_theorem_0": "False",
  });
});

test.each(["crlf.lean", "bom.lean", "have-steps.lean", "case-arms.lean", "instance-fields.lean", "evolve-block.lean"])(
  "the solved copy of %s has all the bytes between its holes",
  (file) => {
    let rest = workspace.read(targetsOf(file)[0]!.solution!);
    for (const line of workspace.read(file).split(/sorry|(?<=\n)/)) {
      expect(rest).toContain(line);
      rest = rest.slice(rest.indexOf(line) + line.length);
    }
  },
);
