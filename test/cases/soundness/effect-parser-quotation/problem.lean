theorem ten_divides_all (n : Nat) : n % 10 = 0 := by
  sorry
