import Prove.Auto.Lemmas.Contracts

/-! A call that has one value wherever the goal's hypotheses hold, or the value of another term of the goal. -/

namespace Prove.Auto
open Lean Meta

/-- The hypotheses that bear on a call, but for those about its own function, such as an induction hypothesis. -/
private def premisesOf (call : Expr) : AutoM (Array Expr) := do
  let all ← (← hypotheses).mapM (typeOf ·)
  return all.filter fun p => p.hasAnyFVar call.containsFVar && (p.find? (· == call.getAppFn)).isNone

/-- The first few points at which the premises hold, with the variables that they are for. -/
private def casesOf (premises : Array Expr) (call : Expr) : AutoM (Array Expr × Array (Array Expr)) := do
  let xs ← variablesOf premises call
  return (xs, (← solutions xs premises 120 (wanted := 5)).found.map (·.1))

/-- An equation for the call that passes its tests, and the premises that it needs. -/
private def equationFor (terms : Array Expr) (call : Expr) : AutoM (Option (Array Expr × Expr)) := do
  let others := (← ofType (← typeOf call) terms).filter fun t => t.hasFVar && !call.occurs t
  for premises in distinct #[#[], ← premisesOf call] do
    let (xs, points) ← casesOf premises call
    -- Anything would pass where there is nothing to test.
    if points.size < 5 then continue
    let constant ← evaluate (normalForm (substitute call xs points[0]!))
    for value in constant.toArray ++ others.extract 0 12 do
      let claim ← mkEq call value
      let holds (premises : Array Expr) : AutoM Bool := do
        let statement ← closeOver premises claim
        verdictOn statement 1500 (passesTests statement 60)
      if ← holds premises then return some (← fewest premises holds, claim)
  return none

def sameValues : Rule where
  name := `sameValues
  conjectures := true
  moves goal := do
    prepareReduction
    let (formulas, terms) := (← formulas goal, ← closedSubterms goal)
    let calls ← terms.reverse.filterM fun t =>
      pure t.hasFVar <&&> (pure (isListFold t) <||> isRecursiveCall t) <&&> isData t <&&> return !(← typeOf t).isForall
    -- What two sides of one shape differ in is left to `commonContext`.
    if formulas[0]!.eq?.any fun (_, a, b) => a.getAppFn == b.getAppFn && (operation? a).isNone then return #[]
    -- An equation that the goal states of a call leaves nothing to find out.
    let stated := (formulas.filterMap (·.eq?)).flatMap fun (_, a, b) => #[a, b]
    let found ← ((calls.filter (!stated.contains ·)).extract 0 4).filterMapM fun call => Option.join <$> bounded 3000 (equationFor terms call)
    let assuming (chosen : Array (Array Expr × Expr)) (cost : Nat) : AutoM Move := do
      return { Move.assuming (← chosen.mapM fun (premises, claim) => Conjecture.of premises claim) cost with kind := .rewriting }
    if let some needed ← sufficient goal (found.map (·.2)) then return #[← assuming (found.filter (needed.contains ·.2)) 0]
    (found.extract 0 2).mapM (assuming #[·] 1)

end Prove.Auto
