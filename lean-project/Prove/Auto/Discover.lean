import Prove.Auto.Engine.Neighbours
import Prove.Auto.Lemmas.Explorer

/-! The method `discover`: the search over goals, taking turns with lemma discovery. -/

namespace Prove.Auto.Discover
open Lean Explorer

/-- Levels of lemmas and budgets for moves, in the order tried. Each but the last gets half of the time left. -/
private def rounds : List (Nat × Nat) :=
  [(0, 2), (1, 2), (0, 3), (2, 2), (2, 3), (0, 4), (3, 4), (0, 6), (3, 5), (0, 12)]

def discover (request : GoalRequest) : AutoM (Option Found) := do
  let explorer ← Explorer.new
  let root ← Case.of request.goal
  let proof ← explorer.tree.withNeighbours root.goal (unproved := true) <| rounds.findSomeM? fun (depth, budget) => do
    let left ← remainingMs
    forMs (if budget == 12 then left else min left (max 2000 (left / 2)))
      (explorer.establish root.goal { depth, budget })
  let script ← if proof.isNone then explorer.tree.sketch root.goal else pure proof
  script.mapM (explorer.write request.header root)

def methods : List Method := [method "discover" discover]

end Prove.Auto.Discover
