/** Search-and-replace edits, which change a long sketch for a fraction of its tokens. */

import { shortened } from "./markdown.ts";

export const HOW_TO_EDIT = `In place of the whole block you may send edits to it. Each SEARCH text must occur exactly once:
<<<<<<< SEARCH
old lines
=======
new lines
>>>>>>> REPLACE`;

/** Below this many lines, writing the text again is as cheap and goes wrong less often. */
const LONG = 30;

export function isWorthEditing(draft: string | null): boolean {
  return draft !== null && draft.split("\n").length >= LONG;
}

/** The new text, or why there is none. */
export type Edited = { code: string; fault: null } | { code: null; fault: string };

/** Null if `text` holds no edit. */
export function applyEdits(draft: string | null, text: string): Edited | null {
  const edits = text
    .split(/^<{5,9} ?SEARCH *\n/m)
    .slice(1)
    .map((edit) => edit.split(/^={5,9} *\n|^>{5,9} ?REPLACE/m))
    .filter((parts) => parts.length >= 3);
  if (edits.length === 0) return null;
  if (draft === null) return { code: null, fault: "There is no earlier text to edit. Send the whole block." };
  let edited: Edited = { code: draft, fault: null };
  for (const [search = "", replacement = ""] of edits) {
    // Models are careless with the indentation of the first line, so it is kept as it was.
    if (edited.code !== null) edited = replaceOnce(edited.code, search.trim(), replacement.trim());
  }
  return edited;
}

export function replaceOnce(code: string, old: string, replacement: string): Edited {
  if (old === "") return { code: null, fault: "No edit was applied, because the text to replace is empty." };
  const parts = code.split(old);
  if (parts.length === 2) return { code: parts.join(replacement), fault: null };
  const times = parts.length === 1 ? "does not occur" : "occurs more than once";
  return { code: null, fault: `No edit was applied, because this text ${times}:\n${shortened(old, 400)}` };
}
