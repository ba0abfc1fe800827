import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { sharedLean, source } from "../support/lean.ts";
import { descendantsOf } from "../support/processes.ts";
import { folderWith, PATIENTLY } from "../support/system.ts";

const lean = sharedLean({ checker: "auto" });
const THEOREM = "theorem t : 1 = 1 := sorry\n";

function processes(driver: string) {
  const found = descendantsOf(process.pid).filter(
    ({ argv }) => argv[0]?.endsWith("lean") && argv.at(-1)?.endsWith(driver),
  );
  return found.map(({ pid }) => pid);
}

const judge = (above: string, options = {}) =>
  lean.judge(source(above + THEOREM), above + THEOREM.replace("sorry", "rfl"), options);
const PROVED = { faults: [], verdicts: [{ status: "proved" }] };

describe("the judge's processes", () => {
  test("are kept, and yet no compile sees what an earlier one did", async () => {
    // The generator is state of the process. Tasks need threads, which a copy of a process lacks at first.
    const seed = "#eval IO.setRandSeed 7\n#guard (Task.spawn fun _ => 1).get == 1\n";
    const unseeded = `theorem t : 1 = 1 := sorry
#eval show IO Unit from do if (← IO.stdGenRef.get).s1 == (mkStdGen 7).s1 then IO.Process.exit 3
`;
    expect(await judge(seed)).toMatchObject(PROVED);
    const kept = [processes("Compile.lean"), processes("Judge.lean")];
    expect(await lean.judge(source(unseeded), unseeded.replace("sorry", "rfl"))).toMatchObject(PROVED);
    expect([processes("Compile.lean"), processes("Judge.lean")]).toEqual(kept);
    expect(kept.flat()).toHaveLength(2);
  });

  test("remember an imported axiom, and nothing of a solution", async () => {
    const text = (proof: string) =>
      `theorem a : 1 = 1 := ${proof}\ntheorem t (p : Prop) : 1 = 1 ∧ (p ∨ ¬ p) := sorry\n`;
    const verdict = async (proof: string) =>
      (await lean.judge(source(text("sorry")), text(proof).replace(/sorry\n$/, "⟨a, Classical.em p⟩\n"))).verdicts[1];
    const axioms = ["Classical.choice", "Quot.sound", "propext"];
    expect(await verdict("rfl")).toMatchObject({ status: "proved", axioms });
    expect(await verdict("sorry")).toMatchObject({ status: "conditional", axioms, assumes: ["a"] });
  });

  test("give no verdict after a crash or an abort, and start over when killed from outside", async () => {
    await expect(judge("#eval (IO.Process.exit 3 : IO Unit)\n")).rejects.toThrow(/no verdict/);
    await expect(judge("#eval (IO.Process.exit 0 : IO Unit)\n")).rejects.toThrow(/no verdict/);
    await expect(judge("#eval IO.sleep 1000\n", { signal: AbortSignal.timeout(100) })).rejects.toThrow(/abort/);
    await judge("");
    const judging = judge("#eval IO.sleep 1000\n");
    await expect.poll(() => processes("Compile.lean"), { ...PATIENTLY, interval: 10 }).toHaveLength(2);
    process.kill(Math.max(...processes("Compile.lean")), "SIGKILL");
    expect(await judging).toMatchObject(PROVED);
  });
});

test.each([
  ["plain files", "", ""],
  ["modules", "module\n", "@[expose] public section\n"],
])("solved copies stand in for imports, in %s", async (_, module, section) => {
  const head = (imported?: string) =>
    `${module}${imported ? `${module && "public "}import ${imported}\n` : ""}${section}`;
  const a = (proof: string, more = "", limit = 10) =>
    `${head()}${more}def digits (n : Nat) : Nat := if h : n < ${limit} then 1 else digits (n / 10) + 1\ndecreasing_by ${proof}\n`;
  const root = folderWith({
    "lakefile.toml": 'name = "lib"\n[[lean_lib]]\nname = "Lib"',
    "Lib/Base.lean": `${head()}def five := 5\n`,
    "Lib/A.lean": a("sorry"),
    "Lib/Between.lean": `${head("Lib.A")}def size := digits\n`,
  });
  const header = head("Lib.Between").replace(/^(public )?import/m, "$1import Lib.Base\n$&");
  const original = source(`${header}theorem t : size five = 1 := sorry\n`, join(root, "Lib/B.lean"));
  const solution = `${header}theorem aux : True := trivial\ntheorem t : size five = 1 := by simp [size, five, digits]\n`;
  const judgeWith = (text?: string) =>
    lean.judge(original, solution, { solvedImports: text ? [{ path: join(root, "Lib/A.lean"), text }] : [] });
  const fault = (text: RegExp) => ({ faults: [expect.stringMatching(text)], verdicts: [{ status: "open" }] });

  expect(await judgeWith()).toMatchObject({ verdicts: [{ status: "conditional" }] });
  const built = () => readFileSync(join(root, ".lake/build/lib/lean/Lib/A.olean"));
  const before = built();
  expect(await judgeWith(a("omega"))).toMatchObject(PROVED);
  expect([built().equals(before), readdirSync(root).toSorted()]).toEqual([true, [".lake", "Lib", "lakefile.toml"]]);
  if (module) return;

  const open = (reason: RegExp) => ({ verdicts: [{ status: "open", reason: expect.stringMatching(reason) }] });
  expect(await judgeWith(a("omega", "", 9))).toMatchObject(open(/digits, which is not the original's/));
  expect(await judgeWith(a("exact no.elim", "axiom no : False\n"))).toMatchObject(open(/new axiom no/));
  expect(await judgeWith(a("omega", "theorem aux : True := trivial\n"))).toMatchObject(fault(/aux.*already/));
  expect(await judgeWith(a("omega", "def size := 1\n"))).toMatchObject(fault(/do not compile together.*Between/));
});
