/** The work on loaded files: recall what is known, search for the rest, and judge. */
import type { Verdict } from "../lean/protocol.ts";
import { checkerRelease } from "../release.ts";
import { search } from "../search/search.ts";
import { searchTable } from "../config/search.ts";
import type { Referee, Services, Task } from "../search/task.ts";
import { addWarning, leaveOpen } from "../store/targets.ts";
import { stands } from "./admit.ts";
import type { Desk } from "./desk.ts";
import { writePlan } from "./plans.ts";
import { timeoutOf } from "../config/settings.ts";
import type { Sheet } from "./sheet.ts";

/** Resolves to the limit that ended the search for the whole run, if one did. */
export async function settle(
  sheets: Sheet[],
  desk: Desk,
  services: Pick<Services, "checker" | "model" | "signal">,
): Promise<"budget" | "provider" | null> {
  const { db, runId, settings } = desk;
  const sheetOf = new Map(sheets.map((sheet) => [sheet.file.source, sheet]));
  const tasks = sheets.flatMap((sheet) => sheet.unsettled());
  // A file's search starts when its own stored proofs are judged, so those with work left go to the judge first.
  const withWork = tasks.flatMap(({ source, foundBefore }) => (foundBefore ? [] : sheetOf.get(source)!));
  for (const sheet of [...withWork, ...sheets]) void sheet.recall();

  const { strategy, auto, allowNative, planOnly } = settings;
  const table = settings.search ?? searchTable.parse({});
  const timeoutSeconds = timeoutOf(settings, services.model !== null);
  const referee = refereeOf(desk, ({ source }) => sheetOf.get(source)!);
  try {
    const { stopped } = await search(
      tasks,
      { ...table, strategy, auto, allowNative, planOnly, timeoutSeconds },
      { ...services, db, runId, referee, release: checkerRelease(), now: Date.now, random: Math.random },
    );
    return stopped;
  } finally {
    await Promise.all(sheets.map((sheet) => sheet.close()));
  }
}

function refereeOf(desk: Desk, sheetOf: (task: Task) => Sheet): Referee {
  const { db, settings } = desk;
  return {
    start: (task) => sheetOf(task).needsSearch(task),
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
