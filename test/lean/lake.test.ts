import { existsSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { readHeader } from "../../src/lean/project/header.ts";
import { requireImports } from "../../src/lean/project/imports.ts";
import { Lake } from "../../src/lean/project/lake.ts";
import { Workspace } from "../../src/lean/project/workspace.ts";
import { planMemory } from "../../src/lean/pool/memory.ts";
import { Requests } from "../../src/lean/pool/requests.ts";
import { SOURCES } from "../../src/lean/toolchain/modules.ts";
import { run } from "../../src/lean/process.ts";
import { commitsOf, findProject } from "../../src/lean/project/project.ts";
import { ask, sharedLean, source } from "../support/lean.ts";
import { toolchain } from "../support/toolchain.ts";
import { commitAll, folderWith, git, listeningHost } from "../support/system.ts";

const lean = await toolchain();
const checker = sharedLean();
const lake = (root: string, ...args: string[]) => run({ argv: [join(lean.prefix, "bin/lake"), ...args], cwd: root });
const open = (root: string) => Lake.open(root, lean, listeningHost());
const lakefile = (name: string, rest = "") => `name = "${name.toLowerCase()}"\n[[lean_lib]]\nname = "${name}"\n${rest}`;

test("builds the project's own modules, gives each file its options, and adds no file", async () => {
  const root = folderWith({
    "lakefile.toml": lakefile("Own", "leanOptions = { autoImplicit = false }"),
    "Own/Basic.lean": "def one := 1",
    "Own/Broken.lean": "def two : Nat := true",
    "Own/1 2.lean": "import Own.Basic",
  });
  expect(findProject(join(root, "Own"))).toBe(root);
  const [project, header] = [await open(root), readHeader("import Own.Basic")];
  expect(await project.checkImports(join(root, "Own/1 2.lean"), header)).toBeNull();
  await project.buildImports(join(root, "Own/1 2.lean"), header);
  expect(existsSync(join(root, ".lake/build/lib/lean/Own/Basic.olean"))).toBe(true);

  const files = ["Own/1 2.lean", "NotOnDisk.lean"].map((file) => project.setUpFile(join(root, file), header));
  expect(await Promise.all(files)).toMatchObject([
    { name: "Own.«1 2»", options: { autoImplicit: false } },
    { options: {} },
  ]);
  await expect(project.buildImports(join(root, "A.lean"), readHeader("import Own.Broken"))).rejects.toThrow(
    /could not build the imports.*Broken.lean:1/,
  );
  expect(readdirSync(root).toSorted()).toEqual([".lake", "Own", "lakefile.toml"]);
});

test("asks Lake once for a library, and gives each file the name and the options that Lake would", async () => {
  const files = [
    "Own/A",
    "Own/10",
    "Own/x.y/it's",
    "Own/Special",
    "Own/Main",
    "src/Far/A",
    "src/Far/B",
    "Loose",
    "Lax",
  ];
  const calls = join(folderWith(), "calls");
  const root = folderWith({
    "lakefile.toml": `${lakefile("Own", "leanOptions = { maxRecDepth = 601 }")}
[[lean_lib]]\nname = "Special"\nroots = []\nglobs = "Own.Special"\nleanOptions = { maxRecDepth = 602 }
[[lean_lib]]\nname = "Far"\nsrcDir = "src"\nleanOptions = { maxRecDepth = 603 }`,
    "counting/bin/lake": `#!/bin/sh\necho "$1" >> ${calls}\nexec ${lean.prefix}/bin/lake "$@"`,
    ...Object.fromEntries(files.map((file) => [`${file}.lean`, ""])),
  });
  const project = await Lake.open(root, { ...lean, prefix: join(root, "counting") }, listeningHost());
  const setups = await Promise.all(files.map((file) => project.setUpFile(join(root, `${file}.lean`), readHeader(""))));
  expect(setups.map(({ name, options }) => `${name} ${JSON.stringify(options.maxRecDepth)}`)).toEqual([
    "Own.A 601",
    "Own.«10» 601",
    "Own.«x.y».«it's» 601",
    "Own.Special 602",
    "Own.Main 601",
    "Far.A 603",
    "Far.B 603",
    "_unknown undefined",
    "_unknown undefined",
  ]);
  expect(readFileSync(calls, "utf8").match(/setup-file/g)).toHaveLength(4);
});

test("headers that load the same modules in the same order share a worker, and no others", async () => {
  const root = folderWith({
    "lakefile.toml": lakefile("Own"),
    "Own/A.lean": "def a := 1",
    "Own/B.lean": "import Own.A",
    "Own/C.lean": "",
  });
  const { sources } = await open(root);
  const reduced = (...names: string[]) =>
    sources
      .reduce(readHeader(names.map((name) => `import Own.${name}`).join("\n")))
      .imports.map(({ module }) => module.slice(4));
  expect([reduced("A", "B"), reduced("B", "A", "B"), reduced("C", "A", "B"), reduced("A", "C", "B")]).toEqual([
    ["B"],
    ["B"],
    ["C", "B"],
    ["A", "C", "B"],
  ]);

  const text = "import Own.A\nimport Own.B\ntheorem t : a = 1 := sorry\n";
  const file = source(text, join(root, "T.lean"));
  const { imports, importedFiles } = await checker.environment(file);
  expect(importedFiles).toEqual([join(root, "Own/A.lean"), join(root, "Own/B.lean")]);
  expect((await ask(checker, "load", { source: file })).targets).toMatchObject([{ name: "t", obstacle: null }]);

  // Lean itself refuses a file that was wrongly taken to have a worker's imports.
  const workspace = new Workspace(SOURCES, process.env.PROVE_CHECKER === "core", listeningHost());
  const [opened, requests] = [await workspace.open(file), new Requests(planMemory(1).workers)];
  onTestFinished(() => requests.close());
  expect((await workspace.open(source("import Own.B", join(root, "U.lean")))).imports).toBe(opened.imports);
  expect(await requests.send({ file: { ...opened, text: "import Own.A" } }, "load", {}, {})).toMatchObject({
    message: expect.stringContaining("other imports"),
  });

  writeFileSync(join(root, "Own/A.lean"), "def a := 2");
  expect(opened.imports.snapshot.isOutdated()).toBe(true);
  expect((await checker.environment(file)).imports).not.toBe(imports);
});

test.each([
  [
    "lakefile.toml",
    `name = "own"
moreLeanArgs = ["-DautoImplicit=false", "--tstack=8000", "-D", "maxRecDepth=600"]
[[lean_lib]]
name = "Own"
globs = ["Own.+", "Extra"]
moreLeanArgs = ["-DmaxRecDepth=700"]`,
  ],
  [
    "lakefile.lean",
    `import Lake
open Lake DSL
package own where moreLeanArgs := #["-DautoImplicit=false", "--tstack=8000", "-D", "maxRecDepth=600"]
lean_lib Own where
  globs := #[.submodules \`Own, .one \`Extra]
  moreLeanArgs := #["-DmaxRecDepth=700"]`,
  ],
])("reads the options in the moreLeanArgs of %s", async (name, text) => {
  const root = folderWith({ [name]: text, "Own/A.lean": "", "Extra.lean": "", "Extra/A.lean": "" });
  const project = await open(root);
  const optionsOf = async (file: string) => (await project.setUpFile(join(root, file), readHeader(""))).options;
  expect(await Promise.all(["Own/A.lean", "Extra.lean", "Extra/A.lean"].map(optionsOf))).toEqual(
    ["700", "700", "600"].map((maxRecDepth) => ({ autoImplicit: "false", maxRecDepth })),
  );
  expect(readdirSync(root).filter((file) => file.startsWith("lake"))).toEqual([name]);
});

test("a project's file is checked and judged with its options, although its library is named like ours", async () => {
  const root = folderWith({
    "lakefile.toml": lakefile("Prove", `moreLeanArgs = ["-DautoImplicit=false"]`),
    "Prove/Judge.lean": "def one := 1",
    "Prove/Main.lean": "",
  });
  const text = "import Prove.Judge\ntheorem unbound : n + 0 = n := sorry\ntheorem t : one = 1 := sorry\n";
  const file = source(text, join(root, "Prove/Main.lean"));
  expect((await ask(checker, "load", { source: file })).targets).toMatchObject([
    { obstacle: { status: "error" } },
    { obstacle: null },
  ]);
  expect((await checker.judge(file, text.replace("1 := sorry", "1 := rfl"))).verdicts).toMatchObject([
    { status: "error" },
    { status: "proved" },
  ]);
});

test("never fetches, moves or builds a dependency", async () => {
  const origin = folderWith({
    "lakefile.toml": lakefile("Mathlib"),
    "Mathlib.lean": "def big := 1",
    ".gitignore": ".lake",
  });
  const commit = commitAll(origin);
  const root = folderWith({
    "lakefile.toml": lakefile("Own", `[[require]]\nname = "mathlib"\ngit = "${origin}"`),
    "Own.lean": "import Mathlib",
  });
  const [checkout, file, header] = [
    join(root, ".lake/packages/mathlib"),
    join(root, "A.lean"),
    readHeader("import Own"),
  ];
  await expect(open(root)).rejects.toThrow(/no lake-manifest.json. Run `lake update`/);

  await lake(root, "update");
  const project = await open(root);
  expect(commitsOf(project.dependencies)).toEqual({ mathlib: commit });
  await expect(project.buildImports(file, header)).rejects.toThrow(/\(Mathlib\) are not all built.*lake exe cache get/);
  expect(existsSync(join(checkout, ".lake/build/lib/lean/Mathlib.olean"))).toBe(false);

  await lake(root, "build", "Mathlib");
  await project.buildImports(file, header);
  expect(existsSync(join(root, ".lake/build/lib/lean/Own.olean"))).toBe(true);

  writeFileSync(join(checkout, "Mathlib.lean"), "import Mathlib.Gone");
  await expect(project.buildImports(file, header)).rejects.toThrow(/could not check the dependencies.*Gone/);

  git(checkout, "commit", "--allow-empty", "--message", "Moved");
  await expect(open(root)).rejects.toThrow(/mathlib is not at the commit/);
  expect(git(checkout, "rev-parse", "HEAD")).not.toBe(commit);
  rmSync(checkout, { recursive: true });
  await expect(open(root)).rejects.toThrow(/mathlib is not in .*lake exe cache get/);
  expect(existsSync(checkout)).toBe(false);
});

test("a broken lakefile or manifest is named", async () => {
  await expect(open(folderWith({ "lakefile.toml": "name = " }))).rejects.toThrow(/could not load.*lakefile.toml/);
  const root = folderWith({ "lakefile.toml": lakefile("Own"), "lake-manifest.json": "{" });
  await expect(open(root)).rejects.toThrow(/lake-manifest.json cannot be read/);
});

test("a missing import says what is missing and how to get it", async () => {
  const project = await open(folderWith({ "lakefile.toml": lakefile("Own") }));
  const attempt = (text: string, within: Lake | null) => () => requireImports(readHeader(text), lean, within);
  expect(attempt("import Std.Data.HashMap", null)).not.toThrow();
  expect(attempt("import Std import Mathlib.Tactic", null)).toThrow(
    /Mathlib.Tactic is missing.*no Lake project.*lake new/,
  );
  expect(attempt("import Aesop", project)).toThrow(
    /require Aesop \(github.com\/leanprover-community\/aesop\).*lake update/,
  );
  expect(attempt("import Std.Typo", null)).toThrow(/Std.Typo is missing. Check its name/);
});
