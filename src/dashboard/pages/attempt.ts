import { count, dollars, duration, figure } from "../../format.ts";
import type { Transcript } from "../../store/calls.ts";
import { findAttempt, listAttempts } from "../data/attempts.ts";
import { findGoal } from "../data/goals.ts";
import { findTarget, historyOf } from "../data/targets.ts";
import { page, rowId } from "../page.ts";
import { badge } from "../parts/badges.ts";
import { diagnostic, listing, plainBlock } from "../parts/code.ts";
import {
  type Content,
  facts,
  folded,
  heading,
  link,
  more,
  name,
  quiet,
  section,
  when,
  withMargin,
} from "../parts/html.ts";
import { attemptsTable, goalLink, targetLink } from "../parts/tables.ts";

/** All attempts on `?goal=KEY`, or for `?target=ID` in any run. */
export const attemptsPage = page({
  tab: "Run",
  load(db, { query, window }) {
    const [goal, target] = [findGoal(db, query.get("goal")), findTarget(db, rowId(query.get("target")))];
    if (goal) return { name: goal.name, of: `goal=${goal.key}`, ...listAttempts(db, { goalKey: goal.key }, window) };
    if (!target) return undefined;
    const targetIds = historyOf(db, target.id).map(({ id }) => id);
    return { name: target.name, of: `target=${target.id}`, ...listAttempts(db, { targetIds }, window) };
  },
  title: (list) => `Attempts for ${list.name}`,
  view: (list, site) => [
    heading(["Attempts for ", name(list.name)], ["The newest first"]),
    attemptsTable(site, list.items),
    more(site, `/attempts?${list.of}`, list),
  ],
});

export const attemptPage = page({
  tab: "Run",
  load: (db, { id }) => findAttempt(db, rowId(id)),
  title: ({ id }) => `Attempt ${id}`,
  view(attempt, site) {
    const { text, errors, message, tokens, parentId, transcript } = attempt;
    const title = attempt.verdict === "refused" ? "What was refused" : "What Lean checked";
    const checked = [
      text && listing(text, errors),
      errors.length === 0 && message && diagnostic({ message, goal: null }),
    ];
    const record = facts({
      Target: targetLink(site, { id: attempt.targetId, name: attempt.target }),
      By: attempt.role,
      Step: attempt.step,
      Model: attempt.model,
      Repairs: parentId !== null && link(site, `/attempts/${parentId}`, `#${parentId}`),
      Failure: attempt.failureKind?.replaceAll("_", " "),
      Input: tokens && `${count(tokens.input, "token")}, ${figure(tokens.cached)} cached`,
      Output: tokens && count(tokens.output, "token"),
      Cost: dollars(attempt.costUsd),
      Time: duration(attempt.seconds),
    });
    return [
      heading(
        [`Attempt #${attempt.id} `, badge(attempt.verdict)],
        [["On ", goalLink(site, { key: attempt.goalKey, name: attempt.goal })], when(attempt.createdAt)],
      ),
      withMargin(
        [
          section(title, checked, errors.length > 0 && count(errors.length, "error")),
          transcript && conversation(transcript),
        ],
        section("Record", record),
      ),
    ];
  },
});

function conversation({ prompt, reply }: Transcript): Content {
  const messages = prompt.map(({ role, content }, index) =>
    folded([role, " ", quiet(count(content.length, "character"))], plainBlock(content), index === prompt.length - 1),
  );
  return [
    section("Prompt", messages, count(prompt.length, "message")),
    reply && section("Reply", plainBlock(reply.content)),
  ];
}
