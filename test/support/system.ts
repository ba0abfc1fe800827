import { execFileSync } from "node:child_process";
import { mkdirSync, mkdtempSync, realpathSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { onTestFinished } from "vitest";
import { Workspace } from "./cli.ts";

/** A folder that is removed after the test. A file that starts with `#!` is a program. */
export function folderWith(files: Record<string, string> = {}): string {
  const folder = realpathSync(mkdtempSync(join(tmpdir(), "prove-test-")));
  onTestFinished(() => rmSync(folder, { recursive: true, force: true }));
  for (const [path, text] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, path)), { recursive: true });
    writeFileSync(join(folder, path), text, { mode: text.startsWith("#!") ? 0o755 : 0o644 });
  }
  return folder;
}

/** A workspace that is removed after the test. */
export function workspace(files: Record<string, string | Buffer>): Workspace {
  const made = new Workspace(files);
  onTestFinished(() => made.remove());
  return made;
}

/** A host that keeps what it is told. */
export function listeningHost() {
  const lines: string[] = [];
  return { lines, notify: (line: string) => void lines.push(line), signal: new AbortController().signal };
}

/** For `expect.poll` and `vi.waitFor`: as long as a busy machine may take. */
export const PATIENTLY = { timeout: 300_000, interval: 100 };

export function git(folder: string, ...args: string[]): string {
  const identity = ["-c", "user.name=test", "-c", "user.email=test@example.invalid", "-c", "commit.gpgsign=false"];
  return execFileSync("git", [...identity, ...args], { cwd: folder, encoding: "utf8", stdio: "pipe" }).trim();
}

/** Makes `folder` a repository with one commit, and returns that commit. */
export function commitAll(folder: string): string {
  git(folder, "init");
  git(folder, "add", "--all");
  git(folder, "commit", "--message", "All");
  return git(folder, "rev-parse", "HEAD");
}
