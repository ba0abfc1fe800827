import Prove.Candidates.Elaborated

/-! What the last check of a goal leaves for the next, which is often its repair. It saves time and decides nothing. -/

namespace Prove
open Lean

structure CheckCache where
  /-- The environment above the target, with lemmas that Lean derives on demand. -/
  env : Environment
  /-- What the last check ran, starting from there. -/
  traces : Array Trace

def CheckCache.of (context : CheckContext) (all : Array Elaborated) : CheckCache :=
  { env := context.place.state.env, traces := all.map (·.toTrace) }

/-- A check that took more heartbeats, about a fifth of a second, saves more by being resumed than its lemmas would. -/
private def cheapCheck := 3000 * 1000

/--
Lean derives lemmas such as `f.eq_1` wherever they are wanted, and sends them through the kernel each time. This moves
those of the last check above the target. Any proof can cite them in the user's file too: their names are reserved.
-/
private def CheckCache.warmed (cache : CheckCache) (state : State) : SessionM CheckCache := do
  let some last := cache.traces.back? | return cache
  if cache.traces.foldl (· + ·.heartbeats) 0 > cheapCheck then return cache
  -- `foldStage2` is the one walk that every release has: from 4.37 the imports are held in prefix trees.
  let derived := last.effect.after.env.toKernelEnv.constants.foldStage2 (s := #[]) fun found name info =>
    if !cache.env.contains name && isReservedName cache.env name && !hasSorry info then found.push name else found
  if derived.isEmpty then return cache
  let env ← runMeta { state with env := cache.env } do
    for name in derived do try executeReservedNameAction name catch _ => pure ()
    getEnv
  return if derived.any env.contains then { env, traces := #[] } else cache

def CheckContext.resuming (context : CheckContext) (cache : CheckCache) : SessionM CheckContext := do
  let { env, traces } ← cache.warmed context.place.state
  return { context with place.step.before.env := env, earlier := traces }

end Prove
