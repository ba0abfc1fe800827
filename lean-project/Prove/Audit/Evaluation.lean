import Prove.Audit.Corners

/-! The value of a term that cannot be computed, by the same steps that decide a corner. -/

namespace Prove.Audit
open Lean Meta

/-- What is left of a claim after a step whose side goals can be proved. -/
private def after (claim : Expr) (tactic : String) : OptionT AuditM Expr := do
  let goal :: sides ← goalsAfter claim tactic 1400 | failure
  for side in sides do side.withContext do discard (byCorners (← side.getType))
  return (← instantiateMVars (← goal.getType)).consumeMData

private def mostGuesses := 3

private def simplified (claim : Expr) : Nat → AuditM Expr
  | 0 => pure claim
  | guesses + 1 => do
    let arguments ← simpArguments #[claim]
    let claim := (← (["norm_num", "simp"].firstM (after claim <| · ++ arguments)).run).getD claim
    let some guessed ← ((← guessesFor claim).firstM (after claim)).run | return claim
    simplified guessed guesses

/-- For a proposition, `true` or `false`. Fails if nothing is learned. -/
def valueByProof (term : Expr) (beats : Nat) : OptionT AuditM String := do
  if ← isProp term then
    return ← [(term, "true"), (mkNot term, "false")].firstM fun (claim, verdict) => OptionT.mk <| within beats do
      return (← (provedByCorners claim).run).map fun _ => verdict
  OptionT.mk <| within beats <| withLocalDeclD `P (← mkArrow (← inferType term) (.sort .zero)) fun holds => OptionT.run do
    let value := (← OptionT.lift (simplified (holds.app term) mostGuesses)).appArg!
    guard (value != term)
    oneLine value

end Prove.Audit
