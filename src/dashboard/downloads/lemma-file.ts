/** Verified lemmas as one Lean file. */
import { importing, readHeader } from "../../lean/project/header.ts";
import type { Database } from "../../store/database.ts";
import { rows } from "../../store/rows.ts";
import { lastPart, tokenize, wordsIn } from "../../tokens.ts";
import { excerpt, namesIn, type Passage, passagesOf } from "./passages.ts";

interface Lemma {
  proof: string;
  /** The judged proof of its target, if there is one. */
  finding: string | null;
  /** The definitions in its file that are answer slots. */
  slots: string[];
  assumes: string[];
  /** The judged answer of its target. */
  answer: string | null;
  target: string;
  fileId: number;
}

/** A text that lemmas were verified in. */
interface Source {
  path: string;
  location: string;
  passages: Passage[];
  lemmas: Lemma[];
}

/** Each lemma stands below the part of its input that it needs. A false goal gives its disproof. Null if none can be written. */
export function lemmaFile(db: Database, keys: string[]): string | null {
  const lemmas = rows<Lemma>(
    db,
    `SELECT proof, lemmas.assumes AS "assumes:json", name AS target, answer, file_id AS fileId, finding ->> 'text' AS finding,
            (SELECT json_group_array(name) FROM targets AS slot WHERE slot.file_id = targets.file_id AND kind = 'answer')
              AS "slots:json"
     FROM lemmas JOIN targets ON targets.id = target_id
     WHERE lemmas.goal_key IN (SELECT iif(key IN (SELECT goal_key FROM lemmas), key, negation_key)
                               FROM goals WHERE key IN (SELECT value FROM json_each(@keys)))
     ORDER BY lemmas.rowid`,
    { keys: JSON.stringify(keys) },
  );
  if (lemmas.every((lemma) => textOf(lemma) === null)) return null;
  const sources = sourcesOf(db, lemmas);
  return sources.length === 1 ? written(sources[0]!, []).text : joined(sources);
}

/** Runs that read the same text above a lemma's target share one source, which is the latest. */
function sourcesOf(db: Database, lemmas: Lemma[]): Source[] {
  const files = rows<Pick<Source, "path" | "location"> & { id: number }>(
    db,
    "SELECT id, path, location FROM files WHERE id IN (SELECT value FROM json_each(@ids)) ORDER BY id",
    { ids: JSON.stringify(lemmas.map(({ fileId }) => fileId)) },
  );
  const sources = new Map(
    files.map(({ id, ...file }): [number, Source] => [id, { ...file, passages: passagesOf(db, id), lemmas: [] }]),
  );
  const textAbove = ({ passages }: Source, target: string): string | null => {
    const index = passages.findLastIndex(({ targets }) => targets.includes(target));
    return index < 0
      ? null
      : passages
          .slice(0, index)
          .map(({ original }) => original)
          .join("");
  };
  for (const lemma of lemmas) {
    const own = sources.get(lemma.fileId)!;
    const above = textAbove(own, lemma.target);
    const fits = (other: Source): boolean =>
      other.location === own.location && textAbove(other, lemma.target) === above;
    [...sources.values()].findLast(fits)!.lemmas.push(lemma);
  }
  return [...sources.values()].filter((source) => source.lemmas.length > 0);
}

/** Each source gets a section, and a namespace if its names are taken. */
function joined(sources: Source[]): string {
  const imports = new Set<string>();
  const apart = keeperApart("File", []);
  const bodies = sources.map((source, index) => {
    const { text, declares } = written(source, sources.slice(index + 1));
    for (const { module } of readHeader(text).imports) imports.add(`import ${module}\n`);
    const bytes = Buffer.from(text);
    const headerEnd = importing(text, []).start;
    // A licence stands above the imports.
    const comments = tokenize(bytes.toString("utf8", 0, headerEnd)).filter(({ kind }) => kind === "comment");
    const body = [...comments.map((comment) => comment.text), bytes.toString("utf8", headerEnd).trimStart()].join("\n");
    return `-- From ${JSON.stringify(source.path)}\n${apart(`section\n\n${body}\nend`, declares)}\n`;
  });
  return [[...imports].join(""), ...bodies].join("\n").trimStart();
}

