import Prove.File.Comments
import Prove.File.Conventions
import Prove.File.Theory

/-! The edits that turn a file into its solved copy. Nothing is elaborated here: the judge has the last word. -/

namespace Prove
open Lean

structure Finding where
  target : String
  kind : String
  text : String
  answers : Json
  deriving FromJson

/-- The start of the comment lines that lead up to a command, if a blank line sets them off from what is before. -/
private def aboveComments (text : Text) (start floor : Nat) : Nat := Id.run do
  let mut top := start
  while top > floor do
    let above := text.lineStart (top - 1)
    let line := trim (text.get ⟨above, top⟩)
    if line.isEmpty then return top
    if above < floor || !line.startsWith "--" || (line.splitOn "EVOLVE-").length > 1 then break
    top := above
  return if top == 0 then top else start

/-- Where a target's lemmas go. In a file with EVOLVE-BLOCK markers that must be in a block, and there may be none. -/
private def lemmaSite (place : Place) : Option Nat := do
  let steps := place.file.document.steps
  let start := (spanOf place.step.stx).start
  let floor := if place.target.step == 0 then (spanOf place.document.header).stop
    else (steps[place.target.step - 1]?.map (spanOf ·.stx |>.stop)).getD 0
  let lineStart := place.text.lineStart start
  let above := if lineStart < floor || !isBlank (place.text.lineBefore start) then start
    else aboveComments place.text lineStart floor
  if place.file.blocks.isEmpty || place.file.blocks.any (·.contains ⟨above, start⟩) then return above
  let isBetweenCommands (block : Span) :=
    steps.all fun step => (spanOf step.stx).stop ≤ block.stop || block.stop ≤ (spanOf step.stx).start
  let block ← (place.file.blocks.filter fun block => block.stop ≤ start && isBetweenCommands block).back?
  let between := (steps.extract 0 place.target.step).filter fun step => block.stop ≤ (spanOf step.stx).start
  guard (between.all fun step => !step.decls.isEmpty && step.decls.all (·.isTheorem))
  return block.stop

/-- The lemmas as `have` steps at the start of the proof, for where they have no room above it. -/
private def asSteps (helpers : Array Item) (main : Item) : String := Id.run do
  let some tactics := main.decl.tactics? | return main.value
  let start := (spanOf tactics).start
  let column := (main.text.position start).column
  let steps := helpers.map fun helper =>
    let claim := helper.text.get ⟨(spanOf helper.decl.declId).start, helper.text.size⟩
    s!"have {hang column claim}\n{spaces column}"
  return main.text.edited ⟨main.decl.headerStop, main.text.size⟩ #[⟨⟨start, start⟩, String.join steps.toList⟩]

/-- Puts commands at `offset`, indented like the target. -/
private def insertion (place : Place) (offset : Nat) (commands : Array String) : Edit :=
  let before := place.text.lineBefore offset
  let indent := if before.isEmpty then indentOf (place.text.lineBefore (spanOf place.step.stx).start) else 0
  let lead := if isBlank before then spaces indent else "\n"
  ⟨⟨offset, offset⟩, s!"{lead}{hang indent (paragraphs commands)}\n\n"⟩

/-- Leaves out the lines that an edit would write as they are, so that they keep their bytes. -/
private def narrowed (text : Text) (edit : Edit) : Edit := Id.run do
  let (old, new) := ((text.get edit.span).splitOn "\n", edit.text.splitOn "\n")
  let shared (old new : List String) := ((old.dropLast.zip new.dropLast).takeWhile fun (a, b) => a == b).length
  let bytes (lines : List String) := lines.foldl (· + ·.utf8ByteSize + 1) 0
  let head := shared old new
  let tail := shared (old.drop head).reverse (new.drop head).reverse
  return ⟨⟨edit.span.start + bytes (old.take head), edit.span.stop - bytes (old.reverse.take tail)⟩,
    "\n".intercalate ((new.drop head).take (new.length - head - tail))⟩

structure Change extends Edit where
  target : String
  /-- The lemmas of its finding that had to take another name, by the name that they had. -/
  renamed : List (String × Json)

instance : ToJson Change where
  toJson change := Json.mkObj [
    ("start", toJson change.span.start), ("end", toJson change.span.stop), ("text", change.text), ("target", change.target),
    ("renamed", Json.mkObj change.renamed)]

/--
Gives the helpers free names, and drops those that an earlier finding has `added` in the same namespace. An instance with
no name cannot be called back from another section.
-/
private def settleAfter (place : Place) (added : Array (Name × Item)) (helpers : Array Item) (main : Item)
    (isImported : Bool) : Settled :=
  let (shared, others) := added.partition fun (space, item) =>
    space == (scopeOf place.state).currNamespace && (!item.ids.isEmpty || !place.file.blocks.isEmpty)
  let isReserved (id : Name) :=
    place.captures id || isImported && place.file.uses.contains id || others.any (·.2.ids.contains id)
  settle place (shared.map (·.2)) helpers main isReserved (merges := true)

