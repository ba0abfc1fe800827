import Prove.Auto.Algebra.Polynomial

/-! Polynomials with rational coefficients, read from terms of any commutative ring. -/

namespace Prove.Auto
open Lean Meta Polynomial

structure Fraction where
  numerator : Polynomial
  denominator : Nat := 1
  deriving Inhabited

namespace Fraction

def of (numerator : Polynomial) (denominator : Int) : Fraction :=
  let common : Int := Nat.gcd numerator.content denominator.natAbs * denominator.sign
  ⟨numerator.divided common, (denominator / common).toNat⟩

instance : Add Fraction := ⟨fun p q =>
  of (p.numerator * constant q.denominator + q.numerator * constant p.denominator) (p.denominator * q.denominator)⟩
instance : Neg Fraction := ⟨fun p => { p with numerator := -p.numerator }⟩
instance : Sub Fraction := ⟨fun p q => p + -q⟩
instance : Mul Fraction := ⟨fun p q => of (p.numerator * q.numerator) (p.denominator * q.denominator)⟩

private def inverse? (p : Fraction) : Option Fraction :=
  if let [([], c)] := p.numerator.terms then of (constant p.denominator) c else none

/-- The state holds the subterms that stand as unknowns. Subtraction of naturals is read as if it were exact. -/
partial def read (e : Expr) : StateM (Array Expr) Fraction := do
  let e := e.cleanupAnnotations
  if let some n := e.int? then return ⟨constant n, 1⟩
  if let (``OfScientific.ofScientific, #[_, _, .lit (.natVal digits), .const ``true _, .lit (.natVal places)]) := e.getAppFnArgs then
    return of (constant digits) (10 ^ places)
  if e.isAppOfArity ``Neg.neg 3 then return -(← read e.appArg!)
  let inverse (b : Expr) : Option Fraction := if isField (e.getArg! 0) then ((read b).run #[]).1.inverse? else none
  if e.isAppOfArity ``Inv.inv 3 then if let some q := inverse e.appArg! then return q
  match operationOn? (fun _ => true) e with
  | some (.add, a, b) => return (← read a) + (← read b)
  | some (.sub, a, b) => return (← read a) - (← read b)
  | some (.mul, a, b) => return (← read a) * (← read b)
  | some (.div, a, b) => if let some q := inverse b then return (← read a) * q
  | some (.pow, a, b) =>
    if let some n := b.nat?.filter (· ≤ if a.hasFVar then 8 else 64) then
      if isNatType (e.getArg! 1) then return n.repeat (· * (← read a)) ⟨constant 1, 1⟩
  | _ => pure ()
  modifyGet fun unknowns => match unknowns.idxOf? e with
    | some index => (⟨monomial [index], 1⟩, unknowns)
    | none => (⟨monomial [unknowns.size], 1⟩, unknowns.push e)

def difference (a b : Expr) : StateM (Array Expr) Fraction := return (← read a) - (← read b)

/-- As a term of `type`, with the constant last. -/
def toTerm (p : Fraction) (type : Expr) (unknowns : Array Expr) : MetaM Expr := do
  let product (m : Monomial) (c : Int) : MetaM Expr := do
    let factors := m.map (unknowns[·]!)
    let factors ← if c.natAbs == 1 && !m.isEmpty then pure factors else pure ((← mkNumeral type c.natAbs) :: factors)
    factors.tail.foldlM mkMul factors.head!
  let (added, taken) := (p.numerator.terms.mergeSort (·.1.length ≥ ·.1.length)).partition (·.2 > 0)
  let (m, c) :: rest := added ++ taken | mkNumeral type 0
  let first ← if c < 0 then mkAppM ``Neg.neg #[← product m c] else product m c
  let sum ← rest.foldlM (fun sum (m, c) => do (if c < 0 then mkSub else mkAdd) sum (← product m c)) first
  if p.denominator == 1 then return sum else mkAppM ``HDiv.hDiv #[sum, ← mkNumeral type p.denominator]

end Fraction

end Prove.Auto
