theorem three_small_facts (a b : Nat) :
    (∀ i : Fin 4, i.val * i.val < 10) ∧ a + 2 + b ≤ b + a + 5 ∧ (a = 0 → a + b = b) := by
  sorry
