import type { Edit } from "../../lean/protocol.ts";
import type { Database } from "../../store/database.ts";
import { firstRow, rows } from "../../store/rows.ts";
import { cited, declared, holdsInstance } from "./outline.ts";

/** A stretch of an input file: a target's command, the lemmas that were added for it, or text that is no target's. */
export interface Passage {
  /** One command can hold several targets. */
  targetIds: number[];
  original: string;
  /** As the judged solved copy has it. */
  solved: string;
  /** The names that it needs from above. */
  cites: string[];
}

interface Command {
  start: number;
  end: number;
  targetIds: number[];
}

/** The file of a target, cut at all its targets. Reads the tables themselves, which a narrowed report hides. */
export function passagesAround(db: Database, targetId: number): Passage[] {
  const file = firstRow<{ id: number; text: string; edits: Edit[] }>(
    db,
    `SELECT id, coalesce(text, '') AS text, edits AS "edits:json" FROM main.files
     WHERE id = (SELECT file_id FROM targets WHERE id = @targetId)`,
    { targetId },
  )!;
  const commands = rows<Command>(
    db,
    `SELECT start_byte AS start, max(end_byte) AS "end", json_group_array(id) AS "targetIds:json"
     FROM main.targets WHERE file_id = @id GROUP BY start ORDER BY start`,
    { id: file.id },
  );
  return cut(Buffer.from(file.text), commands, file.edits);
}

function cut(bytes: Buffer, commands: Command[], edits: Edit[]): Passage[] {
  const passages: Passage[] = [];
  const pending = edits.toReversed();
  let at = 0;

  /** The text up to `end`, with these edits of it. */
  function take(targetIds: number[], end: number, changes: Edit[] = []): void {
    const original = bytes.toString("utf8", at, end);
    let solved = "";
    for (const edit of changes) {
      solved += bytes.toString("utf8", at, edit.start) + edit.text;
      at = edit.end;
    }
    solved += bytes.toString("utf8", at, end);
    at = end;
    if (original || solved) passages.push({ targetIds, original, solved, cites: cited(solved) });
  }

  function editsUpTo(end: number): Edit[] {
    return pending.splice(pending.findLastIndex((edit) => edit.end > end) + 1).toReversed();
  }

  for (const { start, end, targetIds } of commands) {
    for (const edit of editsUpTo(start)) {
      take([], edit.start);
      take(edit.start === edit.end ? targetIds : [], edit.end, [edit]);
    }
    take([], start);
    take(targetIds, end, editsUpTo(end));
  }
  take([], bytes.length, editsUpTo(bytes.length));
  return passages;
}

/**
 * Leaves out each target that is not `wanted` and that nothing below it cites. `alsoCited` is text that names
 * what is used without being written, as `simp` uses a lemma.
 */
export function withoutBystanders(passages: Passage[], wanted: number[], alsoCited: string): Passage[] {
  const names = new Set(cited(alsoCited));
  const needed = ({ targetIds, original, solved }: Passage): boolean =>
    targetIds.length === 0 ||
    targetIds.some((id) => wanted.includes(id)) ||
    holdsInstance(original) ||
    declared(solved).some((name) => names.has(name));
  const kept: Passage[] = [];
  for (const passage of passages.toReversed()) {
    if (needed(passage)) {
      for (const name of passage.cites) names.add(name);
      kept.push(passage);
    } else if (passage.original && kept.at(-1)?.solved.trim() === "") {
      // The blank lines below a target go with it.
      kept.pop();
    }
  }
  return kept.toReversed();
}
