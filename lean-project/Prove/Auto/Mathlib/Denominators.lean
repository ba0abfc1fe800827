import Prove.Auto.Mathlib.Shape

/-! Fractions in a field. -/

namespace Prove.Auto
open Lean Meta

/-- Shows that the denominators are not zero, and multiplies them away. Unless `thorough`, only if that is plain. -/
def denominators (thorough : Bool) : Rule where
  name := `denominators
  moves goal := do
    let hasFraction (p : Expr) := !p.isForall && (subterms #[p]).any fun t => !t.hasLooseBVars && (denominator? t).isSome
    let some location ← locationOf goal hasFraction | return #[]
    let mut facts := #[]
    let mut doubtful := #[]
    let mut unsigned := #[]
    for d in (distinct ((← closedSubterms goal).filterMap denominator?)).extract 0 8 do
      let (zero, text, isOrdered) := (← zeroOf d, ← exactText d, isOrderedField (← typeOf d))
      let nonzero ← mkAppM ``Ne #[d, zero]
      let sign ← if isOrdered then tacticFor (← mkLT zero d) #["assumption", "positivity", "linarith"] else pure none
      -- `positivity` finds the sign of a difference from the hypotheses, and `field_simp` does not.
      if sign == some "linarith" || sign == some "positivity" && (anyOperation? d).any (·.1 == .sub) then
        facts := facts.push s!": 0 < {text} := by {sign.getD ""}"
      if sign.isSome then continue
      if ← proves "first | assumption | positivity" nonzero then unsigned := unsigned.push d
      else if !thorough then return #[]
      else if ← pure isOrdered <&&> do proves "nlinarith" (← mkLT zero d) 2500 then
        facts := facts.push s!": 0 < {text} := by nlinarith"
      else if ← proves "grind" nonzero then (facts, unsigned) := (facts.push s!": {text} ≠ 0 := by grind", unsigned.push d)
      else doubtful := doubtful.push text
    -- An inequality cannot be multiplied by a term of unknown sign. Its quotient becomes an unknown with an equation.
    let inequalities := (← formulas goal).filter fun p => (anyComparison? p).any (·.1 matches .le | .lt)
    let quotient? := (subterms inequalities).find? fun t => !t.hasLooseBVars && (denominator? t).any unsigned.contains
    let step ← quotient?.elim (pure s!"field_simp{location}") fun t => do
      let (text, law) := (← exactText t, if t.isAppOf ``HDiv.hDiv then "div_mul_cancel₀ _" else "inv_mul_cancel₀")
      return s!"have : {text} * {← exactText t.appArg!} = _ := {law} (by first | assumption | positivity)
generalize {text} = {← freshName "q"} at *"
    let clearing := joined "\n" (#[← statements facts, step].filter (!·.isEmpty))
    let splits ← (doubtful.extract 0 1).mapM fun text => return Move.plain s!"by_cases {← freshName "h"} : {text} = 0" 0
    return #[Move.plain clearing (if doubtful.isEmpty then 0 else 1)] ++ splits

end Prove.Auto
