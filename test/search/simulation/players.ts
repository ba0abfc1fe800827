/** Models for the toy logic, each with one habit. */
import type { Call, Message } from "../../../src/model/model.ts";
import type { Player } from "./night.ts";
import { claimOf, type Declaration, isTrue, nameOf, stub, TRUTHS } from "./world.ts";

/** Targets are claims from `TRUTHS` on. Lemmas are made up beyond this one. */
const LEMMAS = 10 * TRUTHS;

export const targets = (count: number) => Array.from({ length: count }, (_, index) => TRUTHS + index);
export const says = (content: string): Message => ({ role: "assistant", content });
export const writes = (...code: Declaration[]) => says(`\`\`\`lean\n${JSON.stringify(code)}\n\`\`\``);

export function checks(id: number, ...code: Declaration[]): Message {
  const call = { id: `${id}`, name: "check", arguments: JSON.stringify({ code: JSON.stringify(code) }) };
  return { ...says(""), toolCalls: [call] };
}

export function right(claim: number, cites: number[] = []): Declaration {
  return { name: nameOf(claim), claim, proof: "right", cites: cites.map(nameOf) };
}

/** Each `variant` is another text. */
export function wrong(claim: number, variant: number): Declaration {
  return { ...right(claim), proof: "wrong", cites: [`guess${variant}`] };
}

export const plan = (claim: number, lemmas: number[]) => [...lemmas.map(stub), right(claim, lemmas)];
export const uselessLemma = (id: number) => right(LEMMAS + id);

/** A model that has no opinions, and otherwise plays `prover`. `nth` counts the calls with this goal and step, from 1. */
export function playing(prover: (turn: Call & { claim: number; id: number; nth: number }) => Message): Player {
  const counts = new Map<string, number>();
  return (call, id) => {
    if (!call.tools) return says("I have no opinion.");
    const claim = claimOf(call.goal.name);
    if (claim < 0) return says("I think that it is true.");
    // A try with a strategist's idea is a try like any other.
    const counted = `${claim} ${call.step === "hint" ? "direct" : call.step}`;
    counts.set(counted, (counts.get(counted) ?? 0) + 1);
    return prover({ ...call, claim, id, nth: counts.get(counted)! });
  };
}

/** A target falls at the `need`th call of the kind that the model is good at. */
export const HABITS = {
  "tries again": (need) =>
    playing(({ claim, id, nth, step }) =>
      checks(id, step === "direct" && nth >= need(claim) ? right(claim) : wrong(claim, id)),
    ),

  "repeats itself": (need) =>
    playing(({ claim, nth, step }) => writes(step === "direct" && nth >= need(claim) ? right(claim) : wrong(claim, 0))),

  "piles up useless lemmas": (need) =>
    playing(({ claim, id, nth, step }) =>
      checks(id, step === "direct" && nth >= need(claim) ? right(claim) : uselessLemma(id)),
    ),

  "needs a plan": (need) =>
    playing(({ claim, id, nth, role }) => {
      if (claim >= LEMMAS) return writes(right(claim));
      const isRight = role === "decomposer" && nth >= need(claim);
      return isRight ? writes(...plan(claim, [LEMMAS + 2 * id, LEMMAS + 2 * id + 1])) : writes(wrong(claim, id));
    }),

  "needs a mutation": (need) =>
    playing(({ claim, id, nth, step }) => {
      if (claim >= LEMMAS) return says("Give up: it is too hard.");
      if (step === "evolution" && nth >= need(claim)) return writes(right(claim));
      return step === "direct" ? writes(wrong(claim, id)) : writes(...plan(claim, [LEMMAS + id]));
    }),
} satisfies Record<string, (need: (claim: number) => number) => Player>;

/** The same model, which also forecasts each target's chance. */
export function forecasting(player: Player, chanceOf: (claim: number) => number): Player {
  return (call, ...rest) => {
    if (call.step !== "forecast") return player(call, ...rest);
    const listed = call.messages.at(-1)!.content.matchAll(/^(\d+)\. (\w+)/gm);
    return says(
      Array.from(listed, ([, number, name]) => `${number}: ${(100 * chanceOf(claimOf(name!))).toFixed(0)}%`).join("\n"),
    );
  };
}

/** Does a bit of everything, at random. Lemmas have larger numbers than their goals, and are easier. */
export const erratic: Player = ({ role, goal, tools }, id, random) => {
  const pick = <Item>(items: Item[]) => items[Math.floor(random() * items.length)]!;
  const numbered = ({ content }: Message) => says(`${id}\n${content}`);
  if (!tools) return numbered(says(pick(["VERDICT: reject", "RANKING: 2 > 1", "FLAW 1: no", "STRATEGY: Split it."])));
  const claim = claimOf(goal.name);
  const [first, second] = [0, 1].map(() => Math.abs(claim) + 10 + Math.floor(random() * 12)) as [number, number];
  const proof = (of: number): Declaration => ({
    ...right(of),
    proof: random() < Math.abs(of) / 70 ? "right" : "wrong",
  });
  const blueprint = plan(claim, [...new Set([first, second])]);
  const codes = [
    [proof(claim)],
    [proof(first), proof(claim)],
    [proof(first)],
    [right(first, [first + 5])],
    [right(claim, [first])],
    isTrue(claim) || claim < 0 ? blueprint : [proof(-claim)],
  ];
  const code = role === "decomposer" ? blueprint : pick(codes);
  const form = random();
  if (form < 0.1) return numbered(says("Give up: too hard."));
  return form < 0.4 ? numbered(writes(...code)) : checks(id, ...code);
};
