/** A theorem further down the file that would settle a target, were it above. */
import type { Checker } from "../lean/checker.ts";
import type { Answers, AtGoal, Source, Target } from "../lean/protocol.ts";

export interface Below {
  name: string;
  line: number;
  /** The tactics that prove the target from it. */
  proof: string;
  /** Whether it has a `sorry` itself. */
  isOpen: boolean;
}

declare module "../lean/protocol.ts" {
  interface Methods {
    below: { params: AtGoal; result: Below | null };
  }
}

/** A yes-or-no question is tried with both answers. Null if there is none, and after any failure. */
export async function settledBelow(
  lean: Pick<Checker, "request">,
  source: Source,
  { name: target, slots }: Target,
  signal: AbortSignal,
): Promise<(Below & { answer?: string }) | null> {
  const [slot, ...others] = slots;
  if (slot && (slot.type !== "Prop" || slot.owner !== target || others.length > 0)) return null;
  const choices: Answers[] = slot ? ["True", "False"].map((answer) => ({ [slot.id]: answer })) : [{}];
  for (const answers of choices) {
    const place = { source, target, answers };
    const opened = await lean.request("open", place, { signal });
    const found = opened.ok && (await lean.request("below", { ...place, goal: opened.result.goal }, { signal }));
    if (found && found.ok && found.result) return { ...found.result, answer: Object.values(answers)[0] };
  }
  return null;
}
