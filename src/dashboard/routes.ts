import type { Database } from "../store/database.ts";
import { type LoadedPage, type Page, rowId } from "./page.ts";
import { attemptPage, attemptsPage, callPage } from "./pages/attempt.ts";
import { auditPage } from "./pages/audit.ts";
import { costsPage } from "./pages/costs.ts";
import { evidencePage } from "./pages/evidence.ts";
import { populationPage, populationsPage, sketchPage } from "./pages/evolution.ts";
import { goalPage } from "./pages/goal.ts";
import { groupPage, groupsPage } from "./pages/groups.ts";
import { lemmasPage } from "./pages/lemmas.ts";
import { projectPage } from "./pages/project.ts";
import { runPage } from "./pages/run.ts";
import { runTargetsPage } from "./pages/run-targets.ts";
import { comparePage, runsPage } from "./pages/runs.ts";
import { startPage } from "./pages/start.ts";
import { targetPage } from "./pages/target.ts";

/** `*` stands for an id. Of several pages for one path, the first that has something to show is taken. */
const ROUTES = new Map<string, Page[]>([
  ["/", [projectPage, startPage]],
  ["/run", [runPage, startPage]],
  ["/runs", [runsPage]],
  ["/runs/*", [runPage]],
  ["/runs/*/targets", [runTargetsPage]],
  ["/runs/*/costs", [costsPage]],
  ["/costs", [costsPage, startPage]],
  ["/compare", [comparePage]],
  ["/targets/*", [targetPage]],
  ["/targets/*/evidence", [evidencePage]],
  ["/groups", [groupsPage]],
  ["/groups/*", [groupPage]],
  ["/audit", [auditPage]],
  ["/goals/*", [goalPage]],
  ["/goals/*/evolution", [populationPage]],
  ["/evolution", [populationsPage]],
  ["/sketches/*", [sketchPage]],
  ["/lemmas", [lemmasPage]],
  ["/attempts", [attemptsPage]],
  ["/attempts/*", [attemptPage]],
  ["/calls/*", [callPage]],
]);

/** The page at a path, with at most `size` rows in its main list. */
export function loadPage(db: Database, path: string, size: number): LoadedPage | undefined {
  const { pathname, searchParams: query } = new URL(`http://localhost${path}`);
  const parts = pathname.split("/");
  const id = parts[2];
  const address = { id, query, window: { after: query.has("after") ? rowId(query.get("after")) : null, size } };
  const pages = ROUTES.get((id === undefined ? parts : parts.with(2, "*")).join("/")) ?? [];
  return pages.reduce<LoadedPage | undefined>((found, next) => found ?? next(db, address), undefined);
}
