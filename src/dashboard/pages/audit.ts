import { stretchOf } from "../../store/read/paging.ts";
import { doubtedAmong } from "../../store/read/project.ts";
import { standings } from "../../store/read/standing.ts";
import { rowsOf } from "../../store/read/targets.ts";
import { page } from "../page.ts";
import { empty, heading, more } from "../parts/html.ts";
import { newsList } from "../parts/tables.ts";

export const auditPage = page({
  tab: "Audit",
  load(db, { window }) {
    const doubted = stretchOf(doubtedAmong(db, standings(db)), window);
    return { ...doubted, items: rowsOf(db, doubted.items) };
  },
  title: () => "Audit",
  view: (list, site) => [
    heading("Audit", ["Statements that may not say what was meant. What Lean has checked comes first."]),
    list.items.length > 0 ? newsList(site, list.items) : empty("No run has found a doubt about a statement."),
    more(site, "/audit", list),
  ],
});
