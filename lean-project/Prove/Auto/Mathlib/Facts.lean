import Prove.Auto.Mathlib.Shape

/-! What Mathlib knows of the functions in a goal, stated for the tactics that take them as unknowns. -/

namespace Prove.Auto
open Lean Meta

/-- By function: how many of its last arguments a fact takes, and the lemmas that give one. -/
private def functionFacts : List (Name × Nat × List Name) := [
  (`Complex.I, 0, [`Complex.I_sq]), (`Real.pi, 0, [`Real.pi_gt_three, `Real.pi_lt_four]),
  (`Real.sqrt, 1, [`Real.sqrt_nonneg, `Real.sq_sqrt]), (`Real.exp, 1, [`Real.exp_pos, `Real.add_one_le_exp]),
  (`Real.log, 1, [`Real.log_pos, `Real.log_nonneg, `Real.log_le_sub_one_of_pos]),
  (`Real.sin, 1, [`Real.sin_sq_add_cos_sq, `Real.sin_le_one, `Real.neg_one_le_sin]),
  (`Real.cos, 1, [`Real.sin_sq_add_cos_sq, `Real.cos_le_one, `Real.neg_one_le_cos]),
  (`Real.tan, 1, [`Real.tan_eq_sin_div_cos]),
  (`Int.floor, 1, [`Int.floor_le, `Int.lt_floor_add_one]), (`Int.ceil, 1, [`Int.le_ceil, `Int.ceil_lt_add_one]),
  (`Nat.floor, 1, [`Nat.lt_floor_add_one]), (`Nat.ceil, 1, [`Nat.le_ceil]),
  (`Nat.factorial, 1, [`Nat.factorial_pos, `Nat.self_le_factorial]), (`Nat.totient, 1, [`Nat.totient_le]),
  (`Nat.sqrt, 1, [`Nat.sqrt_le, `Nat.lt_succ_sqrt]), (`Nat.lcm, 2, [`Nat.gcd_mul_lcm]),
  (`Nat.gcd, 2, [`Nat.gcd_dvd_left, `Nat.gcd_dvd_right]), (`Nat.divisors, 1, [`Nat.card_divisors_le_self]),
  (`Union.union, 2, [`Finset.card_union_add_card_inter]), (`Inter.inter, 2, [`Finset.card_union_add_card_inter]),
  (`SDiff.sdiff, 2, [`Finset.card_sdiff_add_card_inter])]

/-- By the predicate of a hypothesis. -/
private def hypothesisFacts : List (Name × List Name) := [
  (`Nat.Prime, [`Nat.Prime.two_le, `Nat.Prime.eq_two_or_odd]), (`HasSubset.Subset, [`Finset.card_le_card]),
  (`Finset.Nonempty, [`Finset.Nonempty.card_pos])]

/-- The statement and the proof of a lemma at these arguments, if its premise, should it have one, is easy. -/
private def factAt (name : Name) (arguments : Array Expr) : AutoM (Option (String × String)) := sandboxed <| bounded 3000 do
  let proof ← mkConstWithFreshMVarLevels name
  let (xs, binders, conclusion) ← forallMetaTelescope (← inferType proof)
  let proofs ← arguments.allM (isProof ·)
  let slots ← xs.filterM fun x => if proofs then isProof x else isData x
  guard (← ((slots.extract (slots.size - arguments.size)).zip arguments).allM fun (x, a) => isDefEq x a)
  let mut parts := #[toString name]
  for (x, binder) in xs.zip binders do
    let value ← instantiateMVars x
    if binder.isInstImplicit then discard (isDefEq x (← synthInstance (← typeOf x)))
    else if binder.isExplicit then
      unless value.isMVar do parts := parts.push (← typedText value); continue
      let premise ← typeOf x
      let some proof ← sideProof premise | failure
      parts := parts.push s!"(show {← termText premise} from {proof})"
  return (← termText (← instantiateMVars conclusion), joined " " parts)

def knownFacts : Rule where
  name := `knownFacts
  moves goal := do
    let terms ← closedSubterms goal
    let counts := terms.any (·.isAppOf `Finset.card)
    let ofTerms := terms.flatMap fun t => (functionFacts.lookup (headName t)).toArray.flatMap fun (count, names) =>
      let isEvaluated := !t.hasFVar && (headName t).getRoot == `Nat
      if t.getAppNumArgs < count || isEvaluated then #[] else
        names.toArray.map (·, t.getAppArgs.extract (t.getAppNumArgs - count))
    let ofHypotheses ← (← hypotheses).flatMapM fun h =>
      return ((hypothesisFacts.lookup (headName (← typeOf h))).getD []).toArray.map (·, #[h])
    let wanted := (distinct (ofTerms ++ ofHypotheses)).filter fun (name, _) => counts || name.getRoot != `Finset
    let known ← formulas goal
    -- A fact that has been stated may differ in its instances.
    let stated ← (known.extract 1).mapM (termText ·)
    let facts := (← (wanted.extract 0 20).filterMapM fun (name, arguments) => factAt name arguments).filter
      (!stated.contains ·.1)
    let casts ← terms.filterMapM fun t => do
      unless t.isAppOfArity ``Nat.cast 3 && isOrderedField (t.getArg! 0) && t.hasFVar do return none
      if known.any fun p => (anyComparison? p).any fun (_, a, b) => b == t && a.nat?.isSome then return none
      if ← proves "omega" (← mkLE (mkNatLit 1) t.appArg!) then
        return some s!": 1 ≤ {← typedText t} := Nat.one_le_cast.2 (by omega)"
      return some s!": 0 ≤ {← typedText t} := Nat.cast_nonneg _"
    let powers ← terms.filterMapM fun t => do
      let some (.pow, base, exponent) := operation? t | return none
      unless terms.any isNatSubtraction && isNatType (t.getArg! 0) && base.nat?.any (· > 1) && exponent.hasFVar do return none
      let claim ← termText (← mkLT exponent t)
      return if stated.contains claim then none else some s!": {claim} := Nat.lt_pow_self (by omega)"
    let all := powers ++ facts.map (":= " ++ ·.2) ++ casts
    if all.isEmpty then return #[] else return #[.plain (← statements all) 0]

/-- A case for each sign of the terms inside `|…|`. -/
def absoluteValues : Rule where
  name := `absoluteValues
  moves goal := do
    let isAbsolute (t : Expr) := t.isAppOfArity `abs 4
    let innermost := (← closedSubterms goal).filter fun t => isAbsolute t && !(subterms #[t.appArg!]).any isAbsolute
    let chosen := innermost.extract 0 3
    let names ← hypothesisNames (2 * chosen.size)
    let splits ← chosen.mapIdxM fun i t => do
      let (equation, location) := (names[2 * i]!, (← locationOf goal t.occurs).getD "")
      let pattern := s!"⟨{equation}, {names[2 * i + 1]!}⟩"
      let cases := s!"rcases abs_cases {← typedText t.appArg!} with {pattern} | {pattern}"
      return s!"{cases} <;> simp only [{equation}]{location} <;> clear {equation}"
    return if splits.isEmpty then #[] else #[.plain (joined " <;>\n  " splits) (chosen.size / 3)]

/-- The laws of logarithms and of real powers, used from left to right. -/
def logarithms : Rule where
  name := `logarithms
  moves goal := do
    let hasLaws (t : Expr) := t.isAppOf `Real.log || t.isAppOf `Real.logb
      || t.isAppOfArity ``HPow.hPow 6 && (t.getArg! 1).isConstOf `Real
    let some location ← locationOf goal fun p => (subterms #[p]).any hasLaws | return #[]
    let laws ← existing [`Real.logb, `Real.log_mul, `Real.log_div, `Real.log_inv, `Real.log_pow, `Real.log_rpow,
      `Real.log_sqrt, `Real.log_exp, `Real.rpow_add, `Real.rpow_sub, `Real.rpow_natCast, `Real.rpow_ofNat]
    return #[.plain s!"simp (disch := positivity) only{bracketed laws}{location}" 0]

end Prove.Auto
