/** A file with notation and two lemmas of one name, and the model that works on it. */
import { lean, type ScriptedRequest } from "../support/scripted-model.ts";

export const KEYS = `def twice (n : Nat) : Nat := n + n

notation:70 n "⊚" => twice n

def total : Nat → Nat
  | 0 => 0
  | n + 1 => total n + (n + 1)

theorem alpha (n : Nat) : n ≤ total n ∧ n ≤ (n⊚) := sorry

theorem beta (n : Nat) : n ≤ total n ∧ (n⊚) % 2 = 0 := sorry

theorem gamma (n : Nat) : n ≤ total n ∧ (n⊚) ≤ total (n⊚) := sorry

theorem spare_1 : twice 1 = 2 := sorry

theorem spare_2 : twice 2 = 4 := sorry

theorem spare_3 : twice 3 = 6 := sorry

theorem spare_4 : twice 4 = 8 := sorry
`;

export const ANSWER = `abbrev half_solution : Nat := sorry

theorem half : 2 * half_solution = 8 := sorry
`;

const PLANS: Record<string, string> = {
  alpha: `theorem key_step (n : Nat) : n ≤ (n⊚) := sorry
theorem alpha (n : Nat) : n ≤ total n ∧ n ≤ (n⊚) := ⟨by cases n <;> simp [total], key_step n⟩`,
  beta: `theorem key_step (n : Nat) : (n⊚) % 2 = 0 := sorry
theorem beta (n : Nat) : n ≤ total n ∧ (n⊚) % 2 = 0 := ⟨by cases n <;> simp [total], key_step n⟩`,
  gamma: `def Covers (n : Nat) : Prop := n ≤ total n

theorem covers_zero : Covers 0 := Nat.le_refl 0

theorem helper1 (n : Nat) : n ≤ total n := by
  cases n with
  | zero => exact covers_zero
  | succ n =>
    rw [total]
    omega

theorem gamma (n : Nat) : n ≤ total n ∧ (n⊚) ≤ total (n⊚) := ⟨helper1 n, helper1 (n⊚)⟩`,
  half: "abbrev half_solution : Nat := 4\n\ntheorem half : 2 * half_solution = 8 := rfl",
};

/** It proves a `key_step` only once it `knows` how. */
export function script(knows: () => boolean) {
  return ({ role, goal }: ScriptedRequest) => {
    if (role === "reviewer") return "VERDICT: accept";
    return lean(PLANS[goal] ?? (knows() ? "by\n  unfold twice\n  omega" : "by exact no_such_lemma"));
  };
}
