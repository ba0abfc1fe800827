import Lean

/-! What the rules of a search did, for tuning them. `Event` in `src/auto/trace.ts`. -/

namespace Prove.Auto
open Lean

/-- The search meets a goal, asks a rule for its moves, or runs tactics. -/
inductive Event.Kind | goal | propose | run
  deriving ToJson, BEq

/-- Tactics may fail, and anything may run out of heartbeats. A rule that throws or writes no Lean is broken. -/
inductive Event.Outcome | done | failed | exhausted | broken
  deriving ToJson

structure Event where
  kind : Event.Kind
  rule : Name
  /-- The goal or the tactics. -/
  text : String := ""
  outcome : Event.Outcome := .done
  error : Option String := none
  ms : Float := 0
  deriving ToJson

end Prove.Auto
