import Prove.Auto.Mathlib.Shape
import Prove.Auto.Moves.Nonlinear

/-! Moves that leave a variable in `ℕ` or `ℤ` finitely many values. -/

namespace Prove.Auto
open Lean Meta

/-- The least `n` up to 128 for which `omega` or linear programming proves `claim n`, and the hints that it takes. -/
private def leastProved (premises : Array Expr) (claim : Nat → MetaM Expr) : AutoM (Option (Nat × Array String)) :=
  [some 0, some 1, none].findSomeM? fun extraDegree => do
    let attempt (n : Nat) : AutoM (Option (Array String)) := do
      let some extraDegree := extraDegree | return if ← proves "omega" (← claim n) then some #[] else none
      nonlinearHints (#[← claim n] ++ premises) extraDegree
    let some loose ← attempt 128 | return none
    let mut (low, high, lines) := (0, 128, loose)
    while low + high / 8 < high do
      let middle := (low + high) / 2
      if let some found ← attempt middle then (high, lines) := (middle, found) else low := middle + 1
    return (high, lines)

private def byHints (lines : Array String) : String := s!"by {joined "; " (lines.push "first | omega | grind | linarith")}"

/-- An exponent is small if its power is at most the largest numeral of the hypotheses. -/
private def exponentBounds (premises : Array Expr) : AutoM (Array String) := do
  let largest := ((subterms premises).filterMap (·.nat?)).foldl max 1
  ((subterms premises).filter (!·.hasLooseBVars)).filterMapM fun t => OptionT.run do
    let some (.pow, base, x) := operation? t | failure
    let some c := base.nat?.filter (· > 1) | failure
    guard (x.isFVar && isNatType (t.getArg! 0) && (← boundsOf x).2.isNone)
    let some n := (List.range 64).find? (c ^ · > largest) | failure
    let claim ← mkLT t (mkNatLit (c ^ n))
    let lines ← if ← proves "omega" claim then pure #[] else OptionT.mk (nonlinearHints (#[claim] ++ premises) 0)
    return s!": {← termText x} < {n} := (Nat.pow_lt_pow_iff_right (a := {c}) (by omega)).1 ({byHints lines})"

/-- The factors of a product, each with a proof that it divides what `whole` proves the product to divide. -/
private partial def factorsIn (product : Expr) (whole : String) : Array (Expr × String) :=
  if let some (.mul, a, b) := operation? product then
    factorsIn a s!"(dvd_of_mul_right_dvd {whole})" ++ factorsIn b s!"(dvd_of_mul_left_dvd {whole})"
  else #[(product, whole)]

/-- An exponent is below the first whose power does not divide a closed term. -/
private def valuationBounds : AutoM (Array String) := do
  let divisions ← (← hypotheses).flatMapM fun h => do
    let name ← termText h
    return match comparison? (← typeOf h) with
      | some (.dvd, a, b) => (factorsIn a name).map (b, ·)
      | some (.eq, a, b) => (factorsIn a s!"{name}.dvd").map (b, ·) ++ (factorsIn b s!"{name}.symm.dvd").map (a, ·)
      | _ => #[]
  divisions.filterMapM fun (multiple, power, divides) => OptionT.run do
    let some (.pow, base, x) := operation? power | failure
    let some c := base.nat?.filter (· > 1) | failure
    guard (x.isFVar && !multiple.hasFVar && (← boundsOf x).2.isNone)
    let value ← OptionT.mk (bounded 3000 (withTheReader Core.Context ({ · with maxRecDepth := 20000 }) (number multiple)))
    let some n := (List.range (value.natAbs.log2 + 2)).find? (value.natAbs % c ^ · != 0) | failure
    let proof := s!"absurd ((pow_dvd_pow _ large).trans {divides}) (by decide +kernel)"
    return s!": {← termText x} < {n} := Nat.lt_of_not_le fun large => {proof}"

/-- The bounds that the hypotheses imply together. -/
def impliedBounds : Rule where
  name := `impliedBounds
  moves goal := do
    let mut premises ← (← hypotheses).mapM (typeOf ·)
    let mut facts ← valuationBounds
    if facts.isEmpty then facts ← exponentBounds premises
    for x in (← numberVariables goal).extract 0 3 do
      let (type, low, high) := (← typeOf x, ← boundsOf x)
      let upper (n : Nat) := mkLE x (numeral type n)
      let lower (n : Nat) := mkLE (numeral type (-n)) x
      for (claim, known) in [(upper, high), (lower, low.map (-·))] do
        if known.any (· ≤ 24) then continue
        let some (n, lines) ← leastProved premises claim | continue
        if known.any (· < 2 * (n : Int)) then continue
        facts := facts.push s!": {← termText (← claim n)} := {byHints lines}"
        premises := premises.push (← claim n)
    if facts.isEmpty then return #[] else return #[.plain (← statements facts) 0]

/-- Lists the few solutions that tests find for the hypotheses about whole numbers, unless the target does just that. -/
def fewSolutions : Rule where
  name := `fewSolutions
  moves goal := do
    let isListing (t : Expr) := t.isFVar || t.int?.isSome || [``Eq, ``And, ``Or, ``Nat, ``Int].contains (headName t)
    if (subterms #[← targetOf goal]).all (fun t => isListing t && (!t.isEq || isNumberType (t.getArg! 0))) then return #[]
    let variables ← numberVariables goal
    let given : Array (Expr × Expr) ← (← hypotheses).mapM fun h => return (h, ← typeOf h)
    let (whole, others) := given.partition fun (_, p) =>
      !p.isForall && (p.find? isField).isNone && !p.hasAnyFVar fun id => !variables.contains (.fvar id)
    let variables := variables.filter fun x => whole.any (mentions ·.2 x)
    if variables.isEmpty || variables.size > 3 then return #[]
    prepareReduction
    let tests ← forMs 250 (solutions variables (whole.map (·.2)) 900 (wanted := 7))
    if tests.found.isEmpty || tests.found.size ≥ 7 || tests.exhausted == 0 then return #[]
    let cases : Array String ← tests.found.mapM fun (point, _) =>
      return joined " ∧ " (← (variables.zip point).mapM fun (x, value) => return s!"{← termText x} = {← termText value}")
    let pattern := if variables.size == 1 then "rfl" else s!"⟨{joined ", " (variables.map fun _ => "rfl")}⟩"
    let (patterns, claim, h) := (joined " | " (cases.map fun _ => pattern), joined " ∨ " cases, ← freshName "h")
    let dropped ← termsText (others.map (·.1))
    let clearing := if others.isEmpty then "" else s!"\non_goal 2 => clear {dropped}"
    return #[.plain s!"obtain {patterns} : {claim} := by first | omega | grind" 0,
      .plain s!"have {h} : {claim} := ?_{clearing}\nobtain {patterns} := {h}" (if others.isEmpty then 2 else 0)]

/-- A case for each value of a variable with few. -/
def intervals : Rule where
  name := `intervals
  moves goal := do
    let bounded ← boundedVariables goal
    let finite ← (← dataVariables).filterM fun x => return (← typeOf x).isAppOf ``Fin && (← isSmallType (← typeOf x))
    let members ← (← hypotheses).filterM fun h => do
      let p ← typeOf h
      unless p.isAppOfArity ``Membership.mem 5 && p.appArg!.isFVar do return false
      return (← evaluate (elementsOf (p.getArg! 3))).any (·.size ≤ 16)
    return (← (finite ++ members).mapM fun x => return .plain s!"fin_cases {← termText x}" 1)
      ++ (← (bounded.filter (·.2 ≤ 32)).mapM fun (x, size) => return .plain s!"interval_cases {← termText x}" (1 + size / 12))

/-- The negation of a lower bound leaves finitely many values. That of a bound on an exponent makes its power a multiple. -/
def contraposition : Rule where
  name := `contraposition
  moves goal := do
    let some (relation, a, b) := comparison? (← targetOf goal) | return #[]
    unless relation == .le || relation == .lt do return #[]
    let isExponent := !b.hasFVar && (← closedSubterms goal).any fun t => (operation? t).any fun (operator, _, n) => operator == .pow && n == a
    return #[.plain s!"by_contra! {← freshName "h"}" (if a.hasFVar && !isExponent then 3 else 0)]

end Prove.Auto
