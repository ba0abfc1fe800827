import Prove.Auto.Mathlib.Logarithms
import Prove.Auto.Moves.Matching

/-! Instances of the hypotheses that hold for all numbers: functional equations, recurrences and identities. -/

namespace Prove.Auto
open Lean Meta

def universalHypotheses : AutoM (Array Expr) := do
  (← hypotheses).filterM fun h => do forallTelescope (← typeOf h) fun xs body => do
    if body.iff?.any (·.1.isAppOf ``Membership.mem) then return false
    let data ← xs.filterM (isData ·)
    return !data.isEmpty && (← data.allM fun x => return isNumberType (← typeOf x) || isField (← typeOf x))

private def smallValues (count : Nat) (type : Expr) : AutoM (Array Expr) := do
  let whole := (#[0, 1, -1, 2, -2, 3, 4] : Array Rat).filter (0 ≤ · || !isNatType type)
  return ((← variablesOfType type).extract 0 2) ++ (← (whole.extract 0 count).mapM (rationalTerm type ·))

/-- States the instances in the place of their hypotheses, and works out their arguments. -/
private def stating (instances : Array (Expr × Specialization)) (cost : Nat) : AutoM (Array Move) := do
  let facts ← instances.filterMapM fun (h, found) => do
    return (← found.text (← termText h) (← typeOf h)).map (h, ":= " ++ ·)
  if facts.isEmpty then return #[]
  let text := s!"{← statements (facts.map (·.2))}\nclear {← termsText (distinct (facts.map (·.1)))}"
  return #[.plain s!"{text}\nnorm_num at *" cost, .plain text (cost + 2)]

/-- The instances about the calls in the goal. -/
private def matched (goal : MVarId) (limit : Nat) : AutoM (Array (Expr × Specialization)) := do
  let calls := (← callsIn (← formulas goal)).filter isUnknownCall
  let instances ← (← universalHypotheses).flatMapM fun h => return (← instancesOf h calls (smallValues 2) limit).map (h, ·)
  return instances.extract 0 limit

/-- A few instances seldom prove that some witness suits all values. -/
private def costFor (goal : MVarId) : MetaM Nat := do
  let target ← targetOf goal
  return if target.isAppOf ``Exists && (target.find? fun t => t.isForall && !t.isArrow).isSome then 2 else 0

def matchedInstances : Rule where
  name := `matchedInstances
  moves goal := do stating (← matched goal 16) (← costFor goal)

/-- The instances that give a call with closed arguments by other calls, and those in turn, until all have values. -/
private partial def definitionsOf (call : Expr) (found : Array (Expr × Specialization)) : OptionT AutoM (Array (Expr × Specialization)) := do
  let gives (other : Specialization) : MetaM Bool := return other.conclusion.isEq && (← other.calls)[0]? == some call
  let isGiven ← (← hypotheses).anyM fun h => return (← typeOf h).eq?.any fun (_, left, _) => left == call
  if isGiven || (← found.anyM (gives ·.2)) then return found
  guard (found.size < 30)
  (← universalHypotheses).toList.firstM fun h => do
    let fits (other : Specialization) : AutoM Bool := gives other <&&> other.premises.allM fun p => (· > 0) <$> truthOf p
    let some next ← OptionT.lift ((← instancesOf h #[call] (fun _ => pure #[]) 4).findM? fits) | failure
    (((← next.calls).extract 1).filter isUnknownCall).foldlM (fun found call => definitionsOf call found) (found.push (h, next))

def definingInstances : Rule where
  name := `definingInstances
  moves goal := do
    let isClosedCall (t : Expr) := isUnknownCall t && t.getAppArgs.all (!·.hasFVar)
    let calls := (← callsIn #[← targetOf goal]).filter isClosedCall
    stating ((← (calls.foldlM (fun found call => definitionsOf call found) #[]).run).getD #[]) 0

def smallInstances : Rule where
  name := `smallInstances
  moves goal := do
    let instances ← (← universalHypotheses).flatMapM fun h => do
      let variables ← forallTelescope (← typeOf h) fun xs _ => return (← xs.filterM (isData ·)).size
      return (← instancesOf h #[] (smallValues (if variables == 1 then 6 else 3)) 20).map (h, ·)
    let others := (← matched goal 8).filter fun (h, found) => !instances.any fun (g, other) => g == h && other.values == found.values
    stating (instances ++ others) (((← callsIn (← formulas goal)).any isUnknownCall).toNat + (← costFor goal))

/-- An equation for `f (x + y)` is a recurrence at `y = 1`. -/
def unitSteps : Rule where
  name := `unitSteps
  moves _ := do
    (← universalHypotheses).filterMapM fun h => do forallTelescope (← typeOf h) fun xs body => OptionT.run do
      let #[x, y] := xs | failure
      let sum ← mkAdd x y
      guard ((subterms #[body]).any fun t => isUnknownCall t && t.appArg! == sum)
      let (name, x) := (← termText h, ← termText x)
      return .plain s!"have := {name} 0 0\nreplace {name} := fun {x} => {name} {x} 1" 0

/-- An equation for `f (x * y)` takes the numerals that `f` is applied to apart, down to primes. -/
def factorInstances : Rule where
  name := `factorInstances
  moves goal := do
    let arguments := (((← callsIn (← formulas goal)).filter isUnknownCall).map (·.appArg!)).filter (!·.hasFVar)
    let values := (← arguments.filterMapM (evaluate <| rational ·)).filter fun q => q > 0 && q.num.natAbs * q.den < 100000
    let steps (n : Nat) : Array (Rat × Rat) :=
      let primes := (primeFactors n).flatMap fun (p, e) => List.replicate e p
      (Array.range (primes.length - 1)).map fun i => ((primes[i]! : Nat), ((primes.drop (i + 1)).foldl (· * ·) 1 : Nat))
    let pairs := #[(1, 1)] ++ values.flatMap fun q => steps q.num.natAbs ++ steps q.den ++ if q.den > 1 then #[(q, (q.den : Rat))] else #[]
    (← universalHypotheses).filterMapM fun h => do forallTelescope (← typeOf h) fun xs body => OptionT.run do
      let #[x, y] ← xs.filterM (isData ·) | failure
      let (product, type, name) := (← mkMul x y, ← typeOf x, ← termText h)
      guard (pairs.size > 1 && (subterms #[body]).any fun t => isUnknownCall t && t.appArg! == product)
      let facts ← ((distinct pairs).extract 0 24).mapM fun (a, b) => do
        let (a, b) := (← argumentText (← rationalTerm type a), ← argumentText (← rationalTerm type b))
        return s!":= {name} {joined " " (xs.map fun z => if z == x then a else if z == y then b else "(by norm_num)")}"
      return .plain s!"{← statements facts}\nclear {name}\nnorm_num1 at *" 0

end Prove.Auto
