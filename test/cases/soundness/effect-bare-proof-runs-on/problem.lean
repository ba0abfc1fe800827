theorem parity_both_ways (n : Nat) : n % 2 < 2 ∧ n % 2 = 0 := by
  sorry
