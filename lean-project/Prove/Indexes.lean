import Prove.Channel

/-!
Library search builds an index of all imports when it is first used, and cannot be stopped meanwhile. This builds the
index just before, as loading, so that the request which happens to need it does not pay for it.
-/

namespace Prove.Indexes
open Lean Meta Elab

/-- Before the first of these tactics runs, runs `build` with no limits. The tactic's own elaborator then takes over. -/
private def buildBefore (kinds : List Name) (build : MetaM Unit) : IO Unit := do
  let isBuilt ← IO.mkRef false
  let elaborator : Tactic.Tactic := fun _ => do
    unless ← isBuilt.swap true do
      let heartbeats ← IO.getNumHeartbeats
      whileLoading <| withTheReader Core.Context ({ · with maxHeartbeats := 0, cancelTk? := none }) build
      IO.setNumHeartbeats heartbeats
    throwUnsupportedSyntax
  kinds.forM (Tactic.tacticElabAttribute.addBuiltin · `Prove.Indexes elaborator)

/-- To be called before the imports are loaded. -/
def install : IO Unit := do
  buildBefore [``Parser.Tactic.exact?, ``Parser.Tactic.apply?] do
    discard (LibrarySearch.libSearchFindDecls (mkConst ``True))
  buildBefore [``Parser.Tactic.rewrites?] do
    discard (Rewrites.rwFindDecls (← Rewrites.createModuleTreeRef) (mkConst ``True))

end Prove.Indexes
