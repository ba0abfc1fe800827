/** The scheduler's side of the policy: it keeps what each target could do next, and turns the choice into work. */
import { anyOf } from "../signals.ts";
import type { Kind } from "../store/episodes.ts";
import { carryOut } from "./episodes/episode.ts";
import { estimateChance, forecast, isWorthRating } from "./episodes/forecast.ts";
import { addEpisode } from "./episodes/history.ts";
import { goalOf } from "./episodes/prospects.ts";
import type { Group } from "./groups.ts";
import { DISCREDITED } from "./policy/chance.ts";
import { type Candidate, EXPECTED_SHARE, next, type Purse } from "./policy/next.ts";
import type { Step } from "./policy/step.ts";
import { isSettled } from "./target/goals.ts";
import { Effort, type LocalGoal, type Search, type TargetSearch } from "./target/state.ts";
import type { Work } from "./work.ts";
import { waitsForTeam } from "./team/waiting.ts";

const SHOWN_AS = { prove: "direct", disprove: undefined, plan: "blueprint", mutate: "evolution" } satisfies Record<
  Kind,
  Work["step"]
>;

export class Funding {
  /** In the order in which the targets came, which decides between equals. A target is here once it has had its free pass. */
  readonly #candidates = new Map<TargetSearch, (Candidate & { target: TargetSearch }) | null>();
  /** One target pays for its group at a time. */
  readonly #payers = new Map<Group, TargetSearch>();
  /** A target that has had calls, and best one that needs no more. */
  #billed: TargetSearch | null = null;
  #rating: "to come" | "under way" | "done" = "to come";
  #seen = 0;
  readonly #startedAt: number;

  /** `onRating` gets the work of rating the targets, if that is started. */
  constructor(
    private readonly search: Search,
    private readonly onRating: (work: Promise<void>) => void,
  ) {
    this.#startedAt = search.now();
  }

  get isRating(): boolean {
    return this.#rating === "under way";
  }

  /** Takes the episode that the target could have now, if any. */
  offer(target: TargetSearch, step: Step | null): void {
    const { root, group } = target;
    if (!root || !group || !this.search.model) return;
    if (!this.#candidates.has(target)) {
      if (target.checking.has(root)) return;
      estimateChance(target);
      this.#seen++;
    }
    if (target.spent.calls > 0) this.#billed ??= target;
    const total = (field: "calls" | "dollars"): number => group.episodes.reduce((sum, one) => sum + one[field], 0);
    const { depth, chance } = group;
    this.#candidates.set(
      target,
      step && { target, step, depth, chance, calls: total("calls"), dollars: total("dollars") },
    );
  }

  /** Lets another target of its group pay. Returns whether it was the payer. */
  release(target: TargetSearch): boolean {
    return this.#payers.get(target.group!) === target && this.#payers.delete(target.group!);
  }

  forget(target: TargetSearch): void {
    const { root, group, spent } = target;
    this.release(target);
    this.#candidates.delete(target);
    if (!root || !isSettled(root)) return;
    group!.isSettled = true;
    if (spent.calls > 0 && spent.calls < this.search.caps.calls) this.#billed = target;
  }

  /** Two targets never pay for one goal at the same time. */
  isTaken(local: LocalGoal, running: Work[]): boolean {
    const { target, goal } = local;
    if (waitsForTeam(local, running)) return true;
    const payer = this.#payers.get(target.group!) ?? target;
    return payer !== target || running.some((work) => work.target !== target && work.episode?.goalKey === goal.key);
  }

  /** `toCome` is how many targets are yet to be handed to the search. */
  nextEpisode(running: Work[], toCome: number): Work | null {
    const { model, groups } = this.search;
    const episodes = running.flatMap(({ episode }) => episode ?? []);
    if (!model || episodes.length >= model.concurrency || this.isRating) return null;
    const promised = episodes.map(({ allowance, turns }) => Math.max(1, allowance - turns));
    const purse = this.#purse(promised, toCome);
    // One that the audit has discredited waits until all the others have been seen.
    const candidates = [...this.#candidates.values()]
      .filter((one) => one !== null)
      .filter(({ chance }) => chance > DISCREDITED || purse.unseen === 0);
    if (candidates.length === 0 || this.#startsRating(purse)) return null;
    const choice = next(candidates, [...groups.values()], purse);
    if (!choice) return null;
    const { target, step } = this.#leaderFor(choice.chosen);
    return this.#workOf(target, step, choice.mostTurns);
  }

  /** A team's first tries are made at its first open target, since proofs can cite only what stands above them. */
  #leaderFor(chosen: Candidate & { target: TargetSearch }): Candidate & { target: TargetSearch } {
    const isFirstTry = (one?: Candidate | null): boolean =>
      one?.calls === 0 && one.step.kind === "prove" && one.chance > DISCREDITED;
    const members = chosen.target.team.members.map((member) => this.#candidates.get(member));
    return (isFirstTry(chosen) && members.find(isFirstTry)) || chosen;
  }

  #purse(promised: number[], toCome: number): Purse {
    const { model, spent, options, targets } = this.search;
    const remainingUsd = model!.remainingUsd();
    return {
      remainingUsd,
      spentUsd: spent.dollars,
      usdPerCall: spent.dollars > 0 ? spent.dollars / spent.calls : model!.reservationUsd("proposer") * EXPECTED_SHARE,
      firstTurns: options.turns,
      promised,
      seen: this.#seen,
      seconds: (this.search.now() - this.#startedAt) / 1000,
      unseen: toCome + targets.size - this.#candidates.size,
    };
  }

  #startsRating(purse: Purse): boolean {
    const { signal, deadline } = this.search;
    if (this.#rating !== "to come" || !this.#billed) return false;
    const untried = [...this.#candidates.values()].flatMap((one) => (one?.calls === 0 ? one.target : []));
    // A team has one first conversation.
    const leaders = new Map(untried.map((one) => [one.team.hasStalled ? one : one.team, one]));
    if (!isWorthRating([...leaders.values()], this.search, purse)) return false;
    this.#rating = "under way";
    const rated = forecast(untried, this.#billed, anyOf(signal, deadline)).finally(() => {
      this.#rating = "done";
      for (const target of untried) this.search.wake(target);
    });
    this.onRating(rated);
    return true;
  }

  #workOf(target: TargetSearch, step: Step, mostTurns: number): Work {
    const local = goalOf(target, step);
    const episode = addEpisode(local, { kind: step.kind, allowance: step.allowance, parentId: step.parentId });
    this.#payers.set(target.group!, target);
    const isLemma = step.parentId !== null && !local.partOf;
    return {
      target,
      subject: episode,
      name: "episode",
      kind: "paid",
      local,
      episode,
      effort: Effort.paid,
      step: isLemma ? "blueprint" : SHOWN_AS[step.kind],
      run: (signal) => carryOut({ local, episode, continues: step.continues, mostTurns, hasProgressed: false, signal }),
    };
  }
}
