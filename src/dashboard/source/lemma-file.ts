import type { Database } from "../../store/database.ts";
import { rows } from "../../store/rows.ts";
import { cited, closed, declared, kindOf, splitHeader, underPrefixOf } from "./outline.ts";
import { type Passage, passagesAround, withoutUncited } from "./passages.ts";

interface Lemma {
  proof: string;
  /** The judged proof of its target, if there is one. */
  finding: string | null;
  /** The definitions in its file that are answer slots. */
  slots: string | null;
  assumes: string | null;
  /** The judged answer of its target. */
  answer: string | null;
  target: string;
  targetId: number;
  fileId: number;
  path: string;
}

/**
 * One Lean file with these lemmas, each below the part of its input that it was verified under. A false goal gives its
 * disproof. Null if none of them can be written out.
 */
export function lemmaFile(db: Database, keys: string[]): string | null {
  const lemmas = rows<Lemma>(
    db,
    `SELECT proof, (SELECT group_concat(value, ' ') FROM json_each(assumes)) AS assumes, target_id AS targetId,
            name AS target, answer, file_id AS fileId, path, finding ->> 'text' AS finding,
            (SELECT group_concat(name, ' ') FROM targets WHERE file_id = files.id AND kind = 'answer') AS slots
     FROM lemmas JOIN targets ON targets.id = target_id JOIN files ON files.id = file_id
     WHERE lemmas.goal_key IN (SELECT iif(key IN (SELECT goal_key FROM lemmas), key, negation_key)
                               FROM goals WHERE key IN (SELECT value FROM json_each(@keys)))
     ORDER BY lemmas.rowid`,
    { keys: JSON.stringify(keys) },
  );
  if (lemmas.every((lemma) => textOf(lemma) === null)) return null;
  const sources = [...new Map(lemmas.map(({ fileId, path }) => [fileId, path]))].map(([fileId, path]) => ({
    path,
    text: excerpt(
      db,
      lemmas.filter((lemma) => lemma.fileId === fileId),
    ),
  }));
  if (sources.length <= 1) return sources[0]?.text ?? null;

  const files = sources.map(({ path, text }) => ({ path, ...splitHeader(text) }));
  const imports = [...new Set(files.flatMap((file) => file.imports))].map((name) => `import ${name}\n`);
  const apart = keeperApart("File", []);
  const bodies = files.map(
    ({ path, body }) => `-- From ${JSON.stringify(path)}\n${apart(`section\n\n${body}\nend`)}\n`,
  );
  return [imports.join(""), ...bodies].join("\n").trimStart();
}

/** The lemmas of one file. */
function excerpt(db: Database, all: Lemma[]): string {
  // A proof holds the lemmas that it rests on, so these need no copy of their own.
  const lemmas = all.filter(
    (one) =>
      !all.some(
        (other) => other.proof !== one.proof && other.targetId === one.targetId && other.proof.includes(one.proof),
      ),
  );
  const added = new Set<Passage>();
  const passages = passagesAround(db, all[0]!.targetId).flatMap((passage) => {
    const above = lemmas
      .filter(({ target }) => passage.original && passage.targets.includes(target))
      .map((lemma) => passageOf(lemma, passage));
    for (const lemma of above) added.add(lemma);
    return [...above, passage];
  });
  const last = passages.findLastIndex((passage) => added.has(passage));
  // What is not needed may be broken.
  const optional = passages.filter(({ targets, original }) => targets.length > 0 || kindOf(original) !== "other");
  const kept = withoutUncited(
    passages.slice(0, last + 1),
    new Set(optional),
    all.map(({ assumes }) => assumes).join(" "),
  );
  const apart = keeperApart(
    "Lemma",
    kept.flatMap((passage) => (added.has(passage) ? [] : declared(passage.solved))),
  );
  let text = "";
  for (const passage of kept) {
    if (!added.has(passage)) text += passage.solved;
    else {
      // A proof's layout holds only at the margin, and the target below it keeps its own column.
      const indent = " ".repeat(text.length - text.lastIndexOf("\n") - 1);
      text = `${text.trimEnd()}\n\n${apart(passage.solved)}\n\n${indent}`;
    }
  }
  return closed(text.trimStart());
}

function passageOf(lemma: Lemma, target: Passage): Passage {
  const text = textOf(lemma);
  const own = declared(lemma.proof);
  const solved =
    text === null
      ? "-- A lemma is left out here: it was verified for an answer that the judge has not accepted."
      : underPrefixOf(target.original, text);
  return { targets: [], original: "", solved, cites: cited(solved).filter((name) => !own.includes(name)) };
}

/** The search tries several values for an answer's definition, and the store has only the judged one. Null if another is needed. */
function textOf({ proof, slots, finding, target, answer }: Lemma): string | null {
  const own = declared(proof);
  const slot = slots
    ?.split(" ")
    .map((name) => name.split(".").at(-1)!)
    .find((name) => cited(proof).includes(name));
  if (!slot || own.every((name) => declared(finding ?? "").includes(name))) return proof.trim();
  const other = answer === "True" ? "False" : answer === "False" && "True";
  const isDisproof = proof.includes(`${target.split(".").at(-1)}.disproof`);
  if (!other || !isDisproof) return null;
  return `namespace WrongAnswer\n\nabbrev ${slot} : Prop := ${other}\n\n${proof.trim()}\n\nend WrongAnswer`;
}

/** Gives a function that puts a text in a namespace of its own if it declares a name that is already taken. */
function keeperApart(prefix: string, names: string[]): (text: string) => string {
  const taken = new Set(names);
  let namespaces = 0;
  return (text) => {
    const own = declared(text);
    if (own.some((name) => taken.has(name))) {
      const namespace = `${prefix}${++namespaces}`;
      return `namespace ${namespace}\n\n${text}\n\nend ${namespace}`;
    }
    for (const name of own) taken.add(name);
    return text;
  };
}
