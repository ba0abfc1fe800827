import type { Edit, Target } from "../../lean/protocol.ts";
import type { Database } from "../../store/database.ts";
import { firstRow } from "../../store/rows.ts";
import { cited, declared, feedsTactics, holdsInstance } from "./outline.ts";

/** A stretch of an input file: a target's command, the lemmas that were added for it, or text that is no target's. */
export interface Passage {
  /** Their names: one command can hold several. */
  targets: string[];
  original: string;
  /** As the judged solved copy has it. */
  solved: string;
  /** The names that it needs from above. */
  cites: string[];
}

type Span = Pick<Target, "name" | "start" | "end">;

/** The file of a target, cut at all its targets, also those that the run did not choose. */
export function passagesAround(db: Database, targetId: number): Passage[] {
  const { text, spans, edits } = firstRow<{ text: string; spans: Span[]; edits: Edit[] }>(
    db,
    `SELECT coalesce(text, '') AS text, spans AS "spans:json", edits AS "edits:json" FROM files
     WHERE id = (SELECT file_id FROM targets WHERE id = @targetId)`,
    { targetId },
  )!;
  return cut(Buffer.from(text), spans, edits);
}

function cut(bytes: Buffer, spans: Span[], edits: Edit[]): Passage[] {
  const passages: Passage[] = [];
  const pending = edits.toReversed();
  let at = 0;

  /** The text up to `end`, with these edits of it. */
  function take(targets: string[], end: number, changes: Edit[] = []): void {
    const original = bytes.toString("utf8", at, end);
    let solved = "";
    for (const edit of changes) {
      solved += bytes.toString("utf8", at, edit.start) + edit.text;
      at = edit.end;
    }
    solved += bytes.toString("utf8", at, end);
    at = end;
    if (original || solved) passages.push({ targets, original, solved, cites: cited(solved) });
  }

  function editsUpTo(end: number): Edit[] {
    return pending.splice(pending.findLastIndex((edit) => edit.end > end) + 1).toReversed();
  }

  for (const { name, start, end } of spans.toSorted((a, b) => a.start - b.start)) {
    if (start < at) {
      passages.at(-1)!.targets.push(name);
      continue;
    }
    for (const edit of editsUpTo(start)) {
      take([], edit.start);
      take(edit.start === edit.end ? [edit.target] : [], edit.end, [edit]);
    }
    take([], start);
    take([name], end, editsUpTo(end));
  }
  take([], bytes.length, editsUpTo(bytes.length));
  return passages;
}

/**
 * Leaves out each target that is not `wanted` and that nothing below it cites. `alsoCited` is text that names
 * what is used without being written, as `simp` uses a lemma.
 */
export function withoutBystanders(passages: Passage[], wanted: string[], alsoCited: string): Passage[] {
  const names = new Set(cited(alsoCited));
  // Nobody has recorded what the user's own tactic proofs use.
  let tacticsBelow = false;
  const needed = ({ targets, original, solved }: Passage): boolean =>
    targets.length === 0 ||
    targets.some((name) => wanted.includes(name)) ||
    holdsInstance(original) ||
    (tacticsBelow && feedsTactics(original)) ||
    declared(solved).some((name) => names.has(name));
  const kept: Passage[] = [];
  for (const passage of passages.toReversed()) {
    if (needed(passage)) {
      for (const name of passage.cites) names.add(name);
      tacticsBelow ||= passage.targets.length === 0 && cited(passage.original).includes("by");
      kept.push(passage);
    } else if (passage.original && kept.at(-1)?.solved.trim() === "") {
      // The blank lines below a target go with it.
      kept.pop();
    }
  }
  return kept.toReversed();
}
