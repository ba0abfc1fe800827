import Prove.Auto.Lemmas.Synthesize
import Prove.Auto.Moves.Recursion
import Prove.Auto.Algebra.Linear

/-! Conjectures about a pattern whose value is a number: a closed form, or simple bounds. -/

namespace Prove.Auto
open Lean Meta

/-- The equation that gives `left` as a polynomial in `unknowns`, with no subtraction and no division. -/
private def polynomialIn (all unknowns : Array Expr) (degree : Nat) (left : Expr) : AutoM (Option Expr) := do
  let monomials := monomialsUpTo unknowns.size degree
  if monomials.length > 40 then return none
  let points ← (Array.range (3 * monomials.length + 8)).filterMapM fun seed => samplePoint all (seed + 1)
    (reach := if all.size == 1 then 16 else 10)
  let rows ← (distinct points).filterMapM fun point => evaluate do
    return (← unknowns.mapM (number <| substitute · all point), ← number (substitute left all point))
  let some (numerator, denominator) := fit monomials rows | return none
  if numerator.terms.length > 6 then return none
  let type ← plainTypeOf left
  let scaled ← if denominator == 1 then pure left else mkMul (numeral type denominator) left
  let statement ← closeOver #[]
    (← mkEq (← (-numerator).toTerm type unknowns [scaled]) (← numerator.toTerm type unknowns))
  if ← passesTests statement then return statement else return none

/-- The numbers that the variables give: the goal's unary functions of them, and the call itself on them. -/
private def measures (symbols : Array Symbol) (xs : Array Expr) (left : Expr) : AutoM (Array Expr) := do
  let type ← plainTypeOf left
  let definitions := (← read).definitions
  let inspected ← inspectedArguments left
  let calls ← xs.flatMapM fun x => do
    let domain ← typeOf x
    if isNumberType domain && !inspected.any (mentions · x) then return #[]
    let unary := symbols.filter fun s => s.domains == #[domain] && (s.range == type || isNatType s.range)
      && (definitions.contains (headName s.function) || [``List.length, ``Bool.toNat].contains (headName s.function))
    let arguments := if isNatType domain then #[x, mkNatAdd x (mkNatLit 1)] else #[x]
    let isNested ← pure (!isNumberType domain && !left.appArg!.isFVar) <&&> do return (← plainTypeOf left.appArg!) == domain
    return (if isNested then #[left.appFn!.app x] else #[]) ++ unary.flatMap fun s => arguments.map s.function.app
  return (distinct calls).filter fun call => call != left && !(left.appArg!.isFVar && call.appFn! == left.appFn!)

/-- A polynomial in the variables, or failing that in them and in their measures or in powers. -/
def closedForm (symbols : Array Symbol) (context xs : Array Expr) (left : Expr) : AutoM (Option Expr) := do
  let type ← plainTypeOf left
  let numbers ← xs.filterM fun x => return [type, mkConst ``Nat].contains (← typeOf x)
  let inspected ← inspectedArguments left
  let bases := (subterms (← (← definitionsIn #[left]).mapM (writtenBody ·))).filterMap
    (·.nat?.filter fun n => 2 ≤ n && n ≤ 10)
  let exponents ← xs.filterM fun x => return isNatType (← typeOf x) && inspected.any (mentions · x)
  let powers ← ((distinct (bases.push 2)).extract 0 2).flatMapM fun base =>
    (exponents.extract 0 2).mapM fun x => mkAppM ``HPow.hPow #[numeral type base, x]
  let others ← measures symbols xs left
  let plain : Array (Array Expr × Nat) :=
    if numbers.size == xs.size then #[(#[], if numbers.size == 1 then 9 else 4)] else #[]
  let richer := #[(others, 1), (others, 2), (powers, 2)].filter fun (extra, (_ : Nat)) => !Array.isEmpty extra
  (plain ++ richer).findSomeM? fun (extra, degree) =>
    polynomialIn (context ++ xs) (numbers ++ extra) degree left

/-- That it is zero where one variable is below another. -/
def vanishing (xs : Array Expr) (left : Expr) : AutoM (Array Expr) := do
  unless left.getAppArgs == xs do return #[]
  let naturals ← xs.filterM fun x => isNatType <$> typeOf x
  let zero ← mkEq left (numeral (← plainTypeOf left) 0)
  let claims ← naturals.flatMapM fun x => (naturals.erase x).mapM fun y => do closeOver #[← mkLT x y] zero
  claims.filterM (passesTests ·)

/-- That it is positive, at least a variable, at most a variable or a power of two, or rising: whichever pass. -/
def bounds (xs : Array Expr) (left : Expr) : AutoM (Array Expr) := do
  let type ← plainTypeOf left
  let mut claims := #[← mkLT (numeral type 0) left]
  if !isNatType type then claims := claims.push (← mkLE (numeral type 0) left)
  let premises ← (← xs.filterM (isProof ·)).mapM (typeOf ·)
  for x in if premises.isEmpty then xs else #[] do
    let domain ← typeOf x
    if domain == type then claims := claims ++ #[← mkLE x left, ← mkLE left x]
    if domain.isAppOf ``List && isNatType type then claims := claims.push (← mkLE left (← mkAppM ``List.length #[x]))
    if isNatType domain then
      if left.getAppArgs.all (·.isFVar) then
        claims := claims.push (← mkLE left (left.replaceFVar x (mkNatAdd x (mkNatLit 1))))
      claims := claims.push (← mkLE left (← mkAppM ``HPow.hPow #[numeral type 2, x]))
  (← claims.mapM (closeOver premises ·)).filterM (passesTests · 50)

end Prove.Auto
