theorem succ_le_half (n : Nat) : n + 1 ≤ n / 2 := by
  sorry
