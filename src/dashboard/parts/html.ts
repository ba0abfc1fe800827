/** The markup that all pages share. */
import { html as template } from "hono/html";
import type { HtmlEscapedString } from "hono/utils/html";
import { moment } from "../../format.ts";
import type { Stretch } from "../../store/read/paging.ts";
import type { Site } from "../page.ts";

export type Html = HtmlEscapedString;
export type Content = Html | string | number | false | null | undefined | Content[];

/** Escapes every value that is not itself markup. No value is a promise, so neither is the result. */
export const html = template as (strings: TemplateStringsArray, ...values: Content[]) => Html;

export function link(site: Site, path: string, content: Content): Content {
  const href = site.href(path);
  return href === null ? content : html`<a href="${href}">${content}</a>`;
}

/** A link that is of no use as mere text. */
export function optionalLink(site: Site, path: string, content: Content): Content {
  return site.href(path) !== null && link(site, path, content);
}

export function joined(items: Content[], separator = " · "): Content {
  return items.filter(Boolean).map((item, index) => [index > 0 && separator, item]);
}

export function name(text: string): Html {
  return html`<span class="name">${text}</span>`;
}

export function quiet(content: Content): Html {
  return html`<span class="quiet">${content}</span>`;
}

export function heading(title: Content, facts: Content[]): Html {
  return html`<header class="heading">
    <h1>${title}</h1>
    <p>${joined(facts)}</p>
  </header>`;
}

/** `aside` stands at the right of the title. */
export function section(title: string, content: Content, aside?: Content): Html {
  return html`<section data-key="${title}">
    <header>
      <h2>${title}</h2>
      <span>${aside}</span>
    </header>
    ${content}
  </section>`;
}

export function columns(...contents: Content[]): Html {
  return html`<div class="columns">${contents}</div>`;
}

/** `margin` stands to the right, or on a narrow screen below. */
export function withMargin(content: Content, margin: Content): Html {
  return html`<div class="with-margin">
    <div>${content}</div>
    <aside>${margin}</aside>
  </div>`;
}

export function folded(summary: Content, content: Content, open = false): Html {
  return html`<details ${open && "open"}>
    <summary>${summary}</summary>
    ${content}
  </details>`;
}

export function empty(content: Content): Html {
  return html`<p class="empty">${content}</p>`;
}

/** Terms with their values. One without a value is left out. */
export function facts(entries: Record<string, Content>): Html {
  const given = Object.entries(entries).filter(([, value]) => value || value === 0);
  return html`<dl class="facts">
    ${given.map(
      ([term, value]) =>
        html`<dt>${term}</dt>
          <dd>${value}</dd>`,
    )}
  </dl>`;
}

export interface Column<Row> {
  title: Content;
  cell: (row: Row) => Content;
  /** A `wide` column takes the spare room. A `minor` one is hidden on a narrow screen, and a `side` one wraps. */
  style?: "wide" | "figure" | "figure minor" | "minor" | "side";
}

/** `keyOf` lets a live update keep a row's state while other rows come and go. */
export function table<Row>(rows: Row[], layout: Column<Row>[], keyOf?: (row: Row) => string | number): Html {
  const titles = layout.map(({ title, style }) => html`<th scope="col" class="${style}">${title}</th>`);
  const cells = (row: Row): Content => layout.map(({ cell, style }) => html`<td class="${style}">${cell(row)}</td>`);
  return html`<div class="table">
    <table>
      <thead>
        <tr>
          ${titles}
        </tr>
      </thead>
      <tbody>
        ${rows.map(
          (row) =>
            html`<tr data-key="${keyOf?.(row)}">
              ${cells(row)}
            </tr>`,
        )}
      </tbody>
    </table>
  </div>`;
}

/** The link to the rest of the list at `path`. */
export function more(site: Site, path: string, { next }: Stretch<unknown>): Content {
  const rest = `${path}${path.includes("?") ? "&" : "?"}after=${next}`;
  return next !== null && html`<p class="more">${link(site, rest, "Next page →")}</p>`;
}

export function when(iso: string): Html {
  return html`<time datetime="${iso}" title="${iso}">${moment(iso)}</time>`;
}

/** Control characters but for tab and line feed, and the marks that reorder text. */
const UNPRINTABLE = /(?![\t\n])[\p{Cc}\u202a-\u202e\u2066-\u2069]/gu;

/** Markup as it is sent. Each character that would not show, or would disguise others, becomes a visible sign. */
export function printable(markup: Html): string {
  const sign = (character: string): string =>
    character < " " ? String.fromCharCode(0x2400 + character.charCodeAt(0)) : "\ufffd";
  return markup.toString().replaceAll("\r\n", "\n").replace(UNPRINTABLE, sign);
}
