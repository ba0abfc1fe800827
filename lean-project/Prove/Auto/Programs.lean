import Prove.Auto.Discover
import Prove.Auto.Programs.Execution
import Prove.Auto.Programs.Helpers

/-! The method `verify`: that a function with loops, or over arrays, lists or strings, meets its postcondition. -/

namespace Prove.Auto.Programs
open Lean Meta

private def isSequence (type : Expr) : Bool := ([``Array, ``List, ``String] ++ hashTables).any type.isAppOf

/-- Names the result of a program, unfolds the program and its specification, and goes through it. -/
private def byProgram (tree : Tree) (goal : MVarId) (call : Expr) : ProofM Script := do
  let about ← (← locals).filterM fun x => call.occurs <$> typeOf x <||> (pure !mentions call x <&&> isData x)
  let (h, result) := (← freshName "run", ← freshName "result")
  let reverted ← if about.isEmpty then pure "" else pure s!"revert {← termsText about}\n"
  let specified ← definitionsIn ((← formulas goal).map (·.replace fun t => if t == call then some (mkConst ``True) else none))
  let inForm ← if ← hasIndices #[call] then pure (byIndices tree) else pure fun goal prove => prove goal
  -- A precondition opens only once the program no longer takes its proof.
  thenEach goal s!"{reverted}generalize {h} : {← termText call} = {result}" <|
    (opened · (opened · (inForm · (byExecution tree specified h))))

/-- Each conjunct as it stands, or else by indices. -/
private def inEitherForm (tree : Tree) (goal : MVarId) : ProofM Script := do
  perhaps goal (if (conjuncts (← targetOf goal)).size > 1 then "and_intros" else "") fun goal => byParts tree false goal <|> do
    guard (← hasIndices (← formulas goal))
    byIndices tree goal (byParts tree false ·)

/-- The postcondition as the induction hypothesis of a function that calls itself, but not last. -/
private def byRecursion (tree : Tree) (goal : MVarId) : ProofM Script := do
  -- The general search does better without indices, and where a second recursion needs a lemma.
  guard (← hasIndices (← formulas goal))
  guard ((← (← definitionsIn (← formulas goal)).filterM (isRecursiveDefinition ·)).size == 1)
  let some move := (← induction.moves goal).find? (·.cost ≤ 1) | failure
  thenEach goal move.text fun goal => do perhaps goal (← withoutLets) (opened · (byParts tree false ·))

/-- The general search does better on a goal that relates two runs, or has no loop and no function over sequences to unfold. -/
private def prove (tree : Tree) (goal : MVarId) : ProofM Script := goal.withContext do
  let formulas ← formulas goal
  let terms := subterms formulas
  let calls ← terms.filterM (isProgram ·)
  if let some call := calls[0]? then
    guard (calls.all fun call => terms.countP (·.isAppOf (headName call)) == 1)
    return ← withGuarantees tree goal (byProgram tree goal call)
  let bodies ← (← definitionsIn formulas).mapM (writtenBody ·)
  guard (!(← plainDefinitions #[formulas[0]!]).isEmpty && (subterms (formulas ++ bodies)).any isSequence)
  opened goal fun goal => do
    perhaps goal (← asPipelines goal) fun goal => withGuarantees tree goal (inEitherForm tree goal <|> byRecursion tree goal)

/-- Sees through bundles and through the name of a claim about a program, and introduces the variables. -/
private partial def opening (goal : MVarId) (next : MVarId → ProofM Script) : ProofM Script := goal.withContext do
  let unbundled := (← bundles.moves goal).toList.firstM fun move => OptionT.mk do
    return (← casesAfter goal move.text).map (move.text, ·)
  if let some (text, #[case]) ← liftM (m := AutoM) unbundled.run then
    return .step text #[(case, ← opening case.goal next)] bundles.name
  let target ← targetOf goal
  if target.isForall then return ← thenEach goal "intros" (opening · next)
  let name := headName target
  let hidesProgram : AutoM Bool := do (← writtenBody name).getUsedConstants.anyM hasLoop
  if ← pure ((← plainDefinitions #[target]).contains name) <&&> hidesProgram then
    return ← thenEach goal s!"unfold {← nameText name}" (opening · next)
  next goal

private def verify (request : GoalRequest) : AutoM (Option Found) := do
  if (← read).without.contains ruleName then return none
  let tree ← Tree.new (← Discover.strategy)
  let root ← Case.of request.goal
  tree.supply root.goal
  let proof := opening root.goal (prove tree)
  let script ← tryCatchRuntimeEx (withOptions (·.setBool `pp.funBinderTypes true) proof.run) fun error => do
    unless error.isRuntime do
      report { kind := .propose, rule := ruleName, outcome := .broken, error := ← error.toMessageData.toString }
    return none
  script.mapM (tree.write request.header root ·)

def methods : List Method := [searchMethod "verify" verify]

end Prove.Auto.Programs
