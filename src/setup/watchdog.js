/**
 * Becomes the command, and leaves beside it a shell that waits on descriptor 3. That closes when this program ends, even
 * by `kill -9`, and the shell then kills the whole process group.
 */
const SCRIPT = '(read _ <&3; kill -KILL 0) >/dev/null 2>&1 & exec "$@" 3<&-';

/**
 * The arguments with which `/bin/sh` runs a command that cannot outlive this program. Start it detached, which gives it a
 * process group of its own, and with a pipe as descriptor 3.
 *
 * @param {string[]} argv
 * @returns {string[]}
 */
export function watched(argv) {
  return ["-c", SCRIPT, "watchdog", ...argv];
}
