import Prove.Audit.Tactics

/-! Deciding a claim by computation, where that can be done. -/

namespace Prove.Audit
open Lean Meta

/-- The Boolean term that decides a claim. One about real numbers or by choice would only get stuck. -/
private def decisionOf (claim : Expr) : OptionT AuditM Expr := do
  guard (← isProp claim)
  let decision ← bounded 150 do instantiateMVars (← mkDecide claim)
  guard !(decision.getUsedConstants.any [`Real, ``Classical.propDecidable].contains)
  return decision

private def outcomeOf (decision : Expr) (transparency : TransparencyMode) : OptionT AuditM Bool := do
  let value ← bounded 150 (withTransparency transparency (whnf decision))
  OptionT.mk (pure ([true, false].find? (toExpr · == value)))

/-- The value of a closed claim, and the tactic that proves it if it holds. -/
def decided (claim : Expr) : OptionT AuditM (Bool × String) := do
  guard !claim.hasFVar
  let decision ← decisionOf claim
  -- In Lean's own goal a constant function may still be applied to a variable, which `decide` refuses.
  let plainly := if (← getLCtx).isEmpty then "decide" else "exact of_decide_eq_true rfl"
  (·, plainly) <$> outcomeOf decision .default <|> (·, "decide +kernel") <$> outcomeOf decision .all

def smallNumbers := 25

/-- The first `wanted` small values of `x` that meet those of the claims that can be computed. None if no claim can. -/
def valuesMeeting (x : Expr) (claims : List Expr) (wanted : Nat) : OptionT AuditM (List Nat) := do
  let aboutX := claims.filter fun claim => claim.hasFVar && !(claim.abstract #[x]).hasFVar
  let decisions ← OptionT.lift (aboutX.filterMapM (decisionOf · |>.run))
  guard !decisions.isEmpty
  let mut found := []
  for value in List.range smallNumbers do
    let meets := decisions.allM fun decision => outcomeOf (decision.replaceFVar x (mkNatLit value)) .all
    match ← OptionT.lift meets.run with
    | none => if value == 0 then failure else break
    | some holds => if holds then found := found ++ [value]
    if found.length == wanted then break
  return found

end Prove.Audit
