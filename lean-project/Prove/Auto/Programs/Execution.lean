import Prove.Auto.Programs.Iteration
import Prove.Auto.Programs.Obligations
import Prove.Auto.Programs.TailRecursion

/-!
Going through a program, which stands in a hypothesis `program = result`: branch by branch, and loop by loop. The goals at
the ends of its paths are left as holes.
-/

namespace Prove.Auto.Programs
open Lean Meta

/-- One execution of a program. -/
structure Execution where
  tree : Tree
  /-- The definitions that the specification speaks of. They are not gone through. -/
  specified : Array Name
  /-- For each loop in the order of execution, with names for its invariants. A second execution finds them here. -/
  trials : IO.Ref (Array (Trial × Array Name))
  isChosen : Name → Bool
  /-- How many loops have been met. -/
  loops : IO.Ref Nat
  obligations : IO.Ref (Array Obligation)
  /-- The trial runs that have come this far. -/
  points : Array Point := #[]

/-- Goes on once the program's result is known. -/
abbrev Continuation := Execution → MVarId → ProofM Script

def owe (invariant : Option Name) : Continuation := fun execution goal => do
  execution.obligations.modify (·.push { goal, invariant })
  return .hole

/-- Leaves a hole for each conjunct of the target. -/
private def establish (invariants : Array (Option Name)) : Continuation := fun execution goal =>
  let text := if invariants.size == 1 then "" else s!"refine ⟨{joined ", " (invariants.map fun _ => "?_")}⟩"
  inOrder goal text fun index => owe invariants[index]?.join execution

