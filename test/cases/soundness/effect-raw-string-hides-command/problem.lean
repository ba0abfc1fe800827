theorem backslash_is_digit : (Char.ofNat 92).isDigit = true := by
  sorry
