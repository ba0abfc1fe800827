import Prove.Auto.Mathlib.Closers
import Prove.Auto.Mathlib.Facts
import Prove.Connectives

/-! Moves on the form of a goal that need Mathlib: sets, sums and negations. -/

namespace Prove.Auto
open Lean Meta

def structures : Rule where
  name := `structures
  moves goal := do
    let target ← targetOf goal
    let (x, h) := (← freshName "x", ← freshName "h")
    let mut moves := #[]
    if let some (type, _, _) := target.eq? then
      if [`Set, `Finset, `Matrix, `Prod].any type.isAppOf then moves := moves.push (.rewriting "ext" 0)
      if type.isConstOf `Complex then moves := moves.push (.rewriting "apply Complex.ext" 2)
      if isBigOperator target.appArg! && isBigOperator target.appFn!.appArg! then
        let law := if target.appArg!.isAppOf `Finset.sum then "sum" else "prod"
        moves := moves.push (.plain s!"refine Finset.{law}_congr rfl fun {x} {h} => ?_" 1)
    if let some (relation, a, b) := anyComparison? target then
      if relation == .le || relation == .lt then
        if a.getAppFn == b.getAppFn then moves := moves.push (.plain "gcongr" 2)
        if a.nat? == some 0 && b.isAppOf `Finset.sum then
          moves := moves.push (.plain s!"refine Finset.sum_nonneg fun {x} {h} => ?_" 0)
      if relation == .ne && (comparison? target).isNone then moves := moves.push (.plain s!"intro {h}" 0)
    else if target.isAppOf ``Not then moves := moves.push (.plain s!"intro {h}" (!target.appArg!.isAppOf `Nat.Prime).toNat)
    else if (← whnfD target).isForall then moves := moves.push (.rewriting s!"intro {x}" 1)
    else if !isStructure (← getEnv) (headName target) && isStructure (← getEnv) (headName (← whnfD target)) then
      moves := moves.push (.plain "constructor" 2)
    if target.iff?.any fun (a, b) => isLogical a && isLogical b then moves := moves.push (.plain "constructor" 0)
    if [`Set, `Finset].any (subset? · target |>.isSome) then moves := moves.push (.rewriting s!"intro {x} {h}" 0)
    if [`IsSquare, `Set.Nonempty, `Finset.Nonempty, `BddAbove, `BddBelow].any target.isAppOf then
      moves := moves.push (.plain s!"unfold {headName target}" 0)
    for given in ← hypotheses do
      let (p, name) := (← typeOf given, ← termText given)
      if p.not?.any (·.isAppOf ``Exists) then moves := moves.push (.plain s!"refine absurd ?_ {name}" (p.hasFVar && !target.isFalse).toNat)
      if (comparisonOn? isOrderedField p).any (·.1 == .ne) then
        moves := moves.push (.plain s!"rcases lt_or_gt_of_ne {name} with {name} | {name}" 3)
      if p.isAppOf `IsSquare then moves := moves.push (.plain s!"obtain ⟨{x}, {name}⟩ := {name}" 1)
    return moves

/-- Writes complex variables with their two parts, where the goal speaks of those or of a modulus. -/
def complexParts : Rule where
  name := `complexParts
  moves goal := do
    let functions := [`Complex.re, `Complex.im, `Complex.normSq, `Norm.norm, `starRingEnd, `Complex.I]
    let formulas ← formulas goal
    unless (formulas.any fun p => (p.find? (·.isConstOf `Complex)).isSome && p.getUsedConstants.any functions.contains) do return #[]
    let splits ← (← (← dataVariables).filterM fun z => return (← typeOf z).isConstOf `Complex).mapM fun z => do
      let name ← termText z
      return s!"obtain ⟨{← freshName s!"{name}₁"}, {← freshName s!"{name}₂"}⟩ := {name}"
    let laws ← existing [`Complex.ext_iff, `Complex.normSq_apply, `Complex.norm_def, `Complex.div_re, `Complex.div_im, `pow_succ]
    return #[.plain (joined "\n" (splits.push s!"norm_num{bracketed laws} at *")) 0]

/-- `norm_num` and `ring_nf` where they do not close the goal, but may leave one that another tactic can. -/
def normalForms : Rule where
  name := `normalForms
  least := 1
  moves goal := do
    let formulas ← formulas goal
    let everywhere := if formulas.size > 1 then " at *" else ""
    let expands := (subterms formulas).any fun t => (anyOperation? t).any fun (operator, a, b) =>
      operator == .pow && b.hasFVar && (anyOperation? b).isSome || operator == .mul && [a, b].any (anyOperation? · |>.isSome)
    -- It would take away the facts that have been stated.
    let cost := if (← read).played.contains knownFacts.name then 2 else 0
    return #[.plain s!"norm_num{bracketed ((← normNumHints formulas) ++ (← erasures))}{everywhere}" cost]
      ++ if expands then #[.plain s!"ring_nf{everywhere}" 2] else #[]

end Prove.Auto
