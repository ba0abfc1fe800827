import type { Edit, Target } from "../../lean/protocol.ts";
import type { Database } from "../../store/database.ts";
import { firstRow } from "../../store/rows.ts";
import { cited, commandsOf, declared, declaredParts, feedsTactics, holdsInstance, kindOf } from "./outline.ts";

/** A stretch of an input file: a target's command, the lemmas that were added for it, or another command. */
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

/** The file of a target, cut at all its targets, also those that the run did not choose. `unsolved` ones keep their `sorry`. */
export function passagesAround(db: Database, targetId: number, unsolved: string[] = []): Passage[] {
  const { text, spans, edits } = firstRow<{ text: string; spans: Span[]; edits: Edit[] }>(
    db,
    `SELECT coalesce(text, '') AS text, spans AS "spans:json", edits AS "edits:json" FROM main.files
     WHERE id = (SELECT file_id FROM targets WHERE id = @targetId)`,
    { targetId },
  )!;
  const bytes = Buffer.from(text);
  const whole = spans.map((span) => withComments(bytes, span));
  return cut(
    bytes,
    whole,
    edits.filter(({ target }) => !unsolved.includes(target)),
  );
}

/** The line comments that touch a command are about it. One below it may close its EVOLVE block. */
function withComments(bytes: Buffer, { name, start, end }: Span): Span {
  const above = /(?<=\n\n)(?:--(?!.*EVOLVE-).*\n)+$/.exec(bytes.toString("latin1", Math.max(0, start - 2000), start));
  const below = /^(?: *--.*)?(?:\n +--.*)*/.exec(bytes.toString("latin1", end, end + 2000));
  return { name, start: start - (above?.[0].length ?? 0), end: end + (below?.[0].length ?? 0) };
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
    if (targets.length === 0 && original === solved) {
      for (const text of commandsOf(original).filter(Boolean))
        passages.push({ targets: [], original: text, solved: text, cites: cited(text) });
    } else passages.push({ targets, original, solved, cites: cited(solved) });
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

/** The targets that are not `wanted`, and the user's finished theorems and `#` commands that cite those. */
export function bystanders(passages: Passage[], wanted: string[]): Set<Passage> {
  const found = new Set<Passage>();
  const names = new Set<string>();
  for (const passage of passages) {
    const { targets, original, cites } = passage;
    const isBystander =
      targets.length > 0
        ? !targets.some((name) => wanted.includes(name))
        : kindOf(original) === "proof" && cites.some((name) => names.has(name));
    if (!isBystander) continue;
    found.add(passage);
    for (const name of declared(original)) names.add(name);
  }
  return found;
}

/**
 * Leaves out each `optional` passage that nothing below it cites. `alsoCited` is text that names
 * what is used without being written, as `simp` uses a lemma.
 */
export function withoutUncited(passages: Passage[], optional: Set<Passage>, alsoCited: string): Passage[] {
  const names = new Set(cited(alsoCited));
  // Nobody has recorded what the user's own tactic proofs use.
  let tacticsBelow = false;
  const needed = (passage: Passage): boolean =>
    !optional.has(passage) ||
    holdsInstance(passage.original) ||
    ((tacticsBelow || passage.targets.length === 0) && feedsTactics(passage.original)) ||
    (passage.targets.length > 0 ? declared : declaredParts)(passage.solved).some((name) => names.has(name));
  const kept: Passage[] = [];
  for (const passage of passages.toReversed()) {
    if (needed(passage)) {
      for (const name of passage.cites) names.add(name);
      tacticsBelow ||= passage.targets.length === 0 && cited(passage.original).includes("by");
      kept.push(passage);
    } else if (passage.original && passage.targets.length > 0 && kept.at(-1)?.solved.trim() === "") {
      // The blank lines below a target go with it.
      kept.pop();
    }
  }
  return kept.toReversed();
}
