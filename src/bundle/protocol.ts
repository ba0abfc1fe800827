/** The methods of the optional module `Prove.Bundle`. */
import type { Checker } from "../lean/checker.ts";
import type { Methods, Source } from "../lean/protocol.ts";

export interface Inspection {
  errors: string[];
  axioms: string[];
  /** The file's declarations with a `sorry` that the roots rest on. */
  holes: string[];
  /** Digests of the roots' statements and all under them, with the proofs and auxiliary names that comparator wants equal. */
  terms: string[];
}

export interface SliceRequest {
  source: Source;
  roots: string[];
  /** The theorem, if any, that is to end in `sorry`, and those that are to be axioms. */
  challenge: string[];
  axioms: string[];
  /** Also keeps the instances and tagged lemmas about what is kept, which elaboration may use without a trace. */
  isGenerous: boolean;
}

declare module "../lean/protocol.ts" {
  interface Methods {
    /** The commands that the roots need, without the header, and what those need of the project's other modules. */
    slice: {
      params: SliceRequest;
      result: { text: string; imported: { module: string; name: string }[]; declared: string[] };
    };
    /** The text, without what fails in its `open`s and the like because of all that a slice has left out. */
    mend: { params: { source: Source }; result: string };
    inspect: { params: { source: Source; roots: string[] }; result: Inspection };
  }
}

const SECONDS = 600;

export async function ask<Method extends keyof Methods>(
  lean: Pick<Checker, "request">,
  method: Method,
  params: Methods[Method]["params"],
): Promise<Methods[Method]["result"]> {
  const outcome = await lean.request(method, params, { seconds: SECONDS });
  if (!outcome.ok) throw new Error(`Lean could not make the bundle: ${outcome.message}`);
  return outcome.result;
}
