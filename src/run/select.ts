import { resolve } from "node:path";
import { UsageError } from "../errors.ts";
import type { Source, Target } from "../lean/protocol.ts";
import type { Database } from "../store/database.ts";
import { matchNames, readQuery } from "../store/names.ts";
import type { FileFault } from "../results.ts";
import type { OutlinedFile } from "./outlines.ts";
import { holdsTag } from "./tags.ts";
import type { Settings } from "../config/settings.ts";

/** The chosen targets, each with the keys of the stored lemmas that are aimed at, or with none for the whole. */
export type Selection = Map<Target, string[]>;

/** `complete` is false when loading was cut short, so that a name which fits nothing may still be right. */
export function select(
  { files, errors }: { files: OutlinedFile[]; errors: FileFault[] },
  { theorem, tagged }: Pick<Settings, "theorem" | "tagged">,
  db: Database,
  complete = true,
): Selection {
  const selection: Selection = new Map(theorem.length > 0 ? [] : files.flatMap((file) => file.targets.map(whole)));
  for (const query of theorem) {
    const targets = matchTargets(files, query);
    const aims = targets.length > 0 ? targets.map(whole) : matchLemmas(files, query, db);
    if (aims.length === 0 && complete && errors.length === 0)
      throw new UsageError(
        `--theorem ${query} fits no target or stored lemma of these files. --list shows what still has a sorry.`,
      );
    for (const [target, keys] of aims) {
      const earlier = selection.get(target);
      selection.set(target, keys.length === 0 || earlier?.length === 0 ? [] : [...(earlier ?? []), ...keys]);
    }
  }
  for (const target of selection.keys()) if (!holdsTag(target.attributes, tagged)) selection.delete(target);
  for (const file of files) pairAnswers(file, selection);
  return selection;
}

function whole(target: Target): [Target, string[]] {
  return [target, []];
}

/** `NAME` or `FILE:NAME`, where `*` matches any text. The namespace may be left out. */
export function matchTargets<One extends { name: string }>(
  files: { source: Source; targets: One[] }[],
  query: string,
): One[] {
  const { file, name } = readQuery(query);
  const pattern = name.replace(/[\\^$.+?()[\]{}|]/g, "\\$&").replace(/\*+/g, ".*");
  const targets = files.filter(({ source }) => !file || source.path === resolve(file)).flatMap((one) => one.targets);
  const fitting = (shape: RegExp): One[] => targets.filter((target) => shape.test(target.name));
  const exact = fitting(new RegExp(`^${pattern}$`));
  return exact.length > 0 ? exact : fitting(new RegExp(`\\.${pattern}$`));
}

function matchLemmas(files: OutlinedFile[], query: string, db: Database): [Target, string[]][] {
  return matchNames(db, query).flatMap(({ kind, location, target: owner, goalKey }): [Target, string[]][] => {
    const target = files.find((file) => file.location === location)?.targets.find(({ name }) => name === owner);
    return kind === "lemma" && target && goalKey ? [[target, [goalKey]]] : [];
  });
}

/** An answer is settled only with a theorem that uses it, so each brings the other along. */
function pairAnswers({ targets }: OutlinedFile, selection: Selection): void {
  for (const answer of targets.filter(({ kind }) => kind === "answer")) {
    const users = targets.filter((other) => other !== answer && other.slots.some(({ owner }) => owner === answer.name));
    if (users.some((user) => selection.has(user))) selection.set(answer, []);
    else if (selection.has(answer)) for (const user of users) selection.set(user, []);
  }
}
