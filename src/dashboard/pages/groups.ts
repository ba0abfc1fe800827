import { count, dollars } from "../../format.ts";
import { describeGroup, groupsOf } from "../../store/read/groups.ts";
import { stretchOf } from "../../store/read/paging.ts";
import { countByStatus } from "../../store/read/project.ts";
import { CURRENT_STATUSES, settledCount } from "../../store/read/runs.ts";
import { standings } from "../../store/read/standing.ts";
import { standingOfRow } from "../../store/read/targets.ts";
import { page, rowId } from "../page.ts";
import { meter } from "../parts/charts.ts";
import { copyable, leanBlock } from "../parts/code.ts";
import { type Content, empty, heading, html, joined, link, more, name, section, table } from "../parts/html.ts";
import { stated, targetsTable } from "../parts/tables.ts";

const SUBJECTS_SHOWN = 4;

function titleOf({ subjects }: { subjects: string[] }): string {
  return subjects.slice(0, SUBJECTS_SHOWN).join(", ") + (subjects.length > SUBJECTS_SHOWN ? ", …" : "");
}

export const groupsPage = page({
  tab: "Groups",
  load(db, { window }) {
    const groups = groupsOf(db, standings(db)).filter(({ members }) => members.length > 1);
    const summaries = groups.map(({ members, ...group }) => ({
      ...group,
      targets: members.length,
      files: [...new Set(members.map(({ file }) => file))],
      statuses: countByStatus(members),
    }));
    return stretchOf(summaries, window);
  },
  title: () => "Groups",
  view(groups, site) {
    type Summary = (typeof groups.items)[number];
    const about = (group: Summary): Content => {
      const amounts = CURRENT_STATUSES.map((status) => group.statuses[status] && `${group.statuses[status]} ${status}`);
      const place = group.files.length === 1 ? group.files[0] : count(group.files.length, "file");
      return [
        link(site, `/groups/${group.id}`, name(titleOf(group))),
        html`<p class="remark">${joined([place, ...amounts])}</p>`,
      ];
    };
    const progress = (group: Summary): Content =>
      html`<span class="lemmas"
        >${meter(settledCount(group), group.targets, "Targets settled")}${settledCount(group)}/${group.targets}</span
      >`;
    const list = table(
      groups.items,
      [
        { title: "About", style: "wide", cell: about },
        { title: "Settled", style: "figure", cell: progress },
      ],
      ({ id }) => id,
    );
    return [
      heading("Groups", ["Targets that rest on the same definitions of yours are proved together"]),
      groups.items.length > 0 ? list : empty("No two targets share a definition."),
      more(site, "/groups", groups),
    ];
  },
});

/** The address has the id of any of its targets. */
export const groupPage = page({
  tab: "Groups",
  load(db, { id }) {
    const target = standingOfRow(db, rowId(id));
    const group =
      target && groupsOf(db, standings(db)).find(({ members }) => members.some((one) => one.id === target.id));
    return group && describeGroup(db, group);
  },
  title: (group) => `Group about ${titleOf(group)}`,
  view({ members, definitions, lemmas, subjects }, site) {
    const spent = members.reduce((sum, { costUsd }) => sum + costUsd, 0);
    const theory = table(
      lemmas,
      [
        { title: "Lemma", style: "wide", cell: (lemma) => stated(site, lemma) },
        { title: "Found by", style: "minor", cell: ({ foundBy }) => foundBy },
      ],
      ({ key }) => key,
    );
    const download = `/lemmas.lean?${lemmas.map(({ key }) => `key=${key}`).join("&")}`;
    return [
      heading(
        ["Group about ", name(titleOf({ subjects }))],
        [count(members.length, "target"), `${dollars(spent)} in all runs`],
      ),
      section("Targets", targetsTable(site, members)),
      definitions.length > 0 &&
        section("Definitions that were added", copyable(leanBlock(definitions.map(({ code }) => code).join("\n\n")))),
      section(
        "Lemmas",
        lemmas.length > 0 ? theory : empty("None has been verified for these targets."),
        site.served && lemmas.length > 0 && html`<a href="${download}">Download as a Lean file</a>`,
      ),
    ];
  },
});
