macro "crunch" : tactic => `(tactic| first | decide | native_decide)

partial def halvings (n : Nat) : Nat :=
  if n ≤ 1 then 0 else 1 + halvings (n / 2)

theorem halvings_kilo : halvings 1024 = 10 := by
  sorry
