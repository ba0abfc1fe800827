/** What `prove mcp` adds to a check: the same wrong proofs through the SDK's client, and straight to a worker. */
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StdioClientTransport } from "@modelcontextprotocol/sdk/client/stdio.js";
import { LocalLean } from "../../src/lean/local.ts";
import { median } from "./latency.ts";

const TEXT = "theorem bound (n : Nat) : n < n + 1 := sorry\n";
const CHECKS = 200;

/** The median milliseconds of each. They take turns, so that a change in the machine's load hits both. */
export async function mcpLatency(folder: string): Promise<{ mcp: number; pool: number }> {
  const source = { path: join(folder, "Mcp.lean"), text: TEXT };
  writeFileSync(source.path, TEXT);
  const client = new Client({ name: "bench", version: "0" });
  const command = fileURLToPath(new URL("../../prove", import.meta.url));
  const env = process.env as Record<string, string>;
  await client.connect(new StdioClientTransport({ command, args: ["mcp", "--jobs", "1"], cwd: folder, env }));
  const lean = new LocalLean({ jobs: 1 });
  const place = { source, target: "bound" };
  const opened = await lean.request("open", place);
  if (!opened.ok) throw new Error(opened.message);

  const contenders = {
    mcp: (code: string) => client.callTool({ name: "check", arguments: { file: source.path, theorem: "bound", code } }),
    pool: (code: string) => lean.request("check", { ...place, goal: opened.result.goal, code }),
  };
  const times = { mcp: [] as number[], pool: [] as number[] };
  for (let serial = 0; serial < CHECKS; serial++) {
    for (const name of ["mcp", "pool"] as const) {
      const start = performance.now();
      const answer = await contenders[name](`exact Nat.le_refl ${serial}`);
      times[name].push(performance.now() - start);
      if (!/mismatch/.test(JSON.stringify(answer))) throw new Error(`${name} answered ${JSON.stringify(answer)}`);
    }
  }
  await Promise.all([client.close(), lean.close()]);
  return { mcp: median(times.mcp), pool: median(times.pool) };
}
