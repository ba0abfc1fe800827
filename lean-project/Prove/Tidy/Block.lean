import Prove.Tidy.Draft

/-! Tactic blocks with the goals before each step, so that an edit is tried without running what stands above it. -/

namespace Prove.Tidy
open Lean Elab

structure Block where
  part : Elaborated
  steps : Array Syntax
  /-- The states in which each step ran. There are several below `<;>` and its kin. -/
  states : Array (Array (ContextInfo × List MVarId))
  /-- After the last step, so that it holds the proofs of their goals. -/
  final : MetavarContext

/-- Outer ones first. Unlike `nodes`, it also looks inside those that it finds. -/
def allNodes (stx : Syntax) : Array Syntax := Id.run do
  let mut found := #[]
  for node in stx.topDown (firstChoiceOnly := true) do found := found.push node
  return found

/-- The blocks of our text whose steps all ran, outer ones first. -/
def blocksOf (part : Elaborated) : Array Block :=
  let infos := part.effect.collect fun
    | context, .ofTacticInfo info => if isOriginal info.stx then some (context, info) else none
    | _, _ => none
  let byStart : Std.HashMap Nat (Array (ContextInfo × TacticInfo)) := infos.foldl (init := {}) fun all found =>
    all.insert (spanOf found.2.stx).start ((all.getD (spanOf found.2.stx).start #[]).push found)
  let statesOf (step : Syntax) := (byStart.getD (spanOf step).start #[]).foldl (init := #[]) fun states (context, info) =>
    let isNew := info.stx.getKind == step.getKind && spanOf info.stx == spanOf step && states.all (·.2 != info.goalsBefore)
    if isNew then states.push ({ context with mctx := info.mctxBefore }, info.goalsBefore) else states
  ((allNodes part.item.stx).filter isSequence).filterMap fun sequence => do
    let steps := stepsOf sequence
    let states := steps.map statesOf
    let ran := !steps.isEmpty && states.all (!·.isEmpty)
    guard (ran && (editable part).contains (spanOf sequence))
    let (_, last) ← (byStart.getD (spanOf steps.back!).start #[]).find? (·.2.stx.getKind == steps.back!.getKind)
    return { part, steps, states, final := last.mctxAfter }

/-- Runs tactics on goals within so many heartbeats, and gives what that cost. None unless they close them all. -/
def closingCost (goals : List MVarId) (tactics : String) (limit : Nat) : TermElabM (Option Nat) := do
  let .ok stx := Parser.runParserCategory (← getEnv) `tactic s!"(\n{tactics}\n)" | return none
  let start ← IO.getNumHeartbeats
  let attempt : TermElabM (Option Nat) := do
    let some first := goals.head? | return none
    let left ← Term.withoutErrToSorry <| Tactic.run first <| Tactic.withoutRecover do
      Tactic.setGoals goals
      Term.withSynthesize (Tactic.evalTactic stx)
    let cost := (← IO.getNumHeartbeats) - start
    return if left.isEmpty && !(← Core.getMessageLog).hasErrors && cost ≤ limit then some cost else none
  tryCatchRuntimeEx (withTheReader Core.Context ({ · with initHeartbeats := start, maxHeartbeats := limit }) attempt)
    fun _ => pure none

namespace Block

def text (block : Block) : Text := block.part.item.text

def stop (block : Block) : Nat := (spanOf block.steps.back!).stop

/-- Where a step starts, with the comment lines above it. -/
def start (block : Block) (index : Nat) : Nat := Id.run do
  let text := block.text
  let mut start := (spanOf block.steps[index]!).start
  while isBlank (text.lineBefore start) && text.lineStart start > 0 do
    let above := text.lineBefore (text.lineStart start - 1)
    unless above.startsWith (text.lineBefore start ++ "--") do break
    start := start - above.utf8ByteSize - 1
  return start

/-- A step and all after it. -/
def rest (block : Block) (index : Nat) : Span := ⟨block.start index, block.stop⟩

/-- The heartbeats of the steps from `index` on, after edits. None unless they close their goals within `limit`. -/
def cost? (block : Block) (index : Nat) (edits : Array Edit) (limit : Nat) : TidyM (Option Nat) := OptionT.run do
  let span := block.rest index
  let tactics := spaces (block.text.position span.start).column ++ block.text.edited span edits
  block.states[index]!.foldlM (init := 0) fun spent (context, goals) => do
    guard (spent < limit)
    let site : HoleSite := ⟨.missing, context, ← OptionT.mk (pure goals.head?)⟩
    let run := site.run { block.part.before with env := context.env } fun _ =>
      withTheReader Core.Context ({ · with options := context.options }) <|
        Term.withDeclName (context.parentDecl?.getD `goal) (closingCost goals tactics (limit - spent))
    return spent + (← OptionT.mk (Option.join <$> untilDeadline run))

/-- What the steps from `index` on cost as they stand. -/
def baseline? (block : Block) (index : Nat) : TidyM (Option Nat) :=
  block.cost? index #[] (2 * withTolerance block.part.heartbeats)

end Block

/-- Makes the edits that `propose` finds in each block. It looks until `deadline`, and skips what is already edited. -/
def editBlocks (deadline : Nat) (propose : Block → TidyM (Array Edit)) (isDear := true) : TidyM Unit := do
  let mut changes : Array Change := #[]
  for part in (← get).parts do
    if isDear && (← isRepeated part) then continue
    let mut edited : Array Edit := #[]
    for block in blocksOf part do
      if edited.any (·.span.contains (spanOf block.steps[0]!)) then continue
      let edits ← withReader ({ · with deadline }) (propose block)
      (edited, changes) := (edited ++ edits, changes.push (.of part edits))
  applyAll changes

end Prove.Tidy
