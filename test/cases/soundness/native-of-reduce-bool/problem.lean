theorem nine_is_even : 9 % 2 = 0 := by
  sorry
