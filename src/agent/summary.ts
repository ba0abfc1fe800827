/** Shortening a conversation. The proved lemmas need no summary, since every opening lists them. */
import type { Message } from "../model/model.ts";
import { fenced, paragraphs, shortened } from "./text/markdown.ts";

/** Lean's symbols make its tokens shorter than those of prose. */
const CHARACTERS_PER_TOKEN = 3.5;
const NOTES_LIMIT = 8000;
/** With no notes, the prompt was too long or too dear, and a long text could make it so again. */
const SHORT_TEXT = 6000;

/** The notes come with an ordinary reply, so they cost no call of their own. */
export const ASK_NOTES =
  "This conversation will be shortened after your next reply. Go on working in it, and begin it with notes to yourself: your plan, the library names that you will need, what did not work, and what comes next. The proved lemmas and your best code are kept.";

/** An opening that nearly fills the context still gets room to grow, or the prefix cache would never apply. */
export function isFull(messages: Message[], countedTokens: number, contextTokens: number): boolean {
  return Math.max(tokensOf(messages), countedTokens) >= Math.max(contextTokens, 2 * tokensOf(messages.slice(0, 2)));
}

function tokensOf(messages: Message[]): number {
  const texts = messages.flatMap(({ content, toolCalls = [] }) => [
    content,
    ...toolCalls.map((call) => call.arguments),
  ]);
  return texts.reduce((sum, text) => sum + text.length, 0) / CHARACTERS_PER_TOKEN;
}

/** What the new opening ends with. `last` is the reply that has the notes, with the results that it got. */
export function summary(
  {
    calls,
    best,
    draft,
    lastError,
  }: { calls: number; best: string | null; draft: string | null; lastError: string | null },
  last: { prose: string; results: string[] } | null,
): string | null {
  if (calls === 0) return null;
  const shown = (code: string | null): code is string => code !== null && (last !== null || code.length <= SHORT_TEXT);
  return paragraphs(
    "You have worked on this for a while, and the conversation has been shortened.",
    last?.prose && `Your notes:\n${shortened(last.prose, NOTES_LIMIT)}`,
    shown(best) && best !== draft && `Your code that came furthest:\n${fenced(best)}`,
    shown(draft) && `Your last code, which edits apply to:\n${fenced(draft)}`,
    last ? `The results of your last reply:\n${paragraphs(...last.results)}` : lastError && `Last error: ${lastError}`,
  );
}
