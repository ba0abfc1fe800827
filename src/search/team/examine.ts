/** What becomes of code for a team: each target that it proves gets its part, and the others get its lemmas. */
import { errorsOf, feedback, type Report } from "../../agent/feedback.ts";
import type { Diagnostic, Share } from "../../lean/protocol.ts";
import type { Author } from "../../store/graph/attempts.ts";
import { examine, type Mending } from "../paid/examine.ts";
import { isSettled, isTarget, status } from "../target/goals.ts";
import { loadLemmas } from "../target/lemmas.ts";
import { namesOne } from "../target/offer.ts";
import type { LocalGoal, TargetSearch } from "../target/state.ts";
import { untilChecked } from "../target/target.ts";
import { keepDefinitions } from "./definitions.ts";
import { isAskedFor, openTeammates } from "./teams.ts";

interface Offer {
  code: string;
  author: Author;
  handsOver: boolean;
  signal?: AbortSignal;
  mending?: Mending;
}

const MENDED =
  "Automation has mended the errors on which the settled targets rested. Repair only what an open target needs.";

export async function examineForTeam(local: LocalGoal, offer: Offer): Promise<Report> {
  const { code, author, handsOver, signal } = offer;
  if (!isTarget(local)) return examine(local, code, author, { handsOver, signal });
  const team = [local, ...openTeammates(local)];
  const wasOpen = team.filter((root) => status(root) === "open");
  const reports = await examineParts(local, team, offer);
  const report = combined(local, reports, code);
  const notes = await keepDefinitions(
    local,
    [...reports.values()].flatMap(({ definitions }) => definitions),
  );
  // What another conversation has settled meanwhile is no progress of this one.
  const settled = wasOpen.filter((root) => reports.has(root) && status(root) !== "open");
  if (report.newLemmas > 0 && team.length > 1) await automate(team, [...reports.keys()], report.kept);

  const left = team.filter(isAskedFor);
  const fallen =
    report.newLemmas > 0 ? wasOpen.filter((root) => status(root) !== "open" && !settled.includes(root)) : [];
  // Errors are listed once for all. What else is wrong with a target's proof is said under its name.
  const remarks = [...reports]
    .filter(([root, one]) => root !== local && left.includes(root) && !one.onlyLemmas && one.errors.length === 0)
    .map(([root, one]) => `\`${root.goal.name}\`: ${feedback({ ...one, kept: [] })}`);
  const isMended = [...reports].some(([root, one]) => one.errors.length > 0 && settled.includes(root));
  if (isMended && left.length > 0) notes.push(MENDED);
  if (left.length > 0) notes.push(...spareErrorsOf([...reports.values()], report, code));
  const names = (roots: LocalGoal[]): string[] => roots.map(({ goal }) => goal.name);
  const tried = names(left.filter((root) => root !== local && reports.get(root)?.onlyLemmas === false));
  return {
    ...report,
    team: { settled: names(settled), fallen: names(fallen), left: names(left), tried, notes: [...remarks, ...notes] },
  };
}

/** A lemma that no proof of this code needs may be meant for a later one. */
function spareErrorsOf(reports: Report[], whole: Report, text: string): string[] {
  const isListed = ({ line }: Diagnostic): boolean => whole.errors.some((error) => error.line === line);
  const spare = reports.flatMap(({ spareErrors }) => spareErrors).filter((error) => !isListed(error));
  const errors = oneEachPlace(spare);
  return errors.length > 0 ? [`These lemmas are not kept:\n${errorsOf({ ...whole, text, errors })}`] : [];
}

/** Lean checks each target at its own place in its file. Lemmas that none needs go with the lowest, which sees most. */
async function examineParts(local: LocalGoal, team: LocalGoal[], offer: Offer): Promise<Map<LocalGoal, Report>> {
  const { code, author, handsOver, signal } = offer;
  const lowest = lowestOf(local, team);
  const proves = team.length > 1 ? await provedIn(local, lowest, code) : (): boolean => false;
  const named = team.filter(({ goal }) => proves(goal.id) || proves(`${goal.id}.disproof`));
  if (named.every((root) => root === local)) {
    const own = await examine(local, code, author, { handsOver, signal });
    const mayNeedMore = own.errors.length > 0 && named.length === 0 && lowest !== local && proves(null);
    const lower = mayNeedMore && (await examinePart(local, lowest, offer));
    return new Map([lower && lower.errors.length < own.errors.length ? [lowest, lower] : [local, own]]);
  }
  for (const { target } of named) target.team.written.add(target);
  const everyone = local.target.team.members.map(({ task }) => task.target.name).filter(proves);
  const lowestNamed = lowestOf(named[0]!, named);
  const { store } = local.target.search;
  const parts = store.atomically(() =>
    named.map((root) => {
      const others = everyone.filter((name) => name !== root.target.task.target.name);
      const share = { others, takesRest: root === lowestNamed };
      return { root, share, id: store.savePart(root.goal.key, code, share) };
    }),
  );
  const mending: Mending = new Map();
  const reports = parts.map(async ({ root, share, id }) => {
    const report = await examinePart(local, root, { ...offer, mending }, share);
    if (report) store.forgetPart(id);
    return report ? [[root, report] as const] : [];
  });
  return new Map((await Promise.all(reports)).flat());
}

