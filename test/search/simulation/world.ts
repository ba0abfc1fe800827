/** A toy logic in place of Lean. Code is JSON, a statement is a number, and a hash says whether it is true. */
import { digestOf } from "../../../src/digest.ts";
import type { Checked, Goal, Hole, Statement, VerifiedLemma } from "../../../src/lean/protocol.ts";

export interface Declaration {
  name: string;
  /** A negative number is the negation of its opposite. */
  claim: number;
  proof: "right" | "wrong" | "sorry";
  cites: string[];
}

/** Every claim from this one on is true. */
export const TRUTHS = 100_000;

export const isTrue = (claim: number): boolean =>
  claim < 0 ? !isTrue(-claim) : claim >= TRUTHS || digestOf(claim).charCodeAt(0) % 7 !== 0;
export const nameOf = (claim: number) => (claim < 0 ? `c${-claim}.disproof` : `c${claim}`);
export const claimOf = (name: string) => Number(/\d+/.exec(name)![0]) * (name.endsWith(".disproof") ? -1 : 1);
export const stub = (claim: number): Declaration => ({ name: nameOf(claim), claim, proof: "sorry", cites: [] });

export class World {
  /** An edit of a definition, which changes the key of every fifth statement. */
  edition = 0;

  goal(claim: number): Goal {
    const name = nameOf(claim);
    const key = `${claim}/${claim % 5 === 0 ? this.edition : 0}`;
    return {
      key,
      name,
      id: name,
      header: name,
      preamble: "",
      statement: `${claim}`,
      informal: null,
      definitions: [],
      variables: [],
    };
  }

  answer(method: string, params: any): any {
    switch (method) {
      case "open": {
        const claim = claimOf(params.target);
        return { goal: this.goal(claim), negation: this.goal(-claim), context: "", partial: null };
      }
      case "negate":
        return this.goal(-claimOf(params.goal.id));
      case "choose":
        return {
          code: params.blocks[0] ?? null,
          declared: JSON.parse(params.blocks[0] ?? "[]").map(({ name }: Declaration) => name),
        };
      case "state":
        return params.lemmas.map(({ header }: Statement) => this.goal(claimOf(header)));
      case "check":
        return this.check(params.goal, params.code, params.lemmas);
      case "assemble":
        return this.assemble(params.goal, params.sketch, params.proofs);
      default:
        return null;
    }
  }

  check(goal: Goal, code: string, offered: Statement[] = []): Checked {
    if (!code.startsWith("[")) return { verdict: "refused", reason: "no such syntax" };
    const written: Declaration[] = JSON.parse(code);
    const stubs = offered
      .map(({ header }) => stub(claimOf(header)))
      .filter(({ name }) => !written.some((own) => own.name === name));
    const all = [...stubs, ...written];
    const cone = (root: Declaration): Declaration[] => {
      const above = all.slice(0, all.indexOf(root)).filter(({ name }) => root.cites.includes(name));
      return [...new Set([...above.flatMap(cone), root])];
    };
    const holds = (root: Declaration): boolean =>
      cone(root).every((each) => {
        const under = cone(each).slice(0, -1);
        const follows = isTrue(each.claim) || under.some(({ claim }) => !isTrue(claim));
        return (
          each.proof === "sorry" ||
          (each.proof === "right" && follows && each.cites.every((name) => under.some((one) => one.name === name)))
        );
      });
    const holesOf = (declarations: Declaration[]): Hole[] =>
      declarations
        .filter(({ proof }) => proof === "sorry")
        .map((each) => ({
          ...this.goal(each.claim),
          needed: true,
          stated: true,
          mentions: [],
          state: "",
          line: written.includes(each) ? 1 : null,
        }));

    const main = written.findLast(({ name }) => name === goal.id);
    const verified: VerifiedLemma[] = written
      .filter((each) => each !== main && each.proof !== "sorry" && holds(each))
      .map((each) => ({
        goal: this.goal(each.claim),
        text: JSON.stringify(cone(each)),
        assumes: [],
        holes: holesOf(cone(each)),
      }));
    if (main ? !holds(main) || main.proof === "sorry" : !written.every(holds)) {
      const errors = [
        { line: 1, column: 0, endLine: 1, endColumn: 1, message: "wrong", goal: null, unknownName: null },
      ];
      return { verdict: "rejected", failure: "failed_step", text: code, errors, verified, salvage: null };
    }
    if (!main) return { verdict: "lemmas", verified, holes: holesOf(written) };
    const holes = holesOf(cone(main));
    return {
      verdict: holes.length > 0 ? "sketch" : "proof",
      sketch: { text: JSON.stringify(cone(main)), holes, assumes: [] },
      verified,
    };
  }

  assemble(goal: Goal, sketch: string, proofs: Record<string, string>): Checked {
    const filled = (JSON.parse(sketch) as Declaration[]).flatMap((each): Declaration[] => {
      const proof = each.proof === "sorry" && proofs[this.goal(each.claim).key];
      return proof ? JSON.parse(proof) : [each];
    });
    const first = filled.filter((each, index) => filled.findIndex(({ name }) => name === each.name) === index);
    const checked = this.check(goal, JSON.stringify([...first.filter(({ name }) => name !== goal.id), filled.at(-1)]));
    return "verified" in checked ? { ...checked, verified: [] } : checked;
  }
}
