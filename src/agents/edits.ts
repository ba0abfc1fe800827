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

/** Null if `text` holds no edit. */
export function applyEdits(draft: string | null, text: string): { code: string | null; fault: string | null } | null {
  const edits = text
    .split(/^<{5,9} ?SEARCH *\n/m)
    .slice(1)
    .map((edit) => edit.split(/^={5,9} *\n|^>{5,9} ?REPLACE/m))
    .filter((parts) => parts.length >= 3);
  if (edits.length === 0) return null;
  if (draft === null) return { code: null, fault: "There is no earlier text to edit. Send the whole block." };
  let code = draft;
  for (const [search = "", replacement = ""] of edits) {
    // Models are careless with the indentation of the first line, so it is kept as it was.
    const parts = code.split(search.trim());
    if (parts.length !== 2) {
      const times = parts.length === 1 ? "does not occur" : "occurs more than once";
      return {
        code: null,
        fault: `No edit was applied, because this SEARCH text ${times}:\n${shortened(search, 400)}`,
      };
    }
    code = parts.join(replacement.trim());
  }
  return { code, fault: null };
}
