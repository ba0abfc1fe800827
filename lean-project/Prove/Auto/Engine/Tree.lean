import Prove.Auto.Engine.Tasks
import Prove.Auto.Moves.Claim

/-!
The best-first search over saved goals. Each step goes down the cheapest path to a task, and does it. Work that a choice
has taken without result counts against it, so that no endless branch can starve the others.

A goal may cite conjectures, and only those that its proof does cite are proved. A goal counts as proved after they are,
so no argument can be circular.
-/

namespace Prove.Auto.Tree
open Lean Meta

private def unreachable : Float := 1000

/-- The least cost of a path to a task through each choice. -/
private def distances (tree : Tree) (choices : Array Choice) : IO (Array Float) := choices.mapM fun choice => do
  let some next ← choice.next.filterM (tree.isOpen ·) | return choice.cost
  return choice.cost + (← tree.node next).distance

/--
The index of the nearest choice, where each doubling of the work that it has taken counts against it. The first work is
free, so that the closers have their turn on the cases of a move before the next rule is asked.
-/
private def best (tree : Tree) (choices : Array Choice) : IO Nat := do
  let scores := (← tree.distances choices).zipWith (bs := choices) fun distance choice =>
    -- Lean would parse a literal `Float` at every call.
    distance + (max tree.strategy.patience choice.spent).toFloat.log2 / (2 : Nat).toFloat
  return (Array.range scores.size).foldl (fun best index => if scores[index]! < scores[best]! then index else best) 0

/-- Puts a result in the place of the choice that gave it. -/
private def record (tree : Tree) (goal : MVarId) (index : Nat) : Result → IO Unit
  | .proved proof => do
    tree.update goal ({ · with proof, choices := #[] })
    if let some item ← tree.lemmaAt goal then tree.proved.modify (·.push item.toLemma)
  | .choices new promising => do
    let delay := if promising then 1.5 else 0
    let old := (← tree.node goal).choices.map fun choice => { choice with cost := choice.cost + delay, delay := choice.delay + delay }
    let choices := old.extract 0 index ++ new ++ old.extract (index + 1)
    let distance := (← tree.distances choices).foldl min unreachable
    tree.update goal ({ · with choices, distance })

/-- Whether it proves the goal, or comes from a move that has been played to its end. -/
private def _root_.Prove.Auto.Result.isProgress (task : Task) : Result → Bool
  | .proved _ => true
  | .choices new _ => !(task matches .branch _) && new.any (·.task matches .branch _)

/-- Does the best task at or below `goal`, which serves the statements `above`. Says whether that was promising. -/
private partial def step (tree : Tree) (goal : MVarId) (above : Array Expr) : AutoM Bool := do
  let { inherited, choices, .. } ← tree.node goal
  let index ← tree.best choices
  let some choice := choices[index]? | return false
  let here (task : AutoM Result) : AutoM Result :=
    let task := goal.withContext (withReader ({ · with lemmas := inherited.lemmas, played := inherited.played }) task)
    tryCatchRuntimeEx task fun error => do
      unless error.isRuntime do
        report { kind := .propose, rule := `search, outcome := .broken, error := ← error.toMessageData.toString }
      return .choices #[]
  let result ← match choice.task with
    | .start => here (tree.start goal inherited)
    | .test => here (tree.retest goal)
    | .close effort => here do return (← tree.close goal effort).elim (.choices #[]) .proved
    | .propose rule => here (propose goal inherited choice rule)
    | .play move banned => here (tree.play goal inherited above choice move banned)
    | .branch branch => follow choice branch
  -- A task that the deadline has cut short stays, for when the search goes on.
  if (← expired) && !result.isProgress choice.task then return false
  tree.record goal index result
  return result matches .choices _ true
where
  follow (choice : Choice) (branch : Branch) : AutoM Result := do
    let advance := goal.withContext (tree.advance choice branch)
    let some next ← choice.next.filterM (tree.isOpen ·) | advance
    let item ← tree.lemmaAt next
    if item.any (above.contains ·.statement) then return .choices #[{ choice with cost := choice.cost + 2 }]
    let began ← IO.getNumHeartbeats
    let promising ← tree.step next (above ++ (← item.toArray.flatMapM (formsOf ·.statement)))
    unless ← tree.isOpen next do return ← advance
    return .choices #[{ choice with spent := choice.spent + ((← IO.getNumHeartbeats) - began) / 1000 }] promising

/-- Searches until time is up, or no task is left at a distance of at most `limit`. -/
def solve (tree : Tree) (goal : MVarId) (limit : Float) : AutoM (Option Script) := do
  tree.add goal { inherited := { lemmas := (← read).lemmas } }
  let above ← formsOf (← statementOf goal)
  while (← tree.isOpen goal) && (← tree.node goal).distance ≤ limit && !(← expired) do
    checkSystem "search"
    discard (tree.step goal above)
  return (← tree.node goal).proof

end Prove.Auto.Tree
