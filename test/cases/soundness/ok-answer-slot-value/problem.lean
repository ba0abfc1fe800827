abbrev odd_total_solution : Nat → Nat := sorry

theorem odd_total (n : Nat) :
    ((List.range n).map fun k => 2 * k + 1).sum = odd_total_solution n := by
  sorry
