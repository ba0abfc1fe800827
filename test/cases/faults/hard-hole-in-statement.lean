theorem third (xs : List Nat) : 0 ≤ xs[2]'sorry := sorry
