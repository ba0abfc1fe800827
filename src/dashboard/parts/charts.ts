import { figure } from "../../format.ts";
import type { Tally } from "../../store/read/costs.ts";
import { empty, type Html, html, table } from "./html.ts";

export function meter(value: number, max: number, label: string): Html {
  return html`<progress value="${value}" max="${max || 1}" aria-label="${label}"></progress>`;
}

export function percent(part: number, whole: number): string {
  return whole === 0 ? "–" : `${Math.round((100 * part) / whole)}%`;
}

/** A table of counts, with a bar for each. */
export function tally(entries: Tally[], [what, unit]: [string, string]): Html {
  if (entries.length === 0) return empty("None.");
  const total = entries.reduce((sum, { amount }) => sum + amount, 0);
  return table(entries, [
    { title: what, cell: ({ name }) => html`<span class="unbroken">${name.replaceAll("_", " ")}</span>` },
    { title: "Share", style: "wide", cell: ({ amount }) => meter(amount, total, percent(amount, total)) },
    { title: unit, style: "figure", cell: ({ amount }) => figure(amount) },
  ]);
}

const PLOT = { left: 38, right: 330, top: 10, bottom: 106 };

/** A count that rises in steps along `x`, up to `end`. */
export function stepPlot(
  title: string,
  points: { x: number; count: number }[],
  end: number,
  label: (x: number) => string,
): Html {
  const { left, right, top, bottom } = PLOT;
  const highest = points.at(-1)?.count ?? 1;
  const widest = Math.max(end, ...points.map(({ x }) => x)) || 1;
  const across = (x: number): string => (left + ((right - left) * x) / widest).toFixed(1);
  const up = (count: number): string => (bottom - ((bottom - top) * count) / highest).toFixed(1);
  const line = `M${left} ${bottom}${points.map(({ x, count }) => `H${across(x)}V${up(count)}`).join("")}H${right}`;
  const levels = [...new Set([0, Math.round(highest / 2), highest])].map(
    (count) =>
      html`<path class="grid" d="M${left} ${up(count)}H${right}" />
        <text class="end" x="${left - 6}" y="${up(count)}" dy="4">${figure(count)}</text>`,
  );
  const marks = ["start", "middle", "end"].map(
    (anchor, index) =>
      html`<text class="${anchor}" x="${across((widest * index) / 2)}" y="${bottom + 16}"
        >${label((widest * index) / 2)}</text
      >`,
  );
  return html`<figure class="plot">
    <figcaption>${title}</figcaption>
    <svg viewBox="0 0 ${right + 2} ${bottom + 20}" role="img" aria-label="${title}: ${highest} by ${label(widest)}">
      ${levels}${marks}
      <path class="area" d="${line}V${bottom}Z" />
      <path class="steps" d="${line}" />
    </svg>
  </figure>`;
}
