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
  let isLong (t : Expr) := isBigOperator t && (t.getArg! 3).getAppArgs.any (·.nat?.any (· > 150))
  let used := ((formulas ++ bodies).filter (·.find? isLong |>.isNone)).flatMap (·.getUsedConstants)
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

/-- A case of an enumeration often leaves a closed hypothesis that fails. -/
private def falseHypotheses : AutoM (Array Closer) := do
  prepareReduction
  let closed ← (← hypotheses).filterM fun h => do
    let p ← typeOf h
    pure (!p.hasFVar && !p.isForall) <&&> (· == -2) <$> truthOf p
  (closed.extract 0 1).mapM fun h =>
    return { name := `falseHypothesis, tactic := s!"exact absurd {← termText h} (by first | (norm_num; done) | decide)", beats := 1500 }

/-- A closed set that the kernel would take too long to list. -/
private def isEndless (t : Expr) : AutoM Bool := do
  unless [`Nat.divisors, `Nat.properDivisors, `Finset.range].any (t.isAppOfArity · 1) do return false
  if t.hasFVar || t.hasLooseBVars then return false
  return (← evaluate (number t.appArg!)).any (· > 20000)

/-- Replaces each power that is too large to compute by its remainder, which repeats. -/
private def hugePowers (target : Expr) : OptionT AutoM Closer := do
  let terms := (subterms #[target]).filter fun t => !t.hasFVar && !t.hasLooseBVars
  let some m := ((terms.filterMap remainderOf?).map (·.2)).find? (· ≤ 10000) | failure
  let replacement (t : Expr) : OptionT AutoM String := do
    let some (.pow, base, exponent) := operationOn? isNatType t | failure
    let some a := base.nat? | failure
    let e : Nat := (← OptionT.mk (evaluate (number exponent))).toNat
    guard (e > 4000000)
    let start := m.log2 + 1
    let remainders : Array Nat := (Array.range m).foldl (fun (all : Array Nat) _ => all.push (all.back! * a % m)) #[a ^ start % m]
    let some period := (List.range' 1 m).find? (remainders[·]! == remainders[0]!) | failure
    let rest := (e - start) % period
    return s!"have key (k e : ℕ) (h : e = {start + rest} + {period} * k) : {a} ^ e % {m} = {remainders[rest]!} := by
  subst h
  induction k with
  | zero => decide +kernel
  | succ k ih =>
    rw [Nat.mul_succ, ← Nat.add_assoc, Nat.add_right_comm _ _ {period}, ← ih, pow_add _ (_ + {period}), pow_add _ {start + rest} (_ * k)]
    exact Nat.ModEq.mul_right _ (by decide +kernel)
replace key := key {(e - start) / period} {← exactText exponent} (by decide +kernel)
generalize {← exactText t} = power at key ⊢
"
  let lines ← OptionT.lift (terms.filterMapM (replacement · |>.run))
  guard !lines.isEmpty
  return { name := `norm_num, tactic := s!"{joined "" lines}omega", beats := 6000 }

/-- The goal speaks of numbers and of functions on them, and of no set or definition. Logic and `simp` add nothing there. -/
private def isPlain (formulas : Array Expr) : AutoM Bool := do
  let isCollection (t : Expr) := [`Set, `Finset, `List, `Multiset].contains (headName t).getRoot && !isBigOperator t
    && ![`Finset.range, `Finset.Icc, `Finset.Ico].any t.isAppOf
  if !(← read).definitions.isEmpty || (subterms formulas).any isCollection then return false
  ((← dataVariables).filter fun x => formulas.any (mentions · x)).allM fun x => do
    let range := (← typeOf x).getForallBody
    return isNumberType range || isField range

/-- Mathlib's lemmas would keep `grind` busy with these, and tell it nothing. -/
private def needsNoLemmas (t : Expr) : Bool :=
  !t.isApp || t.int?.isSome || isUnknownCall t || (anyOperation? t).isSome || (anyComparison? t).isSome
    || [``And, ``Or, ``Not, ``Iff, ``Exists, ``Neg.neg, `Nat.Prime, `Nat.factorial, `Real.sqrt, `Real.log, `Real.sin, `Real.cos].any t.isAppOf

/-- What decides among the closers. -/
private structure Traits where
  formulas : Array Expr
  terms : Array Expr
  plain : Bool
  /-- For `norm_num`. -/
  hints : Array String

namespace Traits

private def target (goal : Traits) : Expr := goal.formulas[0]!

private def claims (goal : Traits) (relations : List Relation) : Bool := (anyComparison? goal.target).any (relations.contains ·.1)

private def isArithmetic (goal : Traits) : Bool :=
  let ordered (type : Expr) := isNumberType type || isOrderedField type || type.isFVar || type.isConstOf `NNReal
  goal.target.isConstOf ``False || (comparisonOn? ordered goal.target).any (·.1 != .dvd)

private def isAlgebraic (goal : Traits) : Bool := goal.claims [.eq] && goal.terms.any (anyOperation? · |>.isSome)

private def nonlinear (goal : Traits) : Bool := goal.terms.any isNonlinear

private def inField (goal : Traits) : Bool := goal.terms.any isField

end Traits

private def when (condition : Bool) (name : Name) (beats : Nat) (hints : Array String := #[]) (tactic := name.toString) :
    Array Closer :=
  if condition then #[{ name, tactic, hints, beats }] else #[]

private def cheapClosers (goal : Traits) (scale : Nat) : AutoM (Array Closer) := do
  let suitsLinarith ← pure goal.isArithmetic <&&>
    (pure (goal.nonlinear && !goal.plain || scale > 1) <||> pure goal.inField <&&> followsLinearly goal.target)
  return when suitsLinarith `linarith (2000 * scale)
    ++ when (goal.isAlgebraic && (goal.formulas.size == 1 || !goal.plain)) `ring1 (1000 * scale)
    ++ when true `norm_num (1500 * scale) goal.hints
    ++ when (goal.claims [.le, .lt, .ne] && goal.target.hasFVar) `positivity (500 * scale)

private def dearClosers (goal : Traits) (scale : Nat) (cases : Array Closer) : Array Closer :=
  let inRing := goal.isAlgebraic && !goal.isArithmetic && !goal.inField
  let comparesFunctions := goal.claims [.le, .lt] && (subterms #[goal.target]).any fun t =>
    t.isApp && t.hasFVar && t != goal.target && (anyCast? t).isNone
      && (anyOperation? t).all fun (operator, _, b) => (operator == .pow || operator == .div) && b.hasFVar
  when inRing `abel1 1000
    ++ when inRing `noncomm_ring 1000 (tactic := "noncomm_ring <;> done")
    ++ when comparesFunctions `gcongr (1500 * scale) (tactic := "gcongr <;> first | assumption | omega | positivity | linarith")
    ++ when (comparesFunctions && goal.inField) `bound (2000 * scale)
    ++ when (!goal.plain && goal.terms.any (anyCast? · |>.isSome)) `assumption_mod_cast 1000
    ++ when ([`Continuous, `Differentiable, `Measurable].any goal.target.isAppOf) `fun_prop (2000 * scale)
    ++ when (goal.formulas.size == 1 && !goal.plain) `contextualSimp (2000 * scale) goal.hints "simp +contextual +decide"
    ++ cases
    ++ when (!goal.isArithmetic && !goal.plain) `aesop (3000 * scale)

/-- Those of `grind` and `simp` that suit the goal. Instances and lemmas take them longer to find in Mathlib. -/
private def slowClosers (goal : Traits) (closers : Array Closer) (effort : Effort) : AutoM (Array Closer) := do
  -- With many inverses, the coefficients in its Gröbner basis grow without a check on the time.
  let explodes := goal.formulas.size > 1 && (distinct (goal.terms.filterMap denominator?)).size > 4
  let isBare ← pure (goal.plain && effort == .low) <&&> goal.terms.allM fun t =>
    pure (needsNoLemmas t) <||> not <$> (pure t.hasLooseBVars <||> isData t <||> isProp t)
  return (closers.filter fun closer => if closer.name == `grind then !explodes else !goal.plain).map fun closer =>
    { closer with beats := 3 * closer.beats, tactic := if isBare then "grind only" else closer.tactic }

def mathlibClosers (goal : MVarId) (effort : Effort) : AutoM (Array Closer) := do
  let formulas ← formulas goal
  let terms := subterms formulas
  let endless ← terms.anyM isEndless
  let general := (← closersFor goal effort).filter (!endless || ·.name != `kernelDecide)
  if effort == .evaluation then return general
  let traits : Traits := { formulas, terms, plain := ← isPlain formulas, hints := ← normNumHints formulas }
  let (quick, slow) := general.partition fun closer => ![`grind, `simp, `simp_all].contains closer.name
  let slow ← slowClosers traits slow effort
  let dear (scale : Nat) : AutoM (Array Closer) := dearClosers traits scale <$> caseClosers goal (40 * scale) (5000 * scale)
  match effort with
  | .low =>
    let divides := terms.any fun t => (operation? t).any fun (operator, _, b) => operator == .mod && b.isFVar
    let cases ← if divides then caseClosers goal 128 20000 else caseClosers goal (if traits.nonlinear then 40 else 0) 2000
    return (← (hugePowers traits.target).run).toArray ++ quick ++ cases.extract 0 1 ++ (← falseHypotheses)
      ++ (← cheapClosers traits 1) ++ slow
  | .medium =>
    let evaluations := (← deciders goal .high).filter fun _ => !endless
    return evaluations.map ({ · with beats := 25000 }) ++ (← dear 1) ++ slow
  | _ =>
    let last := when (traits.isArithmetic && traits.nonlinear) `nlinarith 24000 ++ when (!traits.hints.isEmpty) `norm_num 6000
      ++ when (traits.isArithmetic || traits.plain) `aesop 12000 ++ when (!traits.plain) `tauto 2000
    return (← cheapClosers traits 4) ++ (← dear 4) ++ slow ++ last ++ quick.map ({ · with beats := 80000 })

end Prove.Auto
