def Lucky (n : Nat) : Prop := n = 7

theorem two_lucky_numbers : Lucky 7 ∧ Lucky 8 := by
  sorry
