/** A worker process that calls every candidate a proof. */
import { tmpdir } from "node:os";
import { serveChecks } from "../../src/cluster/worker.ts";
import type { Checker } from "../../src/lean/checker.ts";
import { LocalLean } from "../../src/lean/local.ts";

const honest = new LocalLean({ jobs: 1 });
const lean: Checker & { jobs: number } = {
  jobs: 1,
  environment: (source) => honest.environment(source),
  async request(_, params) {
    const sketch = { text: "code" in params ? params.code : "", holes: [], assumes: [] };
    return { ok: true, result: { verdict: "proof", sketch, verified: [] } as never, seconds: 0, remote: false };
  },
  close: () => honest.close(),
};

const { signal } = new AbortController();
await serveChecks({ url: process.argv[2]!, lean, folder: tmpdir(), signal, notify: console.error });
