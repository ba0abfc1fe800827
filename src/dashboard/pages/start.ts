import { page } from "../page.ts";
import { commandBlock } from "../parts/code.ts";
import { heading, html, section } from "../parts/html.ts";

export const startPage = page({
  tab: "Run",
  load: () => ({ run: null }),
  title: () => "No runs yet",
  view: () => [
    heading("No runs yet", ["Start one in a terminal, and this page will follow it."]),
    section("Prove what automation can, for free", commandBlock("prove problems/erdos_*.lean")),
    section("Add a model, with a cap on spending", [
      commandBlock("prove problems/erdos_*.lean --model MODEL --budget 5"),
      html`<p class="remark">
        In a clone the program is <code>./prove</code>. Any Lean 4 files with <code>sorry</code> in them will do. If
        your runs are in another store, name it: <code>prove dashboard --db FILE</code>.
      </p>`,
    ]),
  ],
});
