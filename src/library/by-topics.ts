/** What a reader of a goal should know: the user's own theorems first, and then some about each of its rarest constants. */
import { byGoal, isPremise } from "./by-features.ts";
import type { Entry, Survey } from "./protocol.ts";
import { bestFirst, distinct, type Scope, sum } from "./scope.ts";

const CANDIDATES = 200;
const RAREST = 4;
/** So many of the user's theorems come before any of the library's. */
const USERS_FIRST = 4;
/** A constant or a nesting is rare if fewer than about 2,000 statements have it. */
const RARE = 5;

export function byTopics(scope: Scope, survey: Survey): Entry[] {
  const { features, topics, namespaces, unproved } = survey;
  const isRare = (feature: number): boolean => rarityOf(scope, feature) >= RARE;
  const library = topics.filter(({ isTheUsers }) => !isTheUsers).map(({ feature }) => feature);
  const rarest = bestFirst(library.filter(isRare), (feature) => rarityOf(scope, feature)).slice(0, RAREST);
  const isOfUse = (entry: Entry): boolean => !unproved.includes(entry.name) && !isOfOtherType(entry, namespaces);

  const similar = byGoal(scope, features).filter(isOfUse);
  const telling = similar.filter((entry) => entry.features.some((one) => features.includes(one) && isRare(one)));
  const lists = [telling, ...rarest.map((feature) => about(scope, survey, feature).filter(isOfUse))];
  return distinct([...aboutTheUsers(scope, survey), ...inTurns(lists), ...similar]);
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
