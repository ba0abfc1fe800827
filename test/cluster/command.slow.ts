import { execa } from "execa";
import { expect, onTestFinished, test, vi } from "vitest";
import { scripted } from "../e2e/scene.ts";
import type { Workspace } from "../support/cli.ts";
import { freePort } from "../support/port.ts";
import { startRedis } from "../support/redis.ts";
import { lean } from "../support/scripted-model.ts";
import { PATIENTLY, workspace } from "../support/system.ts";

const PASSWORD = "correct-horse";
const NUMBERS = [1, 2, 3, 4, 5, 6];
const FILES = {
  "a.lean": [
    ...NUMBERS.map((k) => `theorem true_${k} (n : Nat) : n < n + ${k} * ${k} := sorry`),
    "theorem untrue (n : Nat) : n < 5 := sorry\n",
  ].join("\n\n"),
};

/** Resolves once the worker says that it is ready. */
async function ready<Worker extends ReturnType<Workspace["run"]>>(worker: Worker) {
  onTestFinished(() => void worker.kill("SIGKILL"));
  let said = "";
  worker.stderr.on("data", (text) => (said += String(text)));
  await vi.waitUntil(() => said.includes("is ready") || worker.exitCode !== null, PATIENTLY);
  expect(said).toContain("is ready");
  return { worker };
}

test("two workers give a local run's results, while one is killed halfway and the other lies", async () => {
  const server = await startRedis();
  onTestFinished(() => server.stop());
  const liar = execa(process.execPath, ["--import", "tsx", `${import.meta.dirname}/liar.ts`, server.url], {
    reject: false,
  });
  const [{ worker }] = await Promise.all([
    ready(workspace(FILES).run(["worker", "--redis", server.url, "--jobs", "1"])),
    ready(liar as never),
  ]);

  // The first try at each theorem is wrong, and the second is right if the theorem is.
  const prove = async (folder: Workspace, flags: string[], halfway = () => {}) => {
    const model = await scripted(({ index, messages }) => {
      if (index === NUMBERS.length + 3) halfway();
      return lean(messages.some(({ role }) => role === "assistant") ? "by omega" : "by exact rfl");
    });
    return folder.prove(["a.lean", "--strategy", "direct", "--max-calls", "2", ...model.flags, ...flags]);
  };
  const [here, there] = [workspace(FILES), workspace(FILES)];
  const [local, spread] = await Promise.all([
    prove(here, []),
    prove(there, ["--redis", server.url], () => void worker.kill("SIGKILL")),
  ]);
  expect((await worker).signal).toBe("SIGKILL");
  expect(local.statuses).toMatchObject({ true_1: "proved", true_6: "proved", untrue: "open" });
  expect(spread.statuses).toEqual(local.statuses);
  expect(there.read("runs/solved/a.lean")).toBe(here.read("runs/solved/a.lean"));
  expect(spread.run).toMatchObject({ leanChecks: local.run.leanChecks, modelCalls: local.run.modelCalls });
  expect(spread.run.remoteChecks).toBeGreaterThan(0);
  expect(spread.stderr).toContain("gave a wrong answer");
});

test("automation runs on a worker over TLS, and the password shows nowhere", async () => {
  const folder = workspace(FILES);
  const [certificate, key] = [folder.path("certificate.pem"), folder.path("key.pem")];
  const subject = "-subj /CN=test -addext subjectAltName=IP:127.0.0.1".split(" ");
  await execa("openssl", [
    "req",
    "-x509",
    "-newkey",
    "rsa:2048",
    "-nodes",
    "-keyout",
    key,
    "-out",
    certificate,
    ...subject,
  ]);
  const port = String(await freePort());
  const tls = ["--tls-port", port, "--tls-cert-file", certificate, "--tls-key-file", key, "--tls-auth-clients", "no"];
  const server = await startRedis({ settings: [...tls, "--requirepass", PASSWORD] });
  onTestFinished(() => server.stop());

  const redis = ["--redis", `rediss://:${PASSWORD}@127.0.0.1:${port}`, "--jobs", "1"];
  const env = { NODE_EXTRA_CA_CERTS: certificate };
  const { worker } = await ready(workspace(FILES).run(["worker", ...redis], { env }));
  const result = await folder.prove(["a.lean", "--theorem", "true_1", "--timeout", "5m", ...redis], { env });
  worker.kill("SIGTERM");
  const { exitCode, stderr } = await worker;

  expect(result.statuses).toEqual({ true_1: "proved" });
  expect(result.run.remoteChecks).toBeGreaterThan(0);
  expect(result.stderr).not.toContain("wrong answer");
  expect(exitCode).toBe(0);
  expect(JSON.stringify([result, stderr, folder.sql("SELECT * FROM runs")])).not.toContain(PASSWORD);
});
