/** Cuts a stored file at the commands that Lean has found in it, so that what a proof does not need can be left out. */
import type { Edit, Piece, Target } from "../../lean/protocol.ts";
import type { Database } from "../../store/database.ts";
import { layoutOf, type Load } from "../../store/loads.ts";
import { firstRow, rows } from "../../store/rows.ts";
import { lastPart, tokenize } from "../../tokens.ts";

/** A command of an input file, the lemmas that were added for a target, or the text between those. */
export interface Passage {
  /** Their names: one command can hold several. */
  targets: string[];
  original: string;
  /** As the judged solved copy has it. */
  solved: string;
  /** For a notation or a macro, a form of it that ends with its section. */
  local?: string;
  /** Null for all but a command. */
  piece: Piece | null;
  isOptional: boolean;
  /** The last part of each name. */
  declares: string[];
  needs: Passage[];
  /** What the text that was added to it may cite. */
  mentions: string[];
}

type Span = Pick<Target, "name" | "start" | "end">;

interface StoredFile extends Load {
  text: string;
  spans: Span[];
  edits: Edit[];
}

const DECLARING = ["theorem", "lemma", "def", "abbrev", "instance", "inductive", "structure", "class", "opaque"];

/** The names in a proof of ours, which has no layout from Lean. The gate has let only plain declarations into it. */
export function namesIn(proof: string): Pick<Passage, "declares" | "mentions"> {
  const words = tokenize(proof).flatMap(({ kind, text }) => (kind === "word" ? text : []));
  const isHead = (_: string, index: number): boolean => DECLARING.includes(words[index - 1] ?? "");
  const declares = words.filter(isHead).map(lastPart);
  const cited = words.filter((word, index) => !isHead(word, index)).flatMap((word) => word.split("."));
  return { declares, mentions: cited.filter((name) => !declares.includes(name)) };
}

/** A row of `files`, with all its targets, also those that the run did not choose. `unsolved` ones keep their `sorry`. */
export function passagesOf(db: Database, fileId: number, unsolved: string[] = []): Passage[] {
  const file = firstRow<StoredFile>(
    db,
    `SELECT coalesce(text, '') AS text, spans AS "spans:json", edits AS "edits:json", location, digest FROM main.files
     WHERE id = @fileId`,
    { fileId },
  )!;
  const edits = file.edits.filter(({ target }) => !unsolved.includes(target));
  const passages = cut(Buffer.from(file.text), file.spans, layoutOf(db, file)?.commands ?? null, edits);

  // A tactic can use another target without naming it.
  const assumed = rows<{ target: string; name: string }>(
    db,
    `SELECT DISTINCT targets.name AS target, value AS name FROM main.files JOIN main.targets ON file_id = files.id
     JOIN main.proofs ON proofs.goal_key = targets.goal_key AND proofs.text IN (finding ->> 'text', untidied),
     json_each(proofs.assumes) WHERE location = @location`,
    { location: file.location },
  );
  for (const { target, name } of assumed) {
    for (const passage of passages) if (passage.targets.includes(target)) passage.mentions.push(lastPart(name));
  }
  return passages;
}

