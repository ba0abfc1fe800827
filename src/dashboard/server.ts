import { createHash, randomBytes } from "node:crypto";
import { once } from "node:events";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { getRequestListener } from "@hono/node-server";
import { type Context, Hono } from "hono";
import { messageOf } from "../errors.ts";
import { readDatabase } from "../store/database.ts";
import { document, securityPolicy } from "./document.ts";
import { lemmaFile } from "./downloads/lemma-file.ts";
import type { Site } from "./page.ts";
import { heading, html, printable } from "./parts/html.ts";
import { loadPage } from "./routes.ts";
import { handleSteering } from "./steering.ts";
import { admit } from "./token.ts";

export interface Dashboard {
  url: string;
  /** Every request needs it: as `?token=`, or by the cookie that such a request sets. */
  token: string;
  close(): Promise<void>;
}

const SITE: Site = { served: true, href: (path) => path };
const ROWS = 50;
const NO_TOKEN = "Open the address that the dashboard printed when it started, with its token.";

/** Any port will do, since a tunnel may change it. A name that merely resolves to loopback is another site's. */
const OWN_HOST = /^(127\.0\.0\.1|localhost|\[::1\])(:\d+)?$/i;

const HEADERS = {
  "Content-Security-Policy": `${securityPolicy(SITE)}; frame-ancestors 'none'`,
  "Cross-Origin-Resource-Policy": "same-origin",
  "X-Content-Type-Options": "nosniff",
  // With `no-referrer`, a browser may send a write's Origin as `null`.
  "Referrer-Policy": "same-origin",
  "Cache-Control": "no-cache",
};

/** Serves the store at `path` on loopback. The file is opened for each request, so it may come and go. */
export async function serveDashboard(path: string, port: number): Promise<Dashboard> {
  const token = randomBytes(16).toString("hex");
  const listener = getRequestListener(application(path, token).fetch, { overrideGlobalObjects: false });
  const server = createServer((request, response) => void listener(request, response));
  await once(server.listen(port, "127.0.0.1"), "listening");
  return {
    url: `http://127.0.0.1:${(server.address() as AddressInfo).port}/`,
    token,
    async close() {
      server.close().closeAllConnections();
      await once(server, "close");
    },
  };
}

function application(path: string, token: string): Hono {
  return new Hono()
    .use(async (c, next) => {
      for (const [name, value] of Object.entries(HEADERS)) c.header(name, value);
      if (!OWN_HOST.test(c.req.header("Host") ?? ""))
        return c.text("Open the dashboard as 127.0.0.1 or localhost.", 403);
      if (!admit(c, token)) return problem(c, 403, "The token is missing", NO_TOKEN);
      return next();
    })
    .get("/lemmas.lean", (c) => {
      const text = readDatabase(path, (db) => lemmaFile(db, c.req.queries("key") ?? []));
      if (text === null)
        return problem(
          c,
          400,
          "Nothing to download",
          "Go back and tick some lemmas. One about an answer that the judge has not accepted cannot be written out.",
        );
      return c.text(text, 200, { "Content-Disposition": 'attachment; filename="Lemmas.lean"' });
    })
    .get("*", (c) => answer(c, path))
    .post("/steer", (c) => handleSteering(c, path, token))
    .all("*", (c) => c.text("This address can only be read.", 405, { Allow: "GET, HEAD" }))
    .onError((error, c) => problem(c, 500, "The store cannot be read", messageOf(error)));
}

async function answer(c: Context, path: string): Promise<Response> {
  const url = new URL(c.req.url);
  // Pages link to their own address, and none may hold the token.
  if (url.searchParams.has("token")) url.searchParams.delete("token");
  const { pathname, search } = url;
  const pagePath = pathname.replace(/(index)?\.json$/, "");
  const loaded = readDatabase(path, (db) => loadPage(db, pagePath + search, ROWS));
  if (!loaded) return problem(c, 404, "Not found", "The store holds nothing at this address.");

  const json = JSON.stringify(loaded.data);
  const version = `"${createHash("sha256").update(HEADERS["Content-Security-Policy"]).update(json).digest("base64url")}"`;
  c.header("ETag", version);
  if (c.req.header("If-None-Match") === version) return c.body(null, 304);
  if (pagePath !== pathname) return c.body(json, 200, { "Content-Type": "application/json" });

  const aside = html`<span class="when-online">Live</span><span class="when-offline">Not connected</span>
    <a href="${pathname === "/" ? "/index" : pathname}.json${search}">JSON</a>`;
  return c.html(printable(document({ ...loaded, aside, version }, SITE, loaded.view(SITE))));
}

async function problem(c: Context, status: 400 | 403 | 404 | 500, title: string, message: string): Promise<Response> {
  if (c.req.path.endsWith(".json") || c.req.method === "POST") return c.json({ error: message }, status);
  return c.html(printable(document({ title, tab: null, aside: null }, SITE, heading(title, [message]))), status);
}
