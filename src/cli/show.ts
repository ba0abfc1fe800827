import { Command } from "commander";
import type { Blueprint } from "../store/read/blueprint.ts";
import type { GoalDetail, Work } from "../store/read/goals.ts";
import type { SentCommand } from "../store/read/steering.ts";
import type { TargetDetail } from "../store/read/target-detail.ts";
import { count, dollars, duration, figure, moment } from "../format.ts";
import { resolveSettings } from "../config/settings.ts";
import { goalWithOffers, type Offering, targetWithOffers } from "../run/offers.ts";
import { readDatabase } from "../store/database.ts";
import { findNamed } from "../store/names.ts";
import { dbOption, jsonOption } from "./options.ts";
import { describeProgress, describeProvider } from "./status.ts";
import { oneLine, print, printJson, table } from "./terminal.ts";

type Part = string | false | null;

export const command = new Command("show")
  .description("Show one target or lemma: its blueprint, proof, attempts and cost.")
  .argument("<name>", "a target or a lemma, as NAME or FILE:NAME")
  .addOption(dbOption())
  .addOption(jsonOption())
  .action((query: string, flags: { db?: string; json?: boolean }) => {
    const found = readDatabase(resolveSettings({ db: flags.db }).db, (db) => {
      const { kind, name, file, targetId, goalKey } = findNamed(db, query);
      return kind === "target"
        ? { kind, ...targetWithOffers(db, targetId)! }
        : { kind, ...goalWithOffers(db, goalKey!)!, name, file };
    });
    if (flags.json) return printJson(found);
    const parts = found.kind === "target" ? targetParts(found) : lemmaParts(found);
    print(parts.filter(Boolean).join("\n\n"));
  });

function titled(title: string, text: Part): Part {
  return text && `${title}\n${text.trimEnd().replace(/^(?=.)/gm, "  ")}`;
}

function targetParts(target: Offering<TargetDetail>): Part[] {
  const { status, proof, history } = target;
  const axioms = target.axioms.join(", ") || "none";
  const spending = history.map((run) => [
    `run ${run.runId}`,
    run.status,
    dollars(run.costUsd),
    count(run.modelCalls, "model call"),
    count(run.attempts, "attempt"),
    duration(run.seconds),
  ]);
  const inAll = ["in all", "", dollars(target.costUsd), count(target.modelCalls, "model call")];
  const tokens = target.byRole.map(({ name, calls, inputTokens, cachedTokens, outputTokens, costUsd }) => [
    name,
    count(calls, "call"),
    `${figure(inputTokens)} in`,
    `${figure(cachedTokens)} cached`,
    `${figure(outputTokens)} out`,
    dollars(costUsd),
  ]);
  return [
    describeProgress(target),
    describeProvider(target).join("\n"),
    titled("Statement", target.statement),
    titled("Blueprint", target.blueprint && outline(target.blueprint)),
    titled(status === "disproved" ? "Disproof" : "Proof", proof),
    titled(
      "Judged",
      target.isJudged &&
        table([
          ["axioms", axioms],
          ["Lean", target.leanVersion ?? "unknown"],
          ["copy", target.solution ?? "none"],
        ]),
    ),
    ...workParts(target, status === "open"),
    titled("Cost", table(history.length > 1 ? [...spending, inAll] : spending)),
    titled("Tokens by role", table(tokens)),
    sentPart(target.sent),
    ...target.commands.map(({ purpose, command: line }) => titled(purpose, line)),
  ];
}

function lemmaParts(goal: Offering<GoalDetail>): Part[] {
  const { name, state, serves, lemma } = goal;
  const origin = lemma && `, found by ${lemma.foundBy}, reused ${count(lemma.timesReused, "time")}`;
  return [
    oneLine(`${state}  ${name} (a lemma of ${serves?.name}${origin ?? ""})`),
    lemma?.stale === true && "stale: a definition or an import that it is about has changed since it was verified",
    titled("Statement", goal.statement),
    titled("In words", goal.informal),
    titled("Counterexample", goal.counterexample),
    titled("Blueprint", goal.blueprint && outline(goal.blueprint)),
    titled("Proof", goal.proof),
    titled("Disproof", goal.disproof),
    ...workParts(goal, goal.commands.length > 0),
    titled("Cost", `${dollars(goal.costUsd)}, ${count(goal.attempts, "attempt")}`),
    sentPart(goal.sent),
    ...goal.commands.map(({ purpose, command: line }) => titled(purpose, line)),
  ];
}

function sentPart(sent: SentCommand[]): Part {
  return titled(
    "Steering",
    table(sent.map(({ createdAt, kind, excerpt, outcome }) => [moment(createdAt), kind, outcome ?? excerpt ?? ""])),
  );
}

function workParts(work: Work, open: boolean): Part[] {
  const { otherSketches, commonestErrors, failures, lessons, latestAttempts } = work;
  const [failure = null] = failures;
  const dead = otherSketches.flatMap(({ id, death }) => (death ? [[`#${id}`, death]] : []));
  const attempts = latestAttempts.items.map(({ id, verdict, role, goal, complaint }) => [
    `#${id}`,
    verdict,
    role,
    goal,
    complaint ?? "",
  ]);
  const episodes = work.episodes.map(({ runId, kind, goal, outcome, calls, costUsd, lemmas }) => [
    `run ${runId}`,
    kind,
    goal,
    outcome,
    count(calls, "call"),
    dollars(costUsd),
    lemmas.length > 0 ? `verified ${lemmas.map(({ name }) => name).join(", ")}` : "",
  ]);
  return [
    titled("Blueprints that died", table(dead)),
    titled("Commonest errors", open && table(commonestErrors.map(({ times, complaint }) => [`${times}×`, complaint]))),
    titled(
      "Latest failed attempt",
      open && failure && `${failure.text.trimEnd()}\n\n${failure.message ?? failure.complaint ?? ""}`,
    ),
    titled("Lessons", open && lessons.map(({ goal, text }) => oneLine(`${goal}: ${text}`)).join("\n")),
    titled("Latest episodes", table(episodes)),
    titled("Latest attempts", table(attempts)),
  ];
}

/** The lemmas, each indented under the first goal that rests on it. */
function outline({ nodes, edges }: Blueprint): string {
  const unseen = new Map(nodes.slice(1).map((node) => [node.key, node]));
  const below = (key: string, indent: string): string[] =>
    edges
      .flatMap(({ from, to }) => (from === key ? (unseen.get(to) ?? []) : []))
      .filter((node) => unseen.delete(node.key))
      .flatMap(({ key: next, state, name, statement }) => [
        `${state.padEnd(11)} ${indent}${oneLine(`${name} : ${statement}`)}`,
        ...below(next, `${indent}  `),
      ]);
  return below(nodes[0]!.key, "").join("\n");
}
