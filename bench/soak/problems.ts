/** Easy theorems in any number, and a model that finds them hard. */
import { type Completion, lean, type ScriptedRequest } from "../../test/support/scripted-model.ts";

const TARGETS_PER_FILE = 40;
/** One target in so many has a lemma that is never proved, so that the work never runs out. */
const HOPELESS = 8;

export const LEMMA_PROOF = "by omega -- right";

function parts(index: number): string[] {
  const k = index + 2;
  return [`n % ${k} < ${k}`, `n / ${k} * ${k} ≤ n`, `n < ${k} * (n / ${k} + 1)`];
}

function header(index: number): string {
  return `theorem target_${index} (n : Nat) : ${parts(index).join(" ∧ ")}`;
}

export function problemFiles(targets: number): Record<string, string> {
  const files: Record<string, string> = {};
  for (let index = 0; index < targets; index++) {
    const path = `problems/${Math.floor(index / TARGETS_PER_FILE)}.lean`;
    files[path] = `${files[path] ?? ""}${header(index)} := sorry\n\n`;
  }
  return files;
}

function lemma(index: number, position: number, proof: string): string {
  return `theorem part_${index}_${position} (n : Nat) : ${parts(index)[position]} := ${proof}`;
}

function fromParts(index: number): string {
  return `${header(index)} := ⟨${parts(index)
    .map((_, position) => `part_${index}_${position} n`)
    .join(", ")}⟩`;
}

function calling(name: string, args: object): Completion {
  return { text: "", calls: [{ name, arguments: args }] };
}

function random(): number {
  return Math.floor(Math.random() * 1e9);
}

/** A reply that gets nowhere. */
export function uselessReply({ tools }: ScriptedRequest): Completion {
  return tools.length > 0 ? calling("edit", { old: `${random()}`, new: "" }) : { text: "I have no opinion." };
}

/**
 * A target is only ever proved from its three lemmas: an odd one in one conversation with tools, and an even one
 * through a blueprint. A third of the replies are wrong, and some only evaluate a term.
 */
export function replyTo(request: ScriptedRequest): Completion {
  const { role, goal, tools } = request;
  const [, kind, number, part] = /^(target|part)_(\d+)(?:_(\d))?$/.exec(goal) ?? [];
  const index = Number(number);
  if (tools.length === 0) return uselessReply(request);
  if (Math.random() < 1 / 4) return calling("evaluate", { term: `${random()} % 7` });

  const isHopeless = index % HOPELESS === 0 && part === "2";
  if (!kind || isHopeless || Math.random() < 1 / 3) return calling("check", { code: `by exact guess_${random()}` });
  if (kind === "part") return calling("check", { code: LEMMA_PROOF });
  if (index % 2 === 1 && role !== "decomposer") return nextStep(index, request);
  const lemmas = parts(index).map((_, position) => lemma(index, position, "sorry"));
  return { text: lean([...lemmas, fromParts(index)].join("\n\n")) };
}

/** The first lemma that the conversation does not show yet, or else the whole proof. */
function nextStep(index: number, { input }: ScriptedRequest): Completion {
  const position = parts(index).findIndex((_, each) => !input.includes(`part_${index}_${each} `));
  return calling("check", { code: position < 0 ? fromParts(index) : lemma(index, position, "by omega") });
}
