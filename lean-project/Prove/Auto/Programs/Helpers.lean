import Prove.Auto.Lemmas.Guarantees
import Prove.Auto.Programs.Loops

/-!
What the recursive helpers of a program guarantee of the lists that they build. It is proved from the innermost helper
outwards, so that each proof needs to unfold only one of them.
-/

namespace Prove.Auto.Programs
open Lean Meta

/-- By the induction of `name`, whose call on variables stands in the goal. -/
private def byOwnInduction (tree : Tree) (name : Name) (goal : MVarId) : ProofM Script := goal.withContext do
  let some call := (subterms #[← targetOf goal]).find? (·.isAppOf name) | failure
  thenEach goal (← functionalInduction call) fun goal => do perhaps goal (← withoutLets) (opened · (byParts tree false ·))

/-- The claims about a helper that pass their tests. An order comes last, since it rests on the others. -/
private def claimsAbout (call : Expr) : AutoM (Array Expr) := do
  let some symbol ← Symbol.of call | return #[]
  lambdaTelescope (← etaExpand symbol.function) fun inputs call => do
    let (orders, others) := ((← bounded 6000 (guarantees inputs call)).getD #[]).partition (·.getForallBody.isAppOf ``List.Pairwise)
    (others.extract 0 4 ++ orders).mapM (closeOver #[] ·)

/-- A call of each recursion that builds a list and is no loop, and of those that it calls. The inner come first. -/
private def helpersIn (formulas : Array Expr) : AutoM (Array Expr) := do
  let definitions ← definitionsIn formulas
  let terms := subterms (formulas ++ (← definitions.mapM (writtenBody ·)))
  let callsOf (names : Array Name) := (names.filterMap fun name => terms.find? (·.isAppOf name)).filterM isRecursiveCall
  let builders ← (← callsOf definitions).filterM fun call =>
    not <$> isTailCall call <&&> return (← getConstInfo (headName call)).type.getForallBody.isAppOf ``List
  let calls ← callsOf (← definitionsIn (builders.map (·.getAppFn)))
  let ranked ← calls.mapM fun call => return (call, (← definitionsIn #[call.getAppFn]).size)
  return (ranked.insertionSort (·.2 < ·.2)).map (·.1)

/-- Runs `prove` with the guarantees that could be proved in half of the time. -/
def withGuarantees (tree : Tree) (goal : MVarId) (prove : ProofM Script) : ProofM Script := do
  let formulas ← goal.withContext (formulas goal)
  let learn (lemmas : Array Lemma) (name : Name) (claim : Expr) : AutoM (Array Lemma) := do
    let some item ← tree.assume claim | return lemmas
    unless item.given do
      let some proof ← forMs (min 1500 (← remainingMs)) (withReader ({ · with lemmas }) (byOwnInduction tree name item.root.goal).run)
        | return lemmas
      tree.add item.root.goal { inherited := {}, choices := #[], proof }
    return lemmas.push { item.toLemma with given := false }
  let lemmas ← liftM (m := AutoM) <| forMs ((← remainingMs) / 2) do
    (← helpersIn formulas).foldlM (init := (← read).lemmas) fun lemmas call => do
      (← claimsAbout call).foldlM (learn · (headName call) ·) lemmas
  withReader (m := ProofM) ({ · with lemmas }) prove

end Prove.Auto.Programs
