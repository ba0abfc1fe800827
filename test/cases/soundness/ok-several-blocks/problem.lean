def stair : Nat → Nat
  | 0 => 0
  | n + 1 => stair n + (n + 1)

theorem stair_closed (n : Nat) : 2 * stair n = n * (n + 1) := by
  sorry
