/** Which of the lemmas on offer bear on a goal or a question. */
import type { AtGoal } from "../lean/protocol.ts";

const MOST_LEMMAS = 30;
/** What is asked for counts more than the goal at which it is asked. */
const QUESTION_WEIGHT = 4;

/** Names, their parts and symbols. A single letter is a variable. */
function wordsOf(text: string): Set<string> {
  return new Set(text.match(/[\p{L}\p{N}']{2,}|[^\s\p{L}\p{N}_.,:(){}[\]]+/gu));
}

/**
 * Automation and questions elaborate every lemma on offer, where a check takes only those that are cited. So they get those
 * that share the rarest words with the goal, its definitions and the question, and of equals the latest.
 */
export function withFewLemmas(at: AtGoal, question = ""): AtGoal {
  const { goal, lemmas: offers = [] } = at;
  const lemmas = offers.filter(({ header }) => header !== "");
  if (lemmas.length <= MOST_LEMMAS) return at;
  const words = lemmas.map(({ header }) => wordsOf(header));
  const ofGoal = wordsOf([goal.header, ...goal.definitions.map(({ name }) => name)].join(" "));
  const asked = wordsOf(question);
  const weightOf = (word: string): number => {
    const interest = Number(ofGoal.has(word)) + QUESTION_WEIGHT * Number(asked.has(word));
    return interest * Math.log(lemmas.length / words.filter((each) => each.has(word)).length);
  };
  const weights = new Map([...ofGoal, ...asked].map((word) => [word, weightOf(word)]));
  const ranked = lemmas
    .map((lemma, index) => ({
      lemma,
      score: [...words[index]!].reduce((sum, word) => sum + (weights.get(word) ?? 0), 0),
    }))
    .toSorted((a, b) => a.score - b.score);
  const kept = new Set(ranked.slice(-MOST_LEMMAS).map(({ lemma }) => lemma));
  return { ...at, lemmas: offers.filter((offer) => offer.header === "" || kept.has(offer)) };
}
