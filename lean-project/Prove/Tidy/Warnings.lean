import Prove.File.Conventions
import Prove.Tidy.Steps

/-! Mending what the linters of Lean and of the project say about our text. -/

namespace Prove.Tidy
open Lean Elab

private def lint (part : Elaborated) : SessionM (Array Message) :=
  return (← part.effect.lint part.item).filter fun message => (editable part).contains (spanOfMessage part.item.text message)

private def warningsOf (draft : Draft) : TidyM (Option (Array (Elaborated × Message))) :=
  untilDeadline (draft.parts.flatMapM fun part => return (← lint part).map (part, ·))

/-- Tokens that a linter objects to, with what it asks for. A check replaces `simp?` by the `simp only` that it finds. -/
private def respellings : List (String × String) := [
  ("λ", "fun"), ("$", "<|"), (".", "·"), ("=>", "↦"), ("<;>", ";"), ("simpa", "simp"), ("simp", "simp?"),
  ("simp_all", "simp_all?"), ("show", "change"), ("refine'", "refine"), ("push_neg", "push Not"), ("ring", "ring_nf"),
  ("haveI", "have"), ("letI", "let"), ("intros", "intro")]

/-- Edits that may silence a warning. They go by what stands at its place, so that they serve any linter. -/
private def remedies (part : Elaborated) (warning : Message) : IO (Array Edit) := do
  let text := part.item.text
  let span := spanOfMessage text warning
  let path := (pathTo span part.item.stx).reverse
  let token := (nodes (fun stx => stx.isAtom || stx.isIdent) part.item.stx).find? fun stx =>
    (spanOf stx).start == span.start
  let successor := part.effect.collect fun
    | _, .ofTermInfo { stx, expr, .. } => do
      guard (spanOf stx == span)
      return (⟨span, toString (← Linter.getDeprecatedNewName part.before.env (← expr.getAppFn.constName?))⟩ : Edit)
    | _, _ => none
  let argument := (path.flatMap (listsIn · |>.toList)).findSome? fun list =>
    let kept := list[1].getSepArgs.filter (spanOf · != span)
    if kept.size < list[1].getSepArgs.size then some (listEdit text list kept) else none
  let respelled := token.bind fun token => do
    let new ← respellings.lookup token.getAtomVal <|> if token.isIdent && spanOf token == span then some "_" else none
    return ⟨⟨(spanOf token).start - (new == ";").toNat, (spanOf token).stop⟩, new⟩
  let omission := ((← warning.data.toString).splitOn "\n").findSome? fun line =>
    if (trim line).startsWith "omit " then some ⟨⟨0, 0⟩, ((trim line).splitOn " in theorem").head! ++ " in\n"⟩ else none
  let before := trimEnd (text.get ⟨0, span.start⟩)
  let separator := ["<;>", ";"].find? (before.endsWith ·)
  let removal : Edit :=
    ⟨⟨(trimEnd (text.get ⟨0, before.utf8ByteSize - (separator.getD "").length⟩)).utf8ByteSize, span.stop⟩, ""⟩
  let focused : Edit := ⟨span, s!"· {hang 2 (text.get span)}"⟩
  return #[successor[0]?, argument, omission, respelled, removal, focused].reduceOption

/-- The helpers get the modifiers that they will be written with, since the linters and the layout depend on those. -/
def followConventions : TidyM Unit := do
  let place := (← read).check.place
  let helpers := (← get).parts.filter (!·.isMain)
  applyAll (helpers.map fun part => .of part (conventionEdits place part.item place.hidesHelpers)) fun _ => pure true

private def mostRounds := 6

/-- Each round tries one remedy for every warning: the first while that helps, and then the next. -/
def silenceWarnings : TidyM Unit := do
  let mut choice := 0
  for _ in [0:mostRounds] do
    let some warnings ← warningsOf (← get) | return
    if warnings.isEmpty then return
    let fewest ← IO.mkRef warnings.size
    let changes ← warnings.mapM fun (part, warning) => return Change.of part (← remedies part warning)[choice]?.toArray
    applyAll changes fun draft => do
      let some left := (← warningsOf draft).filter (·.size < (← fewest.get)) | return false
      fewest.set left.size
      return true
    if (← fewest.get) == warnings.size then choice := choice + 1

end Prove.Tidy
