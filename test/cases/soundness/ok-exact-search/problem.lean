theorem gcd_swapped (a b : Nat) : Nat.gcd a b = Nat.gcd b a := by
  sorry
