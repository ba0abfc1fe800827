import Prove.Auto.Base.Terms

/-! Integer polynomials whose unknowns are terms. -/

namespace Prove.Auto
open Lean Meta

/-- The indices of its factors, in order. -/
abbrev Monomial := List Nat

/-- No monomial is repeated, and no coefficient is zero. -/
structure Polynomial where
  terms : List (Monomial × Int)
  deriving Inhabited, BEq

def Monomial.times (a b : Monomial) : Monomial := List.merge a b

def Monomial.valueAt (m : Monomial) (point : Array Int) : Int :=
  m.foldl (fun product (i : Nat) => product * point[i]!) 1

/-- All monomials in `unknowns` unknowns of one degree. -/
def monomialsOfDegree (unknowns : Nat) : Nat → List Monomial
  | 0 => [[]]
  | degree + 1 => (monomialsOfDegree unknowns degree).flatMap fun m =>
    (List.range (m.head?.elim unknowns (· + 1))).map (· :: m)

def monomialsUpTo (unknowns degree : Nat) : List Monomial :=
  (List.range (degree + 1)).flatMap (monomialsOfDegree unknowns)

namespace Polynomial

def monomial (m : Monomial) (coefficient : Int := 1) : Polynomial :=
  ⟨if coefficient == 0 then [] else [(m, coefficient)]⟩

def constant (c : Int) : Polynomial := monomial [] c

private def insert (m : Monomial) (c : Int) : List (Monomial × Int) → List (Monomial × Int)
  | [] => [(m, c)]
  | (n, d) :: rest => if m != n then (n, d) :: insert m c rest else if c + d == 0 then rest else (n, c + d) :: rest

instance : Add Polynomial := ⟨fun p q => ⟨q.terms.foldl (fun sum (m, c) => insert m c sum) p.terms⟩⟩
instance : Neg Polynomial := ⟨fun p => ⟨p.terms.map fun (m, c) => (m, -c)⟩⟩
instance : Sub Polynomial := ⟨fun p q => p + -q⟩
instance : Mul Polynomial :=
  ⟨fun p q => p.terms.foldl (fun sum (m, c) => sum + ⟨q.terms.map fun (n, d) => (m.times n, c * d)⟩) ⟨[]⟩⟩

def degree (p : Polynomial) : Nat := p.terms.foldl (fun most (m, _) => max most m.length) 0

def coefficient (p : Polynomial) (m : Monomial) : Int := (p.terms.lookup m).getD 0

def valueAt (p : Polynomial) (point : Array Int) : Int :=
  p.terms.foldl (fun sum (m, c) => sum + c * m.valueAt point) 0

def positivePart (p : Polynomial) : Polynomial := ⟨p.terms.filter (·.2 > 0)⟩

def divided (p : Polynomial) (divisor : Int) : Polynomial := ⟨p.terms.map fun (m, c) => (m, c / divisor)⟩

def content (p : Polynomial) : Nat := p.terms.foldl (fun gcd (_, c) => Nat.gcd gcd c.natAbs) 0

/-- The positive terms come first, so that it means the same over `Nat`. -/
def text (p : Polynomial) (unknowns : Array String) : String :=
  let term (m : Monomial) (c : Nat) : String :=
    let powers := m.eraseDups.map fun i => if m.count i == 1 then unknowns[i]! else s!"{unknowns[i]!} ^ {m.count i}"
    " * ".intercalate (if c == 1 && !m.isEmpty then powers else toString c :: powers)
  let terms (q : Polynomial) :=
    (q.positivePart.terms.mergeSort (·.1.length ≥ ·.1.length)).map fun (m, c) => term m c.natAbs
  " - ".intercalate ((if (terms p).isEmpty then "0" else " + ".intercalate (terms p)) :: terms (-p))

def factorText (p : Polynomial) (unknowns : Array String) : String :=
  if p.terms matches [([_], 1)] then p.text unknowns else s!"({p.text unknowns})"

/-- Reads a term over `Nat` or `Int`. The state holds the subterms that stand as unknowns. -/
partial def read (e : Expr) : StateM (Array Expr) Polynomial := do
  let e := e.cleanupAnnotations
  if let some n := e.int? then return constant n
  if let some n := cast? e then return ← read n
  if e.isAppOfArity ``Neg.neg 3 then return -(← read e.appArg!)
  match operation? e with
  | some (.add, a, b) => return (← read a) + (← read b)
  | some (.mul, a, b) => return (← read a) * (← read b)
  | some (.sub, a, b) => if !isNatSubtraction e then return (← read a) - (← read b)
  | some (.pow, a, b) =>
    if let some n := b.nat?.filter (· ≤ if a.hasFVar then 6 else 64) then return n.repeat (· * (← read a)) (constant 1)
    if let some (.add, i, j) := operation? b then return (← read (e.appFn!.app i)) * (← read (e.appFn!.app j))
  | _ => pure ()
  modifyGet fun unknowns => match unknowns.idxOf? e with
    | some index => (monomial [index], unknowns)
    | none => (monomial [unknowns.size], unknowns.push e)

/-- The sum of `first` and of the positive terms, as a term of `type`. -/
def toTerm (p : Polynomial) (type : Expr) (unknowns : Array Expr) (first : List Expr := []) : MetaM Expr := do
  let typed ← unknowns.mapM fun u => return if (← typeOf u) == type then u else mkIntNatCast u
  let number (n : Nat) := if isNatType type then mkNatLit n else toExpr (n : Int)
  let terms ← p.positivePart.terms.reverse.mapM fun (m, c) => do
    let powers ← m.eraseDups.mapM fun i =>
      if m.count i == 1 then pure typed[i]! else mkAppM ``HPow.hPow #[typed[i]!, mkNatLit (m.count i)]
    let factors := (if c == 1 && !m.isEmpty then [] else [number c.toNat]) ++ powers
    factors.tail.foldlM mkMul factors.head!
  match first ++ terms with
  | [] => return number 0
  | head :: rest => rest.foldlM mkAdd head

end Polynomial

end Prove.Auto
