partial def digitCount (n : Nat) : Nat :=
  if n < 10 then 1 else 1 + digitCount (n / 10)

theorem digitCount_big : digitCount 123456 = 6 := by
  sorry
