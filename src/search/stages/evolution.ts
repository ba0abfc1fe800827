/** A population of sketches for one goal. Opinions choose what is worked on, and only Lean says what holds. */
import { askCritic, readFlaws } from "../../agent/roles/critic.ts";
import { mutate, NUDGES } from "../../agent/roles/proposer.ts";
import { askRater, type Entry, readRanking } from "../../agent/roles/rater.ts";
import { bullets } from "../../agent/text/markdown.ts";
import type { SketchNode } from "../../store/graph/events.ts";
import { critiqueOf, rankingsOf, saveRanking } from "../../store/graph/opinions.ts";
import { statusOf } from "../graph/status.ts";
import { opinion } from "../paid/calls.ts";
import { startConversations } from "../paid/conversations.ts";
import { describeHoles, situationOf } from "../paid/describe.ts";
import { BASE_ELO, fitRatings, type Rating } from "../population/rating.ts";
import { drawParent, eliteOf, matchOf, shuffled, strongestFirst } from "../population/selection.ts";
import { isBehind, isSelected, subjectOf } from "../target/goals.ts";
import { change, isAlive, isFunded } from "../target/sketches.ts";
import { Effort, type LocalGoal } from "../target/state.ts";
import { untilChecked } from "../target/target.ts";
import { fund } from "./blueprint.ts";
import { populationOf, revive } from "./cache.ts";
import { laterProver, needsMore } from "./direct.ts";
import type { Stage } from "./stage.ts";

type Member = Omit<SketchNode, "elo"> & Rating & { compared: boolean };

const MATCH_SIZE = 7;
const INSPIRATIONS = 2;

/** A stage of each generation. `breed` ends one, so each of the others is due again after it. */
function inGeneration(name: string, isDue: (members: Member[], local: LocalGoal) => boolean): Omit<Stage, "run"> {
  return {
    name,
    step: "evolution",
    effort: Effort.all,
    isDue(local) {
      const evolves = local.target.search.options.strategy === "evolve" && isSelected(local) && needsMore(local);
      return evolves && (name === "breed" || isBehind(local, name, "breed")) && isDue(membersOf(local), local);
    },
  };
}

/** Strongest first. */
function membersOf(local: LocalGoal): Member[] {
  const { key } = subjectOf(local).goal;
  const sketches = populationOf(local, key);
  const rankings = rankingsOf(local.target.search.db, key);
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

function childrenOf(members: Member[], { latest }: LocalGoal): Member[] {
  const ids = latest.flatMap(({ brief, sketchId }) => (brief.stage === "breed" ? sketchId : []));
  return members.filter(({ id, parentId }) => parentId !== null && ids.includes(id)).toSorted((a, b) => a.id - b.id);
}

/** A child that the critic faults is paid for last. It stays in the population, and may still be a parent. */
export const screen: Stage = {
  ...inGeneration(
    "screen",
    (members, local) => local.target.search.options.critic && childrenOf(members, local).length > 1,
  ),
  role: "critic",
  async run(local, signal) {
    const children = childrenOf(membersOf(local), local);
    const messages = askCritic(
      await situationOf(local),
      children.map((child) => entryOf(local, child)),
    );
    const reply = await opinion(local, { role: "critic", step: "evolution", messages }, signal);
    for (const [index, review] of readFlaws(reply?.message.content ?? "", children.length).entries()) {
      if (review) change({ id: children[index]!.id, owner: local }, { review });
    }
  },
};

/** One comparison, if some sketch has never been in one. Then the weakest are dropped. */
export const rate: Stage = {
  ...inGeneration("rate", (members) => members.length > 1 && members.some(({ compared }) => !compared)),
  role: "rater",
  async run(local, signal) {
    const { db, options, random } = local.target.search;
    const match = shuffled(matchOf(membersOf(local), MATCH_SIZE), random);
    const messages = askRater(
      await situationOf(local),
      match.map((member) => entryOf(local, member)),
    );
    const reply = await opinion(local, { role: "rater", step: "evolution", messages }, signal);
    if (reply) saveRanking(db, reply.callId, readRanking(reply.message.content, match));
    for (const [place, { id, elo, compared }] of membersOf(local).entries()) {
      if (compared) change({ id, owner: local }, { elo });
      if (place >= options.population) drop(local, id, "It was among the weakest of a full population.");
    }
  },
};

function drop(owner: LocalGoal, id: number, death: string): void {
  change({ id, owner }, { state: "dead", death });
}

/** Pays for the most promising sketch that has not been tried. */
export const select: Stage = {
  ...inGeneration("select", (members) => members.length > 0),
  async run(local) {
    const subject = subjectOf(local);
    const tried = subject.sketches.filter(isFunded).map(({ id }) => id);
    const untried = membersOf(local).filter(({ id }) => !tried.includes(id));
    const best = untried.find(({ review }) => !review) ?? untried[0];
    const sketch = best && (await revive(subject, best));
    if (best && !sketch) drop(local, best.id, "It no longer checks.");
    if (sketch) await untilChecked(local.target, sketch);
    if (sketch && isAlive(sketch)) fund(sketch);
  },
};

/** Several proposers at once, each with a parent, its critique, and other sketches for inspiration. */
export const breed: Stage = {
  ...inGeneration("breed", (members) => members.length > 0),
  run(local) {
    const { db, options, random } = local.target.search;
    const elite = eliteOf(membersOf(local), options.elite);
    const briefs = Array.from({ length: options.proposers }, () => {
      const parent = drawParent(elite, options.exploration)!;
      change({ id: parent.id, owner: local }, { visits: ++parent.visits });
      const others = shuffled(elite, random).filter((member) => member !== parent);
      const inspirations = others.slice(0, INSPIRATIONS).map(({ text }) => text);
      const critique = critiqueOf(db, parent.id) ?? (parent.review || null);
      const task = mutate({ ...entryOf(local, parent), critique }, inspirations, shuffled(NUDGES, random)[0]!);
      const start = { draft: parent.text, parentSketchId: parent.id, wantsPlan: true };
      return { stage: "breed", role: laterProver(local), step: "evolution", task, ...start };
    });
    startConversations(local, briefs);
  },
};
