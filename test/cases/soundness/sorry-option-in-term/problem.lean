theorem drop_keeps_size (xs : List Nat) : (xs.drop 1).length = xs.length := by
  sorry
