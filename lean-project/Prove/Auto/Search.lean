import Prove.Auto.Engine.Neighbours

/-! The method `search`: proofs from tactics, induction, case splits and witnesses. -/

namespace Prove.Auto.Search
open Lean

def search (request : GoalRequest) : AutoM (Option Found) := do
  let tree ← Tree.new
  let root ← Case.of request.goal
  let quick := param request "quick" false
  let budgets := List.range (if quick then 3 else 12)
  let proof ← tree.withNeighbours root.goal (unproved := !quick) (tree.deepen root.goal budgets)
  let script ← if proof.isNone && !quick then tree.sketch root.goal else pure proof
  script.mapM fun script => return (← tree.write root script).found

def methods : List Method := [method "search" search]

end Prove.Auto.Search
