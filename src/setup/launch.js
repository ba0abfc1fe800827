// What `./prove` runs. The program is loaded into this same process, so that signals reach it.
import { setUp } from "./clone.js";

await setUp({ database: true });
await import(new URL("../../dist/cli/main.js", import.meta.url).href);
