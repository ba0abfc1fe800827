import Lean

/-!
Keeping the instances that tactics have found. Lean forgets them whenever the environment changes, and with Mathlib finding
them again is most of the time that a tactic takes.
-/

namespace Prove.Auto
open Lean Meta

/--
A tactic notes in the environment each module that it takes a macro from. The search goes back to an earlier environment
after every try, so all are noted beforehand. Older releases of Lean take no such notes.
-/
def noteAllModules : MetaM Unit := by first
  | exact do for name in (← getEnv).header.moduleNames do [false, true].forM (recordExtraModUse name)
  | exact pure ()

private def anyKey (cache : SynthInstanceCache) : Option SynthInstanceCacheKey := Id.run do
  for (key, _) in cache do return key
  return none

/--
Runs `x`, which adds no instance, and keeps those that were known before it. A mark among them tells whether they have been
forgotten, since merging them after every step would take a tenth of the time.
-/
def keepingInstances {α : Type} (x : MetaM α) : MetaM α := do
  let known := (← get).cache.synthInstance
  let some key := anyKey known | x
  let mark := { key with type := mkConst (← mkFreshId) }
  let restored (cache : SynthInstanceCache) := if cache.contains mark then cache.erase mark else cache.foldl (·.insert) known
  modify ({ · with cache.synthInstance := known.insert mark none })
  try x finally modify fun state => { state with cache.synthInstance := restored state.cache.synthInstance }

/-- `grind` adds a lemma to the environment for the proof inside each of Mathlib's numerals, unless it has one. -/
def noteNumerals (terms : Array Expr) : MetaM Unit := keepingInstances do
  for t in terms do
    if t.isAppOf ``OfNat.ofNat && !t.hasLooseBVars && !t.hasFVar then discard (abstractNestedProofs t)

end Prove.Auto
