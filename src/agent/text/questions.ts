/** How a model with no tools asks Lean between attempts. */

import type { Question } from "../../workbench/workbench.ts";
import { type Block, fenced, paragraphs, shortened } from "./markdown.ts";

const MOST_QUESTIONS = 8;

export const HOW_TO_ASK = `If you are unsure of a name or a value, you may ask Lean, with or without a proof in the same reply. Put up to ${MOST_QUESTIONS} questions in a block:
${fenced(
  `search dvd gcd               -- lemmas about these words
search List.length (_ ++ _)  -- lemmas that mention this pattern
show Nat.le_trans            -- a declaration
reduce 2 ^ 10 % 7            -- the value of a closed term`,
  "ask",
)}`;

export function readQuestions(blocks: Block[]): Question[] {
  return blocks
    .filter(({ language }) => language === "ask")
    .flatMap(({ code }) => [...code.matchAll(/^ *(search|show|reduce) +(\S.{0,999})$/gm)])
    .map(([, kind, text = ""]) => ({ kind: kind as Question["kind"], text: text.replace(/ --.*/, "").trim() }))
    .slice(0, MOST_QUESTIONS);
}

export function answered(questions: Question[], answers: string[]): string {
  return paragraphs(
    ...questions.map(({ kind, text }, index) => {
      const answer = shortened(answers[index] ?? "Lean could not answer.", 3000);
      return `${kind === "near" ? `Real names near \`${text}\`` : `\`${kind} ${text}\``}:\n${fenced(answer, "")}`;
    }),
  );
}
