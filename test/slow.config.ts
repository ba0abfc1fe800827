import { defineConfig } from "vitest/config";
import usual from "../vitest.config.ts";

/** Outside `npm test`, since each installs the program, builds a checker or takes many runs. `.ci/run` runs them. */
export default defineConfig({ test: { ...usual.test, include: ["test/**/*.slow.ts"] } });
