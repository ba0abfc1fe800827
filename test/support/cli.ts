import { cpSync, mkdirSync, mkdtempSync, readFileSync, realpathSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { fileURLToPath } from "node:url";
import Sqlite from "better-sqlite3";
import { execa, type Options } from "execa";
import type { Result } from "../../src/index.ts";
import { putInForm } from "./modules.ts";

export const ROOT = fileURLToPath(new URL("../..", import.meta.url));

/** The developer's own model and keys never reach a test. */
const env = Object.fromEntries(
  Object.entries(process.env).filter(([name]) => !/^(OPENAI_|PROVE_MODEL$)|_API_KEY$/.test(name)),
);

interface RunOptions extends Pick<Options, "env" | "cwd"> {
  /** A command that starts `prove`, such as one that sets a limit first. */
  through?: string[];
}

/** A scratch folder in which a user runs `prove`. */
export class Workspace {
  readonly dir = realpathSync(mkdtempSync(join(tmpdir(), "prove-test-")));

  constructor(files: Record<string, string | Buffer> = {}) {
    for (const [path, content] of Object.entries(files)) this.write(path, content);
  }

  path(path: string) {
    return join(this.dir, path);
  }

  write(path: string, content: string | Buffer) {
    mkdirSync(dirname(this.path(path)), { recursive: true });
    writeFileSync(this.path(path), content);
  }

  /** Copies a file or a folder of the repository. */
  copy(from: string, to = ".") {
    cpSync(join(ROOT, from), this.path(to), { recursive: true });
    putInForm(this.path(to));
    return this;
  }

  read(path: string) {
    return readFileSync(this.path(path), "utf8");
  }

  /** Starts the command. Await it for `exitCode`, `stdout` and `stderr`, or send it a signal first. */
  run(args: string[], options: RunOptions = {}) {
    const [program, ...rest] = [...(options.through ?? []), join(ROOT, "prove"), ...args];
    return execa(program!, rest, {
      cwd: options.cwd ?? this.dir,
      env: { ...env, ...options.env },
      extendEnv: false,
      reject: false,
    });
  }

  /** Runs the command with `--json`. `statuses` has each target's status by its name. */
  async prove(args: string[], options: RunOptions = {}) {
    const { exitCode, stdout, stderr } = await this.run([...args, "--json"], options);
    if (stdout === "") throw new Error(`prove exited with ${exitCode} and no result:\n${stderr}`);
    const result = JSON.parse(stdout) as Result;
    const statuses = Object.fromEntries(result.targets.map((target) => [target.name, target.status]));
    return { ...result, statuses, exitCode, stderr };
  }

  /** Runs one statement on the default store, as the `sqlite3` shell would. */
  sql<Row = Record<string, unknown>>(sql: string, ...values: unknown[]) {
    const db = new Sqlite(this.path("runs/prove.db"), { fileMustExist: true });
    try {
      const statement = db.prepare<unknown[], Row>(sql);
      if (statement.reader) return statement.all(...values);
      statement.run(...values);
      return [];
    } finally {
      db.close();
    }
  }

  remove() {
    rmSync(this.dir, { recursive: true, force: true });
  }
}
