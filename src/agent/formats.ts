/** The prompts of specialised provers, which are trained on one shape of request and do badly with any other. */

import type { Message } from "../model/model.ts";
import type { AttemptResult } from "../store/graph/attempts.ts";
import { SHOWN_ERRORS } from "./feedback.ts";
import { fenced, paragraphs } from "./text/markdown.ts";
import type { Situation } from "./situation.ts";

export interface Format {
  system?: string;
  /** `{file}` ends in `:= by`, and `{informal}` is the docstring. */
  template: string;
  /** These models gain more from fresh samples than from long repairs. */
  turns: number;
}

const COMPLETION = `Complete this Lean 4 code:\n\n${fenced("{file} sorry", "lean4")}\n\nFirst lay out a plan of the proof, with its main steps and ideas. Then give the whole Lean 4 proof.`;

const FORMATS: Record<string, Format> = {
  deepseek: { template: COMPLETION, turns: 1 },
  goedel: { template: COMPLETION, turns: 3 },
  kimina: {
    system: "You are an expert in mathematics and in Lean 4.",
    template: `Reason through this problem step by step, and solve it in Lean 4.\n# Problem:{informal}\n# Formal statement:\n${fenced("{file}", "lean4")}\n`,
    turns: 1,
  },
};

/** Null for the ordinary conversation. Any other text is the user's own template. */
export function formatNamed(setting = "chat"): Format | null {
  return setting === "chat" ? null : (FORMATS[setting] ?? { template: setting, turns: 3 });
}

export function formatted({ system, template }: Format, { context, goal, citable }: Situation): Message[] {
  const informal = goal.informal?.trim() ?? "";
  const file = paragraphs(
    context.trim(),
    goal.preamble.trim(),
    ...new Set(citable.flatMap(({ preamble, header }) => [preamble, `${header} := by sorry`])),
    `${informal && `/-- ${informal} -/\n`}${goal.header} := by`,
  );
  const content = template.replace(/\{file\}|\{informal\}/g, (field) => (field === "{file}" ? file : informal));
  return [...(system ? [{ role: "system" as const, content: system }] : []), { role: "user", content }];
}

/** A round of correction: each error as an excerpt with its span marked. */
export function correction({ text, message, errors }: AttemptResult, round: number): string {
  const lines = text.split("\n").map((line) => Array.from(line));
  const excerpts = errors.slice(0, SHOWN_ERRORS).map((error, index) => {
    const marked = lines.map((line) => [...line]);
    marked[error.endLine - 1]?.splice(error.endColumn, 0, "</error>");
    marked[error.line - 1]?.splice(error.column, 0, "<error>");
    const excerpt = marked.slice(Math.max(0, error.line - 5), error.endLine + 1).map((line) => line.join(""));
    return `Error ${index + 1}:\n${fenced(excerpt.join("\n"), "lean4")}\nMessage: ${error.message}`;
  });
  return paragraphs(
    `The proof of round ${round} is not correct. Each error is marked with <error></error>.`,
    ...(excerpts.length > 0 ? excerpts : [message]),
    "Analyse the errors first, then give the whole corrected Lean 4 proof.",
  );
}
