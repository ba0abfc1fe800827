/** Runs one program, and posts each line that it prints. Plain JavaScript, since a thread starts without a compiler. */
import { parentPort, workerData } from "node:worker_threads";
import { newQuickJSWASMModuleFromVariant, newVariant, shouldInterruptAfterDeadline } from "quickjs-emscripten-core";
import engine from "@jitl/quickjs-wasmfile-release-sync";

/** @typedef {{ code: string, seconds: number, megabytes: number, characters: number }} Job */

const PAGES_A_MEGABYTE = 16;
const LEAST_MEGABYTES = 16;
const STACK_BYTES = 512 * 1024;

/** `JSON.stringify` knows no big integers, sets or maps. */
const PRELUDE = `{
  const emit = globalThis.print;
  const plain = (_, value) =>
    typeof value === "bigint" ? String(value) : value instanceof Set || value instanceof Map ? [...value] : value;
  const show = (value) => (typeof value === "object" && !(value instanceof Error) ? JSON.stringify(value, plain) : String(value));
  globalThis.print = (...values) => emit(values.map(show).join(" "));
  globalThis.console = { log: print, info: print, warn: print, error: print };
}`;

/** @type {Job} */
const { code, seconds, megabytes, characters } = workerData;
/** @param {string} line */
const post = (line) => parentPort?.postMessage(line);

const pages = { initial: LEAST_MEGABYTES * PAGES_A_MEGABYTE, maximum: megabytes * PAGES_A_MEGABYTE };
// Node's types have no WebAssembly, and the engine's describe its CommonJS form.
const wasmMemory = new (Reflect.get(globalThis, "WebAssembly").Memory)(pages);
const quickJs = await newQuickJSWASMModuleFromVariant(newVariant(/** @type {any} */ (engine), { wasmMemory }));
const context = quickJs.newContext();
const isLate = shouldInterruptAfterDeadline(Date.now() + seconds * 1000);
context.runtime.setInterruptHandler(isLate);
context.runtime.setMaxStackSize(STACK_BYTES);

let room = characters;
const print = context.newFunction("print", (handle) => {
  const line = context.getString(handle);
  post(line.slice(0, room));
  room -= line.length + 1;
  if (room >= 0) return;
  post(`It was stopped after ${characters} characters.`);
  process.exit();
});
context.setProp(context.global, "print", print);
context.evalCode(PRELUDE);

const result = context.evalCode(code, "program.js");
const failure = result.error ?? context.runtime.executePendingJobs().error;
if (failure && isLate(context.runtime)) post(`It was stopped after ${seconds} seconds.`);
else if (failure) {
  const error = context.dump(failure);
  // With no memory left, the engine cannot even make the error.
  const text =
    error === null ? "out of memory" : error.message ? `${error.name}: ${error.message}\n${error.stack}` : error;
  post(String(text).trim().slice(0, characters));
}
