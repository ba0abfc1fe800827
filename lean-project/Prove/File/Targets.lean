import Prove.File.Slots
import Prove.Job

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
  deriving Inhabited

def Target.ownSlots (target : Target) : Array Slot := target.slots.filter (·.owner == target.name)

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
private def obstacleOf (session : Session) (info : ConstantInfo) (isClaim : Bool) (answerable : Name → Bool) :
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

private def nameOf (step : Step) (decl : Decl) (constant : Name) : String :=
  let line := (step.positionOf decl).line
  if decl.isExample || constant.isAnonymous && decl.id.isAnonymous then s!"{decl.keyword}@{line}"
  else spell step.after.env (if constant.isAnonymous then fullName step.before decl.id else userName constant)

/-- A `sorry` that is backtracked over is no hole, and one that a macro hides is. -/
private def hasHole (step : Step) (decl : Decl) (constant : Name) : Bool :=
  if !step.errors.isEmpty || constant.isAnonymous then !(holesIn decl.node).isEmpty
  else
    let parts := #[constant] ++ step.declared.filter constant.isPrefixOf
    let own := parts.flatMap (withAuxiliaries step.before.env step.after.env)
    own.any fun info => hasSorry info && (step.constants.size == 1 || !(holesIn decl.node).isEmpty)

/-- Says what kind of target it is, and what stands in its way. `slotsOf` has the slots of the file so far. -/
private def classify (step : Step) (decl : Decl) (target : Target) (slotsOf : NameMap (Array Slot)) :
    SessionM Target := do
  let session ← read
  let broken : IO Target := do
    let reason ← (step.errors[0]?.map describeError).getD (pure "it declares nothing")
    return { target with obstacle := some ⟨"error", reason⟩ }
  let some info := step.after.env.find? target.constant | broken
  let isClaim ← if info matches .thmInfo _ then pure true else runMeta step.after (isProp info.type)
  let hasBrokenHeader := info.type.hasSyntheticSorry || step.syntaxErrors.any (step.text.offset ·.pos < decl.headerStop)
  if hasBrokenHeader || !decl.hasValue || !isClaim && !step.errors.isEmpty then return ← broken
  let used ← dependencies session step.after.env (meaning info)
  let others := used.filter (userName ·.name != ownerOf info.name)
  let inherited := others.flatMap fun other => (slotsOf.find? (userName other.name)).getD #[]
  let obstacle ← if isClaim && !info.type.hasSorry && !used.any hasSorry then pure none
    else runMeta step.after (obstacleOf session info isClaim (slotsOf.contains <| ownerOf ·))
  let kind := if isClaim then .theorem else if target.slots.isEmpty then .definition else .answer
  return { target with kind, obstacle, slots := inherited ++ target.slots }

/-- An answer that no open theorem asks for is finished if it has a value, and blocked if not. -/
private def withoutUnasked (env : Environment) (targets : Array Target) : Array Target :=
  let asked := (targets.filter (·.kind != .answer)).flatMap (·.slots.map (·.owner))
  let unasked : Obstacle := ⟨"blocked", "no open theorem says what its value must be"⟩
  targets.filterMap fun (target : Target) =>
    if target.kind != .answer || asked.contains target.name then some target
    else if (env.find? target.constant).all hasSorry then some { target with obstacle := target.obstacle <|> unasked }
    else none

def Document.targets (document : Document) : SessionM (Array Target) := do
  let valueRegions := regions "VALUE" document.text
  let mut targets : Array Target := #[]
  let mut slotsOf : NameMap (Array Slot) := {}
  let mut seen : Std.HashSet String := {}
  for (command, step) in document.steps.zipIdx do
    for ((decl, constant), index) in (command.decls.zip command.constants).zipIdx do
      let spans := placeholders decl valueRegions
      if spans.isEmpty && !hasHole command decl constant then continue
      let { line, column } := command.positionOf decl
      let name := nameOf command decl constant
      let name := if !seen.contains name then name
        else if name.endsWith s!"@{line}" then s!"{name}:{column}" else s!"{name}@{line}:{column}"
      seen := seen.insert name
      let slots := spans.mapIdx fun number span => { id := s!"{name}#{number + 1}", owner := name, step, span : Slot }
      unless slots.isEmpty do slotsOf := slotsOf.insert (ownerOf constant) slots
      let target : Target := { name, line, step, index, constant, slots, kind := .theorem, obstacle := none }
      targets := targets.push (← classify command decl target slotsOf)
  return withoutUnasked document.final.env targets

def Document.stepOf (document : Document) (target : Target) : IO (Step × Decl) := do
  let some step := document.steps[target.step]? | throw (.userError s!"the answer breaks the file above {target.name}")
  let some decl := step.decls[target.index]? | throw (.userError s!"the answer breaks {target.name}")
  return (step, decl)

end Prove
