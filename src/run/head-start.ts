/** At a first start, the checker's core settles the easy targets while the rest of the checker is being built. */
import type { Settings } from "../config/settings.ts";
import type { LocalLean } from "../lean/local.ts";
import { isAccepted, type Progress } from "../results.ts";
import type { SearchStore } from "../store/search-store.ts";
import type { Files } from "./files.ts";

/** For each target. All of it is taken from the build, and the whole checker will try again. */
export const HEAD_START_SECONDS = 2;

export interface HeadStart {
  core: LocalLean;
  files: Files;
  /** Builds the whole checker. */
  build: () => Promise<unknown>;
}

/** A proof that is written in place could not be tidied later, and a choice of theorems or a plan needs all files first. */
export async function wantsHeadStart(settings: Settings, [first]: string[], lean: LocalLean): Promise<boolean> {
  const { auto, inPlace, planOnly, plan, theorem, redis, checker } = settings;
  if (!first || !auto || inPlace || planOnly || plan || theorem.length > 0 || redis || checker === "core") return false;
  // Loading the file reports what is wrong with its project.
  return !(await lean.isBuilt(first).catch(() => true));
}

/** What stays open in a head start is not given up. */
export function isNews(progress: Progress): boolean {
  return progress.kind !== "target" || isAccepted(progress.target.status);
}

/** The head start's time does not count towards a target's limit. */
export function offTheClock(store: SearchStore): SearchStore {
  return {
    ...store,
    saveProgress: (id, progress) => store.saveProgress(id, { ...progress, seconds: store.progressOf(id).seconds }),
  };
}
