import Prove.Auto.Engine.Writing
import Prove.Auto.Moves.Library

/-! The method `suggest`: library search on the goal as it stands. -/

namespace Prove.Auto.Suggest
open Lean Meta

def suggest (request : GoalRequest) : AutoM (Option Found) := afterIndexing do
  if (← read).without.contains library.name then return none
  let found ← traced { kind := .propose, rule := library.name } (searchLibrary request.goal)
  return found.map ({ code := ·, method := "exact", rules := #[library.name] })

def methods : List Method := [searchMethod "suggest" suggest]

end Prove.Auto.Suggest
