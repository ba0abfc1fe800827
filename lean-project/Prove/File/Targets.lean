import Prove.File.Obstacles

/-! The declarations of a file that have holes. -/

namespace Prove
open Lean Meta

structure Target where
  name : String
  line : Nat
  /-- Its command, and its place among that command's declarations. -/
  step : Nat
  index : Nat
  constant : Name
  kind : TargetKind
  /-- Its own, and those of the definitions that it depends on. -/
  slots : Array Slot
  obstacle : Option Obstacle
  /-- Whether it is in no declaration that we can read. -/
  isStray := false
  deriving Inhabited

def Target.ownSlots (target : Target) : Array Slot := target.slots.filter (·.owner == target.name)

private def nameOf (step : Step) (decl : Decl) (constant : Name) : String :=
  let line := (step.positionOf decl).line
  if decl.isExample || constant.isAnonymous && decl.id.isAnonymous then s!"{decl.keyword}@{line}"
  else spell step.after.env (if constant.isAnonymous then fullName step.before decl.id else userName constant)

/--
`admitted` are the command's constants with a `sorry`. One that is backtracked over is no hole, and one that a macro
hides is.
-/
private def hasHole (step : Step) (decl : Decl) (constant : Name) (admitted : Array ConstantInfo) : Bool :=
  let isWritten (decl : Decl) := !(holesIn decl.node).isEmpty || step.hiddenHoles.any decl.span.contains
  let own := admitted.filter fun info => !constant.isAnonymous && (ownerOf constant).isPrefixOf (ownerOf info.name)
  if !step.errors.isEmpty || constant.isAnonymous then
    isWritten decl || own.any fun info => (valueOf? info).any (·.hasNonSyntheticSorry)
  else if step.decls.size == 1 then !own.isEmpty
  -- The members of a `mutual` block share their auxiliary constants.
  else if step.decls.any isWritten then isWritten decl && !admitted.isEmpty
  else !own.isEmpty

/-- Says what kind of target it is, and what stands in its way. `slotsOf` has the slots of the file so far. -/
private def classify (step : Step) (decl : Decl) (target : Target) (slotsOf : NameMap (Array Slot)) :
    SessionM Target := do
  let session ← read
  if decl.isWanted then
    let reason := s!"`{decl.keyword}` has no place for a proof: write it as a `theorem` that ends in `:= sorry`"
    return { target with obstacle := some ⟨"blocked", reason⟩ }
  let some info := step.after.env.find? target.constant | return { target with obstacle := ← errorIn step.errors }
  let isClaim ← if info matches .thmInfo _ then pure true else runMeta step.after (isProp info.type)
  if let some obstacle ← brokenDeclaration step decl info isClaim then return { target with obstacle }
  let used ← dependencies session step.after.env (if isClaim then info.type.getUsedConstants else meaning info)
  let others := used.filter (userName ·.name != ownerOf info.name)
  let inherited := others.flatMap fun other => (slotsOf.find? (userName other.name)).getD #[]
  let missing ← if isClaim && !info.type.hasSorry && !used.any hasSorry then pure none
    else runMeta step.after (missingData session info isClaim (slotsOf.contains <| ownerOf ·))
  let kind := if isClaim then .theorem else if target.slots.isEmpty then .definition else .answer
  let obstacle := missing <|> unreachableHole decl info isClaim
  return { target with kind, obstacle, slots := inherited ++ target.slots }

/-- An answer that no open theorem asks for is finished if it has a value, and blocked if not. -/
private def withoutUnasked (env : Environment) (targets : Array Target) : Array Target :=
  let asked := (targets.filter (·.kind != .answer)).flatMap (·.slots.map (·.owner))
  let unasked : Obstacle := ⟨"blocked", "no open theorem says what its value must be"⟩
  targets.filterMap fun (target : Target) =>
    if target.kind != .answer || asked.contains target.name then some target
    else if (env.find? target.constant).all hasSorry then some { target with obstacle := target.obstacle <|> unasked }
    else none

/-- The targets that one command's declarations are. Their names may not be unique yet. -/
private def candidatesIn (document : Document) (step : Nat) (command : Step) (admitted : Array ConstantInfo)
    (valueRegions : Array Span) : Array (Decl × Target × Array Span) :=
  let skipped := document.skippedAfter step
  (command.decls.zip command.constants).zipIdx.filterMap fun ((decl, constant), index) => do
    let spans := placeholders decl valueRegions
    let isOpen := !spans.isEmpty || decl.isWanted || hasHole command decl constant admitted
    -- What does not parse is lost to Lean, and so are the holes in it.
    let error? := command.syntaxErrors.back?.filter fun _ =>
      if isOpen then !skipped.isEmpty else decl.isTheorem || skipped.any isHoleWord
    guard (isOpen || error?.isSome)
    let target : Target := {
      name := nameOf command decl constant, line := (command.positionOf decl).line, step, index, slots := #[]
      constant := if error?.isSome then .anonymous else constant, kind := .theorem, obstacle := none }
    return (decl, target, spans)

