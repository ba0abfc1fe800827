import Lean

theorem every_nat_small_box (n : Nat) : n < 8 := by
  sorry
