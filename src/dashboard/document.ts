import { createHash } from "node:crypto";
import { readFileSync } from "node:fs";
import { raw } from "hono/html";
import type { Site, Tab } from "./page.ts";
import { type Content, type Html, html } from "./parts/html.ts";

/** The compiler copies no assets, so they are read from the sources, which the package carries too. */
function asset(name: string): string {
  return readFileSync(new URL(`../../src/dashboard/assets/${name}`, import.meta.url), "utf8").replaceAll("\r", "");
}

function digest(text: string): string {
  return `'sha256-${createHash("sha256").update(text).digest("base64")}'`;
}

const STYLE = ["base.css", "layout.css", "code.css", "figures.css"].map(asset).join("\n");

function script({ served }: Pick<Site, "served">): string {
  return ["copy.js", ...(served ? ["steer.js", "served.js"] : ["report.js"])].map(asset).join("\n");
}

/** Nothing runs or loads but our own style and script, even if markup should ever slip through. */
export function securityPolicy(site: Pick<Site, "served">): string {
  const own = site.served ? "'self'" : "'none'";
  return [
    "default-src 'none'",
    `style-src ${digest(STYLE)}`,
    `script-src ${digest(script(site))}`,
    "img-src data:",
    `connect-src ${own}`,
    `form-action ${own}`,
    "base-uri 'none'",
  ].join("; ");
}

const TABS: [Tab, string][] = [
  ["Project", "/"],
  ["Run", "/run"],
  ["Groups", "/groups"],
  ["Audit", "/audit"],
  ["Lemmas", "/lemmas"],
  ["Evolution", "/evolution"],
  ["Costs", "/costs"],
  ["All runs", "/runs"],
];

interface Frame {
  title: string;
  tab: Tab | null;
  /** Stands at the right end of the navigation bar. */
  aside: Content;
  /** Lets the script ask whether the page has changed. */
  version?: string;
}

export function document({ title, tab, aside, version = "" }: Frame, site: Site, main: Content): Html {
  const tabs = TABS.map(
    ([name, path]) => html`<a href="${site.href(path)}" aria-current="${name === tab ? "page" : "false"}">${name}</a>`,
  );
  return html`<!doctype html>
    <html lang="en">
      <head>
        <meta charset="utf-8" />
        <meta http-equiv="Content-Security-Policy" content="${securityPolicy(site)}" />
        <meta name="viewport" content="width=device-width, initial-scale=1" />
        <title>${title} · prove</title>
        <link rel="icon" href="data:," />
        ${raw(`<style>${STYLE}</style>`)}
      </head>
      <body data-version="${version}">
        <header class="bar">
          <span class="brand">⊢ prove</span>
          <nav aria-label="Pages">${tabs}</nav>
          <span class="aside">${aside}</span>
        </header>
        <main>${main}</main>
        ${raw(`<script type="module">${script(site)}</script>`)}
      </body>
    </html>`;
}