/-- A hole that is in no declaration which we can read. It has no `Decl`, and always an obstacle. -/
private def strayTarget (name : String) (line step : Nat) (obstacle : Obstacle) : Target :=
  { name, line, step, index := 0, constant := .anonymous, kind := .theorem, slots := #[], obstacle, isStray := true }

private def strayText (document : Document) (step : Nat) : IO (Option Target) := do
  let some error := document.strayErrorAbove step | return none
  return strayTarget s!"command@{error.pos.line}" error.pos.line step (← errorIn #[error])

private def strayCommand (document : Document) (step : Nat) (command : Step) (admitted : Array ConstantInfo) :
    IO (Array Target) := do
  let line := (command.text.position (spanOf command.stx).start).line
  let isWritten := !(holesIn command.stx).isEmpty || !command.errors.isEmpty && (document.skippedAfter step).any isHoleWord
  if !command.errors.isEmpty then
    unless isWritten && !(keywordOf command.stx).startsWith "#" do return #[]
    return #[strayTarget s!"command@{line}" line step (← errorIn command.errors)]
  -- Lean derives equations and the like from an earlier definition when they are first used.
  let isDerived (name : Name) := isReservedName command.after.env (userName name) ||
    command.before.env.contains (ownerOf name) || isReservedName command.after.env (ownerOf name)
  let owners := ((admitted.map (·.name)).filter (!isDerived ·)).map (toString <| ownerOf ·)
  let names := if owners.isEmpty && command.hasUnnamedHole then #[s!"example@{line}"] else (owners.qsort (· < ·)).eraseReps
  let reason := s!"it is made by `{keywordOf (unwrap command.stx)}`, in which no statement and proof can be told apart"
  return names.map (strayTarget · line step ⟨"blocked", reason⟩)

/-- What a macro declares with a `sorry` beside the declaration that it reads as. An attribute's copies are not counted. -/
private def madeBeside (command : Step) (admitted : Array ConstantInfo) : Array ConstantInfo :=
  let isBuiltIn := [``Parser.Command.declaration, ``Parser.Command.mutual].contains (unwrap command.stx).getKind
  if isBuiltIn || !command.errors.isEmpty || command.decls.any (·.attributes.getNumArgs > 0) then #[] else
    admitted.filter fun info => (command.constants ++ command.closed).all fun own =>
      !(ownerOf own).isPrefixOf (ownerOf info.name)

/-- Every `sorry` that Lean sees is in one of them. -/
def Document.targets (document : Document) : SessionM (Array Target) := do
  let valueRegions := regions "VALUE" document.text
  let admitted := document.admitted
  let recorded ← document.recordedHoles
  let mut targets : Array Target := #[]
  let mut slotsOf : NameMap (Array Slot) := {}
  let mut seen : Std.HashSet String := {}
  for (command, step) in document.steps.zipIdx do
    targets := targets ++ (← strayText document step).toArray
    let candidates := candidatesIn document step command (admitted.getD step #[]) valueRegions
    let strays := if candidates.isEmpty then admitted.getD step #[] else madeBeside command (admitted.getD step #[])
    if candidates.isEmpty || !strays.isEmpty then targets := targets ++ (← strayCommand document step command strays)
    for (decl, target, spans) in candidates do
      let { line, column } := command.positionOf decl
      let name := if !seen.contains target.name then target.name
        else if target.name.endsWith s!"@{line}" then s!"{target.name}:{column}" else s!"{target.name}@{line}:{column}"
      seen := seen.insert name
      let slots := spans.mapIdx fun number span => { id := s!"{name}#{number + 1}", owner := name, step, span : Slot }
      unless slots.isEmpty do slotsOf := slotsOf.insert (ownerOf target.constant) slots
      let target ← classify command decl { target with name, slots } slotsOf
      targets := targets.push { target with obstacle := target.obstacle <|> recorded.find? (ownerOf target.constant) }
  return withoutUnasked document.final.env (targets ++ (← strayText document document.steps.size).toArray)

def Document.stepOf (document : Document) (target : Target) : IO (Step × Decl) := do
  if target.isStray then return (document.lineAsStep target.line, .of .missing)
  let some step := document.steps[target.step]? | throw (.userError s!"the answer breaks the file above {target.name}")
  let some decl := step.decls[target.index]? | throw (.userError s!"the answer breaks {target.name}")
  return (step, decl)

end Prove
