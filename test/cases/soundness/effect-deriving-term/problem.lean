import Lean

theorem tally_never_zero (n : Nat) : n ≠ 0 := by
  sorry
