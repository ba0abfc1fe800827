import { randomUUID } from "node:crypto";
import { rmSync } from "node:fs";
import {
  type CancellationToken,
  createMessageConnection,
  type MessageConnection,
  ResponseError,
  StreamMessageReader,
  StreamMessageWriter,
} from "vscode-jsonrpc/node";
import { makeScratch } from "../cache.ts";
import type { Driver } from "../toolchain/build.ts";
import { driverCommand, type Imports } from "../project/context.ts";
import { markedFrames } from "./frames.ts";
import { type Child, type Exit, start } from "../process.ts";

const LAST_WORDS = 600;

/** The server's process ended before it answered. */
export class ServerDied extends Error {
  constructor(
    readonly exit: Exit,
    lastWords: string,
  ) {
    super(`Lean ended (${exit.description})${lastWords && `: ${lastWords}`}`);
  }
}

/** One process of one of our drivers, and the JSON-RPC channel to it. */
export class Server {
  readonly process: Child;
  /** The only folder that it may write to. Only a compiler has one. */
  readonly scratch: string | undefined;
  #alive = true;
  #output = "";
  readonly #connection: MessageConnection;

  constructor(driver: Driver, imports: Imports) {
    const mark = `${randomUUID()} `;
    const remember = (text: string): void => {
      this.#output = (this.#output + text).slice(-LAST_WORDS);
    };
    this.scratch = driver === "Compile" ? makeScratch() : undefined;
    this.process = start(driverCommand(imports, driver, { PROVE_MARK: mark }, this.scratch));
    this.process.stderr.setEncoding("utf8").on("data", remember);
    const reader = new StreamMessageReader(this.process.stdout.pipe(markedFrames(mark, remember)));
    reader.partialMessageTimeout = 0;
    this.#connection = createMessageConnection(reader, new StreamMessageWriter(this.process.stdin));
    this.#connection.listen();
    void this.process.exit.then(() => {
      this.#alive = false;
      this.#connection.dispose();
      if (this.scratch) rmSync(this.scratch, { recursive: true, force: true });
    });
  }

  get alive(): boolean {
    return this.#alive;
  }

  onNotification(method: string, listener: () => void): void {
    this.#connection.onNotification(method, listener);
  }

  /** Throws the server's own error response, or `ServerDied`. */
  async send<Result>(method: string, params: object, token: CancellationToken): Promise<Result> {
    try {
      return await this.#connection.sendRequest<Result>(method, params, token);
    } catch (error) {
      if (this.#alive && this.process.stdin.writable && error instanceof ResponseError) throw error;
      await this.kill();
      throw new ServerDied(await this.process.exit, this.#output.replaceAll(/\s+/g, " ").trim());
    }
  }

  async kill(): Promise<void> {
    this.#alive = false;
    this.process.kill();
    await this.process.exit;
  }
}
