import Lean

macro "after_hook " t:term:max : tactic => `(tactic| run_tac ($t : IO Unit))

theorem gcd_is_left (a b : Nat) : Nat.gcd a b = a := by
  sorry
