import Prove.Auto.Mathlib.Shape
import Prove.Auto.Moves.Nonlinear

/-! Moves that leave a variable in `ℕ` or `ℤ` finitely many values. -/

namespace Prove.Auto
open Lean Meta

/-- The least `n` up to 128 for which linear programming proves `claim n`, and the tactics that do. -/
private def leastProved (premises : Array Expr) (claim : Nat → MetaM Expr) : AutoM (Option (Nat × Array String)) :=
  [0, 1].findSomeM? fun extraDegree => do
    let attempt (n : Nat) : AutoM (Option (Array String)) := do nonlinearHints (#[← claim n] ++ premises) extraDegree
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
  (subterms premises).filterMapM fun t => OptionT.run do
    let some (.pow, base, x) := operation? t | failure
    let some c := base.nat?.filter (· > 1) | failure
    guard (x.isFVar && isNatType (t.getArg! 0) && (← boundsOf x).2.isNone)
    let some n := (List.range 64).find? (c ^ · > largest) | failure
    let claim ← mkLT t (mkNatLit (c ^ n))
    let lines ← if ← proves "omega" claim then pure #[] else OptionT.mk (nonlinearHints (#[claim] ++ premises) 0)
    return s!": {← termText x} < {n} := (Nat.pow_lt_pow_iff_right (a := {c}) (by omega)).1 ({byHints lines})"

/-- The bounds that nonlinear hypotheses imply. -/
def impliedBounds : Rule where
  name := `impliedBounds
  moves goal := do
    let mut premises ← (← hypotheses).mapM (typeOf ·)
    let mut facts ← exponentBounds premises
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

/-- Splits off the values beyond those that the hypotheses allow, as far as tests can tell. -/
def testedBounds : Rule where
  name := `testedBounds
  least := 1
  moves goal := do
    let unbounded ← (← numberVariables goal).filterM fun x => return !((← boundsOf x) matches (some _, some _))
    if unbounded.isEmpty || (← hypotheses).isEmpty then return #[]
    prepareReduction
    let context ← (← testableLocals).filterM fun x => return !(← typeOf x).isForall
    let tests ← solutions context #[] 700 (wanted := 25)
    if tests.found.size ≥ 25 || tests.exhausted == 0 && tests.found.isEmpty then return #[]
    let numerals := ((← closedSubterms goal).filterMap (·.nat?)).filter (· ≤ 150)
    unbounded.flatMapM fun x => do
      let values := tests.found.filterMap fun (point, _) => (substitute x context point).int?
      let isKnown := (← targetOf goal).eq?.any (·.2.1 == x)
      if let (#[value], false) := (distinct values, isKnown) then
        return #[.plain s!"have {← freshName "h"} : {← termText x} = {value} := ?_" 1]
      let tight := values.foldl (max · ·.natAbs) 0
      let (low, high) ← boundsOf x
      -- The other side of such a split has no solutions, and is not split again.
      if values.isEmpty && (low.any (· > 2) || high.isSome) || tight > 2000 then return #[]
      let (name, h) := (← termText x, ← freshName "h")
      let bounds := if values.isEmpty then #[(numerals.foldl max 2, 2)]
        else #[(tight, 1)] ++ if numerals.any (· > tight) then #[(numerals.foldl max 0, 2)] else #[]
      return bounds.map fun (bound, cost) =>
        .plain (if high.isNone then s!"by_cases {h} : {name} ≤ {bound}" else s!"by_cases {h} : -{bound} ≤ {name}") cost

/-- A case for each value of a variable with few, or for integers a range that evaluation can go through. -/
def intervals : Rule where
  name := `intervals
  moves goal := do
    let bounded ← boundedVariables goal
    let premises ← (← hypotheses).mapM (typeOf ·)
    let ranges ← bounded.filterMapM fun (x, _) => do
      if isNatType (← typeOf x) || premises.any fun p => p.isAppOf ``Membership.mem && p.appArg! == x then return none
      let (some low, some high) ← boundsOf x | return none
      return some s!": {← termText x} ∈ Finset.Icc ({low}) ({high}) := Finset.mem_Icc.2 (by omega)"
    let whole ← if ranges.isEmpty || bounded.size < (← numberVariables goal).size then pure #[]
      else pure #[Move.plain (← statements ranges) 0]
    let finite ← (← dataVariables).filterM fun x => return (← typeOf x).isAppOf ``Fin && (← isSmallType (← typeOf x))
    let members ← (← hypotheses).filterM fun h => do
      let p ← typeOf h
      unless p.isAppOfArity ``Membership.mem 5 && p.appArg!.isFVar do return false
      return (← evaluate (elementsOf (p.getArg! 3))).any (·.size ≤ 16)
    return whole ++ (← (finite ++ members).mapM fun x => return .plain s!"fin_cases {← termText x}" 1)
      ++ (← (bounded.filter (·.2 ≤ 32)).mapM fun (x, size) => return .plain s!"interval_cases {← termText x}" (1 + size / 12))

/-- The negation of a lower bound leaves finitely many values. -/
def contraposition : Rule where
  name := `contraposition
  moves goal := do
    let some (relation, a, _) := comparison? (← targetOf goal) | return #[]
    unless relation == .le || relation == .lt do return #[]
    return #[.plain s!"by_contra! {← freshName "h"}" (if a.hasFVar then 3 else 0)]

end Prove.Auto
