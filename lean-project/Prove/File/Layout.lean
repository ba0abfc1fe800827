import Prove.File.Place

/-! What is kept of a file for readers that have no Lean: its commands, what each needs, and what its definitions mean. -/

namespace Prove
open Lean

/-- One command. -/
structure Piece where
  start : Nat
  «end» : Nat
  /-- A `proof` or a `definition` has no effect on text that does not need it. -/
  kind : String
  /-- Whether a tactic may use it without naming it. -/
  isTagged : Bool
  declares : Array String
  /-- The indices of the earlier commands whose declarations it names or uses. -/
  needs : Array Nat
  /-- Its `open … in` and the like, without the `in`. -/
  prefixes : Array String
  /-- The scopes that are open behind it, innermost first. A section may have no name. -/
  scopes : List String
  /-- Where the word `local` would keep a notation or a macro to its section. -/
  localAt : Option Nat
  deriving ToJson

private def kindOf (step : Step) : String :=
  if step.decls.isEmpty then if (keywordOf step.stx).startsWith "#" then "proof" else "other"
  else if step.decls.all (·.isTheorem) then "proof"
  else if step.decls.all (["def", "abbrev"].contains ·.keyword) then "definition"
  else "other"

private def localAt (step : Step) : Option Nat := do
  let parts := (unwrap step.stx).getArgs
  let index ← parts.findIdx? (·.isOfKind ``Parser.Term.attrKind)
  guard (step.decls.isEmpty && parts[index]!.getPos?.isNone)
  return (spanOf (← parts[index + 1]?)).start

private def namesOf (step : Step) : Array Name :=
  let named := (step.constants ++ step.declared).filter (!·.isAnonymous)
  let names := named.map userName ++ step.decls.filterMap fun decl =>
    if decl.id.isAnonymous then none else some (fullName step.before decl.id)
  (names.filter (!isAuxiliary ·)).toList.eraseDups.toArray

/-- By command, the commands whose constants its own constants refer to. -/
private def usesIn (document : Document) : Std.HashMap Nat (Array Nat) := Id.run do
  let constants := constantsOfFile document.final.env
  let makers : NameMap Nat := constants.foldl (fun makers info => makers.insert info.name (document.makerOf info.name)) {}
  let mut uses : Std.HashMap Nat (Array Nat) := {}
  for info in constants do
    let maker := document.makerOf info.name
    uses := uses.insert maker (uses.getD maker #[] ++ (references info).filterMap makers.find?)
  return uses

private def piecesOf (document : Document) : Array Piece := Id.run do
  let uses := usesIn document
  -- By the last part of a name, the commands so far that declare it or first make it a namespace.
  let mut declarers : NameMap (Array Nat) := {}
  let mut pieces := #[]
  for (step, index) in document.steps.zipIdx do
    let named := step.freeNames.filter (fun name => step.decls.all (·.id != name)) |>.flatMap fun name =>
      name.components.toArray.flatMap fun part => (declarers.find? part).getD #[]
    let needs := ((named ++ uses.getD index #[]).filter (· < index)).qsort (· < ·) |>.eraseReps
    let names := namesOf step
    pieces := pieces.push {
      start := (spanOf step.stx).start, «end» := (spanOf step.stx).stop, kind := kindOf step, needs
      isTagged := step.decls.any (·.attributes.getNumArgs > 0), declares := names.map toString
      prefixes := (wrappersOf step.stx).toArray.filterMap fun wrapper =>
        if (wrapped? wrapper).isNone then some (step.text.get (spanOf wrapper)) else none
      scopes := step.after.scopes.dropLast.map fun scope =>
        if scope.header.isEmpty then "" else toString (Name.mkSimple scope.header)
      localAt := localAt step }
    let space := (scopeOf step.before).currNamespace
    for name in names do
      let last :: spaces := (name.replacePrefix space .anonymous).componentsRev | continue
      for part in last :: spaces.filter (!declarers.contains ·) do
        declarers := declarers.insert part (((declarers.find? part).getD #[]).push index)
  return pieces

/-- A hash for each of the user's types and definitions that the file has or uses. It changes with all that one rests on. -/
private def meaningsOf (document : Document) : SessionM Json := do
  let env := document.final.env
  let mut hashes : NameMap UInt64 := {}
  let mut meanings := []
  for info in ← dependencies (← read) env (document.steps.flatMap fun step => step.constants ++ step.declared) do
    if info matches .thmInfo _ then continue
    let own := mixHash info.type.hash (((valueOf? info).map (·.hash)).getD 0)
    let whole := ((meaning info).filterMap hashes.find?).foldl mixHash own
    hashes := hashes.insert info.name whole
    unless isAuxiliary info.name do meanings := (toString (userName info.name), Json.str (toString whole)) :: meanings
  return Json.mkObj meanings

def Document.layout (document : Document) : SessionM Json := do
  return Json.mkObj [("commands", toJson (piecesOf document)), ("meanings", ← meaningsOf document)]

end Prove