/** The lemmas of one source. Its notation must not reach the `later` ones. */
function written({ passages: commands, lemmas }: Source, later: Source[]): { text: string; declares: string[] } {
  // A proof holds the lemmas that it rests on, so these need no copy of their own.
  const holds = (other: Lemma, one: Lemma): boolean =>
    other.proof !== one.proof && other.target === one.target && other.proof.includes(one.proof);
  const outermost = lemmas.filter((one) => !lemmas.some((other) => holds(other, one)));
  const added: Passage[] = [];
  const all = commands.flatMap((command) => {
    const own = outermost.filter(({ target }) => command.original && command.targets.includes(target));
    const above = own.map((lemma) => passageOf(lemma, command));
    added.push(...above);
    return [...above, command];
  });
  const { passages, ending } = excerpt(all, added);
  const apart = keeperApart(
    "Lemma",
    passages.flatMap((passage) => (added.includes(passage) ? [] : passage.declares)),
  );
  const mayClash = later.some((source) => source.passages.some(({ local }) => local !== undefined));
  let text = "";
  for (const passage of passages) {
    if (added.includes(passage)) {
      // A proof's layout holds only at the margin, and the target below it keeps its own column.
      const indent = " ".repeat(text.length - text.lastIndexOf("\n") - 1);
      text = `${text.trimEnd()}\n\n${apart(passage.solved, passage.declares)}\n\n${indent}`;
      continue;
    }
    // Within a scope, `local` would also take the notation from the rest of its own file.
    const isSafe = later.length > 0 && passage.piece?.scopes.length === 0;
    text += isSafe || mayClash ? (passage.local ?? passage.solved) : passage.solved;
  }
  return { text: text.trim() + ending, declares: passages.flatMap(({ declares }) => declares) };
}

function passageOf(lemma: Lemma, { piece }: Passage): Passage {
  const text =
    textOf(lemma) ?? "-- A lemma is left out here: it was verified for an answer that the judge has not accepted.";
  const solved = piece?.prefixes.length ? ["section", ...piece.prefixes, text, "end"].join("\n") : text;
  const { declares, mentions } = namesIn(solved);
  const cited = [...mentions, ...lemma.assumes.map(lastPart)];
  return { targets: [], original: "", solved, piece: null, isOptional: false, declares, needs: [], mentions: cited };
}

/** The search tries several values for an answer's definition, and the store has only the judged one. Null if another is needed. */
function textOf({ proof, slots, finding, target, answer }: Lemma): string | null {
  const slot = slots.map(lastPart).find((name) => wordsIn(proof).includes(name));
  const judged = namesIn(finding ?? "").declares;
  if (!slot || namesIn(proof).declares.every((name) => judged.includes(name))) return proof.trim();
  const other = answer === "True" ? "False" : answer === "False" && "True";
  const isDisproof = proof.includes(`${lastPart(target)}.disproof`);
  if (!other || !isDisproof) return null;
  return `namespace WrongAnswer\n\nabbrev ${slot} : Prop := ${other}\n\n${proof.trim()}\n\nend WrongAnswer`;
}

/** Gives a function that puts a text in a namespace of its own if it declares a name that is already taken. */
function keeperApart(prefix: string, names: string[]): (text: string, declares: string[]) => string {
  const taken = new Set(names);
  let namespaces = 0;
  return (text, declares) => {
    if (declares.some((name) => taken.has(name))) {
      const namespace = `${prefix}${++namespaces}`;
      return `namespace ${namespace}\n\n${text}\n\nend ${namespace}`;
    }
    for (const name of declares) taken.add(name);
    return text;
  };
}
