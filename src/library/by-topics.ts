/** What a reader of a goal should know: the user's own theorems first, and then some about each of its rarest constants. */
import { byGoal, isPremise } from "./by-features.ts";
import type { Entry, Survey, Topic } from "./protocol.ts";
import { bestFirst, distinct, type Scope, sum } from "./scope.ts";
import { operationsOf } from "./shapes.ts";

const CANDIDATES = 200;
const SUBJECTS = 8;
const PER_SUBJECT = 3;
/** So many of the user's theorems come before any of the library's. */
const USERS_FIRST = 4;
/** A constant is rare if fewer than about 3,000 statements have it. A nesting that 15,000 have tells nothing. */
const [RARE, COMMON] = [4.6, 3];
/** So much rarer does a constant count that the goal itself has, and not only one of its definitions. */
const IN_GOAL = 4;
/** Below this a theorem is neither well known nor like the goal. */
const LEAST_SCORE = 1;

const RELATIONS = new Set("implies apply Eq Ne Iff And Or Not Exists LE.le LT.lt".split(" "));
/** What statements of every subject are written with. Everybody knows the lemmas about these alone. */
const BASIC = new Set([
  ...RELATIONS,
  ...`True False GE.ge GT.gt HAdd.hAdd HSub.hSub HMul.hMul HDiv.hDiv HPow.hPow Neg.neg Inv.inv Dvd.dvd Nat.succ Nat.cast Int.cast
      Membership.mem HasSubset.Subset Insert.insert Singleton.singleton Inter.inter Union.union Compl.compl setOf Set.ofPred
      Set.Finite Set.Nonempty Finset.Nonempty Nonempty autoParam DFunLike.coe SetLike.coe Subtype.val Function.comp
      Prod.mk Prod.fst Prod.snd Matrix.vecCons Matrix.vecEmpty`.split(/\s+/),
]);

/** What is surely about the goal. It may be nothing, since a prompt is better off without noise. */
export function byTopics(scope: Scope, survey: Survey): Entry[] {
  const users = aboutTheUsers(scope, survey);
  const isInGoal = ({ feature }: Topic): boolean => survey.features.includes(feature);
  const isSubject = ({ name, feature, isTheUsers }: Topic): boolean =>
    !isTheUsers && !BASIC.has(name) && rarityOf(scope, feature) >= RARE;
  // What a definition holds matters only if few theorems are about it, so that a proof will unfold it.
  const subjects = survey.topics.filter((topic) => isSubject(topic) && (isInGoal(topic) || users.length < USERS_FIRST));
  const rarest = bestFirst(subjects, (topic) => rarityOf(scope, topic.feature) + IN_GOAL * Number(isInGoal(topic)));
  const lists = rarest.slice(0, SUBJECTS).map((subject) => within(scope, survey, subject));
  return distinct([...users, ...inTurns(lists)]);
}

/** For one who asks for more: then those that only look like the goal. */
export function byTopicsAndLikeness(scope: Scope, survey: Survey): Entry[] {
  const isOfUse = (entry: Entry): boolean =>
    !survey.unproved.includes(entry.name) && !isOfOtherType(entry, survey.namespaces);
  return distinct([...byTopics(scope, survey), ...byGoal(scope, survey.features).filter(isOfUse)]);
}

/** The best few proved theorems about the user's definitions in the goal. */
export function aboutTheUsers(scope: Scope, survey: Survey): Entry[] {
  const lists = survey.topics
    .filter(({ isTheUsers }) => isTheUsers)
    .map(({ feature }) => about(scope, survey, feature));
  const proved = lists.map((entries) => entries.filter(({ name }) => !survey.unproved.includes(name)));
  return distinct(inTurns(proved)).slice(0, USERS_FIRST);
}

/** The theorems that have a constant. Those first that speak of more of the goal, and of little else. */
function about(scope: Scope, { features, topics }: Survey, constant: number): Entry[] {
  const known = new Set([...features, ...topics.map(({ feature }) => feature)]);
  const theorems = scope
    .withAll("features", [[String(constant)]], CANDIDATES)
    .filter((entry) => isPremise(entry) && entry.features.includes(constant));
  const popularity = scope.popularity(theorems);
  return bestFirst(theorems, (entry) => {
    const shared = entry.features.filter((one) => known.has(one));
    const weight = sum(shared.map((one) => rarityOf(scope, one)));
    return Math.log(weight) + (2 * shared.length) / entry.features.length + popularity(entry);
  });
}

function rarityOf(scope: Scope, feature: number): number {
  return scope.rarity("features", [String(feature)]);
}

/** The best few theorems about a subject that speak of nothing that the goal does not. Many a subject has none. */
function within(scope: Scope, survey: Survey, subject: Topic): Entry[] {
  const { features, topics, namespaces, unproved } = survey;
  const byName = new Map(topics.map((topic) => [topic.name, topic]));
  const isWithin = (entry: Entry): boolean => {
    const operations = operationsOf(entry.shape);
    return operations.includes(subject.name) && operations.every((one) => BASIC.has(one) || byName.has(one));
  };
  const group = [String(subject.feature)];
  const others = features.filter((one) => one !== subject.feature);
  const theorems = distinct([
    ...scope.withAll("features", [group], CANDIDATES),
    ...(others.length > 0 ? scope.withAll("features", [group, others.map(String)], CANDIDATES) : []),
    ...scope.wellKnown().filter((entry) => entry.features.includes(subject.feature)),
  ]).filter(
    (entry) =>
      isPremise(entry) && isWithin(entry) && !isOfOtherType(entry, namespaces) && !unproved.includes(entry.name),
  );
  const popularity = scope.popularity(theorems);
  const scoreOf = (entry: Entry): number => {
    const shared = entry.features.filter((one) => others.includes(one));
    const telling = sum(shared.map((one) => Math.max(0, rarityOf(scope, one) - COMMON)));
    const strange = operationsOf(entry.shape).filter((one) => !RELATIONS.has(one) && !byName.has(one));
    return Math.log1p(telling) + 2.5 * popularity(entry) - 0.5 * strange.length - 0.03 * entry.features.length;
  };
  return bestFirst(
    theorems.filter((entry) => scoreOf(entry) >= LEAST_SCORE),
    scoreOf,
  ).slice(0, PER_SUBJECT);
}

/** Features ignore types, so a lemma about `BitVec` looks like one about `Nat`. It may help a tactic, but seldom a reader. */
function isOfOtherType({ name, constants }: Entry, namespaces: string[]): boolean {
  const [home = ""] = name.split(".");
  return constants.includes(home) && !namespaces.includes(home);
}

/** The first of each list, then the second of each, and so on. */
function inTurns(lists: Entry[][]): Entry[] {
  const longest = Math.max(0, ...lists.map((list) => list.length));
  return Array.from({ length: longest }, (_, place) => lists.flatMap((list) => list[place] ?? [])).flat();
}
