import { dollars, figure } from "../../format.ts";
import { goalWithOffers } from "../../run/offers.ts";
import type { GoalDetail } from "../../store/read/goals.ts";
import { page, type Site } from "../page.ts";
import { badge } from "../parts/badges.ts";
import { copyable, leanBlock } from "../parts/code.ts";
import { facts, heading, type Html, html, name, section, when, withMargin } from "../parts/html.ts";
import { goalControls } from "../parts/controls.ts";
import { prose } from "../parts/prose.ts";
import { reuses, targetLink } from "../parts/tables.ts";
import {
  attemptsSection,
  blueprintSection,
  counterexampleSection,
  downloadLink,
  episodesSection,
  otherSketchesSection,
  stuckSections,
} from "../parts/work.ts";

export const goalPage = page({
  tab: "Lemmas",
  load: (db, { id = "" }) => goalWithOffers(db, id),
  title: (goal) => goal.name,
  view(goal, site) {
    const attempts = `/attempts?goal=${goal.key}`;
    const isHeld = goal.state === "paused" || goal.state === "dropped";
    const story = [
      section("Statement", [goal.informal && prose(goal.informal), leanBlock(goal.statement)]),
      counterexampleSection(goal.counterexample),
      blueprintSection(site, goal.blueprint),
      goal.proof && section("Proof", copyable(leanBlock(goal.proof)), downloadLink(site, goal.key)),
      goal.disproof && section("Disproof", copyable(leanBlock(goal.disproof)), downloadLink(site, goal.negationKey)),
      goal.commands.length > 0 &&
        goal.serves &&
        goalControls(site, { targetId: goal.serves.id, goalKey: goal.key }, isHeld, goal.sent),
      goal.commands.length > 0 && stuckSections(site, goal, goal.commands),
      otherSketchesSection(site, goal),
      episodesSection(site, goal),
      // These lists would be most of a report, for little use where their attempts cannot be opened.
      site.href(attempts) !== null && attemptsSection(site, goal, attempts),
    ];
    return [
      heading(
        [name(goal.name), " ", badge(goal.state), goal.lemma?.stale && [" ", badge("stale")]],
        [goal.serves && ["A goal of ", targetLink(site, goal.serves)]],
      ),
      goal.lemma?.stale &&
        html`<p class="notice">A definition or an import that it is about has changed since it was verified.</p>`,
      withMargin(story, record(site, goal)),
    ];
  },
});

function record(site: Site, { lemma, costUsd, attempts }: GoalDetail): Html {
  return section("Record", [
    facts({
      "Also named": lemma && lemma.aliases.length > 0 && name(lemma.aliases.join(", ")),
      "Found by": lemma?.foundBy,
      Model: lemma?.model,
      "Found for": lemma?.foundFor && targetLink(site, lemma.foundFor),
      Verified: lemma && when(lemma.solvedAt),
      "Reused in": lemma && lemma.reusedIn.length > 0 && reuses(site, lemma),
      Cost: dollars(costUsd),
      Attempts: figure(attempts),
    }),
    lemma &&
      html`<p class="remark">
        Lean accepted this proof during the search. Only a target’s status is the judge’s word.
      </p>`,
  ]);
}
