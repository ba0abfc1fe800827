/** `--list` in words. */
import { count, dollars, figure } from "../format.ts";
import type { ListedTarget, Listing } from "../run/list.ts";
import type { TagCount } from "../run/tags.ts";
import { describeFault, describeRow, STATUSES, tally } from "./describe.ts";
import { oneLine, table } from "./terminal.ts";

const TAGS_SHOWN = 20;

export function describeListing({ targets, tags, errors, budget }: Listing): string {
  // In the order of their chances, a file's targets need not follow each other.
  const blocks: string[][] = [];
  for (const [index, target] of targets.entries()) {
    if (target.file !== targets[index - 1]?.file) blocks.push([oneLine(target.file)]);
    blocks.at(-1)!.push(describeListed(target));
  }
  const files = new Set(targets.map(({ file }) => file)).size;
  const statuses = tally(targets.map(({ status }) => status)).join(", ");
  const paragraphs = [
    ...blocks.map((lines) => lines.join("\n")),
    errors.map(describeFault).join("\n"),
    describeTags(tags),
    statuses && `In ${count(files, "file")}: ${statuses}.`,
    budget?.targets && `The likeliest come first. The budget would fund about ${count(budget.targets, "target")}.`,
    `${count(targets.length, "target")}. ${describeBudget(budget)}`,
  ];
  return paragraphs.filter(Boolean).join("\n\n");
}

function describeListed({ status, name, line, attributes, reason, warnings }: ListedTarget): string {
  const details = [reason, ...warnings.map((warning) => `warning: ${warning}`)];
  return describeRow(status, `${name} (line ${line}) ${attributes}`, details);
}

function describeTags(tags: TagCount[]): string {
  if (tags.length === 0) return "";
  const shown = tags.slice(0, TAGS_SHOWN);
  const columns = STATUSES.filter((status) => shown.some(({ statuses }) => statuses[status]));
  const rows = shown.map(({ tag, targets, statuses }) => [
    tag,
    figure(targets),
    ...columns.map((status) => figure(statuses[status] ?? 0)),
  ]);
  const counts = table([["Tag", "Targets", ...columns], ...rows]);
  const rest = tags.length - shown.length;
  return rest > 0 ? `${counts}\n--json has ${count(rest, "rarer tag")} too.` : counts;
}

function describeBudget(budget: Listing["budget"]): string {
  if (!budget) return "No model is set, so nothing would be spent.";
  const calls = budget.calls === null ? "any number of calls" : `${count(budget.calls, "call")} at their worst case`;
  return `${dollars(budget.usd)} buys ${calls}.`;
}
