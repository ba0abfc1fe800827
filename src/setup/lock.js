// Plain JavaScript, like all of this folder: it runs before the npm packages are installed.
import { lstatSync, lutimes, mkdirSync, readlinkSync, rmSync, symlinkSync } from "node:fs";
import { dirname } from "node:path";
import { setTimeout } from "node:timers/promises";

const POLL_MS = 100;
const SILENCE_MS = 60_000;

/**
 * Runs `work` while no other process holds the lock. The lock is a link that names its holder's process, so one that
 * was left by a killed process is taken over at once. Process ids are reused, so the holder also keeps it fresh.
 *
 * @template Result
 * @param {string} path
 * @param {() => Promise<Result>} work
 * @param {AbortSignal} [signal]
 * @returns {Promise<Result>}
 */
export async function withLock(path, work, signal) {
  mkdirSync(dirname(path), { recursive: true });
  while (!tryLock(path)) await setTimeout(POLL_MS, undefined, { signal });
  const heartbeat = setInterval(() => lutimes(path, new Date(), new Date(), () => {}), SILENCE_MS / 10);
  try {
    return await work();
  } finally {
    clearInterval(heartbeat);
    rmSync(path, { force: true });
  }
}

/** @param {string} path */
function tryLock(path) {
  try {
    symlinkSync(String(process.pid), path);
    return true;
  } catch (error) {
    if (codeOf(error) !== "EEXIST") throw error;
    if (isAbandoned(path)) rmSync(path, { force: true });
    return false;
  }
}

/** @param {string} path */
function isAbandoned(path) {
  try {
    process.kill(Number(readlinkSync(path)), 0);
  } catch (error) {
    if (codeOf(error) === "ESRCH") return true;
  }
  return Date.now() - (lstatSync(path, { throwIfNoEntry: false })?.mtimeMs ?? Infinity) > SILENCE_MS;
}

/** @param {unknown} error */
function codeOf(error) {
  return /** @type {NodeJS.ErrnoException} */ (error).code;
}
