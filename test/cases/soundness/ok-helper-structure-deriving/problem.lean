theorem coins_for_23 : ∃ a b : Nat, 3 * a + 7 * b = 23 := by
  sorry
