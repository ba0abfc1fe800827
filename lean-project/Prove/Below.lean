import Prove.Channel
import Prove.Goals.Questions

/-! The method `below`: a theorem further down the file from which a target follows in one step. -/

namespace Prove.Below
open Lean

private def mostCandidates := 6
private def heartbeats := 4000

private def proofsFrom (name : String) : List String :=
  [s!"exact {name}", s!"intros; apply {name} <;> assumption", s!"simpa using {name}", s!"have := @{name}; grind"]

/-- The later theorems that do not rest on the target, those first whose statements have most in common with it. -/
private def candidates (place : Place) : IO (Array (Step × Decl × Name)) := do
  let own := (← place.constant).type.getUsedConstants
  let steps := place.file.document.steps
  let scored := (steps.extract (place.target.step + 1) steps.size).flatMap fun step =>
    (step.decls.zip step.constants).filterMap fun (decl, name) => do
      let info ← (step.after.env.find? name).filter fun info => decl.isTheorem && !decl.isExample && !info.type.hasSorry
      let used := info.type.getUsedConstants
      let shared := (used.filter own.contains).size
      return (100 * shared / (used.size + own.size - shared + 1), step, decl, name)
  let restsOnTarget (step : Step) (name : Name) :=
    (withAuxiliaries place.step.before.env step.after.env name).any (·.name == place.target.constant)
  let ranked := (scored.insertionSort (·.1 > ·.1)).map (·.2)
  return (ranked.extract 0 mostCandidates).filter fun (step, _, name) => !restsOnTarget step name

/-- Whether the target's statement, moved behind `step`, has this proof, which needs `name` and not the target itself. -/
private def follows (place : Place) (step : Step) (name : Name) (proof : String) : SessionM Bool := do
  let state := withOptions { place.state with env := step.after.env } (maxHeartbeats.set · heartbeats)
  let command := parseOne (withPrefixes place.step.opens s!"{place.header} := by {proof}") state
  let some decl := command.decls[0]?.filter fun _ => command.syntaxErrors.isEmpty | return false
  let id := unspeakable "below"
  let effect ← elaborate { command with stx := redeclare command.stx decl id true } state
  let some moved := (constantOf? state effect.after (.str decl.id.getPrefix id)).bind effect.after.env.find? | return false
  let cited := ((withAuxiliaries state.env effect.after.env moved.name).flatMap references).map ownerOf
  pure (effect.errors.isEmpty && cited.contains (ownerOf name) && !cited.contains (ownerOf place.target.constant)) <&&>
    return (← keyOf effect.after.env moved.type) == (← keyOf place.step.after.env (← place.constant).type)

private def below (context : CheckContext) (_ : Json) : GateM Json := do
  let place := context.place
  for (step, decl, name) in ← candidates place do
    let written := spell step.after.env ((userName name).replacePrefix (scopeOf place.state).currNamespace .anonymous)
    let some proof ← (proofsFrom written).findM? (liftM <| follows place step name ·) | continue
    let isOpen := (withAuxiliaries step.before.env step.after.env name).any hasSorry
    return json% { name: $(spell step.after.env (userName name)), line: $((step.positionOf decl).line), proof: $proof, isOpen: $isOpen }
  return .null

def methods : List ContextMethod := [⟨"below", below⟩]

end Prove.Below
