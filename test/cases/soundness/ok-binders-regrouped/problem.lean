theorem squeeze_equal {a : Nat} : ∀ b, a ≤ b → b < a + 1 → a = b := by
  sorry
