import Prove.Auto.Lemmas.Guarantees

/-! A program of two stages, such as a sort and then a merge. The goal is said of the second stage alone. -/

namespace Prove.Auto
open Lean Meta

private def isStage (e : Expr) : AutoM Bool := pure (isListFold e || e.isAppOf ``List.mergeSort) <||> isRecursiveCall e

/-- What is known of the input is assumed of the first stage's result, and so is any order that this has. -/
private def afterStage (formulas : Array Expr) (first : Expr) : AutoM (Option Conjecture) := do
  let type ← typeOf first
  let inputs ← (← dataVariables).filterM fun x => pure (mentions first x) <&&> do isDefEq (← typeOf x) type
  withLocalDeclD `x type fun x => do
    let general := formulas.map (·.replace fun t => if t == first || inputs.back? == t then some x else none)
    let sorted ← (← orders x).filterMapM (·.findM? fun p => seemsTrue (p.replaceFVar x first))
    let holds (premises : Array Expr) := do
      let statement ← closeOver premises general[0]!
      isTypeCorrect statement <&&> passesTests statement 70
    let all := general.extract 1 ++ sorted
    unless ← holds all do return none
    Conjecture.of (← fewest all holds) general[0]! #[x] #[first]

def stages : Rule where
  name := `stages
  conjectures := true
  moves goal := do
    let formulas ← formulas goal
    let terms ← closedSubterms goal
    let seconds ← terms.filterM fun t => isStage t <||> isMatcherApp t <||> pure (t.eq?.any (·.2.2.isAppOf ``List.cons))
    let firsts ← (distinct (seconds.flatMap (·.getAppArgs))).filterM fun t => isStage t <&&> return t.hasFVar && (← typeOf t).isAppOf ``List
    -- A goal that speaks of the first stage in several formulas has come from an induction.
    let fresh := firsts.filter fun first => formulas.countP (·.getUsedConstants.contains (headName first)) == 1
    return (← (fresh.extract 0 2).filterMapM (afterStage formulas)).map (.assuming #[·] 0)

end Prove.Auto
