import { raw } from "hono/html";
import { UsageError } from "../errors.ts";
import type { Database } from "../store/database.ts";
import { matchNames, type Named, readQuery } from "../store/names.ts";
import { standings } from "../store/read/standing.ts";
import { historyOf } from "../store/read/targets.ts";
import { document } from "./document.ts";
import { narrow } from "./narrow.ts";
import type { Site } from "./page.ts";
import { html, printable, when } from "./parts/html.ts";
import { loadPage } from "./routes.ts";

export interface ReportOptions {
  /** Names or patterns of the only targets to hold. None means all. */
  theorems: string[];
  transcripts: boolean;
}

/** Stands where the pages go. No text of the store's is in the frame. */
const PAGES = "<!-- pages -->";
const ALL_ROWS = 1e9;

/** The dashboard as one document: each page that the first one leads to, with links turned inward. */
export function report(db: Database, { theorems, transcripts }: ReportOptions): Buffer {
  const history = chosenTargets(db, theorems).flatMap((id) => historyOf(db, id).map((row) => row.id));
  if (history.length > 0) narrow(db, history);
  const ids = standings(db).map(({ id }) => id);
  const chosen = history.length > 0 ? ids : [];
  const opening = chosen.length === 0 ? ["/"] : chosen.flatMap((id) => [`/targets/${id}`, `/targets/${id}/evidence`]);
  // A target has one page, that of the run which gave it its status.
  const current = new Set(ids.map((id) => `/targets/${id}`));

  function holds(path: string): boolean {
    // What a model sent for an attempt is its reply, or a part of it.
    if (path.startsWith("/attempts") || path.startsWith("/calls")) return transcripts;
    // The project's page has all targets already.
    if (path.startsWith("/?")) return false;
    return !path.startsWith("/targets/") || current.has(path) || opening.includes(path);
  }

  const paths = new Set(opening);
  const site: Site = {
    served: false,
    href(path) {
      if (!holds(path)) return null;
      paths.add(path);
      return `#${path}`;
    },
  };

  const aside = html`Report of ${when(new Date().toISOString())}`;
  const [top = "", bottom = ""] = document({ title: "Report", tab: null, aside }, site, raw(PAGES)).split(PAGES);
  // Buffers, because a large report is longer than a string can be.
  const pages: Buffer[] = [];
  // Showing a page adds those that it links to.
  for (const path of paths) {
    const view = loadPage(db, path, ALL_ROWS)?.view(site) ?? html`<p>This is not part of the report.</p>`;
    const page = html`<div class="page ${opening.includes(path) && "opening"}" id="${path}">${view}</div>`;
    pages.push(Buffer.from(printable(page)));
  }
  return Buffer.concat([Buffer.from(top), ...pages, Buffer.from(bottom)]);
}

/** A lemma's name chooses the target that it serves. */
function chosenTargets(db: Database, patterns: string[]): number[] {
  const ids = patterns.flatMap((pattern) => {
    const matches = matchNames(db, pattern);
    if (matches.length === 0) throw new UsageError(`--theorem ${pattern} matches nothing in the store.`);
    // A target in a namespace comes before another target's lemma that has the very name.
    const { file, name } = readQuery(pattern);
    const inNamespace = matchNames(db, `${file === null ? "" : `${file}:`}*.${name}`);
    const isTarget = ({ kind }: Named): boolean => kind === "target";
    const targets = (matches.some(isTarget) ? matches : inNamespace).filter(isTarget);
    return (targets.length > 0 ? targets : matches).map(({ targetId }) => targetId);
  });
  return [...new Set(ids)].toSorted((a, b) => a - b);
}
