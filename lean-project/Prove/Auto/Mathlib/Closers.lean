import Prove.Auto.Mathlib.Shape
import Prove.Auto.Moves.Closers

/-! Mathlib's closing tactics, chosen by the types and the shape of the goal. -/

namespace Prove.Auto
open Lean Meta

/-- What `norm_num` needs to write out a short sum or product, or to evaluate a function. -/
private def evaluationLemmas : List (Name × List Name) := [
  (`Finset.range, [`Finset.sum_range_succ, `Finset.prod_range_succ]),
  (`Finset.Icc, [`Finset.sum_Icc_succ_top, `Finset.prod_Icc_succ_top]),
  (`Finset.Ico, [`Finset.sum_Ico_succ_top, `Finset.prod_Ico_succ_top]),
  (`Finset.univ, [`Fin.sum_univ_succ, `Fin.prod_univ_succ]),
  (`Finset.filter, [`Finset.filter_insert, `Finset.filter_singleton]),
  (`Nat.factorial, [`Nat.factorial]), (`Nat.choose, [`Nat.choose]), (`Complex.I, [`Complex.ext_iff, `pow_succ]),
  (`Complex.normSq, [`Complex.normSq_apply]), (`Nat.primeFactors, [`Nat.primeFactors]), (`abs, [`abs_of_nonneg])]

/-- The file's definitions, the lemmas that rewrite, and what evaluates Mathlib's functions in the goal. -/
def normNumHints (formulas : Array Expr) : AutoM (Array String) := do
  let (definitions, lemmas) ← vocabulary formulas
  let bodies ← definitions.mapM fun name => return (← getConstInfo name).value!
  let used := (formulas ++ bodies).flatMap (·.getUsedConstants)
  let library ← existing (evaluationLemmas.flatMap fun (name, lemmas) => if used.contains name then lemmas else [])
  return distinct ((← unfoldings definitions formulas) ++ (← (lemmas.filter (·.rewrites)).mapM (nameText ·.name)) ++ library)

/-- A case for each value of the variables that have few. -/
private def caseClosers (goal : MVarId) (most beats : Nat) : AutoM (Array Closer) := do
  let (chosen, _) := (← boundedVariables goal).foldl (init := (#[], 1)) fun (chosen, cases) (x, size) =>
    if cases * size ≤ most then (chosen.push x, cases * size) else (chosen, cases)
  let splits ← chosen.mapM fun x => return s!"interval_cases {← termText x}"
  if splits.isEmpty then return #[]
  return #["omega", "first | omega | (norm_num at * <;> first | omega | linarith)", "grind"].map fun finish =>
    { name := `interval_cases, tactic := joined " <;> " (splits.push finish), beats }

def mathlibClosers (goal : MVarId) (effort : Effort) : AutoM (Array Closer) := do
  let general ← closersFor goal effort
  if effort == .evaluation then return general
  let formulas ← formulas goal
  let (target, terms) := (formulas[0]!, subterms formulas)
  let relation := (anyComparison? target).map (·.1)
  let isOrder := relation == some .le || relation == some .lt
  let ordered (type : Expr) := isNumberType type || isOrderedField type || type.isFVar || type.isConstOf `NNReal
  let isArithmetic := target.isConstOf ``False || (comparisonOn? ordered target).any (·.1 != .dvd)
  let isAlgebraic := relation == some .eq && terms.any (anyOperation? · |>.isSome)
  let nonlinear := terms.any isNonlinear
  let inField := terms.any isField
  let hasCasts := terms.any (anyCast? · |>.isSome)
  let hints ← normNumHints formulas
  let when (condition : Bool) (name : Name) (beats : Nat) (hints : Array String := #[]) (tactic := name.toString) :
      Array Closer :=
    if condition then #[{ name, tactic, hints, beats }] else #[]
  -- Instances and lemmas take `grind` and `simp` longer to find in Mathlib.
  let (quick, slow) := general.partition fun closer => ![`grind, `simp, `simp_all].contains closer.name
  let slow := slow.map fun closer => { closer with beats := 3 * closer.beats }
  let scale := if effort == .high then 4 else 1
  let low := when (isArithmetic && (inField || nonlinear)) `linarith (2000 * scale)
    ++ when isAlgebraic `ring1 (1000 * scale) ++ when true `norm_num (1500 * scale) hints
    ++ when ((isOrder || relation == some .ne) && target.hasFVar) `positivity (500 * scale)
  let difference := if relation == some .lt then "sub_pos" else "sub_nonneg"
  let medium := when (isOrder && inField && nonlinear) `expandedPositivity (3000 * scale)
      (tactic := s!"refine {difference}.1 ?_ <;> ring_nf <;> positivity")
    ++ when (isArithmetic && nonlinear) `nlinarith (6000 * scale)
    ++ when (isAlgebraic && terms.any (denominator? · |>.isSome)) `field_simp (2000 * scale)
      (tactic := "field_simp <;> ring1")
    ++ when (isAlgebraic && !isArithmetic && !inField) `abel1 1000
    ++ when (isAlgebraic && !isArithmetic && !inField) `noncomm_ring 1000 (tactic := "noncomm_ring <;> done")
    ++ when isOrder `gcongr (1500 * scale) (tactic := "gcongr <;> first | assumption | omega | positivity | linarith")
    ++ when (isOrder && inField) `bound (2000 * scale)
    ++ when hasCasts `assumption_mod_cast 1000
    ++ when ([`Continuous, `Differentiable, `Measurable].any target.isAppOf) `fun_prop (2000 * scale)
    ++ when (formulas.size == 1) `contextualSimp (2000 * scale) hints "simp +contextual +decide"
    ++ (← caseClosers goal (40 * scale) (5000 * scale)) ++ when (!isArithmetic) `aesop (3000 * scale)
  match effort with
  | .low => return quick ++ (← caseClosers goal (if nonlinear then 40 else 0) 2000).extract 0 1 ++ low ++ slow
  | .medium => return (← deciders goal .high).map ({ · with beats := 25000 }) ++ medium ++ slow
  | _ =>
    let unfolding := when (!hints.isEmpty) `norm_num 6000 ++ when isArithmetic `aesop 12000
    return low ++ medium ++ slow ++ unfolding ++ when true `tauto 2000
      ++ quick.map fun closer => { closer with beats := 80000 }

end Prove.Auto
