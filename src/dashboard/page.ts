import type { Database } from "../store/database.ts";
import type { Window } from "../store/read/paging.ts";
import type { Content } from "./parts/html.ts";

/** Where the pages are shown: by the server, or all in one report. */
export interface Site {
  served: boolean;
  /** The link to a page, or null if the site leaves that page out. */
  href(path: string): string | null;
}

/** What a path such as `/runs/3?status=open` says beyond the kind of page. */
export interface Address {
  id: string | undefined;
  query: URLSearchParams;
  window: Window;
}

export type Tab = "Project" | "Run" | "Groups" | "Audit" | "Lemmas" | "Evolution" | "Costs" | "All runs";

export interface LoadedPage {
  tab: Tab;
  title: string;
  /** All that the view shows. It is also the page's JSON twin. */
  data: unknown;
  view(site: Site): Content;
}

/** Gives undefined where the store has no such thing. */
export type Page = (db: Database, address: Address) => LoadedPage | undefined;

export function page<Data>(definition: {
  tab: Tab;
  load: (db: Database, address: Address) => Data | undefined;
  title: (data: Data) => string;
  view: (data: Data, site: Site) => Content;
}): Page {
  const { tab, load, title, view } = definition;
  return (db, address) => {
    const data = load(db, address);
    return data === undefined ? undefined : { tab, title: title(data), data, view: (site) => view(data, site) };
  };
}

/** A row's id from a URL. Text that is none finds no row. */
export function rowId(text: string | null | undefined): number {
  return /^\d{1,15}$/.test(text ?? "") ? Number(text) : -1;
}
