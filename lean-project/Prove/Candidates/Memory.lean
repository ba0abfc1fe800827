import Prove.Candidates.Trial

/-! What the last check of a goal leaves for the next, which is often its repair. It saves time and decides nothing. -/

namespace Prove
open Lean

structure Memory where
  /-- The environment above the target, with lemmas that Lean derives on demand. -/
  env : Environment
  /-- The last trial, which started from there. -/
  traces : Array Trace

def Memory.of (subject : Subject) (trial : Trial) : Memory :=
  { env := subject.place.state.env, traces := trial.runs.map (·.toTrace) }

/-- A trial that took more heartbeats, about a fifth of a second, saves more by being resumed than its lemmas would. -/
private def cheapTrial := 3000 * 1000

/--
Lean derives lemmas such as `f.eq_1` wherever they are wanted, and sends them through the kernel each time. This moves
those of the last trial above the target. Any proof can cite them in the user's file too: their names are reserved.
-/
private def Memory.warmed (memory : Memory) (state : State) : SessionM Memory := do
  let some last := memory.traces.back? | return memory
  if memory.traces.foldl (· + ·.heartbeats) 0 > cheapTrial then return memory
  let derived := last.effect.after.env.toKernelEnv.constants.foldStage2 (s := #[]) fun found name info =>
    if !memory.env.contains name && isReservedName memory.env name && !hasSorry info then found.push name else found
  if derived.isEmpty then return memory
  let env ← runMeta { state with env := memory.env } do
    for name in derived do try executeReservedNameAction name catch _ => pure ()
    getEnv
  return if derived.any env.contains then { env, traces := #[] } else memory

def Subject.remembering (subject : Subject) (memory : Memory) : SessionM Subject := do
  let { env, traces } ← memory.warmed subject.place.state
  return { subject with place.step.before.env := env, earlier := traces }

end Prove
