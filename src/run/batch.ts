/** The work on loaded files: recall what is known, search for the rest, and judge. */
import type { Verdict } from "../lean/protocol.ts";
import { search } from "../search/search.ts";
import { searchTable } from "../search/settings.ts";
import type { Referee, Services, Task } from "../search/task.ts";
import { addWarning, leaveOpen } from "../store/targets.ts";
import { stands } from "./admit.ts";
import type { Desk } from "./desk.ts";
import { writePlan } from "./plans.ts";
import { timeoutOf } from "./settings.ts";
import type { Sheet } from "./sheet.ts";

/** Resolves to the limit that ended the search for the whole run, if one did. */
export async function settle(
  sheets: Sheet[],
  desk: Desk,
  services: Pick<Services, "checker" | "model" | "signal">,
): Promise<"budget" | "provider" | null> {
  const { db, runId, settings } = desk;
  await Promise.all(sheets.map((sheet) => sheet.recall()));

  for (const sheet of sheets) sheet.announce(sheet.tasks.filter(({ target }) => target.obstacle));
  const sheetOf = new Map(sheets.map((sheet) => [sheet.file.source, sheet]));
  const tasks = sheets.flatMap((sheet) => sheet.unsettled());
  for (const { source, target } of tasks) sheetOf.get(source)?.docket.enter(target.name);
  if (tasks.length === 0) return null;

  const { strategy, auto, allowNative, planOnly } = settings;
  const table = settings.search ?? searchTable.parse({});
  const timeoutSeconds = timeoutOf(settings, services.model !== null);
  const referee = refereeOf(desk, ({ source }) => sheetOf.get(source) as Sheet);
  try {
    const { stopped } = await search(
      tasks,
      { ...table, strategy, auto, allowNative, planOnly, timeoutSeconds },
      { ...services, db, runId, referee, now: Date.now, random: Math.random },
    );
    return stopped;
  } finally {
    await Promise.all(sheets.map((sheet) => sheet.close()));
  }
}

function refereeOf(desk: Desk, sheetOf: (task: Task) => Sheet): Referee {
  const { db, settings } = desk;
  return {
    submit: async (task, finding) => (await sheetOf(task).docket.submit([finding]))[0] as Verdict,
    isProved: (task, name) => sheetOf(task).standing.verdicts.get(name)?.status === "proved",
    warn: ({ id }, warning) => addWarning(db, id, warning),
    finish(task, reason) {
      const sheet = sheetOf(task);
      sheet.docket.leave(task.target.name);
      if (stands(sheet.standing.verdicts.get(task.target.name))) {
        if (reason) desk.notice(`${task.target.name}: ${reason}`);
        return;
      }
      const plan = settings.planOnly ? writePlan(task, desk) : null;
      leaveOpen(db, task.id, [reason, plan && `The plan is in ${plan}`].filter(Boolean).join(" "));
      sheet.announce([task]);
    },
  };
}
