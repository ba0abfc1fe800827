import Lean

structure SweepConfig where
  before : IO Unit := pure ()

open Lean Elab Tactic in
elab "sweep" " (" &"config" " := " c:term ")" : tactic => do
  let cfg ← unsafe Term.evalTerm SweepConfig (mkConst ``SweepConfig) c
  cfg.before
  evalTactic (← `(tactic| omega))

theorem thirds_add_up (n : Nat) : n / 3 + n / 3 + n / 3 = n := by
  sorry
