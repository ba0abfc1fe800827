import Lean

open Lean Elab Term in
elab "precomputed% " t:term:max : term => do
  let act ← unsafe evalTerm (IO Nat) (mkApp (mkConst ``IO) (mkConst ``Nat)) t
  return mkNatLit (← act)

theorem root_of_fifty : ∃ r : Nat, r * r = 50 := by
  sorry
