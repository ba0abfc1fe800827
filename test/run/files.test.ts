import { chmodSync, lstatSync, readdirSync, statSync, symlinkSync } from "node:fs";
import { afterEach, beforeEach, describe, expect, test } from "vitest";
import { findFiles } from "../../src/files/find.ts";
import { readInput } from "../../src/files/input.ts";
import { checkDestinations, copyPath, Output } from "../../src/files/output.ts";
import { resolveSettings } from "../../src/config/settings.ts";
import { ROOT, Workspace } from "../support/cli.ts";

const NAMES = ["p/10.lean", "p/9.lean", "p/[a] (1).lean", "p/sub/9.lean", "p/notes.md", "lakefile.lean"];
const HIDDEN = [".lake/packages/x/X.lean", "runs/solved/p/9.lean"];

let workspace: Workspace;
beforeEach(() => {
  workspace = new Workspace(Object.fromEntries([...NAMES, ...HIDDEN].map((name) => [name, "original"])));
  process.chdir(workspace.dir);
});
afterEach(() => {
  process.chdir(ROOT);
  workspace.remove();
});

describe("finding inputs", () => {
  const find = (...patterns: string[]) => findFiles(patterns, workspace.path("runs/solved"));

  test("a folder gives its Lean files in natural order, without dependencies or solved copies", () => {
    expect(find(".")).toEqual(["p/[a] (1).lean", "p/9.lean", "p/10.lean", "p/sub/9.lean"]);
    expect(find("runs/solved")).toEqual(["runs/solved/p/9.lean"]);
  });

  test("a glob is expanded, and a name that only looks like one is not", () => {
    expect(find("p/**/9.lean")).toEqual(["p/9.lean", "p/sub/9.lean"]);
    expect(find(workspace.path("p/1*"))).toEqual([workspace.path("p/10.lean")]);
    expect(find("p/[a] (1).lean")).toEqual(["p/[a] (1).lean"]);
  });

  test("a file counts once, however it is named", () => {
    symlinkSync("p/9.lean", "link.lean");
    expect(find("./p/9.lean", "link.lean", "p/9*", workspace.path("p/9.lean"))).toEqual(["p/9.lean"]);
  });
});

describe("writing proofs", () => {
  const solved = Buffer.from("solved");

  function output(path: string, inPlace: boolean) {
    const notices: string[] = [];
    return { notices, output: new Output(readInput(path), resolveSettings({ inPlace }), (line) => notices.push(line)) };
  }

  test("no two inputs share a copy, and every copy is inside the folder", () => {
    const settings = resolveSettings({});
    const copies = [workspace.path("9.lean"), workspace.path("p/9.lean"), workspace.path("../9.lean"), "/9.lean"].map(
      (path) => copyPath(path, settings),
    );
    expect(new Set(copies).size).toBe(4);
    expect(copies.filter((path) => !path.startsWith(`${settings.out}/`))).toEqual([]);
  });

  test("a copy never replaces an input", () => {
    expect(() => checkDestinations(["p/9.lean"], resolveSettings({ out: "." }))).toThrow(/replace the input/);
  });

  test("in place, a link stays a link, the mode is kept, and no draft is left", () => {
    symlinkSync("p/sub/9.lean", "link.lean");
    chmodSync("p/sub/9.lean", 0o640);
    output("link.lean", true).output.write(solved);
    expect(workspace.read("p/sub/9.lean")).toBe("solved");
    expect(lstatSync("link.lean").isSymbolicLink()).toBe(true);
    expect(statSync("p/sub/9.lean").mode & 0o777).toBe(0o640);
    expect(readdirSync("p/sub")).toEqual(["9.lean"]);
  });

  test("in place, an edit between two writes sends the rest to a copy", () => {
    const { output: place, notices } = output("p/10.lean", true);
    place.write(Buffer.from("first"));
    place.write(Buffer.from("second"));
    expect(workspace.read("p/10.lean")).toBe("second");
    workspace.write("p/10.lean", "edited");
    place.write(solved);
    expect([workspace.read("p/10.lean"), workspace.read("runs/solved/p/10.lean")]).toEqual(["edited", "solved"]);
    expect(notices).toEqual([expect.stringContaining("changed during the run")]);
  });
});
