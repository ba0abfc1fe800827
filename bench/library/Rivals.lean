import Mathlib
import Lean.LibrarySuggestions.MePo
import Lean.LibrarySuggestions.SineQuaNon

/-! For each theorem in `THEOREMS`, a line with the first 32 premises of MePo and of SineQuaNon among those before it. -/

open Lean Meta LibrarySuggestions

def placeOf (name : Name) : MetaM (Nat × Nat) :=
  return (((← getEnv).getModuleIdxFor? name).elim 0 (·.toNat), (← findDeclarationRanges? name).elim 0 (·.range.pos.line))

set_option maxHeartbeats 0 in
run_meta for name in ((← IO.getEnv "THEOREMS").get!.splitOn " ").map String.toName do
  let (module, line) ← placeOf name
  let filter (other : Name) : MetaM Bool := do
    let home := ((← getEnv).getModuleIdxFor? other).elim 0 (·.toNat)
    pure (wasOriginallyTheorem (← getEnv) other) <&&> (pure (home < module) <||> pure (home == module) <&&> return (← placeOf other).2 < line)
  let lists ← forallTelescope (← getConstInfo name).type fun _ conclusion => do
    let goal := (← mkFreshExprMVar conclusion).mvarId!
    [mepoSelector (useRarity := true), sineQuaNonSelector].mapM fun selector => do
      let found ← (← selector goal { maxSuggestions := 2000, filter }).filterM (filter ·.name)
      return (found.extract 0 32).map (toString ·.name)
  IO.println (toJson lists).compress
