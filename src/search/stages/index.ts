import { guess } from "./answers.ts";
import { deepAutomation, quickAutomation, refutation, thoroughRefutation } from "./automation.ts";
import { blueprint, fundPlan, fundPostponed, remains, review } from "./blueprint.ts";
import { breadth } from "./breadth.ts";
import { storedProofs, storedReplies, storedSketches } from "./cache.ts";
import { direct, disprove, expert, lateDirect, restart } from "./direct.ts";
import { breed, rate, screen, select } from "./evolution.ts";
import type { Stage } from "./stage.ts";
import { partialHoles, partialProof, steeredHint, steeredPlan, userPlan } from "./user.ts";

/** The way of every goal, target or lemma, from the cheapest stage to the dearest. */
export const STAGES: Stage[] = [
  // Free.
  guess,
  steeredHint,
  userPlan,
  steeredPlan,
  partialProof,
  storedProofs,
  storedReplies,
  ...quickAutomation,
  refutation,
  storedSketches,
  deepAutomation,
  thoroughRefutation,
  // A plan that is there comes before any new try.
  review,
  fundPlan,
  partialHoles,
  direct,
  disprove,
  expert,
  blueprint,
  fundPostponed,
  remains,
  breadth,
  lateDirect,
  // These repeat until a limit is reached.
  screen,
  rate,
  select,
  breed,
  restart,
];
