import { guess } from "./answers.ts";
import { audit } from "./audit.ts";
import { deepAutomation, quickAutomation, refutation, thoroughRefutation } from "./automation.ts";
import { storedProofs, unreadReplies, storedSketches } from "./cache.ts";
import { stillCurrent } from "./current.ts";
import type { Stage } from "./stage.ts";
import { partialProof, steeredHint, steeredPlan, userPlan } from "./user.ts";

/** What every goal gets for nothing, target or lemma, from the quickest stage to the slowest. */
export const STAGES: Stage[] = [
  stillCurrent,
  guess,
  steeredHint,
  userPlan,
  steeredPlan,
  partialProof,
  storedProofs,
  unreadReplies,
  ...quickAutomation,
  audit,
  refutation,
  storedSketches,
  deepAutomation,
  thoroughRefutation,
];
