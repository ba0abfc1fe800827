/** Which steps pay, as the store has seen it. */

import { countYield, yields } from "../store/graph/opinions.ts";
import type { Solve } from "./blueprint.ts";
import type { Job } from "./job.ts";
import type { Node } from "./node.ts";

export type Step = (node: Node, solve: Solve) => Promise<void>;

export interface Contender {
  /** Its row in `yields`. */
  name: string;
  step: Step;
  /** The wins that it is credited with in `PRIOR_TRIES` tries, so that a little luck does not reorder the steps. */
  prior: number;
}

const PRIOR_TRIES = 10;

/** The steps by their wins per dollar, or per try where calls are free. Each adds its own outcome to the count. */
export function byWorth(job: Job, contenders: Contender[]): Step[] {
  if (job.signal.aborted) return [];
  const seen = yields(job.db);
  const records = contenders.map((contender) => {
    const { tries = 0, wins = 0, dollars = 0 } = seen.find(({ name }) => name === contender.name) ?? {};
    return { contender, tries, wins, dollars };
  });
  const total = (figure: "tries" | "dollars"): number => records.reduce((sum, record) => sum + record[figure], 0);
  const worth = ({ contender, tries, wins, dollars }: (typeof records)[number]): number => {
    const usualTries = total("dollars") > 0 ? (dollars / total("dollars")) * total("tries") : tries;
    return (wins + contender.prior) / (usualTries + PRIOR_TRIES);
  };
  return records.toSorted((a, b) => worth(b) - worth(a)).map(({ contender }) => counted(contender));
}

function counted({ name, step }: Contender): Step {
  return async (node, solve) => {
    const { job } = node;
    const before = { ...job.spent };
    await job.batch.race(step(node, solve), node.signal);
    if (job.spent.calls === before.calls || job.signal.aborted) return;
    countYield(job.db, name, node.proof !== null, job.spent.dollars - before.dollars);
  };
}
