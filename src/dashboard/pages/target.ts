import { count, dollars, duration, figure } from "../../format.ts";
import { type Offering, targetWithOffers } from "../../run/offers.ts";
import type { TargetDetail } from "../../store/read/target-detail.ts";
import { page, rowId, type Site } from "../page.ts";
import { badge, doubts } from "../parts/badges.ts";
import { copyable, formula, leanBlock } from "../parts/code.ts";
import {
  type Content,
  facts,
  folded,
  heading,
  type Html,
  html,
  joined,
  link,
  name,
  optionalLink,
  section,
  table,
  when,
  withMargin,
} from "../parts/html.ts";
import { goalControls } from "../parts/controls.ts";
import { prose, withCode } from "../parts/prose.ts";
import { providerState } from "../parts/provider.ts";
import { spendingTable, stated } from "../parts/tables.ts";
import {
  attemptsSection,
  blueprintSection,
  commandsSection,
  counterexampleSection,
  downloadLink,
  episodesSection,
  otherSketchesSection,
  stuckSections,
} from "../parts/work.ts";

export const targetPage = page({
  tab: "Project",
  load: (db, { id }) => targetWithOffers(db, rowId(id)),
  title: (target) => target.name,
  view: (target, site) => [
    heading(
      [name(target.name), " ", badge(target.status), target.hold && [" ", badge(target.hold)]],
      [
        `${target.file}:${target.line}`,
        link(site, `/runs/${target.runId}`, `Run ${target.runId}`),
        target.hasGroup && !target.isGone && site.served && link(site, `/groups/${target.id}`, "Its group"),
        target.step && `now at: ${target.step}`,
      ],
    ),
    providerState(target),
    withMargin([statement(target), counterexampleSection(target.counterexample)], record(site, target)),
    blueprintSection(site, target.blueprint),
    withMargin(story(site, target), effort(site, target)),
  ],
});

function statement(target: TargetDetail): Html {
  return section("Statement", [
    target.docstring && prose(target.docstring),
    leanBlock(target.statement),
    doubts(target.findings),
    target.answer !== null && html`<p class="reason">The answer is ${formula(target.answer)}</p>`,
    target.reason && !target.counterexample && html`<p class="reason">${withCode(target.reason)}</p>`,
  ]);
}

function story(site: Site, target: Offering<TargetDetail>): Content {
  const inBlueprint = new Set(target.blueprint?.nodes.map(({ key }) => key));
  const others = target.lemmas.filter(({ key }) => !inBlueprint.has(key));
  const lemmas = table(others, [
    { title: "Lemma", style: "wide", cell: (lemma) => stated(site, lemma) },
    { title: "Found by", style: "minor", cell: ({ foundBy }) => foundBy },
  ]);
  return [
    target.proof &&
      section(
        target.status === "disproved" ? "Disproof" : "Proof",
        copyable(leanBlock(target.proof)),
        downloadLink(site, target.lemmaKey),
      ),
    ["open", "conditional"].includes(target.status) &&
      goalControls(site, { targetId: target.id }, target.hold !== null, target.sent),
    target.status === "open"
      ? stuckSections(site, target, target.commands)
      : site.served && commandsSection(target.commands),
    episodesSection(site, target),
    others.length > 0 && section("Lemmas verified on the way", lemmas),
    target.hints.length > 0 && section("Hints given", target.hints.map(hint)),
    target.byRole.length > 0 && section("Tokens by role", spendingTable("Role", target.byRole), "in all runs"),
    otherSketchesSection(site, target),
    attemptsSection(site, target, `/attempts?target=${target.id}`),
  ];
}

/** A hint can be a whole paper. */
function hint(text: string): Html {
  const quoted = html`<blockquote>${prose(text)}</blockquote>`;
  return text.length > 800 ? folded(`${text.slice(0, 80)}…`, quoted) : quoted;
}

function record(site: Site, target: TargetDetail): Html {
  const judged = target.isJudged;
  const commits = Object.entries(target.dependencies ?? {}).map(
    ([dependency, commit]) => html`<p>${dependency} ${name(commit)}</p>`,
  );
  return section(judged ? "The judge’s record" : "Environment", [
    facts({
      Verdict: judged && badge(target.status),
      Axioms: judged && (target.axioms.length === 0 ? "none" : joined(target.axioms.map(name), ", ")),
      Lean: target.leanVersion,
      Packages: commits.length > 0 && commits,
      Judged: judged && target.settledAt && when(target.settledAt),
      Copy: judged && target.solution && name(target.solution),
    }),
    html`<p class="more">
      ${optionalLink(site, `/targets/${target.id}/evidence`, judged ? "Check it yourself →" : "The Lean file →")}
    </p>`,
  ]);
}

function effort(site: Site, target: TargetDetail): Content {
  const runs = table(target.history, [
    { title: "Run", style: "wide", cell: ({ runId }) => link(site, `/runs/${runId}`, `Run ${runId}`) },
    { title: "Status", cell: ({ status }) => badge(status) },
    { title: "Cost", style: "figure", cell: ({ costUsd }) => dollars(costUsd) },
  ]);
  return [
    section(
      "In all runs",
      facts({
        Cost: `${dollars(target.costUsd)} for ${count(target.modelCalls, "model call")}`,
        Attempts: figure(target.attempts),
        Time: duration(target.seconds),
        Source: target.cached && "a stored proof",
        Models: target.models.length > 0 && target.models.join(", "),
      }),
    ),
    target.history.length > 1 && section("Run by run", runs),
  ];
}
