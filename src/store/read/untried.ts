/** What is left without any run having chosen it. */
import { count, figure } from "../../format.ts";
import type { Database } from "../database.ts";
import { sorrysOnDisk } from "../disk.ts";
import { column } from "../graph/statement.ts";
import type { ProjectFile } from "./standing.ts";

export interface Untried {
  /** In the files that Lean has read. */
  targets: number;
  /** The files that it has not read, and the `sorry`s in their text. */
  files: number;
  sorrys: number;
}

export function untriedInProject(files: ProjectFile[]): Untried {
  const targets = files.reduce((sum, { untried }) => sum + untried.length, 0);
  return { targets, ...unread(files.map(({ sorrys }) => sorrys)) };
}

/** In the run's own files. A target whose stored proof the run has confirmed is not left. */
export function untriedInRun(db: Database, runId: number): Untried {
  const [targets = 0] = column<number>(
    db,
    `SELECT count(*) FROM files LEFT JOIN loads USING (location, digest), json_each(spans) AS span
     WHERE run_id = ? AND NOT EXISTS (SELECT 1 FROM targets WHERE file_id = files.id AND name = span.value ->> 'name')
       AND NOT EXISTS (SELECT 1 FROM json_each(verdicts) AS verdict
                       WHERE verdict.key = span.value ->> 'name' AND verdict.value ->> 'status' != 'conditional')`,
    runId,
  );
  const unloaded = column<string>(
    db,
    `SELECT location FROM inputs
     WHERE run_id = ? AND NOT EXISTS (SELECT 1 FROM files WHERE files.run_id = inputs.run_id AND files.path = inputs.path)`,
    runId,
  );
  return { targets, ...unread(unloaded.map((location) => sorrysOnDisk(location) ?? 0)) };
}

export function describeUntried({ targets, files, sorrys }: Untried): string[] {
  return [
    ...(targets > 0 ? [`${figure(targets)} not tried`] : []),
    ...(files > 0 ? [`${count(sorrys, "sorry", "sorrys")} in ${count(files, "file")} not loaded`] : []),
  ];
}

function unread(sorrys: number[]): Pick<Untried, "files" | "sorrys"> {
  return {
    files: sorrys.filter((amount) => amount > 0).length,
    sorrys: sorrys.reduce((sum, amount) => sum + amount, 0),
  };
}
