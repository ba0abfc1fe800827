/** What a reader of a bundle needs in order to believe it. */
import LZString from "lz-string";
import { quoted } from "../agent/feedback.ts";
import { fenced, paragraphs } from "../agent/text/markdown.ts";
import { count, dollars } from "../format.ts";
import { VERSION } from "../release.ts";
import { AGENT_PREFIX, type Doubt } from "../results.ts";
import type { ModelCost } from "../store/bundles.ts";
import type { Texts } from "./texts.ts";

export interface Account extends Texts {
  name: string;
  /** The name of the theorem that is proved, which for a disproof is not `name`. */
  theorem: string;
  statement: string;
  docstring: string | null;
  answer: string | null;
  toolchain: string;
  dependencies: Record<string, string>;
  costs: ModelCost[];
  findings: Doubt[];
}

/** lean4web has Mathlib and what that imports, and nothing else. */
const ON_THE_WEB = /^(Init|Std|Lean|Mathlib|Batteries|Aesop|Qq|Plausible)(\.|$)/;
/** Browsers and Markdown viewers take longer addresses, but not all of them. */
const LONGEST_LINK = 30_000;

export function readme(account: Account): string {
  const { name, theorem, statement, docstring, answer, assumes, axioms, toolchain, dependencies, findings } = account;
  const result = theorem === name ? "This project proves" : `This project proves \`${theorem}\`, the negation of`;
  const versions = Object.entries(dependencies).map(([dependency, commit]) => `${dependency} ${commit}`);
  const link = webLink(account);
  const text = paragraphs(
    `# ${theorem}`,
    docstring && fenced(docstring, "text"),
    `${result} \`${name}\`:`,
    fenced(statement),
    answer && `Its answer is:\n\n${fenced(answer)}`,
    assumes.length > 0 &&
      `**The result is conditional.** It assumes ${quoted(assumes)}. That is not proved here, and stands in \`Challenge.lean\` as an axiom.`,
    "`Challenge.lean` has the statement and the definitions that it needs, and is all that has to be read. `Solution.lean` has the proof.",
    `## Axioms\n\n${quoted(axioms) || "None."}`,
    `## Versions\n\n${listed([toolchain, ...versions, `prove ${VERSION}`])}`,
    `## Models\n\n${listed(account.costs.map(describeCost)) || "No model was called for it."}`,
    `## Doubts about the statement\n\n${listed(findings.map(describeFinding)) || "An automatic audit found none."}`,
    "## Check it",
    "With [comparator](https://github.com/leanprover/comparator) and the programs that it needs, built for the same Lean. Do not build the solution first.",
    fenced(`${"mathlib" in dependencies ? "lake exe cache get\n" : ""}lake env comparator config.json`, "sh"),
    "From Lean 4.35 on, Lake has comparator built in, with several independent kernels. Move `lean-toolchain` and any dependencies to such a release, which may call for changes to the proof, and run:",
    fenced("lake update\nlake comparator --config config.json --paranoid", "sh"),
    link && `[Open the solution in lean4web](${link}), whose Lean and Mathlib may be newer.`,
  );
  return `${text}\n`;
}

function webLink({ imports, solution }: Texts): string | null {
  const code = encodeURIComponent(LZString.compressToBase64(solution).replace(/=*$/, ""));
  const fits = imports.every((module) => ON_THE_WEB.test(module)) && code.length <= LONGEST_LINK;
  return fits ? `https://live.lean-lang.org/#codez=${code}` : null;
}

function describeCost({ model, calls, costUsd }: ModelCost): string {
  return `${model}: ${count(calls, "call")}, ${model.startsWith(AGENT_PREFIX) ? "unpriced" : dollars(costUsd)}`;
}

function describeFinding({ message, certain }: Doubt): string {
  return `${certain ? "Certain: " : ""}${message}`;
}

function listed(items: string[]): string {
  return items.map((item) => `- ${item.replace(/\s+/g, " ")}`).join("\n");
}
