import { planFile } from "../search/plan-file.ts";
import type { Task } from "../search/task.ts";
import { goalKeyOf } from "../store/targets.ts";
import type { Desk } from "./desk.ts";
import { shown } from "../files/disk.ts";
import { copyPath, writeAtomically } from "../files/output.ts";

/** Writes a target's best blueprint beside the place of its solved copy. Gives its path, or null if it has none. */
export function writePlan({ id, source, target }: Task, { db, settings }: Desk): string | null {
  const key = goalKeyOf(db, id);
  const text = key && planFile(db, key);
  if (!text) return null;
  const name = target.name.replace(/[^\p{L}\p{N}_.'@-]/gu, encodeURIComponent);
  const path = copyPath(source.path, settings).replace(/\.lean$/, () => `.${name}.plan.lean`);
  writeAtomically(path, Buffer.from(text));
  return shown(path);
}
