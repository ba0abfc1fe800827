import Lean

theorem triple_lt_double (n : Nat) : 3 * n < 2 * n := by
  sorry
