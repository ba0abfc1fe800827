import { raw } from "hono/html";
import temml from "temml";
import { type Content, type Html, html } from "./html.ts";

/** `code`, $$display$$, \[display\], \(inline\) and $inline$, which is not the start of a price. */
const MARKED =
  /(`[^`\n]+`|\$\$[^$]{1,2000}\$\$|\\\[[^]{1,2000}?\\\]|\\\([^]{1,500}?\\\)|\$(?!\s)[^$]{1,500}(?<!\s)\$(?!\d))/;

/** A docstring or a model's words, with its code and its LaTeX set as such. All else stays text. */
export function prose(text: string): Html {
  const paragraphs = text.trim().split(/\n\s*\n/);
  const set = (paragraph: string): Content =>
    paragraph.split(MARKED).map((part, index) => (index % 2 === 0 ? part : marked(part)));
  return html`<div class="prose">${paragraphs.map((paragraph) => html`<p>${set(paragraph)}</p>`)}</div>`;
}

/** One of our own sentences, which has Lean terms in backticks. */
export function withCode(sentence: string): Content {
  return sentence.split(/(`[^`\n]+`)/).map((part, index) => (index % 2 === 0 ? part : marked(part)));
}

function marked(part: string): Content {
  if (part.startsWith("`")) return html`<code>${part.slice(1, -1)}</code>`;
  const fence = /^(\$\$|\\)/.test(part) ? 2 : 1;
  try {
    const displayMode = /^(\$\$|\\\[)/.test(part);
    const mathml = temml.renderToString(part.slice(fence, -fence), { displayMode, throwOnError: true, trust: false });
    // The security policy would refuse these attributes.
    return raw(mathml.replace(/ style="[^"]*"/g, ""));
  } catch {
    return part;
  }
}
