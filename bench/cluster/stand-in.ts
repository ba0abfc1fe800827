import { tmpdir } from "node:os";
import { serveChecks } from "../../src/cluster/worker.ts";
import type { Checker, Environment } from "../../src/lean/checker.ts";
import type { Checked } from "../../src/lean/protocol.ts";

const ENVIRONMENT: Environment = {
  version: "stand-in",
  fingerprint: "stand-in",
  dependencies: {},
  imports: "",
  importedFiles: [],
  isOutdated: () => false,
  methods: [],
  checker: "core",
};

export const RIGHT = "True.intro";

const text = "x".repeat(1500);
const PROOF: Checked = { verdict: "proof", sketch: { text, holes: [], assumes: [] }, verified: [] };
const REJECTION: Checked = {
  verdict: "rejected",
  failure: "failed_step",
  text,
  errors: [],
  verified: [],
  salvage: null,
};

/** Answers at once with a result of a real check's size, so that only the cluster's own work is measured. */
export const standIn: Checker & { jobs: number } = {
  jobs: 8,
  environment: async () => ENVIRONMENT,
  async request(_, params) {
    const result = "code" in params && params.code === RIGHT ? PROOF : REJECTION;
    return { ok: true, result: result as never, seconds: 0, remote: false };
  },
  close: async () => {},
};

if (process.argv[1] === import.meta.filename) {
  const [url = "", count = "1"] = process.argv.slice(2);
  const options = { url, lean: standIn, folder: tmpdir(), signal: new AbortController().signal, notify: () => {} };
  await Promise.all(Array.from({ length: Number(count) }, () => serveChecks(options)));
}
