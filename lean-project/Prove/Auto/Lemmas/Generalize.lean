import Prove.Auto.Moves.Claim
import Prove.Auto.Moves.Recursion

/-! Lemmas that generalise a stuck goal: its common subterms become variables, and needless hypotheses go. -/

namespace Prove.Auto
open Lean Meta

/-- The goals that tactics leave, or the goal itself where they fail. -/
private def after (text : String) (goal : MVarId) : AutoM (Array MVarId) := do
  let some (_, goals) ← bounded 3000 (runTactics goal text) | return #[goal]
  return goals.toArray

/-- The goal after each way of using an equation among its hypotheses, then the goal itself. -/
private def fertilized (goal : MVarId) : AutoM (Array MVarId) := goal.withContext do
  let equations ← (← hypotheses).filterM fun h => return (← typeOf h).getForallBody.isEq
  let names ← equations.mapM (termText ·)
  if names.isEmpty then return #[goal]
  let ways := #[s!"simp only [{joined ", " names}]", joined "\n" (names.map (s!"try rw [← {·}]"))]
    ++ #["lhs", "rhs"].flatMap fun side => #["", "← "].map fun way => s!"conv => {side}; rw [{way}{names.back!}]"
  let goals ← ((← ways.flatMapM (after · goal)).push goal).mapM fun next => return (← targetOf next, next)
  return (distinct (goals.map (·.1))).filterMap (goals.toList.lookup ·)

private partial def occurrences (term e : Expr) : Nat :=
  if e == term then 1 else e.getAppArgs.foldl (· + occurrences term ·) 0

/-- The calls that occur more than once, outermost first. -/
private def commonSubterms (formulas : Array Expr) : AutoM (Array Expr) :=
  (subterms formulas).filterM fun t => do
    unless t.isApp && t.hasFVar && !t.hasLooseBVars && formulas.foldl (· + occurrences t ·) 0 > 1 do return false
    return (← isData t) && !(← isConstructorApp t)

private def abstracted (terms premises : Array Expr) (conclusion : Expr) : MetaM Conjecture := do
  withLocalDeclsDND (← terms.mapM fun t => return (`x, ← inferType t)) fun xs =>
    let replace (e : Expr) := e.replace fun t => (terms.idxOf? t).map (xs[·]!)
    Conjecture.of (premises.map replace) (replace conclusion) xs terms

/-- An equation between two calls. As an induction hypothesis it is better used than kept. -/
private def isRelation (p : Expr) : Bool := p.eq?.any fun (_, a, b) => a.hasFVar && b.hasFVar && a.isApp && b.isApp

/-- The most general forms of the goal that pass their tests, without its hypotheses and with them. -/
private def generalization (goal : MVarId) : AutoM (Array Move) := goal.withContext do
  let formulas := (← formulas goal).filter (!·.isTrue)
  let some conclusion := formulas[0]? | return #[]
  -- With no recursion to follow, the goal's own cases are likelier to help.
  let isFlat ← pure !(← read).definitions.isEmpty <&&> not <$> recurses formulas
  let premises := (formulas.extract 1 formulas.size).filter fun p => !p.isForall || p.isArrow
  (distinct #[#[], premises]).filterMapM fun premises => do
    let common ← commonSubterms (premises.push conclusion)
    let innermost := common.filter fun t => !common.any fun inner => inner != t && occurrences inner t > 0
    let choices := (#[common, innermost] ++ (common.extract 0 3).map (#[·])).push #[]
    for terms in distinct choices do
      let holds (premises : Array Expr) := do passesTests (← abstracted terms premises conclusion).statement 30
      unless ← holds premises do continue
      let needed := (← fewest premises.reverse (holds ·.reverse)).reverse
      -- A premise that says what a new variable stands for takes the generalisation back.
      let defines (p : Expr) := p.eq?.any fun (_, a, b) => terms.contains a || terms.contains b
      if needed.any defines || terms.isEmpty && needed.size + 1 == formulas.size then continue
      let cost := (if terms.isEmpty || isFlat then 2 else 0) + if needed.any isRelation then 3 else 0
      return some (.assuming #[← abstracted terms needed conclusion] cost)
    return none

/-- The goal with a new variable wherever a definition recurses on a variable that also occurs elsewhere. -/
private def apart (goal : MVarId) : AutoM (Array Move) := do
  let definitions := (← read).definitions
  let formulas := (← formulas goal).filter (!·.isForall)
  (← dataVariables).filterMapM fun x => do withLocalDeclD `x (← typeOf x) fun fresh => do
    let renamed ← formulas.mapM fun formula => Core.transform formula (post := fun call => do
      unless definitions.contains (headName call) do return .done call
      let some index := call.getAppArgs.idxOf? x | return .done call
      unless (← inspectedArguments call).contains x do return .done call
      return .done (mkAppN call.getAppFn (call.getAppArgs.set! index fresh)))
    let some conclusion := renamed[0]?.filter fun p => mentions p x && mentions p fresh | return none
    [#[], (renamed.extract 1).filter (!isRelation ·)].findSomeM? fun premises => do
      let conjecture ← Conjecture.of premises conclusion #[fresh] #[x]
      if ← passesTests conjecture.statement 30 then return some (.assuming #[conjecture] 1) else return none

def generalizations : Rule where
  name := `generalizations
  least := 1
  conjectures := true
  moves goal := do
    let formulas ← formulas goal
    let isArithmetic ← (← dataVariables).allM fun x => isNumberType <$> typeOf x
    if formulas[0]!.isAppOf ``Exists || isArithmetic && (← definitionsIn formulas).isEmpty then return #[]
    let moves ← (← fertilized goal).flatMapM fun next => return (← bounded 2500 (generalization next)).getD #[]
    let size (move : Move) := move.conjectures.foldl (· + ·.statement.sizeWithoutSharing) 0
    return (moves ++ (← apart goal)).insertionSort (size · < size ·)

end Prove.Auto
