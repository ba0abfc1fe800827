import { defineConfig } from "vitest/config";
import usual from "../../vitest.config.ts";

/** Outside `npm test`, since each installs the program or builds a checker. `.ci/run` runs them. */
export default defineConfig({ test: { ...usual.test, include: ["test/setup/*.slow.ts"] } });
