variable (cap : Nat)

theorem cap_is_generous : 40 < cap := by
  sorry
