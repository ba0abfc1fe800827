import Prove.Auto.Moves.Library

/-! The method `suggest`: library search on the goal as it stands. -/

namespace Prove.Auto.Suggest
open Lean Meta

def suggest (request : GoalRequest) : AutoM Json := afterIndexing do
  let some code ← searchLibrary request.goal | return .null
  return json% { code: $code, method: "exact" }

def methods : List Method := [method "suggest" suggest]

end Prove.Auto.Suggest
