// What npm runs before it packs the program, and with --database before the tests.
import { setUp } from "./clone.js";

await setUp({ database: process.argv.includes("--database") });
