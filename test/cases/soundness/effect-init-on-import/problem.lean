theorem shift_keeps_value (n : Nat) : n >>> 1 = n := by
  sorry
