import Prove.File.Slots
import Prove.File.Sorries
import Prove.Job

/-! Why no proof of a target could be accepted. This is known at load, so that nothing is spent on it. -/

namespace Prove
open Lean Meta

def errorIn (errors : Array Message) : IO Obstacle :=
  return ⟨"error", ← (errors[0]?.map describeError).getD (pure "it declares nothing")⟩

/-- An error that no proof would mend. -/
def brokenDeclaration (step : Step) (decl : Decl) (info : ConstantInfo) (isClaim : Bool) :
    SessionM (Option Obstacle) := do
  if step.errors.isEmpty && !info.type.hasSyntheticSorry then return none
  let hasBrokenHeader := info.type.hasSyntheticSorry || step.syntaxErrors.any (step.text.offset ·.pos < decl.headerStop)
  if hasBrokenHeader || !decl.hasValue || !isClaim then return some (← errorIn step.errors)
  let errors := (← step.withoutProof decl).errors
  if errors.isEmpty then return none else return some (← errorIn errors)

/-- Whether a `sorry` in `term` stands for data. -/
private def lacksData (term : Expr) : MetaM Bool := do
  unless term.hasSorry do return false
  let found ← IO.mkRef false
  forEachExpr' term fun part => do
    if !part.hasSorry || (← isProof part) then return false
    if part.isSorry then found.set true
    return true
  found.get

/-- `answerable` are the definitions whose missing data is an answer slot. -/
def missingData (session : Session) (info : ConstantInfo) (isClaim : Bool) (answerable : Name → Bool) :
    MetaM (Option Obstacle) := do
  if !answerable info.name && (← lacksData info.type) then
    return some ⟨"blocked", "its statement has a `sorry` that is no answer slot"⟩
  for used in ← dependencies session (← getEnv) (if isClaim then info.type.getUsedConstants else #[info.name]) do
    let some value := if used matches .thmInfo _ then none else valueOf? used | continue
    if answerable used.name || !(← lacksData value) then continue
    if ownerOf used.name == ownerOf info.name then
      return some ⟨"blocked", "its value is `sorry`, and it is no answer slot"⟩
    if value.hasSyntheticSorry then
      return some ⟨"error", s!"it depends on `{ownerOf used.name}`, which does not elaborate"⟩
    return some ⟨"blocked", s!"it depends on `{ownerOf used.name}`, whose value is `sorry`"⟩
  return none

/-- A hole that no value of the declaration would fill, or whose proof the kernel would not check. -/
def unreachableHole (decl : Decl) (info : ConstantInfo) (isClaim : Bool) : Option Obstacle :=
  let has (modifier : Name) := (decl.modifiers.find? (·.isOfKind modifier)).isSome
  Obstacle.mk "blocked" <$>
    if info.isUnsafe then some "it is `unsafe`, and the kernel vouches for no proof in such a definition"
    else if has ``Parser.Command.partial then some "it is `partial`, and the kernel never sees its body"
    else if info matches .inductInfo _ then
      some "its `sorry` is in a field or a constructor: state that as a lemma above it, and use the lemma there"
    else if !decl.hasValue then some "its `sorry` is in its statement, and it has no proof or value"
    else if isClaim && decl.type.isMissing then some "it has no statement: write what it proves behind a colon"
    else none

/-- The declarations whose `sorry` a `#guard_msgs` expects to hear of. Filling it would break the file. -/
def Document.recordedHoles (document : Document) : SessionM (NameMap Obstacle) := do
  let mut found : NameMap Obstacle := {}
  for step in document.steps do
    let some guard := (wrappersOf step.stx).find? (·.isOfKind ``guardMsgsCmd) | continue
    unless step.errors.isEmpty && (guard[0][0][1].getAtomVal.splitOn "sorry").length > 1 do continue
    let env := step.after.env
    -- The warning is about the declaration itself. Other commands, such as `#print axioms`, report on what they name.
    let names ← if !step.decls.isEmpty then pure step.constants else
      let named ← runMeta step.before <| (identifiers (unwrap step.stx)).flatMapM fun id =>
        return ((← resolveGlobalName id.getId).map (·.1)).toArray
      pure <| (Id.run <| reach (fun name => if isImported env name then none else env.find? name) references named).map (·.name)
    let line := (step.text.position (spanOf guard[1]).start).line
    let reason := s!"the `#guard_msgs` on line {line} records its `sorry`, and would fail once that is filled"
    for name in names do found := found.insert (ownerOf name) ⟨"blocked", reason⟩
  return found

end Prove
