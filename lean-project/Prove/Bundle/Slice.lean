import Prove.Bundle.Needs

/-! The text of the commands that are kept, inside their sections and namespaces. -/

namespace Prove.Bundle
open Lean Elab

/-- The commands that set the scene for later ones, and declare nothing. -/
def sceneKeywords : List String :=
  ["open", "universe", "set_option", "variable", "include", "omit", "attribute", "export", "seal", "unseal", "suppress_compilation"]

def setsScene (step : Step) : Bool := sceneKeywords.contains (keywordOfStep step) && step.decls.isEmpty

/-- A scene is written only once a declaration follows in it, so that no empty section is left. -/
private structure Writer where
  written : Array String := #[]
  /-- Each with the depth of its scope. -/
  waiting : Array (Nat × String) := #[]
  /-- How deep the scopes that are written reach. -/
  depth := 1

private def Writer.wait (writer : Writer) (depth : Nat) (text : String) : Writer :=
  { writer with waiting := writer.waiting.push (depth, text) }

private def Writer.write (writer : Writer) (depth : Nat) (text : String) : Writer :=
  { written := (writer.written ++ writer.waiting.map (·.2)).push text, depth }

private def titled (keyword : String) (scope : Command.Scope) : String :=
  if scope.header.isEmpty then keyword else s!"{keyword} {Name.mkSimple scope.header}"

private def Writer.enter (writer : Writer) (depth : Nat) : List Command.Scope → Writer
  | scope :: outer :: rest =>
    if rest.length + 2 ≤ depth then writer else
      let keyword := if scope.currNamespace != outer.currNamespace then "namespace"
        else if scope.isNoncomputable && !outer.isNoncomputable then "noncomputable section" else "section"
      (writer.enter depth (outer :: rest)).wait (rest.length + 2) (titled keyword scope)
  | _ => writer

private def Writer.leave (writer : Writer) (scopes : List Command.Scope) (depth : Nat) : Writer :=
  let closed := (scopes.drop (scopes.length - writer.depth)).take (writer.depth - depth)
  { written := writer.written ++ closed.map (titled "end"), waiting := writer.waiting.filter (·.1 ≤ depth), depth := min depth writer.depth }

def Source.textOf (source : Source) (needs : Needs) (axioms : Array Name) (isLiteral : Bool) : SessionM String := do
  let mut writer : Writer := {}
  for (step, index) in source.document.steps.zipIdx do
    let (before, depth) := (step.before.scopes.length, step.after.scopes.length)
    let keyword := keywordOfStep step
    if depth > before then writer := writer.enter before step.after.scopes
    else if depth < before then writer := writer.leave step.before.scopes depth
    else if setsScene step then
      if !step.errors.isEmpty || setsLinter step.stx then continue
      unless ← pure (keyword == "open") <||> source.canStand needs index step do continue
      let isLasting := ["attribute", "export"].contains keyword && !(tokens step.stx).contains "local"
      writer := (if isLasting then writer.write else writer.wait) depth (← rewritten step .whole isLiteral)
    else if needs.steps.contains index then
      let isAssumed := step.decls.size == 1 && step.decls.all (·.isTheorem) && step.constants.any axioms.contains
      let form := if source.isChallenge step then .challenge else if isAssumed then .axiom else .whole
      writer := writer.write depth (← rewritten step form isLiteral)
  return paragraphs (writer.leave source.document.final.scopes 1).written

/-- The namespaces that a command opens and that do not exist, since all that was in them is left out. -/
private def missingNamespaces (step : Step) : Array Name :=
  let scope := scopeOf step.before
  let opened := (nodes (·.isOfKind ``Parser.Command.open) step.stx).flatMap fun command =>
    identifiers (if command[1].isOfKind ``Parser.Command.openScoped then command[1][1] else command[1][0])
  (opened.map (·.getId)).filter (ResolveName.resolveNamespace step.before.env scope.currNamespace scope.openDecls · |>.isEmpty)

/-- Edits for the scenes that fail in a slice. One that fails may be the cause of all the others. -/
def mending (document : Document) : Array Edit :=
  let failing := document.steps.filter (!·.errors.isEmpty)
  let declared := failing.flatMap fun step => (missingNamespaces step).map fun name =>
    (⟨⟨(spanOf step.stx).start, (spanOf step.stx).start⟩, s!"namespace {name} end {name}\n"⟩ : Edit)
  if declared.isEmpty then (failing.filter setsScene).map (⟨spanOf ·.stx, ""⟩) else declared

end Prove.Bundle
