import Prove.Auto.Lemmas.Synthesize
import Prove.Auto.Moves.Induction
import Prove.Auto.Algebra.Polynomial

/-! Conjectures about a pattern whose value is a number: a closed form, or simple bounds. -/

namespace Prove.Auto
open Lean Meta

/-- The equation that gives `left` as a polynomial in `unknowns`, with no subtraction and no division. -/
private def polynomialIn (all unknowns : Array Expr) (degree : Nat) (left : Expr) : AutoM (Option Expr) := do
  let monomials := monomialsUpTo unknowns.size degree
  if monomials.length > 40 then return none
  let points ← (Array.range (3 * monomials.length + 8)).filterMapM fun seed => samplePoint all (seed + 1) (reach := 10)
  let rows ← (distinct points).filterMapM fun point => evaluate do
    return (← unknowns.mapM (number <| substitute · all point), ← number (substitute left all point))
  let some (numerator, denominator) := fit monomials rows | return none
  if numerator.terms.length > 6 then return none
  let type ← typeOf left
  let sum (first : Array Expr) (p : Polynomial) : MetaM Expr := do
    let terms ← p.positivePart.terms.toArray.reverse.mapM fun (m, c) => do
      let factors := (if c == 1 && !m.isEmpty then [] else [numeral type c]) ++ m.map (unknowns[·]!)
      factors.tail.foldlM mkMul factors.head!
    match (first ++ terms).toList with
    | [] => return numeral type 0
    | head :: rest => rest.foldlM mkAdd head
  let scaled ← if denominator == 1 then pure left else mkMul (numeral type denominator) left
  let statement ← closeOver #[] (← mkEq (← sum #[scaled] (-numerator)) (← sum #[] numerator))
  if ← passesTests statement then return statement else return none

/-- A polynomial in the variables, or failing that in them and the values of the goal's other functions. -/
def closedForm (symbols : Array Symbol) (context xs : Array Expr) (left : Expr) : AutoM (Option Expr) := do
  let type ← typeOf left
  let numbers ← xs.filterM fun x => return (← typeOf x) == type
  let definitions := (← read).definitions
  let inspected ← inspectedArguments left
  let recursive := xs.filter fun x => inspected.any (mentions · x)
  let calls ← recursive.flatMapM fun x => do
    let domain ← typeOf x
    let unary := symbols.filter fun s => s.domains == #[domain] && s.range == type
      && (definitions.contains (headName s.function) || s.function.isAppOf ``List.length)
    let arguments ← if isNatType domain then pure #[x, mkNatAdd x (mkNatLit 1)] else pure #[x]
    return unary.flatMap fun s => arguments.map s.function.app
  let bases := (subterms (← (← definitionsIn #[left]).mapM (writtenBody ·))).filterMap
    (·.nat?.filter fun n => 2 ≤ n && n ≤ 10)
  let exponents ← recursive.filterM fun x => isNatType <$> typeOf x
  let powers ← ((distinct (bases.push 2)).extract 0 2).flatMapM fun base =>
    (exponents.extract 0 2).mapM fun x => mkAppM ``HPow.hPow #[numeral type base, x]
  let others := calls.filter fun call => call != left && !(left.appArg!.isFVar && call.appFn! == left.appFn!)
  (distinct #[#[], others, powers]).findSomeM? fun extra =>
    polynomialIn (context ++ xs) (numbers ++ extra)
      (if !extra.isEmpty then 2 else if numbers.size == 1 then 6 else 4) left

/-- That it is zero where one variable is below another. -/
def vanishing (xs : Array Expr) (left : Expr) : AutoM (Array Expr) := do
  let naturals ← xs.filterM fun x => isNatType <$> typeOf x
  let zero ← mkEq left (numeral (← typeOf left) 0)
  let claims ← naturals.flatMapM fun x => (naturals.erase x).mapM fun y => do closeOver #[← mkLT x y] zero
  claims.filterM (passesTests ·)

/-- That it is positive, at least a variable, at most a variable or a power of two, or rising: whichever pass. -/
def bounds (xs : Array Expr) (left : Expr) : AutoM (Array Expr) := do
  let type ← typeOf left
  let mut claims := #[← mkLT (numeral type 0) left]
  if !isNatType type then claims := claims.push (← mkLE (numeral type 0) left)
  for x in xs do
    let domain ← typeOf x
    if domain == type then claims := claims ++ #[← mkLE x left, ← mkLE left x]
    if domain.isAppOf ``List && isNatType type then claims := claims.push (← mkLE left (← mkAppM ``List.length #[x]))
    if isNatType domain then
      claims := claims.push (← mkLE left (left.replaceFVar x (mkNatAdd x (mkNatLit 1))))
      claims := claims.push (← mkLE left (← mkAppM ``HPow.hPow #[numeral type 2, x]))
  (← claims.mapM (closeOver #[] ·)).filterM (passesTests · 20)

end Prove.Auto
