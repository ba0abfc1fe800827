theorem curry_both_ways (p q r : Prop) : (p ∧ q → r) ↔ (p → q → r) := by
  sorry
