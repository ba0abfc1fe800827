/** Where each target of the project stands, over all runs. */
import { isAccepted, type Status } from "../../results.ts";
import type { Database } from "../../store/database.ts";
import { rows } from "../../store/rows.ts";

/** A file as the latest run that loaded it found it. */
export interface ProjectFile {
  id: number;
  path: string;
  location: string;
  error: string | null;
  /** The names of all its targets, also of those that no run has chosen. */
  names: string[];
}

export interface Standing {
  /** The row of `targets` that gives the status. */
  id: number;
  name: string;
  file: string;
  location: string;
  status: Status;
}

/** Orders the rows of `table` by when their run last worked, which a resumed run does after later ones. */
export function recency(table: string): string {
  return `runs.updated_at || printf('%012d', ${table}.id)`;
}

export function projectFiles(db: Database): ProjectFile[] {
  return rows(
    db,
    `SELECT id, path, location, error, (SELECT json_group_array(value ->> 'name') FROM json_each(spans)) AS "names:json"
     FROM files WHERE id IN (SELECT id FROM (SELECT files.id, max(${recency("files")})
                                             FROM files JOIN runs ON runs.id = run_id GROUP BY location))
     ORDER BY path`,
  );
}

/**
 * An earlier run's better status stands while the file and the goal are the same. A disproof or a conditional proof
 * stands only until a later run has judged it again, since that run may have found it wrong.
 */
const BETTER = `
  SELECT same.id FROM targets AS same JOIN files ON files.id = same.file_id
  WHERE latest.status IN ('open', 'conditional') AND same.name = latest.name AND files.location = latest.location
    AND (+same.status = 'proved' OR +same.status IN ('disproved', 'conditional') AND latest.status = 'open'
                                    AND coalesce(latest.stopped, '') NOT IN ('finished', 'budget'))
    AND coalesce(same.goal_key = latest.goal_key, TRUE) AND files.text = (SELECT text FROM files WHERE id = latest.file_id)
  ORDER BY same.status = 'proved' DESC, same.id DESC`;

/** Each target once, with its best status, in the order of files and lines. */
export function standings(db: Database, files = projectFiles(db)): Standing[] {
  const all = rows<Standing & { fileId: number; inPlace: boolean }>(
    db,
    `WITH latest AS (
       SELECT targets.id, name, status, goal_key, file_id, location, stopped, max(${recency("targets")})
       FROM targets JOIN files ON files.id = file_id JOIN runs ON runs.id = targets.run_id GROUP BY location, name
     )
     SELECT targets.id, targets.name, path AS file, files.location, targets.status, latest.file_id AS fileId,
            solution_path = path OR substr(files.location, -length(solution_path) - 1) = '/' || solution_path
              OR solution_path = files.location AS "inPlace:flag"
     FROM latest CROSS JOIN targets ON targets.id = coalesce((${BETTER}), latest.id) JOIN files ON files.id = targets.file_id
     ORDER BY path, line`,
  );
  const byLocation = new Map(files.map((file) => [file.location, { ...file, names: new Set(file.names) }]));
  return all.flatMap(({ fileId, inPlace, ...target }) => {
    const file = byLocation.get(target.location)!;
    // One that has left its file was deleted or renamed, unless we wrote its proof there.
    const present = file.id === fileId || file.error !== null || file.names.has(target.name);
    return present || (inPlace && isAccepted(target.status)) ? target : [];
  });
}
