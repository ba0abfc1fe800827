theorem replicate_total (n : Nat) : (List.replicate n 2).sum = 2 * n := by
  sorry
