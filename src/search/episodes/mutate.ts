/** A population of sketches for one goal. Opinions choose what is worked on, and only Lean says what holds. */
import { askCritic, readFlaws } from "../../agent/roles/critic.ts";
import { mutate, NUDGES } from "../../agent/roles/proposer.ts";
import { askRater, type Entry, readRanking } from "../../agent/roles/rater.ts";
import type { Conversation } from "../../agent/state.ts";
import { bullets } from "../../agent/text/markdown.ts";
import type { Outcome } from "../../store/episodes.ts";
import type { SketchNode } from "../../store/graph/events.ts";
import { statusOf } from "../../graph/status.ts";
import { opinion, textOf } from "../paid/calls.ts";
import type { Task } from "../paid/conversations.ts";
import { describeHoles, situationOf } from "../paid/describe.ts";
import { BASE_ELO, fitRatings, type Rating } from "../population/rating.ts";
import { drawParent, eliteOf, matchOf, shuffled, strongestFirst } from "../population/selection.ts";
import { populationOf, revive } from "../stages/cache.ts";
import { subjectOf } from "../target/goals.ts";
import { change, end, isAlive } from "../target/sketches.ts";
import type { LocalGoal, Shift } from "../target/state.ts";
import { untilChecked } from "../target/target.ts";
import { episodesOf, timesFollowed } from "./history.ts";
import { follow } from "./plan.ts";
import { laterProver } from "./prove.ts";

type Member = Omit<SketchNode, "elo"> & Rating & { compared: boolean };

const MATCH_SIZE = 7;
const INSPIRATIONS = 2;

/** One generation: several proposers at once, each with a parent, its critique, and other sketches for inspiration. */
export async function breed(shift: Shift): Promise<Task[]> {
  const { local, episode } = shift;
  const { store, options, random } = local.target.search;
  const isFirst = episodesOf(local).find(({ kind }) => kind === "mutate") === episode;
  if (isFirst) await rate(shift);
  const elite = eliteOf(membersOf(local), options.elite);
  return Array.from({ length: elite.length > 0 ? options.proposers : 0 }, () => {
    const parent = drawParent(elite, options.exploration)!;
    change({ id: parent.id, owner: local }, { visits: ++parent.visits });
    const others = shuffled(elite, random).filter((member) => member !== parent);
    const inspirations = others.slice(0, INSPIRATIONS).map(({ text }) => text);
    const critique = store.critiqueOf(parent.id) ?? (parent.review || null);
    const task = mutate({ ...entryOf(local, parent), critique }, inspirations, shuffled(NUDGES, random)[0]!);
    return { role: laterProver(local), step: "evolution", task, draft: parent.text, parentSketchId: parent.id };
  });
}

/** The critic and the rater look at the children. Then the best sketch that has been tried the least is followed. */
export async function selectChild(shift: Shift, ended: Conversation[]): Promise<Outcome> {
  const { local } = shift;
  const { target } = local;
  const children = membersOf(local).filter(({ id }) => ended.some(({ sketchId }) => sketchId === id));
  if (target.search.options.critic && children.length > 1)
    await screen(
      shift,
      children.toSorted((a, b) => a.id - b.id),
    );
  if (children.length > 0) await rate(shift);

  const [best] = membersOf(local).toSorted(
    (a, b) => timesFollowed(target, a.id) - timesFollowed(target, b.id) || Number(!!a.review) - Number(!!b.review),
  );
  const sketch = best && (await revive(subjectOf(local), best));
  if (best && !sketch) end({ id: best.id, owner: local }, "outdated", "It no longer checks.");
  if (sketch) await untilChecked(target, sketch);
  if (sketch && isAlive(sketch)) follow(shift, sketch);
  return children.length > 0 ? "planned" : "stalled";
}

/** Strongest first. */
function membersOf(local: LocalGoal): Member[] {
  const { key } = subjectOf(local).goal;
  const sketches = populationOf(local, key);
  const rankings = local.target.search.store.rankingsOf(key);
  const ratings = fitRatings(
    sketches.map(({ id }) => id),
    rankings,
  );
  const compared = new Set(rankings.flat());
  const unrated = { elo: BASE_ELO, doubt: Infinity };
  return strongestFirst(
    sketches.map((sketch) => ({
      ...sketch,
      ...(ratings.get(sketch.id) ?? unrated),
      compared: compared.has(sketch.id),
    })),
  );
}

/** A sketch that this run has not taken up is described from the graph. */
function entryOf(local: LocalGoal, { id, text, holes }: Pick<SketchNode, "id" | "text" | "holes">): Entry {
  const sketch = subjectOf(local).sketches.find((known) => known.id === id);
  const lines = holes.map(({ key, name }) => `\`${name}\`: ${statusOf(local.target.search.graph, key)}.`);
  return { text, holes: sketch ? describeHoles(sketch) : (bullets("Its holes:", lines) ?? "") };
}

/** A child that the critic faults is paid for last. It stays in the population, and may still be a parent. */
async function screen(shift: Shift, children: Member[]): Promise<void> {
  const { local } = shift;
  const entries = children.map((child) => entryOf(local, child));
  const messages = askCritic(await situationOf(local), entries);
  const reply = await opinion(shift, { role: "critic", step: "evolution", messages });
  for (const [index, review] of readFlaws(textOf(reply), children.length).entries()) {
    if (review) change({ id: children[index]!.id, owner: local }, { review });
  }
}

/** One comparison, if some sketch has never been in one. Then the weakest are dropped. */
async function rate(shift: Shift): Promise<void> {
  const { local } = shift;
  const { store, options, random } = local.target.search;
  const members = membersOf(local);
  if (members.length < 2 || members.every(({ compared }) => compared)) return;
  const match = shuffled(matchOf(members, MATCH_SIZE), random);
  const entries = match.map((member) => entryOf(local, member));
  const messages = askRater(await situationOf(local), entries);
  const reply = await opinion(shift, { role: "rater", step: "evolution", messages });
  if (reply && reply !== "denied") store.saveRanking(reply.callId, readRanking(reply.message.content, match));
  for (const [place, { id, elo, compared }] of membersOf(local).entries()) {
    if (compared) change({ id, owner: local }, { elo });
    if (place >= options.population)
      end({ id, owner: local }, "weakest", "It was among the weakest of a full population.");
  }
}
