theorem borrow_and_return : 2 - 5 + 5 = 2 := by
  sorry
