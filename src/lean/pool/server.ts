import { randomUUID } from "node:crypto";
import {
  type CancellationToken,
  createMessageConnection,
  type MessageConnection,
  ResponseError,
  StreamMessageReader,
  StreamMessageWriter,
} from "vscode-jsonrpc/node";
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

/** One process of our Lean server, and the JSON-RPC channel to it. */
export class Server {
  readonly process: Child;
  #alive = true;
  #output = "";
  readonly #connection: MessageConnection;

  constructor(imports: Imports) {
    const mark = `${randomUUID()} `;
    const remember = (text: string): void => {
      this.#output = (this.#output + text).slice(-LAST_WORDS);
    };
    this.process = start(driverCommand(imports, "Server", { PROVE_MARK: mark }));
    this.process.stderr.setEncoding("utf8").on("data", remember);
    const reader = new StreamMessageReader(this.process.stdout.pipe(markedFrames(mark, remember)));
    reader.partialMessageTimeout = 0;
    this.#connection = createMessageConnection(reader, new StreamMessageWriter(this.process.stdin));
    this.#connection.listen();
    void this.process.exit.then(() => {
      this.#alive = false;
      this.#connection.dispose();
    });
  }

  get alive(): boolean {
    return this.#alive;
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
