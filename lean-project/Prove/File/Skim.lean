import Prove.Base.Elaborate

/-!
For a listing, which needs statements and holes alone. A `decide` in a finished proof can take a minute and
gigabytes, and admits nothing. So an axiom stands in for it. No proof is ever checked in a file that was loaded this way.
-/

namespace Prove
open Lean Parser

private def skimmed : Name := .mkSimple (unspeakable "skimmed")

/-- Files that start from this environment are skimmed. -/
def forSkimming (env : Environment) : SessionM Environment :=
  runMeta (initialState env {}) do
    let type := mkForall `p .implicit (.sort .zero) (.bvar 0)
    addDecl (.axiomDecl { name := skimmed, levelParams := [], type, isUnsafe := false })
    getEnv

/-- Tactics that fail when a part of them does. In any other, a `decide` may be meant to fail, and give way to a hole. -/
private def passOnFailure : List String :=
  ["exact", "refine", "have", "·", "(", "case", "all_goals", "set_option", "cases", "induction", "match", "calc"]

private partial def skim (isTactic : Syntax → Bool) (stx : Syntax) : Syntax :=
  if stx.isOfKind ``Tactic.decide || stx.isOfKind ``Tactic.nativeDecide then
    mkNode ``Tactic.exact #[mkAtomFrom stx "exact", mkCIdentFrom stx skimmed]
  else if stx.isOfKind ``Tactic.first then
    stx.modifyArg 1 fun alternatives => alternatives.modifyArg (alternatives.getNumArgs - 1) (skim isTactic)
  else if !isTactic stx || stx.isOfKind ``Tactic.«tactic_<;>_» || passOnFailure.contains (keywordOf stx) then
    stx.modifyArgs (·.map (skim isTactic))
  else stx

def Parsed.skimmedIn (command : Parsed) (env : Environment) : Parsed := Id.run do
  unless env.contains skimmed && (holesIn command.stx).isEmpty do return command
  let some proof := (command.decls[0]?.filter (·.isTheorem)).bind (·.term?) | return command
  let isTactic (stx : Syntax) := (getParserCategory? env `tactic).any (·.kinds.contains stx.getKind)
  let stx := command.stx.replaceM (m := Id) fun node =>
    if node.isOfKind proof.getKind && spanOf node == spanOf proof then some (skim isTactic node) else none
  return { command with stx }

end Prove
