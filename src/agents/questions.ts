/** What a model may ask Lean between attempts. */

import type { AtGoal } from "../lean/protocol.ts";
import { type Block, fenced, paragraphs, shortened } from "./markdown.ts";

export interface Question {
  /** `near` is ours: the real names that are closest to an unknown one. */
  kind: "search" | "show" | "reduce" | "near";
  text: string;
}

declare module "../lean/protocol.ts" {
  interface Methods {
    /** One answer to each question. A question that fails is answered with the reason. */
    ask: { params: AtGoal & { questions: Question[] }; result: string[] };
  }
}

const MOST_QUESTIONS = 8;

export const HOW_TO_ASK = `If you are unsure of a name or a value, you may ask Lean, with or without a proof in the same reply. Put up to ${MOST_QUESTIONS} questions in a block:
${fenced(
  `search dvd gcd               -- lemmas whose names hold these words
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
