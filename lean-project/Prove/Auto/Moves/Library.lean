import Prove.Auto.Moves.Move

/-! Library search, with the term that it finds written out. -/

namespace Prove.Auto
open Lean Meta

/-- The first `exact?` of a process builds an index of all imports. That counts as loading, and not against `x`'s time. -/
def afterIndexing (x : AutoM α) : AutoM α := do
  let left ← remainingMs
  sandboxed <| withLCtx {} #[] do
    let goal ← mkFreshExprSyntheticOpaqueMVar (mkConst ``True)
    try discard (runTactics goal.mvarId! "exact?") catch _ => pure ()
  forMs left x

/-- The tactic that closes the goal with a theorem of the library. -/
def searchLibrary (goal : MVarId) : AutoM (Option String) := sandboxed <| bounded 12000 do
  let (proof, []) ← runAvoiding goal "exact?" | failure
  let proof := (← instantiateMVars proof).headBeta
  let text ← withOptions (·.setBool `pp.proofs true |>.setBool `pp.deepTerms true) (termText proof)
  let (_, []) ← runAvoiding goal s!"exact {text}" | failure
  return s!"exact {text}"

def library : Rule where
  name := `library
  least := 3
  moves goal := return (← searchLibrary goal).toArray.map (.plain · 0)

end Prove.Auto
