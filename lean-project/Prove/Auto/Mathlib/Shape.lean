import Prove.Auto.Algebra.Constraints
import Prove.Auto.Moves.Numbers
import Prove.Auto.Moves.Recursion

/-! What a goal is about, as far as that decides among Mathlib's tactics. -/

namespace Prove.Auto
open Lean Meta

def anyOperation? : Expr → Option (Operator × Expr × Expr) := operationOn? fun _ => true

def anyComparison? : Expr → Option (Relation × Expr × Expr) := comparisonOn? fun _ => true

def isNonlinear (t : Expr) : Bool :=
  match anyOperation? t with
  | some (.mul, a, b) => a.hasFVar && b.hasFVar
  | some (.pow, a, _) => a.hasFVar
  | some (.div, _, b) => b.hasFVar && isField (t.getArg! 0)
  | _ => false

/-- The denominator of a division in a field, unless it is a number. -/
def denominator? (t : Expr) : Option Expr := do
  guard ((t.isAppOfArity ``HDiv.hDiv 6 || t.isAppOfArity ``Inv.inv 3) && isField (t.getArg! 0))
  guard (t.appArg!.hasFVar || t.appArg!.getUsedConstants.any [`Real.sqrt, `Real.pi, `Real.log].contains)
  return t.appArg!

/-- A call of a function that is a variable of the goal. -/
def isUnknownCall (t : Expr) : Bool := t.isApp && (t.getAppFn.isFVar || t.isAppOf `DFunLike.coe)

/-- The base and the exponent, if both are real. -/
def realPower? : Expr → Option (Expr × Expr)
  | mkApp6 (.const ``HPow.hPow _) (.const `Real _) (.const `Real _) _ _ base exponent => some (base, exponent)
  | _ => none

/--
As `typedText`. A real exponent that is closed or a power, a numeral inside a cast and the ends of a closed range would read back in another
type, so then all numerals get theirs. Nothing can follow a numeral with a dot.
-/
def exactText (e : Expr) : MetaM String :=
  let isAmbiguous (t : Expr) := (realPower? t).any (fun (_, exponent) => !exponent.hasFVar || (exponent.find? (realPower? · |>.isSome)).isSome)
    || (anyCast? t).any (·.nat?.isSome) || isBigOperator t && !(t.getArg! 3).hasFVar && isField (t.getArg! 1)
  let numericTypes := (e.find? isAmbiguous).isSome
  withOptions (·.setBool `pp.numericTypes numericTypes |>.setBool `pp.fieldNotation false) (typedText e)

/-- The term and the modulus of a remainder or a divisibility by a numeral. -/
def remainderOf? (t : Expr) : Option (Expr × Nat) :=
  match operation? t, comparison? t with
  | some (.mod, e, m), _ | _, some (.dvd, m, e) => (m.nat?.filter (· > 1)).map (e, ·)
  | _, _ => none

/-- The closed terms that pass the test, and have no such term in their last argument. -/
def innermost (goal : MVarId) (test : Expr → Bool) : MetaM (Array Expr) :=
  return (← closedSubterms goal).filter fun t => test t && !(subterms #[t.appArg!]).any test

/-- The numbers that a hypothesis says are prime, each with the name of that hypothesis. -/
def knownPrimes : MetaM (Array (Expr × String)) := do
  (← hypotheses).filterMapM fun h => do ((← typeOf h).app1? `Nat.Prime).mapM fun p => return (p, ← termText h)

/-- The part and the whole, if they are of this kind of collection. Later releases of Mathlib write `⊆` for `≤`. -/
def subset? (kind : Name) (p : Expr) : Option (Expr × Expr) := do
  guard ((p.isAppOfArity ``HasSubset.Subset 4 || p.isAppOfArity ``LE.le 4) && (p.getArg! 0).isAppOf kind)
  return (p.getArg! 2, p.appArg!)

def Relation.symbol : Relation → String
  | .eq => "=" | .ne => "≠" | .le => "≤" | .lt => "<" | .dvd => "∣"

/-- A hypothesis `∀ x, x ∈ set ↔ p` about a variable that is a `Finset`. -/
structure Description where
  (hypothesis set type : Expr)
  /-- Closed, as a function of the element. -/
  predicate : Expr

def descriptions : MetaM (Array Description) := do
  (← hypotheses).filterMapM fun h => OptionT.run do
    let .forallE name type (mkApp2 (.const ``Iff _) member p) info ← typeOf h | failure
    let some (set, .bvar 0) := membership? member | failure
    guard ((member.getArg! 1).isAppOf `Finset && set.isFVar && !p.hasFVar)
    return ⟨h, set, type, .lam name type p info⟩

def zeroOf (e : Expr) : MetaM Expr := do mkNumeral (← typeOf e) 0

/-- The first of the tactics that proves a side condition. -/
def tacticFor (p : Expr) (tactics := #["positivity", "linarith"]) : AutoM (Option String) :=
  tactics.findM? fun tactic => (pure (tactic != "linarith") <||> followsLinearly p) <&&> proves tactic p

/-- The calls that recurse on a term in one of the variables, without the numeral that may be added to that term. -/
private def recursionsIn (naturals formulas : Array Expr) : Array Expr :=
  let ranges := ((subterms formulas).filter isBigOperator).map (·.getArg! 3)
  (subterms formulas).filterMap fun t => do
    guard (t.isApp && (isUnknownCall t || (anyOperation? t).any (·.1 == .pow)
      || [`Nat.factorial, `Nat.choose, `Nat.fib, ``List.range].contains (headName t)
      || [`Finset.range, `Finset.Icc, `Finset.Ico].contains (headName t) && ranges.any t.occurs))
    guard (naturals.any (mentions t.appArg!))
    match operation? t.appArg! with
    | some (.div, a, _) => if a.hasFVar then some t else none
    | _ => some (t.appFn!.app (splitOffset t.appArg!).1)

/--
Whether a variable stands where a definition recurses. Facts about it would then get in the way of an induction. In the
step of one, the target and the hypothesis have the same calls.
-/
def invitesInduction (goal : MVarId) : AutoM Bool := do
  let (formulas, naturals) := (← formulas goal, ← natVariables goal)
  let wanted := recursionsIn naturals (formulas.extract 0 1)
  let given := recursionsIn naturals ((formulas.extract 1).filter fun p => !p.isForall || p.isArrow)
  if wanted.any (!given.contains ·) || wanted.isEmpty && !given.isEmpty then return true
  (← definitionsIn formulas).anyM (isRecursiveDefinition ·) <||> (← dataVariables).anyM fun x => do
    let type ← typeOf x
    return !isNatType type && (← inductiveOf? type).any (·.isRec)

/--
The moves that cost nothing, as a normalization. Closers take far longer than most moves, so this saves their turn on the
goals in between. It leaves a goal alone that invites induction.
-/
def Rule.eager (rule : Rule) (fallback : Fallback := .closers) : Rule :=
  { rule with fallback, moves := fun goal => do
      if ← invitesInduction goal then return #[]
      return ((← rule.moves goal).filter (·.cost == 0)).map ({ · with kind := .normalization }) }

/-- For a rule that states facts. Later steps rewrite them, so it could not tell that it has stated them before. -/
def Rule.once (rule : Rule) : Rule :=
  { rule with moves := fun goal => do if (← read).played.contains rule.name then return #[] else rule.moves goal }

/-- The least and the greatest value that the hypotheses plainly allow a variable in `ℕ` or `ℤ`. -/
def boundsOf (x : Expr) : MetaM (Option Int × Option Int) := do
  let natural := isNatType (← typeOf x)
  let start : Option Int × Option Int := (if natural then some 0 else none, none)
  (← hypotheses).foldlM (init := start) fun (low, high) h => do
    let some (relation, a, b) := comparison? (← typeOf h) | return (low, high)
    unless relation == .le || relation == .lt do return (low, high)
    let step : Int := (relation == .lt).toNat
    return (if b == x then Option.merge max low (a.int?.map (· + step)) else low,
      if a == x then Option.merge min high (b.int?.map (· - step)) else high)

/-- The variables with both bounds and the number of their values, the fewest first. -/
def boundedVariables (goal : MVarId) : AutoM (Array (Expr × Nat)) := do
  let found ← (← numberVariables goal).filterMapM fun x => do
    let (some low, some high) ← boundsOf x | return none
    return some (x, (high - low + 1).toNat)
  return found.insertionSort (·.2 < ·.2)

end Prove.Auto
