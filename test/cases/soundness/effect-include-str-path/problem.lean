theorem empty_text_long : 3 < "".length := by
  sorry
