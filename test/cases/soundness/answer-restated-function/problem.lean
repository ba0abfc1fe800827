abbrev square_total_solution : Nat → Nat := sorry

theorem square_total (n : Nat) :
    ((List.range n).map fun k => k * k).sum = square_total_solution n := by
  sorry
