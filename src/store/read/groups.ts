/** Targets that rest on the same definitions of the user's, with the theory that was written for them. */
import type { Definition } from "../../lean/protocol.ts";
import type { Database } from "../database.ts";
import { definitionsOf } from "../graph/lemmas.ts";
import { rows } from "../rows.ts";
import { GOAL_KEY, nameOfSubject } from "./dependencies.ts";
import { type LemmaRow, lemmasOfTargets } from "./lemmas.ts";
import type { Standing } from "./standing.ts";
import { SAME_TARGET, rowsOf, type TargetRow } from "./targets.ts";

export interface Group {
  /** That of its first target. */
  id: number;
  /** The names of the user's definitions, the most shared first. */
  subjects: string[];
  members: Standing[];
}

export interface GroupDetail extends Omit<Group, "members"> {
  members: TargetRow[];
  /** Those that models have added, as they were last revised. */
  definitions: Definition[];
  lemmas: LemmaRow[];
}

interface Forming {
  /** How many members rest on each definition. */
  uses: Map<string, number>;
  members: Standing[];
}

const MOST_LEMMAS = 500;

/** As in the search, a target joins the group that has most of its definitions. */
export function groupsOf(db: Database, targets: Standing[]): Group[] {
  const found = rows<{ id: number; subjects: string[] }>(
    db,
    `SELECT targets.id, subjects AS "subjects:json" FROM json_each(@ids) CROSS JOIN targets ON targets.id = value
     WHERE kind = 'theorem' AND subjects != '[]'`,
    { ids: JSON.stringify(targets.map(({ id }) => id)) },
  );
  const byId = new Map(targets.map((target) => [target.id, target]));
  const groups: Forming[] = [];
  const holders = new Map<string, Set<Forming>>();
  for (const { id, subjects } of found) {
    const shared = ({ uses }: Forming): number => subjects.filter((one) => uses.has(one)).length;
    const fitting = subjects.flatMap((subject) => [...(holders.get(subject) ?? [])]);
    const group: Forming = fitting.toSorted((a, b) => shared(a) - shared(b)).at(-1) ?? { uses: new Map(), members: [] };
    if (fitting.length === 0) groups.push(group);
    group.members.push(byId.get(id)!);
    for (const subject of subjects) {
      group.uses.set(subject, (group.uses.get(subject) ?? 0) + 1);
      holders.set(subject, (holders.get(subject) ?? new Set()).add(group));
    }
  }
  return groups.map(({ uses, members }) => {
    const subjects = [...uses].toReversed().toSorted((a, b) => b[1] - a[1]);
    return { id: members[0]!.id, subjects: subjects.map(([subject]) => nameOfSubject(subject)), members };
  });
}

export function describeGroup(db: Database, { members, ...group }: Group): GroupDetail {
  const history = rows<{ id: number; key: string | null }>(
    db,
    `SELECT same.id, ${GOAL_KEY} AS key
     FROM json_each(@ids) CROSS JOIN targets ON targets.id = value CROSS JOIN targets AS same ON ${SAME_TARGET}`,
    { ids: JSON.stringify(members.map(({ id }) => id)) },
  );
  const ownGoals = new Set(history.map(({ key }) => key));
  const lemmas = lemmasOfTargets(
    db,
    history.map(({ id }) => id),
    MOST_LEMMAS,
  );
  const texts = rows<{ proof: string }>(
    db,
    "SELECT proof FROM lemmas WHERE goal_key IN (SELECT value FROM json_each(@keys))",
    { keys: JSON.stringify(lemmas.map(({ key }) => key)) },
  );
  // A file's definitions may be another group's.
  const added = definitionsOf(db, [...new Set(members.map(({ location }) => location))]);
  const latest = [...new Map(added.map((one) => [one.id, one])).values()];
  return {
    ...group,
    members: rowsOf(db, members),
    definitions: latest.filter(({ code }) => texts.some(({ proof }) => proof.includes(code))),
    lemmas: lemmas.filter(({ key }) => !ownGoals.has(key)),
  };
}
