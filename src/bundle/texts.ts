/** The challenge and the solution. Both are compiled without the project, and the judge compares them with it. */
import { dirname, join } from "node:path";
import { isDeepStrictEqual } from "node:util";
import type { Source } from "../lean/protocol.ts";
import { inline, type Origin } from "./inline.ts";
import { ask, type Inspection, type SliceRequest } from "./protocol.ts";

export interface Texts {
  challenge: string;
  solution: string;
  imports: string[];
  /** The names of the project's declarations that the solution has. */
  declared: string[];
  /** All that the theorem rests on, with those that it `assumes`. */
  axioms: string[];
  assumes: string[];
}

export const STANDARD_AXIOMS = ["propext", "Classical.choice", "Quot.sound"];
const MOST_MENDINGS = 3;

/** The cut does not say what the project does. */
class BadCut extends Error {}

export async function textsOf(origin: Origin): Promise<Texts> {
  try {
    return await cut(origin, false);
  } catch (error) {
    if (!(error instanceof BadCut)) throw error;
    return cut(origin, true);
  }
}

async function cut(origin: Origin, isGenerous: boolean): Promise<Texts> {
  const { lean, lake, theorem } = origin;
  const { header, imports, body, declared } = await inline(origin, isGenerous);
  const path = join(lake?.root ?? dirname(origin.source.path), "Bundled.lean");
  const fail = (why: string): never => {
    throw new BadCut(`${theorem} cannot be made to stand alone: ${why}`);
  };

  const compiled = async (commands: string): Promise<Source> => {
    let text = `${[header, commands].filter(Boolean).join("\n\n")}\n`;
    for (let mendings = 0; mendings < MOST_MENDINGS; mendings++) {
      const mended = await ask(lean, "mend", { source: { path, text } });
      if (mended === text) break;
      text = mended;
    }
    return { path, text };
  };
  const inspected = async (source: Source, roots: string[]): Promise<Inspection> => {
    const inspection = await ask(lean, "inspect", { source, roots });
    const [error] = inspection.errors;
    return error ? fail(withLine(error, source.text)) : inspection;
  };
  const recut = async (request: Omit<SliceRequest, "isGenerous">): Promise<Source> =>
    compiled((await ask(lean, "slice", { ...request, isGenerous })).text);

  let solution = await compiled(body);
  const { holes } = await inspected(solution, [theorem]);
  if (holes.includes(theorem)) fail("it still has a `sorry`");
  if (holes.length > 0) solution = await recut({ source: solution, roots: [theorem], challenge: [], axioms: holes });
  const axioms = [...new Set((await inspected(solution, [theorem])).axioms)];
  if (axioms.includes("sorryAx")) fail("it rests on a `sorry` that is no theorem of the project");
  const assumes = axioms.filter((axiom) => !STANDARD_AXIOMS.includes(axiom));

  const roots = [theorem, ...assumes];
  const challenge = await recut({ source: solution, roots, challenge: [theorem], axioms: [] });
  const [stated, proved] = [await inspected(challenge, roots), await inspected(solution, roots)];
  const fault = await lean.inlinedFault(origin.source, [challenge, solution], roots);
  if (fault) fail(fault);
  if (!isDeepStrictEqual(stated.terms, proved.terms)) fail("its challenge and its solution state it differently");
  return { challenge: challenge.text, solution: solution.text, imports, declared, axioms, assumes };
}

/** The user never sees the text that the line's number counts. */
function withLine(error: string, text: string): string {
  return error.replace(/^line (\d+)/, (_, line: string) => `at \`${text.split("\n")[Number(line) - 1]?.trim()}\``);
}