/-- A function of the user's that gives a value by a loop. -/
def hasLoop (name : Name) : AutoM Bool := do
  unless (← read).definitions.contains name do return false
  if (← getConstInfo name).type.getForallBody.isProp then return false
  let terms := subterms ((← (← plainDefinitions #[mkConst name]).mapM (writtenBody ·)).push (mkConst name))
  terms.anyM fun t => pure ([``ForIn.forIn, ``List.foldl, ``Array.foldl, ``String.foldl, ``List.sum, ``Array.sum].any t.isAppOf) <||> isTailCall t

def isProgram (call : Expr) : AutoM Bool :=
  pure (!call.hasLooseBVars && call.hasFVar) <&&> hasLoop (headName call) <&&> return !(← typeOf call).isForall

private def loopForms : List (Name × List String) := [
  (``Id.run, ["Id.run_bind", "Id.run_pure"]),
  (`Std.Legacy.Range, ["Std.Legacy.Range.forIn_eq_forIn_range'", "Std.Legacy.Range.size", "Nat.add_sub_cancel", "Nat.div_one", "Nat.sub_zero"]),
  (``Array.foldl, ["← Array.foldl_toList"]), (``String.foldl, ["String.foldl_eq_foldl_toList"]),
  (`Std.HashMap.fold, ["Std.HashMap.fold_eq_foldl_toList"])]

/-- By the type of what a `for` goes through. -/
private def collectionForms : List (Name × List String) := [
  (``Array, ["← Array.forIn_toList"]), (``String, ["String.forIn_eq_forIn_toList"]),
  (`Std.HashMap, ["Std.HashMap.forIn_eq_forIn_toList"]), (`Std.HashSet, ["Std.HashSet.forIn_eq_forIn_toList"])]

/-- With these, `simp` opens a `do` block, and makes each loop go through a list. -/
private def loopLemmas (tree : Tree) (program target : Expr) : AutoM (Array String) := do
  let collections := (subterms #[program]).filterMap fun t => if t.isAppOf ``ForIn.forIn then some (headName (t.getArg! 1)) else none
  let intervals ← if collections.contains `Std.Rco then pure #[← intervalAsRange.cite tree, "Nat.sub_zero"] else pure #[]
  -- A range or a sum otherwise stays as the specification writes it.
  let isCounting (t : Expr) := (isFold t || t.isAppOf ``ForIn.forIn) && t.getAppArgs.any (·.isAppOf ``List.range)
  let ranges := if (subterms #[program]).any isCounting then #["List.range_eq_range'"] else #[]
  let hasSum (e : Expr) := e.getUsedConstants.contains ``List.sum
  let sums := if hasSum program && !hasSum target then #["List.sum_eq_foldl"] else #[]
  return distinct (ranges ++ sums ++ (← lemmasFor loopForms program.getUsedConstants) ++ intervals ++ (← lemmasFor collectionForms collections))

/-- The loops of a program that the goal does not speak of itself. -/
private def loopsIn (program target : Expr) : AutoM (Array Expr) := (subterms #[program]).filterM fun t => do
  if t.hasLooseBVars then return false
  if isFold t then return !(t.getArg! 2).occurs target
  pure (isFor t) <||> (isTailCall t <&&> return !target.getUsedConstants.contains (headName t) && !(← typeOf t).isForall)

/-- A text that finds the loop in the program. Its body may not read back, so that is left out where it can be. -/
private def patternOf (loop program : Expr) : AutoM String := do
  let outline (t : Expr) := if isFold t then #[t.getArg! 3, t.appArg!] else if isFor t then t.appArg!.getAppArgs.pop else #[]
  let isAlone := (subterms #[program]).all fun t => t == loop || outline t != outline loop
  if !isAlone && isFor loop then return s!"Id.run {← argumentText loop.appArg!}"
  unless isAlone && (isFor loop || isFold loop) do return ← termText loop
  if isFold loop then return s!"List.foldl _ {← typedText (loop.getArg! 3)} {← argumentText loop.appArg!}"
  let collection := loop.appArg!.getArg! 5
  let text ← if collection.isConstOf ``Lean.Loop.mk then pure "Lean.Loop.mk" else argumentText collection
  return s!"Id.run (forIn {text} {← typedText (loop.appArg!.getArg! 6)} _)"

/-- The tactic that names a sequence which a loop is handed, if nothing else speaks of what it is made from. -/
private def forgetting (loop : Expr) (goal : MVarId) : OptionT AutoM String := do
  let formulas ← formulas goal
  let some argument ← loop.getAppArgs.findM? fun argument => do
    unless argument.isApp && argument.hasFVar && [``List, ``Array].any (← typeOf argument).isAppOf do return false
    if argument.isAppOf ``Array.toList || (← isConstructorApp argument) then return false
    let rest := formulas.map (·.replace fun t => if t == argument then some (mkConst ``True) else none)
    return !argument.hasAnyFVar fun x => rest.any (·.containsFVar x)
    | failure
  return s!"generalize {← termText argument} = {← freshName "items"} at *"

/-- The induction hypothesis of a case in which the function calls itself. -/
private def hypothesisAbout (function : Name) : MetaM (Option Expr) := do
  let isCall (p : Expr) := p.eq?.any (·.2.1.isAppOf function)
  let rec hasPremise : Expr → Bool
    | .forallE _ premise rest _ => isCall premise || hasPremise rest
    | _ => false
  (← hypotheses).findRevM? (hasPremise <$> typeOf ·)

/-- The induction hypothesis, with the elements that have been seen after this pass if it asks for them. -/
private def applied (ih : Expr) : MetaM String := do
  let .forallE _ domain premises _ ← typeOf ih | failure
  if ← isProp domain then return ← termText ih
  let whole := (conjuncts premises.bindingDomain!)[0]!.appFn!
  let some parts ← (← hypotheses).findSomeM? fun h => do
    let type ← typeOf h
    return if type.isApp && type.appFn! == whole && type.appArg!.isAppOfArity ``HAppend.hAppend 6 then some type.appArg! else none
    | return s!"{← termText ih} []"
  let (seen, rest) := (← termText parts.appFn!.appArg!, parts.appArg!)
  let isTaken := rest.isAppOfArity ``List.cons 3 && (conjuncts premises.bindingDomain!)[0]!.appArg!.appArg! != rest
  if isTaken then return s!"{← termText ih} ({seen} ++ [{← termText (rest.getArg! 1)}])"
  return s!"{← termText ih} {seen}"

/-- The points for a case of `fun_induction`, which renames the `state`. The variables `before` keep their names. -/
private def renamed (state before : Array Name) (call : Expr) (points : Array Point) : MetaM (Array Point) := do
  if ← hasPatterns (headName call) then return #[]
  let pairs := ((← (← dataVariables).mapM (·.fvarId!.getUserName)).filter (!before.contains ·)).zip state
  return points.map fun point => pairs.toList.filterMap (fun (new, old) => (point.lookup old).map (new, ·)) ++ point

/-- The trial of the next loop, and the names of its invariants. -/
private def Execution.trial (execution : Execution) (run : ProofM Trial) : ProofM (Trial × Array Name) := do
  let trials ← execution.trials.get
  if let some known := trials[← execution.loops.modifyGet fun count => (count, count + 1)]? then return known
  let trial ← run
  let taken := trials.flatMap (·.2)
  let names ← freshNames (.replicate trial.invariants.size invariantPrefix) taken
  execution.trials.modify (·.push (trial, names))
  return (trial, names)

mutual

/-- Goes through the program in the hypothesis `h`. -/
partial def execute (h : Name) (next : Continuation) : Continuation := fun execution goal => goal.withContext do
  let programIn : AutoM Expr := return (← typeOf (← getFVarFromUserName h)).appFn!.appArg!
  perhaps goal s!"simp only{bracketed (← loopLemmas execution.tree (← programIn) (← targetOf goal))} at {h}" fun goal => do
    let program ← programIn
    let value := if program.isAppOfArity ``Id.run 2 then program.appArg! else program
    let tested ← if value.isIte || value.isDIte then pure #[value.getArg! 1] else pure ((← matchMatcherApp? value).elim #[] (·.discrs))
    let target ← targetOf goal
    let loops ← (if tested.isEmpty then #[program] else tested).flatMapM (loopsIn · target)
    if let some loop := loops.find? fun loop => !(loops.erase loop).any (·.occurs loop) then
      if let some text ← liftM (m := AutoM) (forgetting loop goal).run then return ← thenEach goal text (execute h next execution)
      if let some text ← liftM (m := AutoM) (asCharacters #[loop]) then return ← thenEach goal text (execute h next execution)
      let (named, result) := (← freshName "loop", ← freshName "r")
      let text := s!"generalize {named} : {← patternOf loop program} = {result} at {h}\nrevert {h}"
      return ← thenEach goal text (byInvariants named next execution)
    unless tested.isEmpty do return ← thenEach goal s!"split at {h}" (execute h next execution)
    perhaps goal (if value == program then "" else s!"dsimp only [Id.run] at {h}") (thenEach · s!"subst {h}" (next execution))

/-- Goes through the program in the premise of the target. -/
partial def resume (next : Continuation) : Continuation := fun execution goal => goal.withContext do
  let h ← freshName "run"
  thenEach goal s!"intro {h}" (execute h next execution)

/-- Goes through the loops that a case of the recursion `outer` has called. -/
partial def afterCalls (outer : Name) (next : Continuation) : Continuation := fun execution goal => goal.withContext do
  let isInner (call : Expr) := pure (!(execution.specified.push outer).contains (headName call)) <&&> isProgram call
  let some call ← (← closedSubterms goal).findM? (isInner ·) | next execution goal
  let about ← termsText (← (← hypotheses).filterM fun h => call.occurs <$> typeOf h)
  let withNames (tactic : String) := if about.isEmpty then "" else s!"{tactic} {about}"
  let (h, result) := (← freshName "run", ← freshName "result")
  let rest : Continuation := fun execution goal =>
    perhaps goal (withNames "intro") (afterCalls outer next { execution with specified := execution.specified.push (headName call) })
  let opening := simpOnly (← (← plainDefinitions #[call]).mapM (nameText ·)) s!" at {h}"
  perhaps goal (withNames "revert") fun goal => do
    thenEach goal s!"generalize {h} : {← termText call} = {result}" (perhaps · opening (execute h rest execution))

/-- The hypothesis `named` says what a loop gives, and the target has the rest of the program as its premise. -/
partial def byInvariants (named : Name) (next : Continuation) : Continuation := fun execution goal => goal.withContext do
  let h ← getFVarFromUserName named
  let some (_, call, result) := (← typeOf h).eq? | failure
  let target ← targetOf goal
  let isRecursion := !isFor call && !isFold call
  let (trial, names) ← execution.trial <| if isRecursion then tailRecursion execution.points target call h result
    else iteration execution.tree execution.points target call h result
  let chosen := (Array.range names.size).filter fun index => index < trial.given || execution.isChosen names[index]!
  let invariants := chosen.map (trial.invariants[·]!)
  report { kind := .run, rule := ruleName, text := joined "\n" invariants }
  let steps := trial.steps invariants
  let inside := { execution with points := trial.passes }
  let owed := chosen.map fun index => if index < trial.given then none else some names[index]!
  let holding (variants : Nat) : Continuation := fun execution goal =>
    if !owed.isEmpty then establish (.replicate variants none ++ owed) execution goal
    else if variants == 0 then thenEach goal "trivial" fun _ => failure else owe none execution goal
  let assuming (goal : MVarId) := thenEach goal <| match chosen.map (toString names[·]!) with
    | #[] => "rintro -"
    | #[name] => s!"intro {name}"
    | names => s!"rintro ⟨{joined ", " names}⟩"
  let reducing (goal : MVarId) := perhaps goal "dsimp only"
  let start (goal : MVarId) := reducing goal (holding 0 inside)
  let finish (goal : MVarId) := perhaps goal steps.finish (reducing · (assuming · (resume next { inside with points := trial.ends })))
  let afterPass : Continuation := fun later goal => do
    if (← targetOf goal).getAppArgs.any (·.isAppOf ``ForInStep.yield) then reducing goal (holding trial.variants later)
    else reducing goal (resume (resume next) later)
  let pass (goal : MVarId) := thenEach goal steps.pass (reducing · (assuming · (resume afterPass inside)))
  let before ← (← dataVariables).mapM (·.fvarId!.getUserName)
  let recursion (goal : MVarId) := thenEach goal steps.pass fun goal => do
    let inside := { inside with points := ← renamed trial.state before call inside.points }
    perhaps goal (← withoutLets) (assuming · fun goal => do
      let function := headName call
      let some ih ← hypothesisAbout function | resume (resume (afterCalls function next)) inside goal
      thenEach goal s!"refine {← applied ih} ?_\nclear {← termText ih}" (afterCalls function (holding 0) inside))
  let roles := if isRecursion then #[recursion, start] else if trial.variants > 0 then #[start, pass] else #[finish, start, pass]
  inOrder goal steps.rule fun index => roles[index]?.getD fun _ => failure

end

/-- Goes through the program twice: to find out which invariants are needed, and with those alone. -/
def byExecution (tree : Tree) (specified : Array Name) (h : Name) (goal : MVarId) : ProofM Script := do
  let trials ← IO.mkRef #[]
  let run (isChosen : Name → Bool) : ProofM (Script × Array Obligation) := do
    let execution : Execution := { tree, specified, trials, isChosen, loops := ← IO.mkRef 0, obligations := ← IO.mkRef #[] }
    return (← execute h (fun execution goal => opened goal (owe none execution)) execution goal, ← execution.obligations.get)
  let (needed, proofs) ← necessary tree (← run fun _ => true).2
  .mk <| forMs ((← remainingMs) + 1000) <| OptionT.run do
    let (script, obligations) ← run needed.contains
    filled tree obligations proofs goal script

end Prove.Auto.Programs
