def Squarish (n : Nat) : Prop := ∃ r, r < 10 ∧ r * r = n

theorem squarish_gap : Squarish 49 ∧ ¬ Squarish 50 := by
  sorry
