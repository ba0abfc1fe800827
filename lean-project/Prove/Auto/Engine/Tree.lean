import Prove.Auto.Engine.Closing
import Prove.Auto.Moves.Logic
import Prove.Auto.Moves.Induction
import Prove.Auto.Moves.Witness
import Prove.Auto.Moves.Colouring
import Prove.Auto.Moves.Facts
import Prove.Auto.Moves.Nonlinear

/-!
The AND-OR search over saved goals. It goes best first by raising a budget for the cost of the moves on a path. All
that a goal has shown is kept, so that a higher budget pays only for what is new.
-/

namespace Prove.Auto
open Lean Meta

def rules : Array Rule := #[specialization, products, quotients, arithmeticFacts, witnesses, instantiation, enumeration,
  residues, induction, shift, connectives, threshold, caseAnalysis, simplification, higherProducts]

structure Node where
  proof : Option Script := none
  /-- The step that tidies it, once that is known. -/
  tidying : Option (Option (String × Array Case)) := none
  /-- By the index of the rule. -/
  moves : List (Nat × Array Move) := []
  /-- By the text of the move. None where it failed. -/
  results : List (String × Option (Array Case)) := []
  deriving Inhabited

structure Tree where
  nodes : IO.Ref (Std.HashMap MVarId Node)
  outcomes : Outcomes

def Tree.new : IO Tree := return ⟨← IO.mkRef {}, ← IO.mkRef {}⟩

namespace Tree

def node (tree : Tree) (goal : MVarId) : IO Node := return (← tree.nodes.get).getD goal {}

private def update (tree : Tree) (goal : MVarId) (change : Node → Node) : IO Unit :=
  tree.nodes.modify fun nodes => nodes.insert goal (change (nodes.getD goal {}))

/-- The cases that a move leaves. None if it fails, changes nothing, or leaves goals that share an unknown. -/
private def play (goal : MVarId) (text : String) : AutoM (Option (Array Case)) := do
  let saved ← Meta.saveState
  let cases ← limited text 12000 do
    let (_, goals) ← runTactics goal text
    let before ← statementOf goal
    for next in goals do
      let after ← statementOf next
      guard (!after.hasExprMVar && (← next.withContext do isProp (← next.getType)))
      guard (after != before || text.startsWith "intro")
    goals.toArray.mapM (Case.of ·)
  if cases.isNone then saved.restore
  return cases

private def tidying (tree : Tree) (goal : MVarId) : AutoM (Option (String × Array Case)) := do
  if let some known := (← tree.node goal).tidying then return known
  let steps := (← bounded 5000 (tidyingSteps goal)).getD #[]
  let step ← steps.findSomeM? fun text => return (← play goal text).map (text, ·)
  unless ← expired do tree.update goal ({ · with tidying := step })
  return step

private def movesBy (tree : Tree) (goal : MVarId) (rule : Rule) (index : Nat) : AutoM (Array Move) := do
  if let some known := (← tree.node goal).moves.lookup index then return known
  let moves := distinct ((← bounded 30000 (rule.moves goal)).getD #[])
  unless ← expired do tree.update goal fun node => { node with moves := (index, moves) :: node.moves }
  return moves

def casesAfter (tree : Tree) (goal : MVarId) (text : String) : AutoM (Option (Array Case)) := do
  if let some known := (← tree.node goal).results.lookup text then return known
  let cases ← play goal text
  unless ← expired do tree.update goal fun node => { node with results := (text, cases) :: node.results }
  return cases

/-- Looks for a proof in which no path costs more than `budget`. `depth` counts the moves above, free ones too. -/
partial def solve (tree : Tree) (goal : MVarId) (budget : Nat) (depth := 0) : AutoM (Option Script) :=
  goal.withContext do
    if let some proof := (← tree.node goal).proof then return proof
    if depth > 24 || (← expired) then return none
    let proof ← search
    tree.update goal ({ · with proof })
    return proof
where
  /-- The last case is most often the hard one, so it goes first. -/
  all (text : String) (cases : Array Case) (budget : Nat) : AutoM (Option Script) := OptionT.run do
    let proofs ← cases.reverse.mapM fun case => return (case, ← OptionT.mk (tree.solve case.goal budget (depth + 1)))
    return .step text proofs.reverse
  search : AutoM (Option Script) := do
    if depth == 0 then if let some proof ← close tree.outcomes goal .normal then return proof
    if let some (text, cases) ← tree.tidying goal then
      if let some proof ← close tree.outcomes goal .glance then return proof
      return ← all text cases budget
    if let some proof ← close tree.outcomes goal .normal then return proof
    for (rule, index) in rules.zipIdx do
      if rule.least > budget then continue
      for move in ← tree.movesBy goal rule index do
        if move.cost > budget then continue
        let some cases ← tree.casesAfter goal move.text | continue
        if let some proof ← all move.text cases (budget - move.cost) then return proof
    if budget ≥ 3 then close tree.outcomes goal .thorough else return none

/-- Tries each budget in turn. -/
def deepen (tree : Tree) (goal : MVarId) (budgets : List Nat) : AutoM (Option Script) :=
  budgets.findSomeM? (tree.solve goal ·)

/-- The goal that tidying leaves, and the steps that lead to it. -/
partial def tidied (tree : Tree) (goal : MVarId) : IO (MVarId × (Script → Script)) := do
  let some (some (text, #[case])) := (← tree.node goal).tidying | return (goal, id)
  let (last, steps) ← tree.tidied case.goal
  return (last, fun script => .step text #[(case, steps script)])

/-- The inductions that have been played on a goal, in order. -/
def inductions (tree : Tree) (goal : MVarId) : IO (Array (String × Array Case)) :=
  return (← tree.node goal).results.reverse.toArray.filterMap fun (text, cases) =>
    cases.filter (fun _ => text.startsWith "induction" || text.startsWith "fun_induction") |>.map (text, ·)

/-- The likeliest induction, with holes for the cases that stay open, if it settles any. -/
def sketch (tree : Tree) (goal : MVarId) : AutoM (Option Script) := forMs 500 do
  let (goal, steps) ← tree.tidied goal
  let some (text, cases) := (← tree.inductions goal)[0]? | return none
  let proofs ← cases.mapM fun case => tree.solve case.goal 0
  if proofs.all (·.isNone) then return none
  return steps (.step text (cases.zip (proofs.map (·.getD .hole))))

/-- The proof of `root`, polished in a short time of its own. -/
def write (tree : Tree) (root : Case) (script : Script) : AutoM Script :=
  return .step "" #[(root, ← forMs 1000 (polish tree.outcomes root.goal script))]

end Tree

/-- What the methods answer with. -/
structure Found where
  code : String
  method : String
  deriving ToJson

def Script.found (script : Script) : Found := ⟨script.text, script.method⟩

end Prove.Auto
