/** `npm run bench:start`: the time to the first result of the README's command, with Lean at hand and an empty cache. */
import { readdirSync } from "node:fs";
import { delimiter, join } from "node:path";
import { createInterface } from "node:readline";
import { ROOT, Workspace } from "../../test/support/cli.ts";
import { toolchain } from "../../test/support/toolchain.ts";

const { prefix } = await toolchain();
const problems = readdirSync(join(ROOT, "problems"))
  .filter((name) => /^erdos_.*\.lean$/.test(name))
  .map((name) => join("problems", name));

/** `prove doctor` builds the whole checker, so that a run after it has no head start. */
async function secondsToResult(buildsFirst: boolean): Promise<number> {
  const space = new Workspace().copy("problems", "problems");
  const env = { XDG_CACHE_HOME: space.path("cache"), PATH: `${join(prefix, "bin")}${delimiter}${process.env.PATH}` };
  const start = performance.now();
  if (buildsFirst) await space.run(["doctor"], { env });
  const running = space.run(problems, { env });
  try {
    for await (const line of createInterface(running.stdout))
      if (/^(dis)?proved /.test(line)) return (performance.now() - start) / 1000;
    throw new Error(`The run settled nothing:\n${(await running).stderr}`);
  } finally {
    running.kill("SIGINT");
    await running;
    space.remove();
  }
}

const headStart = await secondsToResult(false);
console.log(`With the core first: ${headStart.toFixed(0)} s`);
const whole = await secondsToResult(true);
console.log(`With the whole checker first: ${whole.toFixed(0)} s`);
console.log(`The first takes ${Math.round((100 * headStart) / whole)}% of the second.`);
