import Prove.Auto.Lemmas.Statement
import Prove.Auto.Moves.Induction

/-! Lemmas that generalise a stuck goal: its common subterms become variables, and needless hypotheses go. -/

namespace Prove.Auto
open Lean Meta

/-- The goals that tactics leave, or the goal itself where they fail. -/
private def after (text : String) (goal : MVarId) : AutoM (Array MVarId) := do
  let some (_, goals) ← bounded 3000 (runTactics goal text) | return #[goal]
  goals.toArray.mapM fun next => return (← Case.of next).goal

/-- The goal with the definitions and lemmas applied as far as they go, and its branches apart. -/
def normalized (goal : MVarId) : AutoM (Array MVarId) := goal.withContext do
  let definitions ← definitionsIn (← formulas goal)
  let hints := bracketed (← simpHints definitions (← (← read).lemmas.get))
  let branches ← (← after s!"simp{hints} at *" goal).flatMapM fun next =>
    after s!"split <;> try simp{hints} at *" next
  branches.flatMapM (after "intros" ·)

/-- The goal after each way of using an equation among its hypotheses, then the goal itself. -/
private def fertilized (goal : MVarId) : AutoM (Array MVarId) := goal.withContext do
  let equations ← (← hypotheses).filterM fun h => return (← typeOf h).getForallBody.isEq
  let names ← equations.mapM (termText ·)
  if names.isEmpty then return #[goal]
  let ways := #[s!"simp only [{joined ", " names}]", joined "\n" (names.map (s!"try rw [← {·}]"))]
    ++ #["lhs", "rhs"].flatMap fun side => #["", "← "].map fun way => s!"conv => {side}; rw [{way}{names.back!}]"
  return distinct ((← ways.flatMapM (after · goal)).push goal)

private partial def occurrences (term e : Expr) : Nat :=
  if e == term then 1 else e.getAppArgs.foldl (· + occurrences term ·) 0

/-- The calls that occur more than once, outermost first. -/
private def commonSubterms (formulas : Array Expr) : AutoM (Array Expr) :=
  (subterms formulas).filterM fun t => do
    unless t.isApp && t.hasFVar && !t.hasLooseBVars && formulas.foldl (· + occurrences t ·) 0 > 1 do return false
    return (← isData t) && !(← isConstructorApp t)

private def abstracted (terms premises : Array Expr) (conclusion : Expr) : MetaM Expr := do
  withLocalDeclsDND (← terms.mapM fun t => return (`x, ← inferType t)) fun xs =>
    let replace (e : Expr) := e.replace fun t => (terms.idxOf? t).map (xs[·]!)
    closeOver (premises.map replace) (replace conclusion)

/-- The most general forms of the goal that pass their tests, without its hypotheses and with them. -/
private def generalization (goal : MVarId) : AutoM (Array Expr) := goal.withContext do
  let formulas ← formulas goal
  let conclusion := formulas[0]!
  let premises := (formulas.extract 1 formulas.size).filter fun p => !p.isForall || p.isArrow
  (distinct #[#[], premises]).filterMapM fun premises => do
    let common ← commonSubterms (premises.push conclusion)
    let innermost := common.filter fun t => !common.any fun inner => inner != t && occurrences inner t > 0
    let choices := #[common, innermost] ++ (common.extract 0 3).map (#[·]) ++ if premises.isEmpty then #[#[]] else #[]
    for terms in distinct choices do
      if terms.isEmpty && !premises.isEmpty then continue
      let holds (premises : Array Expr) := do passesTests (← abstracted terms premises conclusion)
      unless ← holds premises do continue
      let needed ← premises.foldlM (init := premises) fun kept p => do
        if ← holds (kept.erase p) then return kept.erase p else return kept
      return ← abstracted terms needed conclusion
    return none

/-- The goal with a new variable wherever a definition recurses on a variable that also occurs elsewhere. -/
private def apart (goal : MVarId) : AutoM (Array Expr) := goal.withContext do
  let definitions := (← read).definitions
  let formulas := (← formulas goal).filter (!·.isForall)
  (← dataVariables).filterMapM fun x => do withLocalDeclD `x (← typeOf x) fun fresh => do
    let renamed ← formulas.mapM fun formula => Core.transform formula (post := fun call => do
      unless definitions.contains (headName call) do return .done call
      let some index := call.getAppArgs.idxOf? x | return .done call
      unless (← inspectedArguments call).contains x do return .done call
      return .done (mkAppN call.getAppFn (call.getAppArgs.set! index fresh)))
    let some conclusion := renamed[0]?.filter fun p => mentions p x && mentions p fresh | return none
    [#[], renamed.extract 1 renamed.size].findSomeM? fun premises => do
      let statement ← closeOver premises conclusion
      if ← passesTests statement then return statement else return none

def generalizations (goal : MVarId) : AutoM (Array Expr) := do
  let statements ← (← fertilized goal).flatMapM fun next => return (← bounded 10000 (generalization next)).getD #[]
  let statements := statements ++ (← apart goal)
  return (distinct statements).insertionSort (·.sizeWithoutSharing < ·.sizeWithoutSharing)

end Prove.Auto
