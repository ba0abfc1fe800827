import { existsSync } from "node:fs";
import { rm, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { execa } from "execa";
import { cachePath } from "../../src/lean/cache.ts";
import { which } from "../../src/lean/process.ts";
import { withLock } from "../../src/setup/lock.js";
import { freePort } from "./port.ts";

export interface RedisServer {
  url: string;
  port: number;
  /** Kills it. Nothing is saved, so one started on the same port knows nothing. */
  stop(): Promise<void>;
}

/** A server on loopback. `settings` are more of its arguments. */
export async function startRedis({
  port,
  settings = [],
}: { port?: number; settings?: string[] } = {}): Promise<RedisServer> {
  port ??= await freePort();
  const args = ["--bind", "127.0.0.1", "--port", String(port), "--save", "", ...settings];
  const server = execa(await findServer(), args, { cwd: tmpdir(), reject: false });
  await new Promise<void>((resolve, reject) => {
    server.stdout.on("data", (text) => /ready to accept connections/i.test(String(text)) && resolve());
    void server.then(({ stdout, stderr }) => reject(new Error(`The server did not start: ${stdout}${stderr}`)));
  });
  return {
    url: `redis://127.0.0.1:${port}`,
    port,
    async stop() {
      server.kill("SIGKILL");
      await server;
    },
  };
}

/** The machine's own server, or else Valkey from conda-forge in the cache folder. */
async function findServer(): Promise<string> {
  const found = which("valkey-server") ?? which("redis-server");
  if (found) return found;
  const folder = cachePath("valkey");
  const receipt = join(folder, "installed");
  await withLock(`${folder}.lock`, async () => {
    if (existsSync(receipt)) return;
    const conda = which("micromamba") ?? which("mamba") ?? which("conda");
    if (!conda)
      throw new Error("These tests need valkey-server or redis-server on PATH, or micromamba to install one.");
    await rm(folder, { recursive: true, force: true });
    const channel = ["--override-channels", "--channel", "conda-forge"];
    await execa(conda, ["create", "--yes", "--quiet", "--prefix", folder, ...channel, "valkey-server"]);
    await writeFile(receipt, "");
  });
  return join(folder, "bin", "valkey-server");
}
