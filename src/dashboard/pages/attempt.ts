import { count, dollars, duration, figure } from "../../format.ts";
import { findAttempt, findCall, listAttempts } from "../../store/read/attempts.ts";
import { findGoal } from "../../store/read/goals.ts";
import { findTarget, historyOf } from "../../store/read/targets.ts";
import { page, rowId } from "../page.ts";
import { badge } from "../parts/badges.ts";
import { checkedText } from "../parts/code.ts";
import { facts, heading, link, more, name, section, when, withMargin } from "../parts/html.ts";
import { attemptsTable, goalLink, targetLink } from "../parts/tables.ts";
import { transcriptSections } from "../parts/transcript.ts";

/** All attempts on `?goal=KEY`, or for `?target=ID` in any run. */
export const attemptsPage = page({
  tab: "Project",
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
  tab: "Project",
  load: (db, { id }) => findAttempt(db, rowId(id)),
  title: ({ id }) => `Attempt ${id}`,
  view(attempt, site) {
    const { errors, tokens, parentId, transcript } = attempt;
    const title = attempt.verdict === "refused" ? "What was refused" : "What Lean checked";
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
          section(title, checkedText(attempt), errors.length > 0 && count(errors.length, "error")),
          transcript && transcriptSections(transcript),
        ],
        section("Record", record),
      ),
    ];
  },
});

/** A conversation as far as one call, which may have led to no attempt: a search, say. */
export const callPage = page({
  tab: "Project",
  load: (db, { id }) => findCall(db, rowId(id)),
  title: ({ id }) => `Call ${id}`,
  view: ({ id, targetId, target, role, model, createdAt, transcript }, site) => [
    heading(`Model call #${id}`, [
      ["For ", targetLink(site, { id: targetId, name: target })],
      role,
      model,
      when(createdAt),
    ]),
    transcript && transcriptSections(transcript),
  ],
});
