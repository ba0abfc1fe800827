import { existsSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { execa } from "execa";
import { expect, test } from "vitest";
import { ROOT } from "../support/cli.ts";
import { workspace } from "../support/system.ts";
import { scripted } from "./scene.ts";

const FOLDER = "test/cases/open";
const names = readdirSync(join(ROOT, FOLDER)).filter((name) => name !== "README.md");

test.each(names)("%s", async (name) => {
  const space = workspace({}).copy(join(FOLDER, name));
  const { proved = [], notProved = [], mentioned = [], keeps = [], prints = "" } = JSON.parse(space.read("case.json"));
  const reply = space.path("reply.md");
  const model = existsSync(reply) ? await scripted(() => readFileSync(reply, "utf8")) : null;
  const flags = model ? [...model.flags, "--max-calls", "2"] : ["--timeout", "10m", "--jobs", "1"];
  const { statuses, errors, targets } = await space.prove([".", "--in-place", "--strict", ...flags]);

  expect(errors).toEqual([]);
  expect(Object.keys(statuses)).toEqual(expect.arrayContaining([...mentioned, ...notProved]));
  const areProved = targets.filter(({ status }) => status === "proved").map((target) => target.name);
  expect(areProved).toEqual(proved === "all" ? Object.keys(statuses) : expect.arrayContaining(proved));
  expect(areProved.filter((one) => notProved.includes(one))).toEqual([]);

  const [program, ...rest] = existsSync(space.path("p.lean")) ? ["lean", "p.lean"] : ["lake", "build"];
  const { stdout } = await execa(program, rest, { cwd: space.dir });
  expect(stdout).toContain(prints);
  for (const text of keeps) expect(space.read("p.lean")).toContain(text);
});
