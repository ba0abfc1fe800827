import { fileURLToPath } from "node:url";
import { offer } from "../../config/command.ts";
import { shown } from "../../files/disk.ts";
import { page } from "../page.ts";
import { commandBlock } from "../parts/code.ts";
import { heading, html, section } from "../parts/html.ts";

/** The package carries these examples too. */
const EXAMPLES = fileURLToPath(new URL("../../../problems/erdos_*.lean", import.meta.url));

export const startPage = page({
  tab: "Project",
  load: (db) => ({
    run: null,
    free: offer([shown(EXAMPLES)], db.name),
    paid: offer([shown(EXAMPLES), "--model", "MODEL", "--budget", "5"], db.name),
  }),
  title: () => "No runs yet",
  view: ({ free, paid }) => [
    heading("No runs yet", ["Start one in a terminal, and this page will follow it."]),
    section("Prove what automation can, for free", commandBlock(free)),
    section("Add a model, with a cap on spending", [
      commandBlock(paid),
      html`<p class="remark">
        Any Lean 4 files with <code>sorry</code> in them will do. If your runs are in another store, start the dashboard
        with <code>--db FILE</code>.
      </p>`,
    ]),
  ],
});
