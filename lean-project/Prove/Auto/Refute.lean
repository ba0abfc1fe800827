import Prove.Audit.Corners
import Prove.Auto.Engine.Writing
import Prove.Auto.Strategy

/-!
The methods `refute` and `tally`: disproofs from counterexamples, and how far a statement can be tested at all.
-/

namespace Prove.Auto.Refute
open Lean Meta

structure Refutation extends Found where
  counterexample : Option String
  deriving ToJson

/-- Such as `n = 40, xs = [0, 1]`. -/
private def describe (statement : Expr) (values : Array Expr) : MetaM (Option String) := do
  let parts ← forallBoundedTelescope statement values.size fun xs _ => (xs.zip values).filterMapM fun (x, value) => do
    if (← isProof x) || (← isClass? (← inferType x)).isSome then return none
    return s!"{(← x.fvarId!.getUserName).eraseMacroScopes} = {← termText value}"
  return if parts.isEmpty then none else joined ", " parts

/-- Whether the kernel accepts the script as a proof of a closed goal. -/
private def confirmed (goal : MVarId) (script : Script) : AutoM Bool := sandboxed <| forMs 1000 do
  let accepted ← bounded 100000 do
    let (proof, []) ← runAvoiding goal script.text | failure
    let value ← instantiateMVars proof
    addDecl (.thmDecl { name := `_disproof, levelParams := [], type := ← targetOf goal, value })
  return accepted.isSome

/-- Proves `¬ statement`, starting from these values of its leading variables. -/
private def disprove (tree : Tree) (goal : MVarId) (statement : Expr) (values : Array Expr) (limit : Float) :
    OptionT AutoM Refutation := do
  let after (text : String) : OptionT AutoM Script := do
    let cases ← OptionT.mk (casesAfter goal text)
    Script.step text <$> cases.mapM fun case => return (case, ← OptionT.mk (tree.solve case.goal limit))
  let h ← freshName "h"
  let script ← if !values.isEmpty then after s!"intro {h}\n{← specialize h.toString statement values}" else
    OptionT.mk (tree.solve goal 0) <|> after "simp only [not_exists, not_and, Classical.not_forall]"
      <|> OptionT.mk (tree.solve goal (if statement.isAppOf `Filter.Eventually then 3 * limit else limit))
  let script ← OptionT.lift (forMs 500 (tree.minimized ⟨goal, .anonymous, #[]⟩ script))
  guard (← confirmed goal script)
  return { code := script.text, method := script.method, counterexample := ← describe statement values }

/-- The first few values of the variables before any hypothesis, for a statement that cannot be evaluated. -/
private def blindGuesses (statement : Expr) : AutoM (Array (Array Expr)) := forallTelescope statement fun xs _ => do
  let leading ← beforeProofs xs
  return (← solutions leading #[] 10 (wanted := 6)).found.map (·.1)

/-- A failure that rests on samples, such as a witness not found, is often no failure. -/
private def failsCloserLook (statement : Expr) (values : Array Expr) : AutoM Bool := do
  let claim ← instantiateForall statement values
  return (← withReader ({ · with innerFuel := 1500 }) (truthOf claim)) ≤ 0

/-- No longer round of tests starts after this much work, which is about a second's. -/
private def testingBeats := 7000

private def byTests (request : GoalRequest) (statement : Expr) : AutoM (Option Refutation) :=
  withLCtx {} #[] do
    let goal := (← mkFreshExprSyntheticOpaqueMVar (mkNot statement)).mvarId!
    let tree ← Tree.new (← strategy)
    let thorough := param request "thorough" false
    let colours ← forallTelescope statement fun xs _ => xs.extract 0 1 |>.anyM fun x => do
      return (← typeOf x).isForall && !(← isProof x) && (← isSmallType (← typeOf x).getForallBody)
    let share := min ((← remainingMs) / 2) 4500
    -- A list or a tree that fails is mostly a small one, where a number may have to be searched for.
    let isNumeric ← forallTelescope statement fun xs _ => xs.allM fun x => isProof x <||> (fun type => isNumberType type || isField type) <$> typeOf x
    let testsEnd := (← IO.monoMsNow) + (← remainingMs) / if thorough then 1 else if isNumeric then 2 else 10
    let start ← IO.getNumHeartbeats
    let mut tried := #[]
    for fuel in if thorough then [6000, 50000] else if colours then [30] else [100, 250, 600, 1500, 4000] do
      if !thorough && (← IO.getNumHeartbeats) - start > testingBeats * 1000 then break
      let left := testsEnd - (← IO.monoMsNow)
      if left == 0 then break
      let tests ← forMs left (counterexamples statement fuel (wanted := tried.size + 1))
      if tests.found.isEmpty && tests.exhausted == 0 && !thorough && (← IO.monoMsNow) < testsEnd then
        let guesses ← blindGuesses statement
        return ← forMs share (guesses.findSomeM? fun values => (disprove tree goal statement values 0).run)
      let some (values, truth) := tests.found.find? (!tried.contains ·.1)
        | if tests.exhausted == 2 then break else continue
      tried := tried.push values
      if truth == 2 || (← forMs (share / 3) (failsCloserLook statement values)) then
        let left ← remainingMs
        let attempt := forMs (if truth == 2 then left else min share left) (disprove tree goal statement values 9).run
        if let some refutation ← attempt then return refutation
    -- The samples hold few colourings, and cannot show that some value works against all others.
    if thorough then return none
    if colours || statement.isAppOf ``Exists && (statement.find? (·.isForall)).isSome then
      return ← forMs share (disprove tree goal statement #[] 4).run
    return none

private def cornerBeats := 3500

/-- For what no test can evaluate, such as a supremum or a density. -/
private def byCorners (request : GoalRequest) (statement : Expr) : MetaM (Option Refutation) := withLCtx {} #[] do
  let found ← (Audit.within cornerBeats (Audit.provedByCorners (mkNot statement)).run).run { isTheUsers := request.isTheUsers }
  return found.map fun evidence => { code := evidence.script, method := "corners", counterexample := evidence.values }

def refute (request : GoalRequest) : AutoM (Option Refutation) := do
  let stated ← statementOf request.goal
  let some statement := if param request "negated" false then stated.not? else substitute stated #[] #[] | return none
  if let some refutation ← byTests request statement then return refutation
  if param request "thorough" false then return none
  -- Tests give a type no other value than `Nat`.
  let hasTypes := (statement.find? fun part => part.isForall && part.bindingDomain!.isSort).isSome
  if !hasTypes && (← forMs 100 (withLCtx {} #[] (passesTests statement 10))) then return none
  byCorners request statement

/-- What became of cases that meet a statement's hypotheses. -/
structure Tally where
  held : Nat := 0
  failed : Nat := 0
  undecided : Nat := 0
  deriving ToJson

private def talliedCases := 100

def tally (request : GoalRequest) : AutoM Tally := do
  let statement ← zetaReduce (substitute (← statementOf request.goal) #[] #[])
  prepareReduction
  withLCtx {} #[] <| forallTelescope statement fun xs conclusion => do
    let cases ← forMs ((← remainingMs) / 2) (solutions xs #[] 1500 (wanted := talliedCases))
    let truths : Array Truth ← cases.found.mapM fun (values, _) => truthOf (substitute conclusion xs values)
    return { held := truths.countP (· > 0), failed := truths.countP (· < 0), undecided := truths.count 0 }

def methods : List Method := [method "refute" refute, method "tally" tally]

end Prove.Auto.Refute
