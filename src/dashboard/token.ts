/** Loopback is open to every user of the machine, so each request has to show the token. */
import { timingSafeEqual } from "node:crypto";
import type { Context } from "hono";
import { getCookie, setCookie } from "hono/cookie";
import { digestOf } from "../digest.ts";

/** The token itself: in the address, or in the header that the pages' own forms send. */
export function showsToken(c: Context, token: string): boolean {
  return isEqual(c.req.query("token"), token) || isEqual(c.req.header("X-Prove-Token"), token);
}

/** A request that shows the token is given a cookie, which is enough for reading. */
export function admit(c: Context, token: string): boolean {
  // A browser sends its cookies to every port of a host, so each port has its own name, and none holds the token itself.
  const name = `prove-${/:(\d+)$/.exec(c.req.header("Host") ?? "")?.[1] ?? 80}`;
  const pass = digestOf(token);
  if (isEqual(getCookie(c, name), pass)) return true;
  if (!showsToken(c, token)) return false;
  setCookie(c, name, pass, { path: "/", httpOnly: true, sameSite: "Strict" });
  return true;
}

function isEqual(given: string | undefined, secret: string): boolean {
  return timingSafeEqual(Buffer.from(digestOf(given ?? "")), Buffer.from(digestOf(secret)));
}
