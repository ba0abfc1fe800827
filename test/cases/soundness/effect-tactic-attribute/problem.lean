import Lean

theorem diff_symmetric (a b : Nat) : a - b = b - a := by
  sorry
