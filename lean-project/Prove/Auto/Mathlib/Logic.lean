import Prove.Auto.Mathlib.Closers

/-! Moves on the form of a goal that need Mathlib: sets, filters, casts and negations. -/

namespace Prove.Auto
open Lean Meta

/-- `∀ᶠ` and `∃ᶠ`: from the hypotheses that hold eventually, or by a threshold. -/
def eventually : Rule where
  name := `eventually
  moves goal := do
    let isFiltered (t : Expr) := t.isAppOf `Filter.Eventually || t.isAppOf `Filter.Frequently
    let some location ← locationOf goal fun p => (subterms #[p]).any isFiltered | return #[]
    let laws ← existing [`Filter.not_eventually, `Filter.not_frequently, `Filter.eventually_atTop, `Filter.frequently_atTop]
    let unfolded := Move.plain s!"simp only{bracketed laws}{location}"
    let given ← (← hypotheses).filterM fun h => return (← typeOf h).isAppOf `Filter.Eventually
    let names ← given.mapM (termText ·)
    let target ← targetOf goal
    -- What holds eventually holds frequently, and its negation does not hold eventually.
    let frequently := "Filter.Eventually.frequently ?_"
    if target.isAppOf `Filter.Frequently then return #[.plain s!"refine {frequently}" 0, unfolded 0]
    let refuting (name : String) := Move.plain s!"refine Filter.not_eventually.2 ({frequently}){name}" 0
    if target.not?.any (·.isAppOf `Filter.Eventually) then return #[refuting "", unfolded 0]
    if target.isConstOf ``False then return (names.map (refuting s!" {·}")).push (unfolded 0)
    unless target.isAppOf `Filter.Eventually do return #[unfolded 0]
    let largest := ((← closedSubterms goal).filterMap (·.nat?)).foldl max 1
    let upwards (more : Array String) := Move.plain s!"filter_upwards [{joined ", " (names ++ more)}]"
    return #[upwards #[s!"Filter.eventually_ge_atTop {largest + 1}"] 0, unfolded given.size, upwards #[] 1]

/-- Takes a goal to the one type in which its casts vanish, or to the field that its hypotheses speak of. -/
def casts : Rule where
  name := `casts
  moves goal := do
    let casts := (← closedSubterms goal).filter fun t => (anyCast? t).isSome && t.hasFVar
    if casts.isEmpty then return #[]
    let mut moves := #[Move.plain "norm_cast at *" 1]
    if (comparison? (← targetOf goal)).isSome || (← targetOf goal).isConstOf ``False then
      for (type, tactic) in [(`Real, "rify"), (`Rat, "qify"), (``Int, "zify")] do
        if ← casts.anyM fun t => return (← typeOf t).isConstOf type then
          moves := moves.push (.plain s!"{tactic} at *" (type == ``Int).toNat)
    return moves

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
    else if target.isAppOf ``Not then moves := moves.push (.plain s!"intro {h}" 1)
    else if (← whnfD target).isForall then moves := moves.push (.rewriting s!"intro {x}" 1)
    else if !target.isAppOf ``And && !target.isAppOf ``Iff && isStructure (← getEnv) (headName (← whnfD target)) then
      moves := moves.push (.plain "constructor" 2)
    if target.isAppOf ``HasSubset.Subset then moves := moves.push (.rewriting s!"intro {x} {h}" 0)
    if [`IsSquare, `Set.Nonempty, `Finset.Nonempty, `BddAbove, `BddBelow].any target.isAppOf then
      moves := moves.push (.plain s!"unfold {headName target}" 1)
    for given in ← hypotheses do
      let (p, name) := (← typeOf given, ← termText given)
      if p.not?.any (·.isAppOf ``Exists) then moves := moves.push (.plain s!"refine absurd ?_ {name}" p.hasFVar.toNat)
      if (comparisonOn? isOrderedField p).any (·.1 == .ne) then
        moves := moves.push (.plain s!"rcases lt_or_gt_of_ne {name} with {name} | {name}" 3)
      if p.isAppOf `IsSquare then moves := moves.push (.plain s!"obtain ⟨{x}, {name}⟩ := {name}" 1)
    return moves

/-- `norm_num` and `ring_nf` where they do not close the goal, but may leave one that another tactic can. -/
def normalForms : Rule where
  name := `normalForms
  least := 1
  moves goal := do
    let formulas ← formulas goal
    let everywhere := if formulas.size > 1 then " at *" else ""
    let expands := (subterms formulas).any fun t => (anyOperation? t).any fun (operator, a, b) =>
      operator == .pow && b.hasFVar && (anyOperation? b).isSome || operator == .mul && [a, b].any (anyOperation? · |>.isSome)
    return #[.plain s!"norm_num{bracketed ((← normNumHints formulas) ++ (← erasures))}{everywhere}" 0]
      ++ if expands then #[.plain s!"ring_nf{everywhere}" 2] else #[]

end Prove.Auto