/** An earlier release has recorded no `pieces`. Then only the targets are told from the rest. */
function cut(bytes: Buffer, spans: Span[], pieces: Piece[] | null, edits: Edit[]): Passage[] {
  const passages: Passage[] = [];
  const pending = edits.toReversed();
  let at = 0;

  function editsUpTo(end: number): Edit[] {
    return pending.splice(pending.findLastIndex((edit) => edit.end > end) + 1).toReversed();
  }

  /** The text up to `end`, with these edits of it. */
  function take(end: number, changes: Edit[], known: Partial<Passage> = {}): Passage {
    const original = bytes.toString("utf8", at, end);
    let solved = "";
    for (const edit of changes) {
      solved += bytes.toString("utf8", at, edit.start) + edit.text;
      at = edit.end;
    }
    solved += bytes.toString("utf8", at, end);
    at = end;
    const names = namesIn(known.piece ? changes.map(({ text }) => text).join("\n") : solved);
    const passage = { targets: [], original, solved, piece: null, isOptional: false, needs: [], ...names, ...known };
    passages.push(passage);
    return passage;
  }

  const extents = pieces ?? [...new Map(spans.map((span) => [span.start, span])).values()];
  const commands: Passage[] = [];
  for (const [index, extent] of extents.entries()) {
    const { start, end } = withComments(bytes, extent);
    for (const edit of editsUpTo(Math.max(start, at))) {
      take(edit.start, []);
      const isLemmas = edit.start === edit.end && edit.target !== "";
      take(edit.end, [edit], isLemmas ? { targets: [edit.target], isOptional: true } : {});
    }
    take(Math.max(start, at), []);

    const piece = pieces?.[index] ?? null;
    const next = extents[index + 1] ? withComments(bytes, extents[index + 1]!).start : bytes.length;
    // What Lean could not parse belongs with the command that it broke off in.
    const stop = Math.max(at, piece && holdsCode(bytes.toString("utf8", end, next)) ? next : end);
    const targets = spans.filter((span) => span.start === extent.start).map(({ name }) => name);
    const changes = editsUpTo(stop);
    const lemmas = passages.filter((passage) => passage.targets.some((name) => targets.includes(name)));
    const localAt = piece?.localAt ?? null;
    const command = take(stop, changes, {
      targets,
      piece,
      local:
        localAt === null
          ? undefined
          : `${bytes.toString("utf8", at, localAt)}local ${bytes.toString("utf8", localAt, stop)}`,
      isOptional: !piece || (piece.kind !== "other" && (!piece.isTagged || targets.length > 0)),
      declares: (piece?.declares ?? targets).map(lastPart),
      needs: [...lemmas, ...(piece?.needs.map((needed) => commands[needed]!) ?? [])],
    });
    commands.push(command);
    // Its lemmas have opened a section that ends behind it.
    if (changes.some((edit) => edit.start === extent.end)) for (const above of lemmas) above.needs.push(command);
  }
  take(bytes.length, editsUpTo(bytes.length));
  return passages;
}

/** The line comments that touch a command are about it. One below it may close its EVOLVE block. */
function withComments(bytes: Buffer, { start, end }: Omit<Span, "name">): Omit<Span, "name"> {
  const above = /(?<=\n\n)(?:--(?!.*EVOLVE-).*\n)+$/.exec(bytes.toString("latin1", Math.max(0, start - 2000), start));
  const below = /^(?: *--.*)?(?:\n +--.*)*/.exec(bytes.toString("latin1", end, end + 2000));
  return { start: start - (above?.[0].length ?? 0), end: end + (below?.[0].length ?? 0) };
}

function holdsCode(text: string): boolean {
  return tokenize(text).some((token) => token.kind !== "comment" && token.text.trim() !== "");
}

/** The `wanted` passages with all that they need, and the `end`s of the scopes that are then left open. */
export function excerpt(all: Passage[], wanted: Passage[]): { passages: Passage[]; ending: string } {
  const hasLayout = all.some(({ piece }) => piece !== null);
  const last = hasLayout ? all.findLastIndex((passage) => wanted.includes(passage)) : all.length;
  const kept = new Set([...wanted, ...all.filter(({ isOptional }, index) => !isOptional && index < last)]);
  // The loop also visits the passages that it adds.
  for (const passage of kept) {
    const mentioned = new Set(passage.mentions);
    const cited = all
      .slice(0, all.indexOf(passage))
      .filter(({ declares }) => declares.some((name) => mentioned.has(name)));
    for (const needed of [...passage.needs, ...cited]) kept.add(needed);
  }
  // The blank lines below a command go with it.
  const isOrphan = ({ solved }: Passage, above: Passage | undefined): boolean =>
    solved.trim() === "" && !!above?.original && !kept.has(above);
  const passages = all.filter((passage, index) => kept.has(passage) && !isOrphan(passage, all[index - 1]));
  const scopes = passages.findLast(({ piece }) => piece !== null)?.piece?.scopes ?? [];
  return { passages, ending: scopes.map((name) => `\n\n${`end ${name}`.trim()}`).join("") + "\n" };
}
