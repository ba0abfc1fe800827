/** The change to send to formal-conjectures, which takes short proofs and links to long ones. */
import { createTwoFilesPatch } from "diff";
import { applyEdits, decode } from "../files/input.ts";
import type { Edit, Finding, Target } from "../lean/protocol.ts";

export interface Contribution {
  /** From the root of the project. */
  path: string;
  text: string;
  target: Target;
  finding: Finding;
  /** Those that put this finding into the text, with the others that it needs. */
  edits: Edit[];
  assumes: string[];
}

/** Their guide takes no proof of more than 25 to 50 lines. */
const MOST_LINES = 50;
const CATEGORY = /\bcategory\s+\w/;

/** Null for a target of any other project. `advice` says what is left to do. */
export function patchFor(contribution: Contribution): { advice: string; diff: string | null } | null {
  const { path, text, target, finding, edits, assumes } = contribution;
  if (!CATEGORY.test(target.attributes)) return null;
  const lines = edits.reduce((sum, edit) => sum + edit.text.trim().split("\n").length, 0);
  const diffTo = (changed: string): string =>
    createTwoFilesPatch(`a/${path}`, `b/${path}`, text, changed).replace(/^=+\n/, "");
  const solved = decode(applyEdits(Buffer.from(text), edits));
  const isShort = lines <= MOST_LINES;

  if (finding.kind === "disproof") {
    const advice = "formal-conjectures will want the statement corrected or negated, which is left to you.";
    return { advice, diff: isShort && assumes.length === 0 && edits.length > 0 ? diffTo(solved) : null };
  }
  const command = Buffer.from(text).subarray(target.start, target.end).toString();
  const asSolved = (attributes: string): string => attributes.replace(/\bresearch\s+open\b/, "research solved");
  if (isShort && assumes.length === 0) {
    // The edits leave the docstring and the attributes as they are.
    const header = command.slice(0, command.indexOf(target.attributes)) + target.attributes;
    const at = solved.indexOf(header, Buffer.from(text).subarray(0, target.start).toString().length);
    const tagged = solved.slice(0, at) + solved.slice(at).replace(target.attributes, asSolved);
    return { advice: "The proof is short enough for formal-conjectures to take it in place.", diff: diffTo(tagged) };
  }

  const link = 'formal_proof using lean4 at "URL"';
  const attribute = assumes.length > 0 ? `conditional ${link} assuming ${assumes.join(" ")}` : link;
  const answers = target.slots.filter(({ owner }) => owner === target.name).map(({ id }) => finding.answers[id]);
  const linked = command
    .replace(target.attributes, (old) => `${(assumes.length > 0 ? old : asSolved(old)).slice(0, -1)},\n  ${attribute}]`)
    .replace(/(?<!`)answer\(sorry\)(?!`)/g, (slot) => (answers.length > 0 ? `answer(${answers.shift()})` : slot));
  const changed = decode(applyEdits(Buffer.from(text), [{ start: target.start, end: target.end, text: linked }]));
  const why = isShort
    ? "The proof is conditional"
    : `The proof has ${lines} lines, and formal-conjectures takes ${MOST_LINES} at most`;
  return { advice: `${why}. Publish the bundle, and put its address for URL.`, diff: diffTo(changed) };
}
