import Prove.Auto.Mathlib.Approximation

/-! Floors, ceilings and absolute values. -/

namespace Prove.Auto
open Lean Meta

/-- Gives a floor or a ceiling a name, with the two bounds that say all about it. -/
def namedFloors : Rule := .normalization `namedFloors fun goal => do
  let isFloor (t : Expr) := t.hasFVar && [`Int.floor, `Int.ceil].any (t.isAppOfArity · 5)
  let some t := (← innermost goal isFloor)[0]? | return #[]
  let laws := if t.isAppOf `Int.floor then #["floor_le", "lt_floor_add_one"] else #["le_ceil", "ceil_lt_add_one"]
  let facts ← laws.mapM fun law => return s!":= Int.{law} {← exactText t.appArg!}"
  return #[s!"{← statements facts}\ngeneralize {← exactText t} = {← freshName "n"} at *"]

private def isAbsolute (t : Expr) : Bool := t.isAppOfArity `abs 4

/-- A bound on `|t|` is two bounds on `t`. -/
def absoluteBounds : Rule := .normalization `absoluteBounds fun goal => do
  let isBound (p : Expr) := !p.isAppOf ``Not && (anyComparison? p).any fun (relation, a, _) =>
    (relation == .le || relation == .lt) && isAbsolute a
  return (← locationOf goal isBound).toArray.map (s!"simp only [gt_iff_lt, ge_iff_le, abs_lt, abs_le]{·}")

/-- Takes `|…|` away from the terms whose sign is plain. -/
def knownSigns : Rule := .normalization `knownSigns fun goal => do
  let laws ← ((← innermost goal isAbsolute).extract 0 16).filterMapM fun t => do
    let (a, zero) := (t.appArg!, ← zeroOf t)
    let proofOf := if isNumberType (← typeOf t) then (tacticFor · #["omega"]) else signProof
    if let some tactic ← proofOf (← mkLE zero a) then
      return some (t, s!"abs_of_nonneg (show 0 ≤ {← exactText a} by {tactic})")
    (← proofOf (← mkLE a zero)).mapM fun tactic => return (t, s!"abs_of_nonpos (show {← exactText a} ≤ 0 by {tactic})")
  let location ← locationOf goal fun p => laws.any (·.1.occurs p)
  return location.toArray.map (s!"simp only{bracketed (laws.map (·.2))}{·}")

/-- A case for each sign of the terms inside `|…|`. -/
def absoluteValues : Rule where
  name := `absoluteValues
  moves goal := do
    let all ← innermost goal isAbsolute
    if all.size > 4 then
      let bounds ← all.flatMapM fun t => do #["le_abs_self", "neg_le_abs"].mapM fun law => return s!"{law} {← exactText t.appArg!}"
      if ← proves s!"linarith{bracketed bounds}" (← targetOf goal) 12000 then return #[.plain s!"linarith{bracketed bounds}" 0]
    let chosen := all.extract 0 3
    let names ← hypothesisNames (2 * chosen.size)
    let splits ← chosen.mapIdxM fun i t => do
      let (equation, location) := (names[2 * i]!, (← locationOf goal t.occurs).getD "")
      let pattern := s!"⟨{equation}, {names[2 * i + 1]!}⟩"
      let cases := s!"rcases abs_cases {← typedText t.appArg!} with {pattern} | {pattern}"
      return s!"{cases} <;> simp only [{equation}]{location} <;> clear {equation}"
    return if splits.isEmpty then #[] else #[.plain (joined " <;>\n  " splits) (chosen.size / 3)]

end Prove.Auto
