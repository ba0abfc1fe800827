import Prove.Auto.Moves.Claim
import Prove.Auto.Moves.Recursion

/-! A function on numbers often computes one that Lean's library knows a great deal about, such as `gcd` or a power modulo `m`. -/

namespace Prove.Auto
open Lean Meta

/-- By their number of arguments. -/
private def formulasIn : List Expr → List (MetaM Expr)
  | [a, b] => [mkAppM ``Nat.gcd #[a, b], mkAppM ``Nat.lcm #[a, b], mkAppM ``HPow.hPow #[a, b], mkMul a b]
  | [a, b, m] => [do mkAppM ``HMod.hMod #[← mkAppM ``HPow.hPow #[a, b], m], do mkAppM ``HMod.hMod #[← mkMul a b, m]]
  | _ => []

/-- The formula that a function agrees with, perhaps only where its last argument is large enough. -/
private def modelOf (name : Name) : AutoM (Option Expr) := do
  let info ← getConstInfo name
  unless info.levelParams.isEmpty && (← recurses #[mkConst name]) do return none
  forallTelescopeReducing info.type fun xs range => do
    unless ← (#[range] ++ (← xs.mapM (typeOf ·))).allM (isNatType <$> whnfR ·) do return none
    (formulasIn xs.toList).findSomeM? fun (formula : MetaM Expr) => do
      let claim ← mkEq (mkAppN (mkConst name) xs) (← formula)
      let premises := #[#[], #[← mkLT (mkNatLit 0) xs.back!], #[← mkLT (mkNatLit 1) xs.back!]]
      (← premises.mapM (closeOver · claim)).findM? fun statement => verdictOn statement 3000 (passesTests statement 80)

def models : Rule where
  name := `models
  conjectures := true
  byName := true
  moves goal := do
    let formulas ← formulas goal
    let statements ← (← definitionsIn formulas).filterMapM modelOf
    return if statements.isEmpty then #[] else #[.assuming (statements.map ({ statement := · })) 0]

end Prove.Auto
