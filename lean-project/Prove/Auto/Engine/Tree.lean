import Prove.Auto.Engine.Tasks
import Prove.Auto.Moves.Claim

/-!
The best-first search over saved goals. Each step goes down the cheapest path to a task, and does it. Work that a way
has taken without result counts against it, so that no endless branch can starve the others.

A goal may cite conjectures, and only those that its proof does cite are proved. A goal counts as proved after they are,
so no argument can be circular.
-/

namespace Prove.Auto.Tree
open Lean Meta

private def unreachable : Float := 1000

/-- The least cost of a path to a task through each way. -/
private def distances (tree : Tree) (ways : Array Way) : IO (Array Float) := ways.mapM fun way => do
  let some next ← way.next.filterM (tree.isOpen ·) | return way.cost
  return way.cost + (← tree.node next).distance

/-- The index of the nearest way, where each doubling of the work that it has taken counts against it. -/
private def best (tree : Tree) (ways : Array Way) : IO Nat := do
  let scores := (← tree.distances ways).zipWith (bs := ways) fun distance way =>
    distance + 0.5 * (1 + way.spent.toFloat / 1000).log2
  return (Array.range scores.size).foldl (fun best index => if scores[index]! < scores[best]! then index else best) 0

/-- Puts a result in the place of the way that gave it. -/
private def record (tree : Tree) (goal : MVarId) (index : Nat) : Result → IO Unit
  | .proved proof => do
    tree.update goal ({ · with proof, ways := #[] })
    if let some item ← tree.lemmaAt goal then tree.proved.modify (·.push item.toLemma)
  | .ways new promising => do
    let old := (← tree.node goal).ways.map fun way => if promising then { way with cost := way.cost + 1.5 } else way
    let ways := old.extract 0 index ++ new ++ old.extract (index + 1)
    let distance := (← tree.distances ways).foldl min unreachable
    tree.update goal ({ · with ways, distance })

/-- Does the best task at or below `goal`, which serves the statements `above`. Says whether that was promising. -/
private partial def step (tree : Tree) (goal : MVarId) (above : Array Expr) : AutoM Bool := do
  let { setting, ways, .. } ← tree.node goal
  let index ← tree.best ways
  let some way := ways[index]? | return false
  let here (task : AutoM Result) : AutoM Result :=
    let task := goal.withContext (withReader ({ · with lemmas := setting.lemmas }) task)
    tryCatchRuntimeEx task fun _ => pure (.ways #[])
  let result ← match way.task with
    | .start => here (tree.start goal setting)
    | .test => here (tree.retest goal)
    | .close effort => here do return (← close tree.outcomes goal effort).elim (.ways #[]) .proved
    | .propose rule => here (propose goal setting rule)
    | .play move banned => here (tree.play goal setting above way move banned)
    | .branch branch => follow way branch
  tree.record goal index result
  return result matches .ways _ true
where
  follow (way : Way) (branch : Branch) : AutoM Result := do
    let advance := goal.withContext (tree.advance way branch)
    let some next ← way.next.filterM (tree.isOpen ·) | advance
    let item ← tree.lemmaAt next
    if item.any (above.contains ·.statement) then return .ways #[{ way with cost := way.cost + 2 }]
    let began ← IO.getNumHeartbeats
    let promising ← tree.step next (above ++ (← item.toArray.flatMapM (formsOf ·.statement)))
    unless ← tree.isOpen next do return ← advance
    return .ways #[{ way with spent := way.spent + ((← IO.getNumHeartbeats) - began) / 1000 }] promising

/-- Searches until time is up, or no task is left at a distance of at most `limit`. -/
def solve (tree : Tree) (goal : MVarId) (limit : Float) : AutoM (Option Script) := do
  tree.add goal { setting := { lemmas := (← read).lemmas } }
  let above ← formsOf (← statementOf goal)
  while (← tree.isOpen goal) && (← tree.node goal).distance ≤ limit && !(← expired) do
    checkSystem "search"
    discard (tree.step goal above)
  return (← tree.node goal).proof

end Prove.Auto.Tree
