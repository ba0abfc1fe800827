import Prove.Candidates.Draft
import Prove.Compare

/-! A draft, gated and elaborated from the saved state above the target. -/

namespace Prove
open Lean

/-- An item as Lean ran it. -/
structure Run extends Trace where
  before : State
  /-- Where its part of the sketch's text starts and stops. The target's attributes and the like lie outside. -/
  span : Span
  decl : Decl
  /-- What it declared, its own constant first. -/
  constants : Array Name

def stateAfter (subject : Subject) (runs : Array Run) : State :=
  (runs.back?.map (·.effect.after)).getD subject.place.state

/-- Runs an item after those that are `done`. -/
private def Run.of (subject : Subject) (done : Array Run) (item : Item) (span : Span) (decl : Decl) : GateM Run := do
  let before := stateAfter subject done
  let isSameState := (subject.earlier.zip done).all fun (trace, run) => trace.isOf run.item
  let trace ← resume (if isSameState then subject.earlier[done.size]? else none) item before
  let effect := trace.effect
  let own := (constantOf? before effect.after decl.id).toArray
  -- Searching the info trees is slow, and a plain lemma declares nothing else.
  let isPlain := item.isLemma && (item.stx.find? (·.isOfKind ``Parser.Term.letRecDecl)).isNone
  let others := if isPlain then #[] else (effect.declared.filter fun (name, at_) =>
    span.contains at_ && !before.env.contains name && !own.contains name).map (·.1)
  return { trace with before, span, decl, constants := own ++ others }

def Run.code (run : Run) : String := run.item.text.get run.span

def Run.constant? (run : Run) : Option ConstantInfo := run.constants[0]?.bind run.effect.after.env.find?

def Run.holes (run : Run) : Array Syntax := (holesIn run.item.stx).filter (run.span.contains <| spanOf ·)

structure Trial where
  helpers : Array Run
  main : Run

def Trial.runs (trial : Trial) : Array Run := trial.helpers.push trial.main

def Trial.text (trial : Trial) : String := paragraphs (trial.runs.map (·.code))

/-- For each run, whether the goal's own declaration needs it. -/
def Trial.needed (trial : Trial) : Array Bool := (neededBy trial.main.item.stx (trial.helpers.map (·.item))).push true

def Trial.failed (trial : Trial) : Bool := trial.runs.any (!·.effect.errors.isEmpty)

def runHelpers (subject : Subject) (items : Array Item) : GateM (Array Run) := do
  let mut runs := #[]
  for item in items do
    gateCommand subject.policy (stateAfter subject runs) item.stx
    let run ← Run.of subject runs item item.text.all item.decl
    gateDefinitions run.before run.effect.after run.constants
    runs := runs.push run
  return runs

/-- The target is run inside its own command, of which only the value is new. -/
private def runMain (subject : Subject) (helpers : Array Run) (value : String) : GateM Run := do
  let (place, state) := (subject.place, stateAfter subject helpers)
  let (lead, trail) := if subject.isRoot then (place.lead, place.trail) else ("", "")
  let code := subject.goal.header ++ value
  let item : Item := parseOne (lead ++ code ++ trail) state
  let span : Span := ⟨lead.utf8ByteSize, lead.utf8ByteSize + code.utf8ByteSize⟩
  let some decl := item.decls[if subject.isRoot then place.target.index else 0]? | refuse "the proof does not parse"
  let valueStart := span.start + subject.goal.header.utf8ByteSize
  if decl.headerStop != valueStart && item.syntaxErrors.isEmpty || decl.headerStop > valueStart then
    refuse "the proof must start with `:=`, and leave the statement as it is"
  if subject.isRoot then
    for part in nodes (fun stx => stx.getPos?.any (·.byteIdx ≥ valueStart)) item.stx do
      if (spanOf part).start < span.stop then Gate.walk subject.policy state part
  else gateCommand subject.policy state item.stx
  let run ← Run.of subject helpers item span decl
  gateDefinitions state run.effect.after (run.constants.extract 1 run.constants.size)
  return run

/-- Whether the goal's header still says what it said without the helpers. -/
def Trial.keepsMeaning (trial : Trial) (subject : Subject) : SessionM Bool := do
  let some new := trial.main.constant? | return false
  let after := trial.main.effect.after
  if subject.isRoot && subject.place.target.kind == .definition then
    let old ← subject.place.constant
    return Compare.run (Compare.ownConstants subject.place.step.after.env) after.env (Compare.contents old new)
  else if subject.isRoot && trial.helpers.isEmpty then return true
  else return (← keyOf after.env new.type) == subject.goal.key

def tryDraft (subject : Subject) (draft : Draft) : GateM Trial := do
  let parse (value : String) := (parseOne (subject.goal.header ++ value) subject.place.state).stx
  let needed := if draft.helpers.isEmpty then #[] else neededBy (mkNullNode (draft.values.map parse)) draft.helpers
  -- An open lemma that nothing cites yet may be meant for the proof of a later one.
  let spare := mkNullNode ((draft.helpers.filter (·.isOpen)).map (·.stx))
  let wanted :=
    (draft.helpers.zip (needed.zip (neededBy spare draft.helpers))).filter fun (_, needed, spare) => needed || spare
  let helpers ← runHelpers subject (wanted.map (·.1))
  let some first := draft.values[0]? | refuse "only the text between the EVOLVE-BLOCK markers may change"
  let main ← runMain subject helpers first
  unless main.effect.errors.isEmpty do
    for value in draft.values.extract 1 draft.values.size do
      let main ← runMain subject helpers value
      if main.effect.errors.isEmpty then return { helpers, main }
  return { helpers, main }

end Prove
