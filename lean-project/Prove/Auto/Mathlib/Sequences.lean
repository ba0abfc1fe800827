import Prove.Auto.Mathlib.Instances
import Prove.Auto.Algebra.Linear

/-!
Far terms of a sequence that hypotheses define by recurrence. Its first terms are computed, and a period or a polynomial
that they follow is proved by induction.
-/

namespace Prove.Auto
open Lean Meta

/-- A computed term. Unless a hypothesis gives it outright, `source` is a recurrence and its argument. -/
private structure Entry where
  value : Rat
  source : Option (Expr × Nat) := none
  /-- How far back the recurrence looks. -/
  reach : Nat := 0

private def computedTerms := 45

/-- The term of `f` that an equation gives, if it is linear in the only one that is not `known`. -/
private def nextEntry (f : Expr) (known : Std.HashMap Nat Entry) (equation : Expr) : AutoM (Option (Nat × Entry)) := evaluate do
  let some (type, left, right) := equation.eq? | failure
  let calls := (subterms #[equation]).filter fun t => t.isApp && t.appFn! == f
  let indices ← calls.mapM fun call => return (← number call.appArg!).toNat
  let #[index] := distinct (indices.filter (!known.contains ·)) | failure
  let gap (q : Rat) : AutoM Rat := do
    let values ← indices.mapM fun i => rationalTerm type ((known[i]?.map (·.value)).getD q)
    let valueOf (side : Expr) := rational (side.replace fun t => (calls.idxOf? t).map (values[·]!))
    return (← valueOf left) - (← valueOf right)
  let value := (← gap 0) / ((← gap 0) - (← gap 1))
  guard ((← gap value) == 0 && (value.num.natAbs * value.den).log2 < 200)
  return (index, { value, reach := index - indices.foldl min index })

private def firstTerms (f : Expr) (recurrences : Array Expr) : AutoM (Std.HashMap Nat Entry) := do
  let mut known := {}
  for h in ← hypotheses do
    if let some (index, entry) ← nextEntry f known (← typeOf h) then known := known.insert index entry
  for n in [0:computedTerms] do
    for h in recurrences do
      let mut claim ← instantiateForall (← typeOf h) #[mkNatLit n]
      if let some (premise, conclusion) := claim.arrow? then
        if (← truthOf premise) < 2 then continue
        claim := conclusion
      if let some (index, entry) ← nextEntry f known claim then
        known := known.insert index { entry with source := (h, n) }
  return known

/-- A polynomial in `k` for the terms at `period * k + start`, and its denominator. -/
private def closedForm (known : Std.HashMap Nat Entry) (period start : Nat) : Option (Polynomial × Nat) := do
  let values ← (Array.range ((computedTerms - 3 - start) / period)).mapM fun k => known[period * k + start]?.map (·.value)
  let scale : Nat := values.foldl (fun lcm (q : Rat) => Nat.lcm lcm q.den) 1
  let points := values.mapIdx fun k (q : Rat) => (#[(k : Int)], q.num * (scale / q.den : Nat))
  let (p, denominator) ← (List.range (min 4 (values.size - 1))).findSome? fun degree => fit (monomialsUpTo 1 degree) points
  return (p, denominator * scale)

def farTerms : Rule where
  name := `farTerms
  moves goal := do
    let far := (← closedSubterms goal).filter fun t => t.isApp && t.appFn!.isFVar && t.appArg!.nat?.any (· > 30)
    let some f := far[0]?.map (·.appFn!) | return #[]
    let recurrences ← (← universalHypotheses).filterM fun h => do
      let p ← typeOf h
      return isNatType p.bindingDomain! && mentions p f
    if recurrences.isEmpty then return #[]
    let known ← firstTerms f recurrences
    let first := known.fold (fun least index _ => min least index) computedTerms
    let order := known.fold (fun most _ entry => max most entry.reach) 1
    let (name, k, key) := (← termText f, ← freshName "k", ← freshName "key")
    let dropped := s!"clear {← termsText recurrences}"
    for period in [1:13] do
      for start in [first:first + 2] do
        let width := max period order
        let recurrenceAt (i : Nat) := (known[i]?.bind (·.source)).map (·.1)
        unless (List.range' (start + width) 12).all fun i => recurrenceAt i == recurrenceAt (i + period) do continue
        let some forms := (Array.range width).mapM fun j => closedForm known period (start + j) | continue
        let claims := forms.mapIdx fun j (p, d) =>
          s!"{name} ({period} * {k} + {start + j}) = {if d == 1 then p.text #[k.toString] else s!"{p.factorText #[k.toString]} / {d}"}"
        let instances (offset : String) (indices : Array Nat) : AutoM String := do
          let lines ← (indices.filterMap fun i => known[i]?.bind (·.source)).mapM fun (h, n) => do
            let premise := if (← typeOf h).bindingBody!.isForall then " (by omega)" else ""
            return s!"have := {← termText h} ({offset}{n}){premise}"
          return joined "; " (lines.push dropped)
        let uses ← statements (far.filterMap fun t => t.appArg!.nat?.map fun n => s!":= {key} {(n - start) / period}")
        return #[.plain
s!"have {key} ({k} : ℕ) : {joined " ∧ " claims} := by
  induction {k} with
  | zero => {← instances "" (Array.range (start + width))}; grind
  | succ {k} _ => {← instances s!"{period} * {k} + " (Array.range' (start + width) period)}; grind
{uses}
clear {key}
{dropped}
norm_num at *" 0]
    return #[]

end Prove.Auto
