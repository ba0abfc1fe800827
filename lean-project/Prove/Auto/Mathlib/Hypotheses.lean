import Prove.Auto.Mathlib.Confinement
import Prove.Auto.Mathlib.Notions

/-! Using general hypotheses, whatever they are about. That is how one form of a statement follows from another. -/

namespace Prove.Auto
open Lean Meta

/-- Applies an implication whose conclusion is the target. -/
def backwardSteps : Rule where
  name := `backwardSteps
  moves goal := do
    let target ← targetOf goal
    let isArithmetic := (comparisonOn? (fun type => isNumberType type || isField type) target).isSome
    (← (← hypotheses).filterM (Option.isSome <$> premisesFor target ·)).mapM fun h =>
      return .plain s!"apply {← termText h} <;> try assumption" (target.isFalse || isArithmetic).toNat

/-- A general hypothesis that is to be false needs a counterexample, which is a witness like any other. -/
def counterexampleSteps : Rule where
  name := `counterexampleSteps
  least := 1
  moves goal := do
    unless (← targetOf goal).isFalse do return #[]
    let #[h] ← (← hypotheses).filterM fun h => return (← typeOf h).isForall | return #[]
    let name ← termText h
    return #[.plain s!"refine absurd {name} ?_\nclear {name}\nsimp only{bracketed (← existing negations)}" 1]

/-- Writes out Mathlib's names for compound claims, so that `grind` and the other rules can use their parts. -/
def libraryNotions : Rule where
  name := `libraryNotions
  moves goal := do
    let names ← compoundNotions (← formulas goal)
    let some location ← locationOf goal (·.getUsedConstants.any names.contains) | return #[]
    let isGiven ← (← hypotheses).anyM fun h => return names.contains (headName (← typeOf h))
    let cost := if isGiven && !names.contains (headName (← targetOf goal)) then 0 else 1
    return #[.plain s!"simp only{bracketed (← names.mapM (nameText ·))}{location}" cost]

/-- States what the instances of `Fact` and `NeZero` say. -/
def instanceFacts : Rule := .normalization `instanceFacts fun _ => do
  let facts ← (← getLocalInstances).filterMapM fun given => do
    let type ← typeOf given.fvar
    if let some p := type.app1? `Fact then return s!": {← termText p} := Fact.out"
    if type.isAppOfArity ``NeZero 3 then return s!":= NeZero.ne {← argumentText type.appArg!}" else return none
  if facts.isEmpty then return #[] else return #[← statements facts]

end Prove.Auto
