import { basename } from "node:path";
import { program, quote } from "../../config/command.ts";
import { LEAN_EXTENSION } from "../../files/disk.ts";
import { isAccepted } from "../../results.ts";
import type { Database } from "../../store/database.ts";
import { firstRow } from "../../store/rows.ts";
import { currentTarget, type TargetRow } from "../../store/read/targets.ts";
import { lastPart } from "../../tokens.ts";
import { excerpt, type Passage, passagesOf } from "./passages.ts";

export interface LeanFile {
  name: string;
  text: string;
}

/** All that someone else needs to judge a target again: its file before and after. */
export interface Evidence {
  target: TargetRow;
  original: LeanFile;
  /** Null while the judge has accepted nothing. */
  solution: LeanFile | null;
  /** Whether other targets were left out, as they are in a narrowed report. */
  trimmed: boolean;
  /** The `sorry`s of imported files that the proof uses. */
  imported: string[];
  command: string;
}

interface Facts {
  kind: string;
  fileId: number;
  /** The file's targets that this connection may show. */
  visible: string[];
  /** The user's other `sorry`s that the proof uses. */
  cites: string[];
  /** The targets whose proofs keep an assumed lemma's `sorry`, which `verify` has no way to allow. */
  assuming: string[];
  native: boolean;
}

export function evidenceFor(db: Database, rowId: number): Evidence | undefined {
  const target = currentTarget(db, rowId);
  if (!target) return undefined;
  const { id, status } = target;
  const { kind, fileId, visible, cites, assuming, native } = firstRow<Facts>(
    db,
    `SELECT kind, file_id AS fileId,
            (SELECT json_group_array(value ->> 'name') FROM json_each(spans)) AS "visible:json",
            (SELECT json_group_array(DISTINCT value) FROM lemmas, json_each(lemmas.assumes)
             WHERE goal_key IN (SELECT goal_key FROM targets AS same WHERE same.name = targets.name)) AS "cites:json",
            (SELECT json_group_array(name) FROM (
               SELECT max(other.id), other.name, other.finding
               FROM main.targets AS other JOIN main.files AS same ON same.id = other.file_id
               WHERE same.location = files.location AND other.finding IS NOT NULL AND other.run_id <= files.run_id
               GROUP BY other.name)
             WHERE json_array_length(finding, '$.assumed') > 0 AND name != targets.name) AS "assuming:json",
            EXISTS (SELECT 1 FROM targets AS other JOIN files AS same ON same.id = other.file_id
                    WHERE same.location = files.location AND (instr(other.axioms, 'native') OR instr(other.axioms, 'ofReduce'))
                   ) AS "native:flag"
     FROM targets JOIN files ON files.id = file_id WHERE targets.id = @id`,
    { id },
  )!;

  const all = passagesOf(db, fileId, assuming);
  // An answer is judged through the theorems that use it.
  const users = kind === "answer" ? all.filter((passage) => usesAnswer(passage, target.name)) : [];
  const wanted = [target.name, ...visible, ...users.flatMap(({ targets }) => targets)];
  const isWanted = ({ targets }: Passage): boolean => targets.some((name) => wanted.includes(name));
  const trimmed = all.some((passage) => passage.targets.length > 0 && !isWanted(passage));
  const part = trimmed ? excerpt(all, all.filter(isWanted)) : null;
  const passages = part?.passages ?? all;

  // A browser would rename a download with other characters, and the command would then miss it.
  const stem = basename(target.file)
    .replace(LEAN_EXTENSION, "")
    .replace(/^[.-]|[^\p{L}\p{N}_.-]/gu, "_");
  const file = (name: string, form: "original" | "solved"): LeanFile => {
    const text = passages.map((passage) => passage[form]).join("");
    return { name, text: part ? text.trimEnd() + part.ending : text };
  };
  const [original, solution] = [file(`${stem}.lean`, "original"), file(`${stem}.solved.lean`, "solved")];
  const alone = passages.every(({ targets }) => targets.every((name) => name === target.name));
  const flags = [
    ...(alone ? [] : ["--theorem", nameAmong(passages, all, target.name)]),
    ...(native ? ["--allow-native"] : []),
  ];
  return {
    target,
    original,
    solution: status !== "stale" && isAccepted(status) ? solution : null,
    trimmed,
    imported: cites.filter((name) => !all.some(({ targets }) => targets.includes(name))),
    command: [program(), "verify", original.name, solution.name, ...flags].map(quote).join(" "),
  };
}

function usesAnswer({ needs, mentions }: Passage, answer: string): boolean {
  return needs.some(({ targets }) => targets.includes(answer)) || mentions.includes(lastPart(answer));
}

/** An example is named by its line, which changes when passages above it are left out. */
function nameAmong(kept: Passage[], all: Passage[], name: string): string {
  const above = all.slice(
    0,
    all.findLastIndex(({ targets }) => targets.includes(name)),
  );
  const dropped = above.filter((passage) => !kept.includes(passage)).map(({ original }) => original);
  const lines = dropped.join("").split("\n").length - 1;
  return name.replace(/(?<=^example@)\d+/, (line) => `${Number(line) - lines}`);
}