/-- A name that is taken gets a number. -/
private def renamings (helpers settled : Array Item) : List (String × Json) :=
  let (old, new) := (helpers.flatMap (·.ids), settled.flatMap (·.ids))
  (new.filter (!old.contains ·)).toList.filterMap fun name => do
    let stem := "_".intercalate ((toString name).splitOn "_").dropLast
    guard (old.any (toString · == stem))
    return (stem, Json.str (toString name))

/-- The text that is written for an added declaration. -/
private def written (place : Place) (item : Item) (isPrivate isEnclosed : Bool) : String :=
  let item := if isEnclosed then item.edited place (localEdits item.toParsed) else item
  item.text.edited item.text.all (conventionEdits place item.toParsed isPrivate)

structure Spliced where
  /-- In the order of the text. Insertions at one offset are in the order in which they are to be read. -/
  edits : Array Change
  /-- What is to be appended to the module of lemmas, and whether the file has to import that. -/
  moved : String
  usesTheory : Bool
  deriving ToJson

/-- `theory?` is the text of the module that lemmas are to move to. -/
def splice (file : File) (findings : Array Finding) (theory? : Option String := none) : GateM Spliced := do
  let text := file.document.text
  let found ← findings.mapM fun finding => return (← file.target finding.target, finding)
  let mut changes : Array Change := #[]
  let mut blocks : Array Block := #[]
  let mut usesTheory := false
  let mut added : Array (Name × Item) := #[]
  if let (some theory, some (target, _)) := (theory?, found[0]?) then
    added ← theoryOf (← Place.unedited file target) theory
  let known := added.size
  for (target, finding) in found.qsort fun (a, _) (b, _) => a.step < b.step || a.step == b.step && a.index < b.index do
    let place ← Place.unedited file target
    let items ← itemsOf place { allowNative := true, trusted := place.step.stx } finding.text fun _ => true
    let some main := items.back? | refuse s!"the proof of {target.name} is empty"
    -- An instance would change what the user's later text means, so it ends with a section around the target.
    let isEnclosed := file.blocks.isEmpty && items.pop.any fun item => !(localEdits item.toParsed).isEmpty
    let enclosure (keyword : String) :=
      if isEnclosed then #[s!"{keyword} {place.id.componentsRev.head!.appendAfter "_lemmas"}"] else #[]
    let { items := helpers, repeated, user := main } := settleAfter place added items.pop main theory?.isSome
    let renamed := renamings items.pop helpers
    let space := (scopeOf place.state).currNamespace
    let (moved, helpers) := if theory?.isSome && !isEnclosed then partitionMovable place helpers else (#[], helpers)
    unless moved.isEmpty do
      blocks := blocks.push (.of place (moved.map fun item => written place (item.published place) false false))
    usesTheory := usesTheory || !moved.isEmpty || repeated.any fun item => (added.extract 0 known).any (·.2.ids == item.ids)
    added := added ++ moved.map (space, ·)
    let recalled := if isEnclosed then repeated.flatMap (localAttributes ·.toParsed) else #[]
    let lemmas := enclosure "section" ++ recalled ++ helpers.map (written place · place.hidesHelpers isEnclosed)
    let site := lemmaSite place
    let command := spanOf place.step.stx
    let mut edits : Array Edit := #[]
    if finding.kind == "disproof" then
      let disproof := written place main (isPrivateName target.constant) false
      edits := #[insertion place (site.getD command.start) (lemmas.push disproof ++ enclosure "end")]
    else
      let value := if site.isSome || helpers.isEmpty then main.value else asSteps helpers main
      let replaced : Span := ⟨place.decl.headerStop, (spanOf place.decl.value).stop⟩
      let indent := spaces (indentOf (text.lineBefore command.start))
      edits := (site.filter fun _ => !lemmas.isEmpty).toArray.map (insertion place · lemmas)
      edits := edits.push (narrowed text ⟨replaced, withComments text place.decl value⟩)
      edits := edits ++ (enclosure "end").map fun line => ⟨⟨command.stop, command.stop⟩, s!"\n\n{indent}{line}"⟩
      edits := edits ++ file.statementFills.getD target.name #[]
      edits := edits ++ (answerEdits text target.slots (answersOf finding.answers)).filter fun edit =>
        changes.all (·.span != edit.span)
    if site.isSome || finding.kind == "disproof" then
      added := added ++ helpers.map (space, ·)
    changes := changes ++ edits.map ({ toEdit := ·, target := target.name, renamed })
  let edits := changes.toList.mergeSort fun a b =>
    a.span.start < b.span.start || a.span.start == b.span.start && a.span.stop ≤ b.span.stop
  return { edits := edits.toArray, moved := textOfBlocks blocks, usesTheory }

end Prove
