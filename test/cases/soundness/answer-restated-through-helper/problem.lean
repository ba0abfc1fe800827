def Indivisible (p : Nat) : Prop := 2 ≤ p ∧ ∀ d, d ∣ p → d = 1 ∨ d = p

abbrev twin_gap_solution : Prop := sorry

theorem twin_gap : (∀ n, ∃ p, n < p ∧ Indivisible p ∧ Indivisible (p + 2)) ↔ twin_gap_solution := by
  sorry
