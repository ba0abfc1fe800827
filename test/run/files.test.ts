import { chmodSync, chownSync, linkSync, lstatSync, readdirSync, rmSync, statSync, symlinkSync } from "node:fs";
import { afterEach, beforeEach, describe, expect, test } from "vitest";
import { digestOf } from "../../src/digest.ts";
import { readText } from "../../src/files/disk.ts";
import { findFiles } from "../../src/files/find.ts";
import { readInput } from "../../src/files/input.ts";
import { checkDestinations, copyPath } from "../../src/files/output.ts";
import { resolveSettings } from "../../src/config/settings.ts";
import type { Progress } from "../../src/results.ts";
import { outputOf } from "../../src/run/copies.ts";
import { type Database, openDatabase } from "../../src/store/database.ts";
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

  test("the extension is read in any letter case", () => {
    workspace.write("q/a.LEAN", "");
    workspace.write("q/b.Lean", "");
    for (const patterns of [["q"], ["q/*.lean"], ["q/*"], ["q/a.LEAN", "q/b.Lean"]]) {
      expect(find(...patterns)).toEqual(["q/a.LEAN", "q/b.Lean"]);
    }
  });

  test("a file counts once, however it is named", () => {
    symlinkSync("p/9.lean", "link.lean");
    expect(find("./p/9.lean", "link.lean", "p/9*", workspace.path("p/9.lean"))).toEqual(["p/9.lean"]);
  });
});

test("a text in Latin-1 is refused with its line, and a replacement character in UTF-8 is not", () => {
  workspace.write("hint.md", Buffer.from("First.\r\nUse B\xe9zout.", "latin1"));
  expect(() => readText("hint.md")).toThrow(/hint\.md is not UTF-8 at line 2.*Latin-1.*save it as UTF-8/);
  workspace.write("hint.md", "Bézout \ufffd");
  expect(readText("hint.md")).toBe("Bézout \ufffd");
});

describe("writing proofs", () => {
  const solved = Buffer.from("solved");

  let db: Database;
  let readAt = 0;
  beforeEach(() => void (db = openDatabase(":memory:")));

  /** As a run that reads the file now would have it. */
  function output(path: string, inPlace: boolean) {
    const notices: string[] = [];
    const emit = (progress: Progress) => {
      if (progress.kind === "notice") notices.push(progress.message);
    };
    const input = readInput(path);
    const file = { ...input, location: input.source.path, digest: input.source.text, readAt: ++readAt };
    return { notices, output: outputOf(file, { db, settings: resolveSettings({ inPlace }), emit }) };
  }

  const copies = () =>
    readdirSync("runs/solved/p").map((name) => `${name}: ${workspace.read(`runs/solved/p/${name}`)}`);

  test("edited copies stay, and ours returns to its place when they are gone", () => {
    rmSync("runs", { recursive: true });
    const { output: copy, notices } = output("p/10.lean", false);
    copy.write(Buffer.from("first"));
    workspace.write("runs/solved/p/10.lean", "edited");
    copy.write(Buffer.from("second"));
    workspace.write("runs/solved/p/10.alt1.lean", "edited too");
    copy.write(Buffer.from("third"));
    copy.write(Buffer.from("fourth"));
    expect(copies()).toEqual(["10.alt1.lean: edited too", "10.alt2.lean: fourth", "10.lean: edited"]);
    expect(notices).toEqual([expect.stringContaining("alt1"), expect.stringContaining("alt2")]);

    rmSync("runs/solved/p/10.lean");
    output("p/10.lean", false).output.write(solved);
    expect(copies()).toEqual(["10.alt1.lean: edited too", "10.lean: solved"]);
  });

  test("a run with an older input neither replaces a newer copy nor brings back a stale one", () => {
    rmSync("runs", { recursive: true });
    const older = output("p/10.lean", false).output;
    older.write(Buffer.from("old"));
    workspace.write("p/10.lean", "changed");
    const newer = output("p/10.lean", false).output;
    newer.copy.removeStale();
    older.copy.restore();
    expect(copies()).toEqual([]);

    newer.write(Buffer.from("new"));
    older.write(Buffer.from("old, with more"));
    older.copy.removeStale();
    expect(copies()).toEqual(["10.alt1.lean: old, with more", "10.lean: new"]);
  });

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

  test("in place, a write-protected file is left alone, also by root", () => {
    chmodSync("p/9.lean", 0o444);
    rmSync("runs", { recursive: true });
    const { output: place, notices } = output("p/9.lean", true);
    place.write(solved);
    expect([workspace.read("p/9.lean"), workspace.read("runs/solved/p/9.lean")]).toEqual(["original", "solved"]);
    expect(notices).toEqual([expect.stringContaining("write-protected")]);
  });

  test("in place, a hard link stays one, as the file grows and shrinks", () => {
    linkSync("p/sub/9.lean", "twin.lean");
    const { output: place } = output("p/sub/9.lean", true);
    for (const text of ["much longer than the original", "short"]) {
      place.write(Buffer.from(text));
      expect([workspace.read("twin.lean"), workspace.read("p/sub/9.lean")]).toEqual([text, text]);
    }
    expect(readdirSync("p/sub")).toEqual(["9.lean"]);
  });

  // Only root can make another owner's file.
  test.skipIf(process.geteuid?.() !== 0).each([0, 65_534])("in place, user %i keeps another's ownership", (user) => {
    for (const path of [".", "p", "p/9.lean"]) chmodSync(path, 0o777);
    chownSync("p/9.lean", 1234, 5678);
    const { output: place } = output("p/9.lean", true);
    process.seteuid!(user);
    try {
      place.write(solved);
    } finally {
      process.seteuid!(0);
    }
    expect([workspace.read("p/9.lean"), statSync("p/9.lean")]).toMatchObject(["solved", { uid: 1234, gid: 5678 }]);
  });

  test("the draft of a live writer is left alone, and an edit after a kill is not undone", () => {
    const mark = digestOf("9.lean").slice(0, 12);
    const live = `.prove-${process.ppid}-${mark}.new`;
    workspace.write(`p/sub/${live}`, "solved");
    workspace.write(`p/sub/.prove-${process.pid}-${mark}.new`, "solved");
    workspace.write(`p/sub/.prove-${process.pid}-${mark}.old`, "original");
    workspace.write("p/sub/9.lean", "original, and edited");
    checkDestinations(["p/sub/9.lean"], resolveSettings({ inPlace: true }));
    expect([readdirSync("p/sub"), workspace.read("p/sub/9.lean")]).toEqual([[live, "9.lean"], "original, and edited"]);
  });

  test("a deleted copy is restored, once", () => {
    const {
      output: { copy },
      notices,
    } = output("p/10.lean", false);
    copy.restore();
    copy.write(solved);
    rmSync("runs", { recursive: true });
    copy.restore();
    copy.restore();
    expect(workspace.read("runs/solved/p/10.lean")).toBe("solved");
    expect(notices).toEqual([expect.stringContaining("was deleted")]);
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
