import Prove.Auto.Moves.Arithmetic
import Prove.Auto.Algebra.Linear

/-! Divisibility by a term that is not a numeral. -/

namespace Prove.Auto
open Lean Meta Polynomial

/-- The quotient as a polynomial, given the equations among the hypotheses. -/
private def byQuotient (divisor multiple : Expr) (premises : Array Expr) : AutoM (Option String) := do
  let equations : Array (Relation × Expr × Expr) := premises.filterMap fun p => (comparison? p).filter (·.1 == .eq)
  let reading : StateM (Array Expr) (Polynomial × Polynomial × Array Polynomial) := do
    return (← read multiple, ← read divisor, ← equations.mapM fun (_, a, b) => return (← read a) - (← read b))
  let ((p, d, zero), unknowns) := reading.run #[]
  let some q := quotient p d zero unknowns.size | return none
  let names ← unknowns.mapM (argumentText ·)
  if !isNatType (← typeOf divisor) || q == q.positivePart then return s!"refine ⟨{q.text names}, ?_⟩"
  let added := s!"Nat.dvd_mul_right _ {(-q).positivePart.factorText names}"
  return s!"refine (Nat.dvd_add_iff_left ({added})).2 ⟨{q.positivePart.text names}, ?_⟩"

/-- Once the quotient is known only algebra is left, so this need not wait for its turn among the moves. -/
def quotientClosers (goal : MVarId) : AutoM (Array Closer) := do
  let formulas ← formulas goal
  let some (.dvd, divisor, multiple) := comparison? formulas[0]! | return #[]
  unless divisor.hasFVar do return #[]
  return (← byQuotient divisor multiple formulas).toArray.map fun text => { name := `divisibility, tactic := s!"{text}\ngrind", beats := 650 }

/-- Goes down to the parts of a sum or a product that pass the tests. -/
private def byParts (target multiple : Expr) : AutoM (Array String) := do
  let some (operator, a, b) := operation? multiple | return #[]
  let type ← typeOf multiple
  let divided (part : Expr) : AutoM Bool := do passesTests (← mkForallFVars (← locals) (target.appFn!.app part)) 20
  let ways := match operator with
    | .add => #[([a, b], s!"apply {type}.dvd_add")]
    | .sub => #[([a, b], s!"apply {type}.dvd_sub")]
    | .mul => #[([a], s!"refine {type}.dvd_trans ?_ ({type}.dvd_mul_right _ _)"),
        ([b], s!"refine {type}.dvd_trans ?_ ({type}.dvd_mul_left _ _)")]
    | _ => #[]
  return (← ways.filterM (·.1.allM divided)).map (·.2)

def divisibility : Rule where
  name := `divisibility
  moves goal := do
    let formulas ← formulas goal
    let some (.dvd, divisor, multiple) := comparison? formulas[0]! | return #[]
    unless divisor.hasFVar do return #[]
    if let some text ← byQuotient divisor multiple formulas then return #[.plain text 0]
    let known ← (← hypotheses).findM? fun h =>
      return (comparison? (← typeOf h)).any fun (relation, d, _) => relation == .dvd && d.hasFVar
    let opened ← known.toArray.mapM fun h => do
      let facts ← (divisionsIn (subterms #[← typeOf h])).mapM fun (a, b) =>
        return s!"have := {if isNatType (← typeOf a) then "Nat.div_add_mod" else "Int.mul_ediv_add_emod"} {← termsText #[a, b]}"
      return joined "\n" (facts.push s!"obtain ⟨{← freshName "k"}, {← termText h}⟩ := {← termText h}")
    return (opened ++ (← byParts formulas[0]! multiple)).map (.plain · 0)

/-- The least number that a `gcd` in one variable divides in all tests, if that is small. -/
private def commonMultiple (gcd : Expr) : AutoM (Option Nat) := do
  let #[x] := (collectFVars {} gcd).fvarIds.map Expr.fvar | return none
  unless isNatType (← typeOf x) do return none
  prepareReduction
  let mut multiple := 1
  for n in [0:200] do
    let some value ← evaluate (number (gcd.replaceFVar x (mkNatLit n))) | return none
    multiple := Nat.lcm multiple value.toNat
    if multiple == 0 || multiple > 100 then return none
  return multiple

/-- A `gcd` divides a numeral if each common divisor does. Where the goal names no such numeral, tests find one. -/
def commonDivisors : Rule where
  name := `commonDivisors
  moves goal := do
    let formulas ← formulas goal
    let target := formulas[0]!
    let divides (p : Expr) := (comparison? p).bind fun (relation, d, n) =>
      (d.app2? ``Nat.gcd).filter fun _ => relation == .dvd && n.nat?.isSome
    let coprime := target.app2? ``Nat.Coprime
      <|> target.eq?.bind fun (_, left, right) => (left.app2? ``Nat.gcd).filter fun _ => right.nat? == some 1
    let (d, k, h) := (← freshName "d", ← freshName "k", ← freshName "h")
    if let some (a, b) := coprime <|> divides target then
      let both ← termsText #[a, b]
      let opening := if coprime.isSome then #[s!"refine (Nat.dvd_one (n := Nat.gcd {both})).mp ?_"] else #[]
      let lines := opening ++ #[s!"obtain ⟨{k}, {h}⟩ := Nat.gcd_dvd_left {both}",
        s!"obtain ⟨{← freshName "k" #[k]}, {← freshName "h" #[h]}⟩ := Nat.gcd_dvd_right {both}",
        s!"generalize Nat.gcd {both} = {d} at *"]
      return #[.plain (joined "\n" lines) (if (← definitionsIn #[target]).isEmpty then 0 else 1)]
    if formulas.any (divides · |>.isSome) then return #[]
    ((← closedSubterms goal).filter (·.isAppOfArity ``Nat.gcd 2)).filterMapM fun gcd => do
      (← commonMultiple gcd).mapM fun n =>
        return .plain s!"have {h} : {← termText gcd} ∣ {n} := ?_\nhave := Nat.le_of_dvd (by decide) {h}" 0

end Prove.Auto
