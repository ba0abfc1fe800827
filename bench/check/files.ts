/** A file with one open theorem at its end. */
import { inForm } from "../../test/support/modules.ts";

export interface BenchFile {
  name: string;
  prefix: string;
}

export const TARGET = "total_append";
const STATEMENT = `theorem ${TARGET} (xs ys : List Nat) : total (xs ++ ys) + double 1 = total xs + total ys + 2`;

const DEFINITIONS = `def double (n : Nat) : Nat := n + n

def total : List Nat → Nat
  | [] => 0
  | x :: xs => x + total xs

def triangle : Nat → Nat
  | 0 => 0
  | n + 1 => triangle n + (n + 1)
`;

/** Five lines. */
function filler(n: number): string {
  return `
/-- A small fact, number ${n}. -/
theorem fact_${n} (a b : Nat) (h : a ≤ b) : double a ≤ double b + ${n} := by
  unfold double
  omega
`;
}

export const SHORT: BenchFile = { name: "short file", prefix: inForm(DEFINITIONS) };

export const FILES: BenchFile[] = [
  SHORT,
  { name: "2,000-line prefix", prefix: SHORT.prefix + Array.from({ length: 400 }, (_, n) => filler(n)).join("") },
  { name: "import Lean", prefix: inForm(`import Lean\n\n${DEFINITIONS}`) },
];

const RIGHT = [
  "induction xs with\n  | nil => simp [total, double]\n  | cons x xs ih => simp [total] at *; omega",
  "induction xs <;> simp_all [total, double] <;> omega",
  "induction xs with\n  | nil => simp only [List.nil_append, total, double]; omega\n  | cons x xs ih => simp only [List.cons_append, total]; omega",
  "have key : total (xs ++ ys) = total xs + total ys := by\n    induction xs <;> simp [total, *, Nat.add_assoc]\n  rw [key]\n  rfl",
  "induction xs <;> grind [total, double]",
  "show total (xs ++ ys) + 2 = _\n  congr 1\n  induction xs with\n  | nil => exact (Nat.zero_add _).symm\n  | cons x xs ih => exact (congrArg (x + ·) ih).trans (Nat.add_assoc ..).symm",
];

const WRONG = [
  "omega",
  "simp [total, double]",
  "rw [total_concat]\n  rfl",
  "induction ys with\n  | nil => simp [total, double]\n  | cons y ys ih => simp [total] at *; omega",
  "cases xs <;> simp_all [total, double]",
  "unfold double\n  exact Nat.add_comm _ _",
];

export interface Candidate {
  /** A comment with the number makes each text new. */
  proof: (serial: number) => string;
  right: boolean;
}

function fresh(proof: string, right: boolean): Candidate {
  return { proof: (serial) => `-- ${serial}\n  ${proof}`, right };
}

/** Right and wrong proofs in turn. None starts with the tactic that the one before it starts with. */
export const PROOFS = RIGHT.flatMap((proof, index) => [fresh(proof, true), fresh(WRONG[index] ?? "", false)]);

const LEMMA = "have key : total (xs ++ ys) = total xs + total ys := by\n    induction xs <;> simp [total, *] <;> omega";

/** One proof with its last step changed, as a repair changes it. */
export const REPAIRS = Object.entries({
  omega: false,
  "simp [key, double]": true,
  "rw [key]": false,
  "exact key ▸ rfl": true,
}).map(([step, right]): Candidate => ({ proof: (serial) => `${LEMMA}\n  ${step} -- ${serial}`, right }));

export function declaration(proof: string): string {
  return `${STATEMENT} := by\n  ${proof}\n`;
}

export function fileWith({ prefix }: BenchFile, proof: string): string {
  return `${prefix}\n${declaration(proof)}`;
}
