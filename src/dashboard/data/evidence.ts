import { basename } from "node:path";
import { shellWord } from "../../format.ts";
import { isAccepted } from "../../results.ts";
import type { Database } from "../../store/database.ts";
import { firstRow } from "../../store/rows.ts";
import { closed } from "../source/outline.ts";
import { passagesAround, withoutBystanders } from "../source/passages.ts";
import { findTarget, type TargetRow } from "./targets.ts";

export interface LeanFile {
  name: string;
  text: string;
}

/** All that someone else needs to judge a target again: its file without the other targets, before and after. */
export interface Evidence {
  target: TargetRow;
  original: LeanFile;
  /** Null while the judge has accepted nothing. */
  solution: LeanFile | null;
  command: string;
}

export function evidenceFor(db: Database, id: number): Evidence | undefined {
  const target = findTarget(db, id);
  if (!target) return undefined;
  const { cites, native } = firstRow<{ cites: string | null; native: boolean }>(
    db,
    `SELECT (SELECT group_concat(value, ' ') FROM lemmas, json_each(assumes)
             WHERE goal_key IN (SELECT goal_key FROM targets AS same WHERE same.name = targets.name)) AS cites,
            instr(axioms, 'native') OR instr(axioms, 'ofReduce') AS "native:flag"
     FROM targets WHERE id = @id`,
    { id },
  )!;
  const all = passagesAround(db, id);
  const position = all.findLastIndex(({ targets }) => targets.includes(target.name));
  // What follows the last target is about no other.
  const isLast = position === all.findLastIndex(({ targets }) => targets.length > 0);
  const alsoCited = `${cites ?? ""} ${target.status === "conditional" ? target.reason : ""}`;
  const passages = withoutBystanders(isLast ? all : all.slice(0, position + 1), [target.name], alsoCited);
  const stem = basename(target.file, ".lean");
  const file = (name: string, form: "original" | "solved"): LeanFile => {
    const text = passages.map((passage) => passage[form]).join("");
    return { name, text: isLast ? text : closed(text) };
  };
  const [original, solution] = [file(`${stem}.lean`, "original"), file(`${stem}.solved.lean`, "solved")];
  return {
    target,
    original,
    solution: isAccepted(target.status) ? solution : null,
    command: `prove verify ${shellWord(original.name)} ${shellWord(solution.name)}${native ? " --allow-native" : ""}`,
  };
}