/** Null if the target's search has ended meanwhile. Only the conversation's own goal takes a sketch as its plan. */
async function examinePart(local: LocalGoal, root: LocalGoal, offer: Offer, share?: Share): Promise<Report | null> {
  const { code, author, handsOver, signal, mending } = offer;
  try {
    await loadLemmas(root.target);
    if (root === local) return await examine(root, code, author, { handsOver, signal, share, mending });
    return await examine(
      root,
      code,
      { ...author, parentId: undefined, hintId: undefined },
      { handsOver: false, signal, share, mending },
    );
  } catch (error) {
    if (root === local || !root.target.controller.signal.aborted) throw error;
    return null;
  }
}

/**
 * Whether the code, read at a teammate's place, gives a proof under this name. For null, under any. The request is the
 * conversation's own, since the teammate's search may end meanwhile.
 */
async function provedIn(
  { target }: LocalGoal,
  { site }: LocalGoal,
  code: string,
): Promise<(name: string | null) => boolean> {
  const chosen = await target.workbench.lookUp("choose", { ...site.place, name: "", blocks: [code], prose: "" });
  const ids = chosen?.declared.filter((id) => !chosen.unproved?.includes(id)) ?? [];
  return (name) => (name === null ? ids.length > 0 : namesOne(ids, name));
}

/** Of those in the file of `first`. */
function lowestOf(first: LocalGoal, roots: LocalGoal[]): LocalGoal {
  const lineOf = ({ target }: LocalGoal): number => target.task.target.line;
  const inFile = roots.filter(({ target }) => target.task.location === first.target.task.location);
  return inFile.reduce((lowest, root) => (lineOf(root) > lineOf(lowest) ? root : lowest), first);
}

/** One report for the conversation: its own goal's, with the errors and the lemmas of all. */
function combined(local: LocalGoal, reports: Map<LocalGoal, Report>, code: string): Report {
  const all = [...reports.values()];
  const own = reports.get(local);
  if (own && all.length === 1) return own;
  const errors = oneEachPlace(all.flatMap((one) => one.errors)).toSorted((a, b) => a.line - b.line);
  const failed = all.find((one) => one.errors.length > 0);
  const base = own ?? NOTHING;
  return {
    ...base,
    ...(failed && { verdict: failed.verdict, failure: failed.failure, message: failed.message, text: code, errors }),
    // A proof that cites another target of the reply only waits for the judge.
    objection: status(local) === "conditional" && all.length > 1 ? null : base.objection,
    repeated: all.length > 0 && all.every(({ repeated }) => repeated),
    isNew: all.some(({ isNew }) => isNew),
    kept: [...new Set(all.flatMap(({ kept }) => kept))],
    keptKeys: all.flatMap(({ keptKeys }) => keptKeys),
    newLemmas: all.reduce((sum, { newLemmas }) => sum + newLemmas, 0),
  };
}

/** Each target that needs a broken lemma reports its errors. */
function oneEachPlace(errors: Diagnostic[]): Diagnostic[] {
  return [...new Map(errors.map((error) => [`${error.line} ${error.column}`, error])).values()];
}

/** For a goal that the code does not try to prove. */
const NOTHING: Report = {
  verdict: "sketch",
  failure: null,
  text: "",
  message: null,
  errors: [],
  attemptId: null,
  repeated: false,
  isNew: false,
  kept: [],
  keptKeys: [],
  newLemmas: 0,
  definitions: [],
  spareErrors: [],
  left: null,
  onlyLemmas: true,
  holes: [],
  sketchId: null,
  objection: null,
  deadEnd: null,
  settles: false,
};

/** The open targets get a short pass of automation, if a new lemma speaks of one of their definitions. */
async function automate(team: LocalGoal[], checked: LocalGoal[], kept: string[]): Promise<void> {
  const headers = checked
    .flatMap(({ target }) => kept.flatMap((id) => target.lemmas.get(id)?.goal.header ?? []))
    .join();
  const isConcerned = ({ task }: TargetSearch): boolean =>
    task.target.subjects.some(({ id }) => headers.includes(id.split(/[ .]/).at(-1)!));
  const concerned = team.filter(
    (root) => root.target.search.options.auto && !isSettled(root) && isConcerned(root.target),
  );
  await Promise.allSettled(
    concerned.map((root) => loadLemmas(root.target).then(() => untilChecked(root.target, root))),
  );
}
