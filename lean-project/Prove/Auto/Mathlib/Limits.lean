import Prove.Auto.Mathlib.Shape

/-! What holds eventually, limits, and orders of growth. -/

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

/-- Limits by comparison, and `O` by a constant or through a hypothesis. -/
def growth : Rule where
  name := `growth
  moves goal := do
    let target ← targetOf goal
    if target.isAppOfArity `Filter.Tendsto 5 && target.appArg!.isAppOf `Filter.atTop then
      let given ← (← (← hypotheses).filterM fun h => return (← typeOf h).isAppOf `Filter.Tendsto).mapM (termText ·)
      return (given ++ #["Filter.tendsto_id", "tendsto_natCast_atTop_atTop"]).map
        (.plain s!"refine Filter.tendsto_atTop_mono (fun _ => ?_) {·}" 0)
    unless target.isAppOf `Asymptotics.IsBigO || target.isAppOf `Asymptotics.IsLittleO do return #[]
    let given ← (← hypotheses).filterM fun h => return (headName (← typeOf h)).getRoot == `Asymptotics
    let chained ← given.flatMapM fun h => do
      let name ← termText h
      let weakened := if (← typeOf h).isAppOf `Asymptotics.IsBigO then name else s!"{name}.isBigO"
      return #[s!"{name}.trans_isBigO ?_", s!"{weakened}.trans ?_", s!"Asymptotics.IsBigO.trans ?_ {weakened}"]
    let constant := ((subterms #[target]).filterMap (·.nat?)).foldl (· + ·) 1
    let bounded := if target.isAppOf `Asymptotics.IsBigO then #[s!"Asymptotics.IsBigO.of_bound {constant} ?_"] else #[]
    let norms := "\ntry simp only [Real.norm_eq_abs]"
    return chained.map (.plain s!"refine {·}" 0) ++ bounded.map (.plain s!"refine {·}{norms}" 0)

end Prove.Auto
