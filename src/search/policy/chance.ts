/** How likely a target is before it has been tried. */

export interface Signs {
  attributes: string;
  /** The share of its goals that automation has closed. */
  automated: number;
  /** A rater's guess, from 0 to 1. */
  forecast?: number | null;
  /** The audit's. */
  findings?: { certain: boolean }[];
}

export const OPEN_TAG = /\b(open|unsolved)\b/;

/** The first tag that fits counts. */
const TAGS: [RegExp, number][] = [
  [/formal[_ ]proof|formally[_ ]solved/, 3],
  [OPEN_TAG, 0.1],
  [/\b(textbook|high_school|undergraduate|graduate|test|API)\b/, 3],
];

/** The usual target has this chance. No forecast is trusted beyond the other two. */
const FORECAST = { usual: 0.25, least: 0.01, most: 0.95 };

/** A proof of a statement that is known to be wrong is worth little, so it comes after all others. */
export const DISCREDITED = 1e-6;

/** How many times likelier than the usual target it is to fall at the next call. */
export function chanceOf({ attributes, automated, forecast, findings = [] }: Signs): number {
  if (findings.some(({ certain }) => certain)) return DISCREDITED;
  const tagged = TAGS.find(([tag]) => tag.test(attributes))?.[1] ?? 1;
  const trusted = Math.min(Math.max(forecast ?? FORECAST.usual, FORECAST.least), FORECAST.most);
  return (tagged * (1 + automated) * Math.log1p(-trusted)) / Math.log1p(-FORECAST.usual);
}

/** A chance after tries of this depth. `turns` is the allowance of a first episode. */
export function worthAt(chance: number, depth: number, turns: number): number {
  return chance / (1 + depth / turns);
}

/** The share of the usual time that automation's long searches get. They seldom settle a research problem. */
export function automationShare(attributes: string): number {
  if (/\bcategory\s+research\s+open\b/.test(attributes)) return 0.05;
  return /\bcategory\s+research\b/.test(attributes) ? 0.25 : 1;
}
