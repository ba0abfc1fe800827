import { evidenceFor, type LeanFile } from "../downloads/evidence.ts";
import { page, rowId } from "../page.ts";
import { badge, doubts } from "../parts/badges.ts";
import { commandBlock, copyable, leanBlock } from "../parts/code.ts";
import { columns, heading, type Html, html, section } from "../parts/html.ts";
import { targetLink } from "../parts/tables.ts";

export const evidencePage = page({
  tab: "Project",
  load: (db, { id }) => evidenceFor(db, rowId(id)),
  title: ({ target }) => `Check ${target.name}`,
  view: ({ target, original, solution, trimmed, imported, command }, site) => [
    heading(solution ? "Check it yourself" : "The Lean file", [
      [targetLink(site, target), " ", badge(target.status)],
      `from ${target.file}${trimmed ? ", without what it does not use" : ""}`,
    ]),
    doubts(target.findings),
    solution &&
      section("Judge it again", [
        html`<p>
          Save both files, inside the Lake project if the input had one. Read the statement in the first, then run:
        </p>`,
        commandBlock(command),
        target.status === "proved" &&
          imported.length > 0 &&
          html`<p class="notice">
            The proof uses ${imported.join(", ")}, from imported files. Put the solved copies of those in their place
            first, or it is only conditional.
          </p>`,
        html`<p class="remark">
          It reports
          ${target.status}${target.status !== "proved" && ", and exits with 1 because that is no proof of the statement"}.
          On another machine, the program is <code>lean-prove</code>, from the npm package of that name.
        </p>`,
      ]),
    columns(file("The problem", original), solution && file("The solution", solution)),
  ],
});

function file(title: string, { name, text }: LeanFile): Html {
  const address = `data:text/plain;charset=utf-8;base64,${Buffer.from(text).toString("base64")}`;
  return section(title, copyable(leanBlock(text)), html`<a download="${name}" href="${address}">Save ${name}</a>`);
}
