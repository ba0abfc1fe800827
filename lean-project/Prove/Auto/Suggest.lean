import Prove.Auto.Base.Terms

/-! The method `suggest`: library search, with the term that it finds written out. -/

namespace Prove.Auto.Suggest
open Lean Meta

/-- The first search builds an index of all imports, and cannot be stopped. Mathlib's needs about this long. -/
private def largeLibraryMs := 15000

private def largeLibraryModules := 3000

private def written (goal : MVarId) (tactic : String) : AutoM String := do
  let (proof, []) ← runTactics goal tactic | failure
  let proof := (← instantiateMVars proof).headBeta
  guard (!proof.getUsedConstants.any (← read).avoid.contains)
  let text ← withOptions (·.setBool `pp.proofs true |>.setBool `pp.deepTerms true) (termText proof)
  let (_, []) ← runTactics goal s!"exact {text}" | failure
  return s!"exact {text}"

def suggest (request : GoalRequest) : AutoM Json := do
  if (← getEnv).header.moduleNames.size > largeLibraryModules && (← remainingMs) < largeLibraryMs then return .null
  let some code ← bounded 15000 (written request.goal "exact?") | return .null
  return json% { code: $code, method: "exact" }

def methods : List Method := [method "suggest" suggest]

end Prove.Auto.Suggest
