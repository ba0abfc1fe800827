import { availableParallelism } from "node:os";
import { defineConfig } from "vitest/config";
import { LongestFirst } from "./test/support/sequencer.ts";

/** Speed is for the benchmarks. These limits only end a test that hangs, however busy the machine is. */
const TEN_MINUTES = 600_000;

export default defineConfig({
  test: {
    include: ["test/**/*.test.ts"],
    globalSetup: "test/support/set-up.ts",
    testTimeout: TEN_MINUTES,
    hookTimeout: TEN_MINUTES,
    // Many tests wait for a timer or a server, which leaves a core idle.
    maxWorkers: availableParallelism() + 1,
    sequence: { sequencer: LongestFirst },
  },
});
