import Prove.Auto.Programs.Loops

/-! The method `verify`: that a function over arrays, lists or strings meets its postcondition. -/

namespace Prove.Auto.Programs
open Lean Meta

private def isSequence (type : Expr) : Bool := [``Array, ``List, ``String].any type.isAppOf

private def isFold (e : Expr) : Bool := e.isAppOfArity ``Array.foldl 7 || e.isAppOfArity ``List.foldl 5

private def isFor (e : Expr) : Bool := e.isAppOf ``ForIn.forIn

private def loopsIn (e : Expr) : AutoM (Array Expr) := (subterms #[e]).filterM fun call =>
  pure (!call.hasLooseBVars) <&&> (pure (isFold call) <||> isRecursiveCall call) <&&> return !(← typeOf call).isForall

/-- The user's functions that give a value, as opposed to its specification. -/
private def programsIn (e : Expr) : AutoM (Array Name) := do
  let calls := (subterms #[e]).map headName
  (← plainDefinitions #[e]).filterM fun name => do
    let bodies ← (← definitionsIn #[mkConst name]).mapM (writtenBody ·)
    let hasLoop ← bodies.anyM fun body => (subterms #[body]).anyM fun e => pure (isFold e || isFor e) <||> isRecursiveCall e
    return calls.contains name && hasLoop && !(← forallTelescope (← getConstInfo name).type fun _ range => pure range.isProp)

/-- Brings the loop to the surface: the program is unfolded, its branches are split, and strings become lists. -/
private partial def prove (tree : Tree) (goal : MVarId) (depth := 8) : ProofM Script := goal.withContext do
  guard (depth > 0)
  let next (goal : MVarId) := prove tree goal (depth - 1)
  let target ← targetOf goal
  let programs ← programsIn target
  unless programs.isEmpty do
    let names ← programs.mapM (nameText ·)
    -- `simp` leaves the copies inside instances as they are.
    let inInstance := (subterms #[target]).any fun e => e.isAppOf ``Decidable.decide && e.getUsedConstants.any programs.contains
    return ← thenEach goal (if inInstance then s!"delta {joined " " names}\ntry dsimp only" else s!"simp only{bracketed names}") next
  if (subterms #[target]).any isFor then return ← opened goal (thenEach · asFold next)
  let some call := (← loopsIn target)[0]? | finish tree goal
  if (subterms #[target]).any fun e => (e.isIte || e.isDIte) && !e.hasLooseBVars && call.occurs e then
    return ← thenEach goal "split" next
  if let some string := (subterms #[call]).find? fun e => e.isAppOfArity ``String.toList 1 && e.appArg!.isFVar then
    let name ← freshName "chars"
    return ← opened goal (thenEach · s!"generalize {← termText string} = {name} at *" next)
  if call.isAppOf ``List.foldl then return ← thenEach goal "simp only [← List.foldl_toArray]" next
  -- Only the preconditions are unfolded, so that the invariant lemma can name the postcondition.
  let preconditions ← (← hypotheses).filterM fun h => return (← read).definitions.contains (headName (← typeOf h))
  let unfolding ← preconditions.mapM fun h => return s!"unfold {← nameText (headName (← typeOf h))} at {← termText h}"
  let onLoop (goal : MVarId) : ProofM Script := goal.withContext do
    let some call := (← loopsIn (← targetOf goal))[0]? | failure
    if isFold call then byFold tree goal call else byTailRecursion tree goal call
  if unfolding.isEmpty then onLoop goal else tryThenEach goal (joined "\n" unfolding) onLoop

/-- Sees through bundles, and introduces the variables. -/
private partial def opening (goal : MVarId) (next : MVarId → ProofM Script) : ProofM Script := goal.withContext do
  let unbundled := (← bundles.moves goal).toList.firstM fun move => OptionT.mk do
    return (← casesAfter goal move.text).map (move.text, ·)
  if let some (text, #[case]) ← liftM (m := AutoM) unbundled.run then
    return .step text #[(case, ← opening case.goal next)] bundles.name
  if (← targetOf goal).isForall then thenEach goal "intros" next else next goal

/-- The general search does better on a goal that has no function with a body to unfold, or no sequence. -/
private def isProgram (goal : MVarId) : AutoM Bool := goal.withContext do
  let formulas ← formulas goal
  let bodies ← (← definitionsIn formulas).mapM (writtenBody ·)
  return !(← plainDefinitions #[formulas[0]!]).isEmpty && (subterms (formulas ++ bodies)).any isSequence

private def verify (request : GoalRequest) : AutoM (Option Found) := do
  if (← read).without.contains ruleName then return none
  let tree ← Tree.new { closers := closersFor, normalizations, simplification := simplifying, rules := #[] }
  let root ← Case.of request.goal
  let proof := opening root.goal fun goal => do guard (← isProgram goal); prove tree goal
  let script ← tryCatchRuntimeEx (withOptions (·.setBool `pp.funBinderTypes true) proof.run) fun error => do
    unless error.isRuntime do
      report { kind := .propose, rule := ruleName, outcome := .broken, error := ← error.toMessageData.toString }
    return none
  script.mapM (tree.write request.header root ·)

def methods : List Method := [searchMethod "verify" verify]

end Prove.Auto.Programs
