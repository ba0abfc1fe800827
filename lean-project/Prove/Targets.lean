import Prove.Job
import Prove.Restatement
import Prove.Slots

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
  if !answerable info.name && (← lacksData info.type) then return some ⟨"blocked", "its statement has a `sorry` that is no answer slot"⟩
  for used in ← dependencies session (← getEnv) (if isClaim then info.type.getUsedConstants else #[info.name]) do
    let some value := if used matches .thmInfo _ then none else valueOf? used | continue
    if answerable used.name || !(← lacksData value) then continue
    if ownerOf used.name == ownerOf info.name then return some ⟨"blocked", "its value is `sorry`, and it is no answer slot"⟩
    if value.hasSyntheticSorry then return some ⟨"error", s!"it depends on `{ownerOf used.name}`, which does not elaborate"⟩
    return some ⟨"blocked", s!"it depends on `{ownerOf used.name}`, whose value is `sorry`"⟩
  return none

private def nameOf (step : Step) (decl : Decl) (constant : Name) : String :=
  if decl.isExample then s!"example@{step.lineOf decl}"
  else if !constant.isAnonymous then spell step.after.env (userName constant)
  else if decl.id.isAnonymous then s!"{decl.keyword}@{step.lineOf decl}"
  else toString (((scopeOf step.before).currNamespace ++ decl.id).replacePrefix ((scopeOf step.before).currNamespace ++ `_root_) .anonymous)

/-- A `sorry` that is backtracked over is no hole, and one that a macro hides is. -/
private def hasHole (step : Step) (decl : Decl) (constant : Name) : Bool :=
  if !step.errors.isEmpty || constant.isAnonymous then !(holesIn decl.node).isEmpty
  else
    let own := (#[constant] ++ step.declared.filter constant.isPrefixOf).flatMap (withAuxiliaries step.before.env step.after.env)
    own.any fun info => hasSorry info && (step.constants.size == 1 || !(holesIn decl.node).isEmpty)

def Document.targets (document : Document) : SessionM (Array Target) := do
  let session ← read
  let valueRegions := regions "VALUE" document.text
  let mut targets : Array Target := #[]
  let mut slotsOf : NameMap (Array Slot) := {}
  let mut seen : Std.HashSet String := {}
  for (step, stepIndex) in document.steps.zipIdx do
    for ((decl, constant), index) in (step.decls.zip step.constants).zipIdx do
      let spans := placeholders decl valueRegions
      if spans.isEmpty && !hasHole step decl constant then continue
      let line := step.lineOf decl
      let name := nameOf step decl constant
      let name := if seen.contains name then s!"{name}@{line}:{(step.text.position decl.span.start).column}" else name
      seen := seen.insert name
      let own := spans.mapIdx fun number span => { id := s!"{name}#{number + 1}", owner := name, step := stepIndex, span : Slot }
      let target : Target := { name, line, step := stepIndex, index, constant, kind := .theorem, slots := own, obstacle := none }
      let broken : IO Target := do
        let reason ← (step.errors[0]?.map describeError).getD (pure "it declares nothing")
        return { target with obstacle := some ⟨"error", reason⟩ }
      let some info := step.after.env.find? constant | targets := targets.push (← broken); continue
      let isClaim ← if info matches .thmInfo _ then pure true else runMeta step.after (isProp info.type)
      let inHeader (error : Message) := step.text.offset error.pos < decl.headerStop
      if info.type.hasSyntheticSorry || !decl.hasValue || !isClaim && !step.errors.isEmpty || step.syntaxErrors.any inHeader then
        targets := targets.push (← broken); continue
      let isAnswer := !isClaim && !own.isEmpty
      if !own.isEmpty then slotsOf := slotsOf.insert (ownerOf constant) own
      let used ← dependencies session step.after.env (meaning info)
      let inherited := used.flatMap fun used =>
        if userName used.name == ownerOf constant then #[] else (slotsOf.find? (userName used.name)).getD #[]
      let obstacle ← if !info.type.hasSorry && isClaim && !used.any hasSorry then pure none else
        runMeta step.after (obstacleOf session info isClaim (slotsOf.contains <| ownerOf ·))
      let kind := if isClaim then .theorem else if isAnswer then .answer else .definition
      targets := targets.push { target with kind, slots := inherited ++ own, obstacle }
  let asked := (targets.filter (·.kind != .answer)).flatMap (·.slots.map (·.owner))
  return targets.filterMap fun (target : Target) =>
    if target.kind != .answer || asked.contains target.name then some target
    else if (document.final.env.find? target.constant).all hasSorry then
      some { target with obstacle := target.obstacle <|> some ⟨"blocked", "no open theorem says what its value must be"⟩ }
    else none

def Document.stepOf (document : Document) (target : Target) : IO (Step × Decl) := do
  let some step := document.steps[target.step]? | throw (.userError s!"the answer breaks the file above {target.name}")
  let some decl := step.decls[target.index]? | throw (.userError s!"the answer breaks {target.name}")
  return (step, decl)

def answerEdits (text : Text) (slots : Array Slot) (answers : Answers) : Array Edit :=
  slots.filterMap fun slot => (answers.lookup slot.id).map (slot.edit text)

/-- Why the answers that were written into `answered` by `edits` do not do for a target. -/
def answerRefusal (answered : Document) (target : Target) (edits : Array Edit) : SessionM (Option String) := do
  let session ← read
  let (step, _) ← answered.stepOf target
  let some info := step.after.env.find? step.constants[target.index]! | return "the statement does not elaborate with this answer"
  if info.type.hasSyntheticSorry then return "the statement does not elaborate with this answer"
  for slot in target.slots do
    let some edit := edits.find? (·.span == slot.span) | return s!"the answer slot of {slot.owner} is not filled"
    let some holder := answered.steps[slot.step]? | continue
    if slot.step != target.step then
      if let some error := holder.errors[0]? then return s!"the answer does not elaborate: {← error.data.toString}"
    let earlier := edits.filter (·.span.start < slot.span.start)
    let start := earlier.foldl (fun start other => start + other.text.utf8ByteSize + other.span.start - other.span.stop) slot.span.start
    let statement := (← dependencies session step.after.env info.type.getUsedConstants).foldl (init := info.type) fun statement used =>
      if holder.constants.contains used.name then statement.replace fun part => if part.isConstOf used.name then valueOf? used else none
      else statement
    match ← withTermAt holder ⟨start, start + edit.text.utf8ByteSize⟩ (restatement session statement) with
    | some none => continue
    | some (some reason) => return s!"`{edit.text}` only restates the question: {reason}"
    | none => return s!"`{edit.text}` is not a term"
  return none

end Prove
