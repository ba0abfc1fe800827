import Prove.Base.Elaborate

/-!
Running a command as an editor does after an edit. Lean takes over from an earlier command the header and the leading
tactics that are the same, with their errors and heartbeats, so the effect is that of running all of it.
-/

namespace Prove
open Lean Language

/-- A command that has been run, in a form that another can resume from. -/
structure Trace where
  item : Parsed
  effect : Effect
  snapshot : Option (SyntaxGuarded (SnapshotTask DynamicSnapshot))
  /-- What it costs from the start, in Lean's own count of allocations. -/
  heartbeats : Nat
  milliseconds : Nat

def Trace.isOf (trace : Trace) (item : Parsed) : Bool := trace.item.text.source == item.text.source

/--
`earlier` must have been run from the same state, and in another request: Lean sets the cancellation token of the parts
that it has no use for.
-/
def resume (earlier : Option Trace) (item : Parsed) (state : State) : SessionM Trace := do
  if let some same := earlier.filter (·.isOf item) then return same
  let (start, startMs) := (← IO.getNumHeartbeats, ← IO.monoMsNow)
  let finish effect snapshot : IO Trace :=
    return { item, effect, snapshot, heartbeats := (← IO.getNumHeartbeats) - start, milliseconds := (← IO.monoMsNow) - startMs }
  -- A command that does not parse hides its other errors, which one that resumed from it would lack.
  unless item.syntaxErrors.isEmpty do return ← finish (← elaborate item state) none
  let new ← IO.Promise.new
  let effect ← elaborate item state (some { old? := earlier.bind (·.snapshot), new })
  new.resolve default
  finish effect (some ⟨item.stx, .finished none (← IO.wait new.result!)⟩)

end Prove
