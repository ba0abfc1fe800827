import Prove.Base.Elaborate

/-!
For a listing, which needs statements and holes alone. A `decide` that ends a finished proof can take a minute and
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

/-- The `decide` that is the last step of a theorem's own block. One further in may be an alternative that fails. -/
private def closingDecide? (decl : Decl) : Option Syntax := do
  let proof ← decl.term?.filter fun term => decl.isTheorem && term.isOfKind ``Term.byTactic
  proof[1][0][0].getSepArgs.back?.filter (·.isOfKind ``Tactic.decide)

def Parsed.skimmedIn (command : Parsed) (env : Environment) : Parsed := Id.run do
  unless env.contains skimmed && (holesIn command.stx).isEmpty do return command
  let some closing := command.decls[0]?.bind closingDecide? | return command
  let cite := mkNode ``Tactic.exact #[mkAtomFrom closing "exact", mkCIdentFrom closing skimmed]
  let stx := command.stx.replaceM (m := Id) fun node =>
    if node.isOfKind ``Tactic.decide && spanOf node == spanOf closing then some cite.raw else none
  return { command with stx }

end Prove
