import Prove.Auto.Algebra.ClosedForm
import Prove.Auto.Mathlib.Shape

/-! Reading the terms of a sequence as fractions, and stating the closed form that they follow. -/

namespace Prove.Auto
open Lean Meta

/-- With the values of its closed parts, also in the arguments of unknown functions. -/
private partial def workedOut (e : Expr) : AutoM Expr := do
  if e.int?.isSome then return e
  if !e.hasFVar then
    if let some q ← evaluate (rational e) then return ← rationalTerm (← typeOf e) q
  if (anyOperation? e).isSome && e.getAppNumArgs == 6 then
    return mkApp2 e.appFn!.appFn! (← workedOut e.appFn!.appArg!) (← workedOut e.appArg!)
  if isUnknownCall e || e.isAppOfArity ``Neg.neg 3 then return e.appFn!.app (← workedOut e.appArg!)
  return e

/-- Its state holds the unknowns of closed forms, of which the first two are not terms. -/
abbrev FormM := StateT (Array Expr) AutoM

def FormM.start (x : FormM α) : AutoM (α × Array Expr) := x.run #[mkConst `index, mkConst `power]

def fractionOf (e : Expr) : FormM Fraction := do modifyGet (Fraction.read (← workedOut e)).run

/-- The claim that `left` has this form at `k`. Outside a field it has no division and no subtraction. -/
def ClosedForm.claim (form : ClosedForm) (type : Expr) (unknowns : Array Expr) (left k : String) : MetaM String := do
  let typeName ← termText type
  let parameters ← (unknowns.extract 2).mapM (exactText ·)
  let ratio := s!"({← termText (← form.ratio.toTerm type unknowns)} : {typeName})"
  let names := #[if isNatType type then k else s!"({k} : {typeName})", s!"({ratio} ^ {k})"] ++ parameters
  let (p, q) := (form.numerator, form.denominator)
  let isWhole := q == .constant 1
  if isField type then return s!"{left} = {if isWhole then p.text names else s!"{p.factorText names} / {q.factorText names}"}"
  let scaled := if isWhole then left else s!"{q.factorText names} * {left}"
  if !isNatType type || p == p.positivePart then return s!"{scaled} = {p.text names}"
  return s!"{scaled} + {(-p).positivePart.factorText names} = {p.positivePart.text names}"

/-- Finishes a step of the induction on `k`. -/
def byArithmetic (type : Expr) (k : Name) : MetaM String := do
  if isOrderedField type then return s!"have := Nat.cast_nonneg (α := {← termText type}) {k}; grind" else return "grind"

end Prove.Auto
