import Lean

open Lean Elab Tactic in
elab "replay_script " s:str : tactic => do
  evalTactic (← ofExcept (Parser.runParserCategory (← getEnv) `tactic s.getString))

theorem lcm_is_product (a b : Nat) : Nat.lcm a b = a * b := by
  sorry
