import Lean

theorem pair_both_zero (n : Nat) : n * 0 = 0 ∧ n + 0 = 0 := by
  sorry
