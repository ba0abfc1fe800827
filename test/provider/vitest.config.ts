import { defineConfig } from "vitest/config";
import usual from "../../vitest.config.ts";

/** Outside `npm test`, since it needs llama.cpp and a model. */
export default defineConfig({ test: { ...usual.test, include: ["test/provider/*.trial.ts"] } });
