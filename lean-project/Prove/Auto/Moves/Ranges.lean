import Prove.Auto.Moves.Numbers
import Prove.Auto.Algebra.Polynomial

/-! Bounds that the hypotheses imply. Once each variable has one of its own, evaluation can settle the goal. -/

namespace Prove.Auto
open Lean Meta Polynomial

private def mostCases := 20000

/-- An exclusive bound for the unknown `x`, with its proof, from `low ≤ high` or `low = high` over `Nat`. `side` is `low` as written. -/
private def boundFrom (bounds : Array (Option Nat)) (names : Array String) (x : Nat) (low high : Polynomial)
    (equal : Bool) (side : String) : Option (Nat × String) := do
  guard (high.terms.all (·.1.all (bounds[·]!.isSome)))
  let most := high.valueAt (bounds.map fun bound => (bound.getD 1 : Nat) - 1)
  if let some (m, c) := low.terms.find? fun (m, _) => !m.isEmpty && m.all (· == x) then
    let bound ← (List.range mostCases).find? fun (n : Nat) => c * (n : Int) ^ m.length > most
    if m.length == 1 then return (bound, "by omega")
    let expansion := if side == low.text names then "" else s!"have : {side} = {low.text names} := (by grind); "
    return (bound, s!"Nat.lt_of_not_le fun large => by have := Nat.pow_le_pow_left large {m.length}; {expansion}grind")
  let [(m, c)] := low.terms | none
  guard (equal && high.degree == 0 && most > 0 && m.contains x)
  let rest := (monomial (m.erase x) c).text names
  return (most.toNat + 1, s!"Nat.lt_succ_of_le (Nat.le_of_dvd (by decide) ⟨{rest}, by grind⟩)")

def boundAll (goal : MVarId) : AutoM (Option String) := do
  let variables ← natVariables goal
  let premises ← (← hypotheses).mapM (typeOf ·)
  let comparisons ← (premises.filterMap comparison?).filterM fun (relation, a, _) =>
    return relation != .ne && relation != .dvd && isNatType (← typeOf a)
  let reading : StateM (Array Expr) (Array (Polynomial × Polynomial × Bool × Expr)) :=
    comparisons.flatMapM fun (relation, a, b) => do
      let (p, q) := (← read a, ← read b)
      return if relation == Relation.eq then #[(p, q, true, a), (q, p, true, b)] else #[(p, q, false, a)]
  let (facts, unknowns) := reading.run variables
  let names ← unknowns.mapM (argumentText ·)
  let mut bounds := unknowns.map fun x => premises.findSome? (upperBound? x)
  let mut lines := #[]
  for _ in variables do
    for x in [0:variables.size] do
      if bounds[x]!.isSome then continue
      let some (bound, proof) ← facts.findSomeM? fun (low, high, equal, side) => boundFrom bounds names x low high equal <$> termText side
        | continue
      bounds := bounds.set! x bound
      lines := lines.push s!"have : {names[x]!} < {bound} := {proof}"
  let cases := (bounds.extract 0 variables.size).foldl (fun product bound => product * bound.getD (mostCases + 1)) 1
  return if lines.isEmpty || cases > mostCases then none else joined "\n" lines

end Prove.Auto
