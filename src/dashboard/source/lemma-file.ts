import type { Database } from "../../store/database.ts";
import { rows } from "../../store/rows.ts";
import { cited, closed, declared, splitHeader, underPrefixOf } from "./outline.ts";
import { type Passage, passagesAround, withoutBystanders } from "./passages.ts";

interface Lemma {
  proof: string;
  /** The judged proof of its target, if there is one. */
  finding: string | null;
  /** The definitions in its file that are answer slots. */
  slots: string | null;
  assumes: string;
  target: string;
  targetId: number;
  fileId: number;
  path: string;
}

/** One Lean file with these lemmas, each below the part of its input that it was verified under. Null if none is known. */
export function lemmaFile(db: Database, keys: string[]): string | null {
  const lemmas = rows<Lemma>(
    db,
    `SELECT proof, (SELECT group_concat(value, ' ') FROM json_each(assumes)) AS assumes, target_id AS targetId,
            name AS target, file_id AS fileId, path, finding ->> 'text' AS finding,
            (SELECT group_concat(name, ' ') FROM targets WHERE file_id = files.id AND kind = 'answer') AS slots
     FROM lemmas JOIN targets ON targets.id = target_id JOIN files ON files.id = file_id
     WHERE lemmas.goal_key IN (SELECT value FROM json_each(@keys)) ORDER BY lemmas.rowid`,
    { keys: JSON.stringify(keys) },
  );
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
  const kept = withoutBystanders(passages.slice(0, last + 1), [], all.map(({ assumes }) => assumes).join(" "));
  const apart = keeperApart(
    "Lemma",
    kept.flatMap((passage) => (added.has(passage) ? [] : declared(passage.solved))),
  );
  return closed(kept.map((passage) => (added.has(passage) ? `${apart(passage.solved)}\n\n` : passage.solved)).join(""));
}

function passageOf({ proof, slots, finding }: Lemma, target: Passage): Passage {
  const own = declared(proof);
  const cites = cited(proof).filter((name) => !own.includes(name));
  const slot = slots?.split(" ").find((name) => cites.includes(name.split(".").at(-1)!));
  // The search tries several answers, and the file can hold only the one that was judged.
  const stray = slot && !own.every((name) => declared(finding ?? "").includes(name));
  const solved = stray
    ? `-- A lemma is left out here: it was verified for a value of ${slot} that the judge has not accepted.`
    : underPrefixOf(target.original, proof.trim());
  return { targets: [], original: "", solved, cites };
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
