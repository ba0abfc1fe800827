import type { Edit } from "../../lean/protocol.ts";
import type { Database } from "../../store/database.ts";
import { firstRow, rows } from "../../store/rows.ts";
import { cited, declared, holdsInstance } from "./outline.ts";

/** A stretch of an input file: the command of some targets, or the text between two such commands. */
export interface Passage {
  targetIds: number[];
  original: string;
  /** As the judged solved copy has it. */
  solved: string;
}

/** The file of a target, cut at all its targets. Reads the tables themselves, which a narrowed report hides. */
export function passagesAround(db: Database, targetId: number): Passage[] {
  const file = firstRow<{ id: number; text: string; edits: Edit[] }>(
    db,
    `SELECT id, coalesce(text, '') AS text, edits AS "edits:json" FROM main.files
     WHERE id = (SELECT file_id FROM targets WHERE id = @targetId)`,
    { targetId },
  )!;
  const commands = rows<{ start: number; end: number; targetIds: number[] }>(
    db,
    `SELECT start_byte AS start, max(end_byte) AS "end", json_group_array(id) AS "targetIds:json"
     FROM main.targets WHERE file_id = @id GROUP BY start ORDER BY start`,
    { id: file.id },
  );
  const bytes = Buffer.from(file.text);
  const pending = file.edits.toReversed();
  let at = 0;

  /** Takes the text up to `end`, with the edits that start before `limit`. */
  function take(targetIds: number[], end: number, limit: number): Passage {
    const original = bytes.toString("utf8", at, end);
    let solved = "";
    while ((pending.at(-1)?.start ?? Infinity) < limit) {
      const edit = pending.pop()!;
      solved += bytes.toString("utf8", at, edit.start) + edit.text;
      at = edit.end;
    }
    solved += bytes.toString("utf8", at, end);
    at = Math.max(at, end);
    return { targetIds, original, solved };
  }

  return [
    ...commands.flatMap(({ start, end, targetIds }) => [take([], start, start), take(targetIds, end, end + 1)]),
    take([], bytes.length, Infinity),
  ];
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
    if (!needed(passage)) continue;
    for (const name of cited(passage.solved)) names.add(name);
    // A target that was left out leaves no blank lines behind.
    const spare =
      passage.solved.trim() === "" && kept.at(-1)?.targetIds.length === 0 && /^\s/.test(kept.at(-1)!.solved);
    if (!spare) kept.push(passage);
  }
  return kept.toReversed();
}
