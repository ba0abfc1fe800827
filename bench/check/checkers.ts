import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { fileURLToPath, pathToFileURL } from "node:url";
import { createMessageConnection, StreamMessageReader, StreamMessageWriter } from "vscode-jsonrpc/node";
import { LocalLean } from "../../src/lean/local.ts";
import { run, start } from "../../src/lean/process.ts";
import type { Toolchain } from "../../src/lean/toolchain/toolchain.ts";
import { type BenchFile, declaration, fileWith, TARGET } from "./files.ts";

/** A way to check proofs of one file's target, with all that can be loaded beforehand loaded. */
export interface Contender {
  /** `milliseconds` replaces the time seen from here. */
  check(proof: string): Promise<{ accepted: boolean; milliseconds?: number }>;
  close(): unknown;
}

export interface Setting {
  file: BenchFile;
  folder: string;
  lean: Toolchain;
}

export async function pool({ file, folder }: Setting, jobs = 1): Promise<Contender> {
  const lean = new LocalLean({ jobs, notify: console.error });
  const place = { source: { path: join(folder, "Pool.lean"), text: fileWith(file, "sorry") }, target: TARGET };
  const opened = await lean.request("open", place);
  if (!opened.ok) throw new Error(opened.message);
  return {
    async check(proof) {
      const outcome = await lean.request("check", { ...place, goal: opened.result.goal, code: declaration(proof) });
      if (!outcome.ok) throw new Error(outcome.message);
      return { accepted: outcome.result.verdict === "proof" };
    },
    close: () => lean.close(),
  };
}

export async function bare({ file, folder, lean }: Setting): Promise<Contender> {
  writeFileSync(join(folder, "Prefix.lean"), file.prefix);
  const script = fileURLToPath(new URL("Bare.lean", import.meta.url));
  const { ask, close } = talkTo([lean.path, "--run", script, join(folder, "Prefix.lean")], lean, "\n");
  return {
    async check(proof) {
      const [accepted, nanoseconds] = await ask<[boolean, number]>(declaration(proof));
      return { accepted, milliseconds: nanoseconds / 1e6 };
    },
    close,
  };
}

/** leanprover-community/repl, with the environment after the prefix reused. */
export async function repl({ file, lean }: Setting, program: string): Promise<Contender> {
  const { ask, close } = talkTo([program], lean, "\n\n");
  const { env } = await ask<{ env: number }>({ cmd: file.prefix });
  return {
    async check(proof) {
      const { messages = [] } = await ask<{ messages?: { severity: string }[] }>({ cmd: declaration(proof), env });
      return { accepted: messages.every(({ severity }) => severity !== "error") };
    },
    close,
  };
}

/** The language server with no delay before it reports, sent only the lines that change. */
export async function languageServer({ file, folder, lean }: Setting): Promise<Contender> {
  const server = start({ argv: [lean.path, "--server", "-Dserver.reportDelayMs=0"], cwd: folder });
  server.stderr.resume();
  const connection = createMessageConnection(
    new StreamMessageReader(server.stdout),
    new StreamMessageWriter(server.stdin),
  );
  const uri = pathToFileURL(join(folder, "Server.lean")).href;
  let [version, accepted] = [0, false];
  connection.onRequest(() => null);
  connection.onNotification(
    "textDocument/publishDiagnostics",
    ({ diagnostics }: { diagnostics: { severity: number }[] }) => {
      accepted = diagnostics.every(({ severity }) => severity !== 1);
    },
  );
  connection.listen();
  await connection.sendRequest("initialize", { capabilities: {} });
  await connection.sendNotification("initialized", {});
  const text = fileWith(file, "sorry");
  await connection.sendNotification("textDocument/didOpen", {
    textDocument: { uri, version, text, languageId: "lean4" },
  });
  const line = file.prefix.split("\n").length;
  const range = { start: { line, character: 0 }, end: { line: line + 100, character: 0 } };
  return {
    async check(proof) {
      const change = {
        textDocument: { uri, version: ++version },
        contentChanges: [{ range, text: declaration(proof) }],
      };
      await connection.sendNotification("textDocument/didChange", change);
      await connection.sendRequest("textDocument/waitForDiagnostics", { uri, version });
      return { accepted };
    },
    // Its file workers have sessions of their own, and end when their input does.
    close: () => [connection.dispose(), server.kill()],
  };
}

export async function cold({ file, folder, lean }: Setting): Promise<Contender> {
  return {
    async check(proof) {
      writeFileSync(join(folder, "Cold.lean"), fileWith(file, proof));
      return { accepted: (await run({ argv: [lean.path, "Cold.lean"], cwd: folder })).ok };
    },
    close() {},
  };
}

/** A program that answers JSON with JSON, each followed by `end`. */
export function talkTo(
  argv: string[],
  lean: Toolchain,
  end: string,
  cwd?: string,
): { ask: <Reply>(request: unknown) => Promise<Reply>; close: () => void } {
  const child = start({ argv, cwd, env: { LEAN_SYSROOT: lean.prefix } });
  child.stderr.pipe(process.stderr);
  const lines = createInterface(child.stdout)[Symbol.asyncIterator]();
  const ask = async <Reply>(request: unknown): Promise<Reply> => {
    child.stdin.write(JSON.stringify(request) + end);
    let reply = "";
    while (!reply.endsWith(end)) {
      const { done, value } = await lines.next();
      if (done) throw new Error(`${argv.join(" ")} has ended: ${reply}`);
      reply += `${value}\n`;
    }
    return JSON.parse(reply) as Reply;
  };
  return { ask, close: child.kill };
}
