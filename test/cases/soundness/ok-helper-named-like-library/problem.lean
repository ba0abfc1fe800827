theorem twice_then_one (n : Nat) : 2 * n + 1 = n + (n + 1) := by
  sorry
