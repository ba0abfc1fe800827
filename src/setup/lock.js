// Plain JavaScript, like all of this folder: it runs before the npm packages are installed.
import { lstatSync, lutimes, mkdirSync, readlinkSync, rmSync, symlinkSync } from "node:fs";
import { hostname } from "node:os";
import { dirname } from "node:path";
import { setTimeout } from "node:timers/promises";
import { isAlive } from "../alive.js";

const POLL_MS = 100;
const SILENCE_MS = 60_000;

/** A process id means something only on its machine, and on Linux only in its namespace. */
const MACHINE = `${hostname()} ${readLink("/proc/self/ns/pid") ?? ""}`;
const SELF = `${process.pid}@${MACHINE}`;

/**
 * Runs `work` while no other process holds the lock. The lock is a link that names its holder's process and machine, so
 * one that was left by a killed process of this machine is taken over at once. The holder also keeps touching it, and
 * any lock that stays untouched for a minute is taken over.
 *
 * @template Result
 * @param {string} path
 * @param {() => Promise<Result>} work
 * @param {AbortSignal} [signal]
 * @returns {Promise<Result>}
 */
export async function withLock(path, work, signal) {
  mkdirSync(dirname(path), { recursive: true });
  const isAbandoned = watch(path);
  while (!tryLock(path)) {
    if (isAbandoned()) rmSync(path, { force: true });
    await setTimeout(POLL_MS, undefined, { signal });
  }
  const heartbeat = setInterval(() => lutimes(path, new Date(), new Date(), () => {}), SILENCE_MS / 10);
  try {
    return await work();
  } finally {
    clearInterval(heartbeat);
    if (readLink(path) === SELF) rmSync(path, { force: true });
  }
}

/** @param {string} path */
function tryLock(path) {
  try {
    symlinkSync(SELF, path);
    return true;
  } catch (error) {
    if (codeOf(error) !== "EEXIST") throw error;
    return false;
  }
}

/**
 * Gives a function that says whether the lock is abandoned by now.
 *
 * @param {string} path
 */
function watch(path) {
  let seen = { touched: NaN, at: 0 };
  return () => {
    const touched = lstatSync(path, { throwIfNoEntry: false })?.mtimeMs;
    if (touched === undefined) return false;
    const holder = readLink(path);
    if (holder?.endsWith(`@${MACHINE}`)) return !isAlive(parseInt(holder)) || Date.now() - touched > SILENCE_MS;
    // Another machine's clock may differ from ours, so its silence is timed here.
    if (touched !== seen.touched) seen = { touched, at: performance.now() };
    return performance.now() - seen.at > SILENCE_MS;
  };
}

/** @param {string} path */
function readLink(path) {
  try {
    return readlinkSync(path);
  } catch {
    return null;
  }
}

/** @param {unknown} error */
function codeOf(error) {
  return /** @type {NodeJS.ErrnoException} */ (error).code;
}
