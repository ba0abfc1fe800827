/** The protocol has a code for a missing login only, so a usage limit is known by its words. */
import { RequestError } from "@agentclientprotocol/sdk";
import { parseDate } from "chrono-node";
import { messageOf } from "../../errors.ts";
import type { Failure } from "../client/failure.ts";
import type { Move } from "./session.ts";

const AUTH_REQUIRED = RequestError.authRequired().code;
const LOGIN =
  /not (logged|signed) in|please (run \/)?(log|sign) ?in|authentication[ _](required|failed)|401\W+unauthorized/i;
const LIMIT =
  /(usage|rate|session|weekly|daily|hour).?limit|(hit|reached|exceeded) your .{0,30}limit|out of .{0,10}usage|quota|resource.exhausted|exhausted your|too many requests|(?<![:.\w])429\b/i;
/** Some agents end their turn as usual, with the trouble for their whole message. */
const LIMIT_MESSAGE =
  /^[^`]{0,60}((hit|reached|exceeded) your [\w -]{0,30}(limit|quota)|(usage|rate|session|weekly|hour) limit (reached|exceeded)|out of \w* ?usage)[^`]{0,300}$/i;
const LOGIN_MESSAGE = /^[^`]{0,100}(not logged in|please run \/login)[^`]{0,100}$/i;
const OUTAGE =
  /overloaded|\b5(0[0234]|29)\b|ECONN|ENOTFOUND|EAI_AGAIN|fetch failed|connection error|stream disconnected/i;
const LONGEST_MESSAGE = 800;
const DAY_MS = 24 * 3600_000;
/** A reset is named to the minute or the hour, and may come a little late. */
const LATE_MS = 15 * 60_000;

export function failureIn(move: Move): Failure | null {
  if (move.kind === "call") return null;
  if (move.kind === "end" && move.reason === "refusal") return { kind: "declined", message: "refusal", free: false };
  const isTold = [LIMIT_MESSAGE, LOGIN_MESSAGE].some((pattern) => pattern.test(move.text.trim()));
  if (isTold) return failureOf(new Error(move.text));
  return move.kind === "fault" ? failureOf(move.error) : null;
}

export function failureOf(error: unknown, now = Date.now()): Failure {
  const { code, data } = error instanceof RequestError ? error : { code: null, data: undefined };
  const words = `${messageOf(error)} ${data === undefined ? "" : JSON.stringify(data)}`;
  const message = words.replace(/\s+/g, " ").trim().slice(0, LONGEST_MESSAGE);
  if (LIMIT.test(message)) return { kind: "busy", message, retryMs: untilReset(message, now), free: true };
  if (code === AUTH_REQUIRED || LOGIN.test(message)) return { kind: "key", message, free: true };
  if (code !== null && OUTAGE.test(message)) return { kind: "outage", message, free: true };
  return { kind: "crashed", message, free: false };
}

/** A time of day that names no zone is read in this machine's. */
function untilReset(message: string, now: number): number | undefined {
  const epoch = /(?:\||reset\w*\W+(?:at )?)(1\d{9})(?:\d{3})?\b/i.exec(message)?.[1];
  const seconds = /(?:retry.?after|resets.?in)(?:.?seconds)?"?: ?"?([\d.]+)\s*(?:[",}]|$)/i.exec(message)?.[1];
  if (seconds) return Number(seconds) * 1000;
  // What comes earlier may hold other times, as in "your 5-hour limit".
  const words = /(?:reset|again|retry|until|available)[^]*/i.exec(message)?.[0].replace(/(\d[dhm])(?=\d)/g, "$1 ");
  const reset = epoch ? Number(epoch) * 1000 : parseDate(words ?? "", new Date(now), { forwardDate: true })?.getTime();
  if (reset === undefined) return undefined;
  const ms = reset - now;
  const hasJustPassed = ms < 0 || (ms > DAY_MS - LATE_MS && ms < DAY_MS);
  return hasJustPassed ? undefined : ms;
}
