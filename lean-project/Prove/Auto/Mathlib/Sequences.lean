import Prove.Auto.Mathlib.ClosedForms
import Prove.Auto.Mathlib.Instances

/-!
Sequences that hypotheses define by recurrence. Their first terms are computed, and a closed form or a period that those
follow is proved by induction.
-/

namespace Prove.Auto
open Lean Meta

/-- `grind` gives up on many remainders, and `omega` needs each index in one form. -/
private def byRemainders : String :=
  let indices := "Nat.mul_succ, Nat.mul_zero, Nat.add_assoc, Nat.add_zero, Nat.reduceAdd, Nat.reduceSub, Nat.reduceSubDiff"
  s!"(try simp only [{indices}] at *); omega"

/-- A computed term. Unless a hypothesis gives it outright, `source` is a recurrence and its argument. -/
private structure Entry where
  value : Fraction
  source : Option (Expr × Nat) := none
  /-- How far back the recurrence looks. -/
  reach : Nat := 0

private def computedTerms := 66

/-- The last term of `f` in an instance of `source`, if that is linear in it. With `symbolic`, earlier ones may be unknown. -/
private def nextEntry (f : Expr) (symbolic : Bool) (known : Std.HashMap Nat Entry) (source equation : Expr) :
    OptionT FormM (Nat × Entry) := do
  let some (type, left, right) := equation.eq? | failure
  let calls := (subterms #[equation]).filter fun t => t.isApp && t.appFn! == f
  guard !calls.any (·.hasLooseBVars)
  let indices ← calls.mapM fun call => OptionT.mk (evaluate (Int.toNat <$> number call.appArg!) : AutoM _)
  let index := indices.foldl max 0
  guard (!calls.isEmpty && !known.contains index && (symbolic || indices.all fun i => i == index || known.contains i))
  let unknowns ← get
  let gap (q : Rat) : FormM Fraction := do
    let values ← indices.mapM fun i =>
      if i == index then rationalTerm type q else known[i]?.elim (pure (f.app (mkNatLit i))) (·.value.toTerm type unknowns)
    let side (e : Expr) := fractionOf (e.replace fun t => (calls.idxOf? t).map (values[·]!))
    return (← side left) - (← side right)
  let (atZero, atOne, atTwo) := (← gap 0, ← gap 1, ← gap 2)
  let slope := atZero - atOne
  guard (slope.numerator.degree == 0 && slope.coefficient [] != 0 && (atOne - atTwo - slope).numerator.terms.isEmpty)
  let value := atZero * .ofRat (1 / slope.coefficient [])
  guard (value.numerator.terms.length ≤ 8 && value.numerator.degree ≤ 8 && (← get).size ≤ 8)
  guard ((value.numerator.content * value.denominator).log2 < 200)
  let moving := (calls.zip indices).filterMap fun (call, i) => if call.occurs source then none else some i
  return (index, { value, reach := index - moving.foldl min index })

private def firstTerms (f : Expr) (recurrences : Array Expr) (symbolic : Bool) : FormM (Std.HashMap Nat Entry) := do
  let mut known := {}
  for h in (← hypotheses).filter fun _ => !symbolic do
    if let some (index, entry) ← (nextEntry f false known (← typeOf h) (← typeOf h)).run then known := known.insert index entry
  for n in [0:if symbolic then 26 else computedTerms] do
    if n > known.size + 8 then break
    for h in recurrences do
      let mut claim ← instantiateForall (← typeOf h) #[mkNatLit n]
      if let some (premise, conclusion) := claim.arrow? then
        if (← truthOf premise) < 2 then continue
        claim := conclusion
      if let some (index, entry) ← (nextEntry f symbolic known (← typeOf h) claim).run then
        known := known.insert index { entry with source := (h, n) }
  -- The terms that it starts from stand for themselves.
  for (unknown, i) in (← get).zipIdx do
    if unknown.isApp && unknown.appFn! == f then
      if let some index := unknown.appArg!.nat? then known := known.insert index { value := ⟨.monomial [i], 1⟩ }
  return known

/-- Claims about the terms at `period * k + start` and the next few, or failing that about their remainders. -/
private def claimsFor (f : Expr) (known : Std.HashMap Nat Entry) (unknowns : Array Expr) (numerals : Array Nat)
    (modulus : Option Nat) (period start width : Nat) (k : String) : OptionT MetaM (Array String) :=
  (Array.range width).mapM fun j => do
    let values := (((Array.range 16).map fun i => known[period * i + start + j]?).takeWhile (·.isSome)).reduceOption.map (·.value)
    guard (values.size > 2)
    let index := s!"{if period == 1 then "" else s!"{period} * "}{k}{if start + j == 0 then "" else s!" + {start + j}"}"
    let left := s!"{← termText f} ({index})"
    if let some m := modulus then
      let #[r] := distinct (values.map fun (value : Fraction) => value.numerator.coefficient [] % (m : Int)) | failure
      guard (values.all (·.numerator.degree == 0))
      return s!"{left} % {m} = {r}"
    -- Constants with a longer period are easier to prove than a power of `-1`.
    let alternates := values.size > 4 && (values[0]! - values[2]!).numerator.terms.isEmpty && (values[2]! - values[4]!).numerator.terms.isEmpty
    let some form := if period ≤ 2 && !alternates then formOf values numerals else polynomialForm values | failure
    form.claim (← typeOf f).bindingBody! unknowns left k

private def solvedRecurrence (goal : MVarId) (f : Expr) (symbolic : Bool) : AutoM (Option String) := do
  let recurrences ← (← universalHypotheses).filterM fun h => do
    let p ← typeOf h
    return isNatType p.bindingDomain! && mentions p f
  if recurrences.isEmpty then return none
  let (known, unknowns) ← (firstTerms f recurrences symbolic).start
  let first := known.fold (fun least index _ => min least index) computedTerms
  let order := known.fold (fun most _ entry => max most entry.reach) 1
  let (k, key, dropped) := (← freshName "k", ← freshName "key", s!"clear {← termsText recurrences}")
  let terms := subterms (← formulas goal)
  let moduli := distinct (((terms.filterMap remainderOf?).filter (mentions ·.1 f)).map (·.2))
  let others := subterms (← (← formulas goal).filterM fun p => not <$> recurrences.anyM fun h => return (← typeOf h) == p)
  let arguments := ((others.filter fun t => t.isApp && t.appFn! == f).map (·.appArg!)).filter fun e =>
    symbolic || e.nat?.all fun n => known[n]?.all (·.source.isSome)
  for modulus in #[none] ++ moduli.map some do
    for period in [1:21] do
      for start in [first:first + 2] do
        let width := max period order
        let recurrenceAt (i : Nat) := (known[i]?.bind (·.source)).map (·.1)
        unless (List.range' (start + width) 4).all fun i => recurrenceAt i == recurrenceAt (i + period) do continue
        let some claims ← (claimsFor f known unknowns (terms.filterMap (·.nat?)) modulus period start width k.toString).run
          | continue
        let instances (offset : String) (indices : Array Nat) : AutoM String := do
          let lines ← (indices.filterMap fun i => known[i]?.bind (·.source)).mapM fun (h, n) => do
            let premise := if (← typeOf h).bindingBody!.isForall then " (by omega)" else ""
            return s!"have := {← termText h} ({offset}{n}){premise}"
          return joined "; " (lines.push dropped)
        let uses ← (arguments.filter (!·.hasLooseBVars)).mapM fun e => do
          if let some n := e.nat? then return s!":= {key} {(n - start) / period}"
          let shifted ← argumentText (← if start == 0 then pure e else mkSub e (mkNatLit start))
          return s!":= {key} {if period == 1 then shifted else s!"({shifted} / {period})"}"
        let evaluated := if arguments.any (·.nat?.isSome) then "\nnorm_num at *" else ""
        let keeps := arguments.any (·.hasLooseBVars) || period == 1 && start == 0 && modulus.isNone
        let finish ← if modulus.isSome then pure byRemainders else byArithmetic (← typeOf f).bindingBody! k
        let stated ← statements (distinct uses)
        let ending := if !keeps then s!"{stated}\nclear {key}{evaluated}"
          else if width == 1 then "skip" else s!"replace {key} := fun {k} => ({key} {k}).1"
        return some s!"have {key} ({k} : ℕ) : {joined " ∧ " claims} := by
  induction {k} with
  | zero => {← instances "" (Array.range (start + width))}; {if modulus.isSome then finish else "grind"}
  | succ {k} _ => {← instances s!"{if period == 1 then "" else s!"{period} * "}{k} + " (Array.range' (start + width) period)}; {finish}
{dropped}
{ending}"
  return none

/-- For a term that is far, or whose index is no numeral. -/
def recurrences : Rule where
  name := `recurrences
  moves goal := do
    let formulas ← formulas goal
    let far := (subterms (formulas.extract 0 1 ++ formulas.filter (!·.isForall))).filter fun t =>
      t.isApp && t.appFn!.isFVar && t.appArg!.nat?.all (· > 16)
    let some f ← (far.map (·.appFn!)).findM? fun f =>
      return (← typeOf f).arrow?.any fun (domain, range) => isNatType domain && (isNumberType range || isField range)
      | return #[]
    return (← [false, true].findSomeM? (solvedRecurrence goal f)).toArray.map (.plain · 0)

/-- Induction that starts at the lower bound of a variable. -/
def inductionFrom : Rule where
  name := `inductionFrom
  moves goal := do
    unless (← read).definitions.isEmpty && (← invitesInduction goal) do return #[]
    (← hypotheses).filterMapM fun h => OptionT.run do
      let some (relation, low, n) := comparisonOn? isNatType (← typeOf h) | failure
      guard ((relation == .le || relation == .lt) && n.isFVar && mentions (← targetOf goal) n)
      let start := (← OptionT.mk (pure low.nat?)) + (relation == .lt).toNat
      guard (start > 0)
      let (name, bound) := (← termText n, ← termText h)
      return .induction s!"replace {bound} : {start} ≤ {name} := by omega\ninduction {name}, {bound} using Nat.le_induction" 0

/-- Induction in both directions, for the value of an unknown function at any integer. -/
def integerInduction : Rule where
  name := `integerInduction
  moves goal := do
    if (← universalHypotheses).isEmpty then return #[]
    let arguments := ((subterms #[← targetOf goal]).filter isUnknownCall).map (·.appArg!)
    let integers ← (distinct arguments).filterM fun x => pure x.isFVar <&&> do return (← typeOf x).isConstOf ``Int
    (integers.extract 0 1).mapM fun x => return .induction s!"induction {← termText x} using Int.induction_on" 1

end Prove.Auto
