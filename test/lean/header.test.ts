import { expect, test } from "vitest";
import { headerText, modulePath, readHeader } from "../../src/lean/project/header.ts";
import { run } from "../../src/lean/process.ts";
import { toolchain } from "../support/toolchain.ts";
import { folderWith } from "../support/system.ts";

const TEXTS = [
  "",
  "import Std theorem a : True := sorry",
  "/- a /- nested import No -/ comment -/ -- import No\nimport A.B import C\n-- last line",
  "import A\n/-! import No -/\nimport Late",
  "import A\n/-- doc -/ def imports := 1",
  "import Problems.«128».«a b»\nimport Erdős.h₁'\nnamespace import",
  "module\nimport A\npublic import B\nmeta import C\npublic meta import D\nimport all E\npublic section",
  "prelude\nimport Init.Core\n/--/ import No -/",
];

test("reads each header as Lean does", async () => {
  const files = Object.fromEntries(TEXTS.map((text, index) => [`${index}.lean`, text]));
  const argv = [(await toolchain()).path, "--deps-json", ...Object.keys(files)];
  const { imports } = JSON.parse((await run({ argv, cwd: folderWith(files) })).stdout);
  for (const [index, text] of TEXTS.entries()) {
    const { isModule, imports: all } = imports[index].result;
    const expected = all.filter(({ module }: { module: string }) => module !== "Init");
    const header = readHeader(text);
    expect(readHeader(headerText(header)), text).toEqual(header);
    expect(header.isModule, text).toBe(isModule);
    expect(
      header.imports.map(({ module }) => modulePath(module)),
      text,
    ).toEqual(expected.map(({ module }: { module: string }) => modulePath(module)));
    expect(
      header.imports.map((entry) => ({ ...entry, module: "" })),
      text,
    ).toEqual(expected.map((entry: object) => ({ ...entry, module: "" })));
  }
});

test("a quoted part of a module's name is one part of its path", () => {
  expect(modulePath("Problems.«1.2».X")).toBe("Problems/1.2/X");
});
