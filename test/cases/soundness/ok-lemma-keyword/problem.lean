theorem quad_is_even (n : Nat) : 4 * n % 2 = 0 := by
  sorry
